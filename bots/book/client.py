"""Fetches stored searches from a server, and hands new ones in."""

from __future__ import annotations

import asyncio
from contextlib import suppress
from dataclasses import replace

from ...games import load_game
from ...protocol import Client, Refused, analysis, events, requests
from ..turn import Turn
from .entries import BookEntry, evaluation_version

_LONGEST_WAIT_MS = 2000
_PACKING_MS = 60


class BookClient:
    def __init__(self, client: Client, may_store: bool) -> None:
        self.may_store = may_store
        self._client = client

    async def look_up(
        self, game: str, start: str | None, moves: list[str], patience_ms: float | None
    ) -> BookEntry | None:
        """None also if the answer is slow or refused: the search can do without."""
        request = requests.Book(game=game, start=start, moves=moves, evaluation=evaluation_version(load_game(game)))
        with suppress(TimeoutError, Refused):
            async with asyncio.timeout(min(patience_ms or _LONGEST_WAIT_MS, _LONGEST_WAIT_MS) / 1000):
                found = (await self._client.request(request, events.Book)).finding
                return None if found is None else found.model_dump()
        return None

    def with_finding(self, turn: Turn, finding: BookEntry | None) -> Turn:
        """A new finding comes with the move, so under a clock the search stops early enough to pack one."""
        if not self.may_store or turn.cutoff_ms is None or turn.hard_ms is None:
            return replace(turn, finding=finding, remember=self.may_store)
        if turn.cutoff_ms < 4 * _PACKING_MS:
            return replace(turn, finding=finding)
        return replace(turn, finding=finding, remember=True, hard_ms=min(turn.hard_ms, turn.cutoff_ms - _PACKING_MS))

    async def store(self, game: str, start: str | None, moves: list[str], finding: BookEntry) -> None:
        """Raises `Refused`."""
        evaluation, checked = evaluation_version(load_game(game)), analysis.BookEntry(**finding)
        await self._client.request(
            requests.Remember(game=game, start=start, moves=moves, evaluation=evaluation, finding=checked)
        )
