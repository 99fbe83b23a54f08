"""Fetches stored searches from a server, and hands new ones in."""

import asyncio
from contextlib import suppress
from dataclasses import replace

from ...games import load_game
from ...protocol import Client, Refused, analysis, events, requests
from ..learned import Learned
from ..turn import BookEntry, Turn
from .entries import evaluation_version

_LONGEST_WAIT_MS = 2000
_PACKING_MS = 60
_SHORTEST_TURN_MS = 4 * _PACKING_MS  # in which packing an entry is worth its time


class BookClient:
    def __init__(self, client: Client, may_store: bool, learned: Learned) -> None:
        """It sees only the entries that were found with the same weights, or like it with none."""
        self._learned = learned
        self._may_store = may_store
        self._client = client

    def evaluation(self, game: str) -> str:
        return self._learned.version(evaluation_version(load_game(game)), game)

    async def look_up(
        self, game: str, start: str | None, moves: list[str], patience_ms: float | None
    ) -> BookEntry | None:
        """The stored entry, or None if there is none or the answer is slow or refused: the search can do without."""
        request = requests.Book(game=game, start=start, moves=moves, evaluation=self.evaluation(game))
        with suppress(TimeoutError, Refused):
            async with asyncio.timeout(min(patience_ms or _LONGEST_WAIT_MS, _LONGEST_WAIT_MS) / 1000):
                found = (await self._client.request(request, events.Book)).finding
                return None if found is None else BookEntry(**found.model_dump())
        return None

    def with_entry(self, turn: Turn, entry: BookEntry | None) -> Turn:
        """A new entry comes with the move, so under a clock the search stops early enough to pack one."""
        if not self._may_store or turn.cutoff_ms is None or turn.hard_ms is None:
            return replace(turn, book_entry=entry, remember=self._may_store)
        if turn.cutoff_ms < _SHORTEST_TURN_MS:
            return replace(turn, book_entry=entry)
        return replace(turn, book_entry=entry, remember=True, hard_ms=min(turn.hard_ms, turn.cutoff_ms - _PACKING_MS))

    async def store(self, game: str, start: str | None, moves: list[str], entry: BookEntry) -> None:
        """Raises `Refused`."""
        evaluation, finding = self.evaluation(game), analysis.BookEntry(**vars(entry))
        await self._client.request(
            requests.Remember(game=game, start=start, moves=moves, evaluation=evaluation, finding=finding)
        )
