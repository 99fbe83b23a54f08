"""The one writer. It commits whatever has gathered since the last commit, so many moves share one sync."""

from __future__ import annotations

import asyncio
import logging
import time
from collections import defaultdict
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from sqlalchemy import Engine, Executable, bindparam, select
from sqlalchemy.exc import DBAPIError, OperationalError

from ..records import PlyRecord
from .errors import StorageError
from .rows import Account, Ending, NewMatch, Seat, StoredInvitation
from .schema import epochs, fixtures, invitations, ladders, matches, moves, players, seats

log = logging.getLogger(__name__)

_ADD_PLAYER = players.insert()
_ADD_LADDER = ladders.insert()
_ADD_FIXTURE = fixtures.insert()
_ADD_MATCH = matches.insert()
_ADD_SEAT = seats.insert()
_ADD_MOVE = moves.insert()
_END_MATCH = matches.update().where(matches.c.id == bindparam("match_id"))
_CHANGE_PLAYER = players.update().where(players.c.key == bindparam("player"))
_SET_ENTRANTS = ladders.update().where(ladders.c.key == bindparam("ladder"))
_REVISE_LADDER = ladders.update().where(ladders.c.key == bindparam("opened"))
_VOID_MATCH = matches.update().where(matches.c.id == bindparam("match_id")).values(voided=True)
_ADD_INVITATION = invitations.insert()
_SEAT_INVITED = invitations.update().where(invitations.c.id == bindparam("invitation"))
_USE_INVITATION = invitations.update().where(invitations.c.id == bindparam("used"))
_DROP_INVITATION = invitations.delete().where(invitations.c.id == bindparam("invitation"))
_EXPIRE_INVITATIONS = invitations.delete().where(invitations.c.expires_at_ms < bindparam("now_ms"))
# A row's parents come before it.
_ORDER = (
    *(_ADD_PLAYER, _CHANGE_PLAYER),
    *(_ADD_LADDER, _SET_ENTRANTS, _REVISE_LADDER, _ADD_FIXTURE),
    *(_ADD_MATCH, _ADD_SEAT, _ADD_MOVE, _END_MATCH, _VOID_MATCH),
    *(_ADD_INVITATION, _SEAT_INVITED, _USE_INVITATION, _DROP_INVITATION, _EXPIRE_INVITATIONS),
)

_RETRY_S = 0.25

Write = tuple[Executable, dict[str, Any]]
Entry = tuple[list[Write], asyncio.Future[None]]


class LockLost(StorageError):
    """Another server has taken over the database."""


class Journal:
    """Each method stores one thing, whole or not at all, and returns once it is on disk.

    While the disk is full or the file is locked, they wait, and the journal keeps trying.
    """

    def __init__(self, engine: Engine) -> None:
        self.trouble: str | None = None  # why nothing can be stored just now
        self._engine = engine
        self._thread = ThreadPoolExecutor(1, "journal")  # its own, so that no other work can hold up a move
        self._waiting: list[Entry] = []
        self._work = asyncio.Event()
        self._closing = False

    def take_over(self) -> None:
        """Raise the epoch, so that no earlier server can write again."""
        try:
            with self._engine.begin() as connection:
                connection.execute(epochs.update().values(epoch=epochs.c.epoch + 1))
                epoch = connection.scalar(select(epochs.c.epoch))
        except DBAPIError as error:
            raise StorageError(f"cannot write to {self._engine.url.database}: {error.orig}") from None
        self._check_epoch = epochs.update().where(epochs.c.epoch == epoch).values(epoch=epoch)

    async def add_player(self, account: Account) -> None:
        await self._store([(_ADD_PLAYER, vars(account) | {"created_at_ms": wall_ms()})])

    async def change_player(self, account: Account) -> None:
        row = {"player": account.key, "token_digest": account.token_digest, "roster": account.roster}
        await self._store([(_CHANGE_PLAYER, row)])

    async def add_ladder(self, key: str, name: str, settings: dict[str, Any]) -> None:
        ladder = {"key": key, "name": name, "settings": settings, "entrants": [], "openings": []}
        await self._store([(_ADD_LADDER, ladder | {"created_at_ms": wall_ms()})])

    def extend_ladder(
        self, key: str, entrants: list[dict[str, Any]], fixtures: Iterable[dict[str, Any]]
    ) -> asyncio.Future[None]:
        """It takes its place in the queue at once, so it is on disk no later than any match stored after it."""
        rows: list[Write] = [(_ADD_FIXTURE, row | {"ladder_key": key}) for row in fixtures]
        return self._store([(_SET_ENTRANTS, {"ladder": key, "entrants": entrants}), *rows])

    async def revise_ladder(
        self, key: str, settings: dict[str, Any], openings: list[dict[str, Any]], anchor: dict[str, Any] | None
    ) -> None:
        await self._store(
            [(_REVISE_LADDER, {"opened": key, "settings": settings, "openings": openings, "anchor": anchor})]
        )

    async def add_invitation(self, invitation: StoredInvitation) -> None:
        await self._store([(_ADD_INVITATION, vars(invitation)), (_EXPIRE_INVITATIONS, {"now_ms": wall_ms()})])

    async def seat_invited(self, invitation: StoredInvitation) -> None:
        await self._store([(_SEAT_INVITED, {"invitation": invitation.id, "seats": invitation.seats})])

    async def drop_invitation(self, invitation: str) -> None:
        await self._store([(_DROP_INVITATION, {"invitation": invitation})])

    async def add_match(
        self, match: NewMatch, seated: Sequence[Seat], opening: Sequence[str], invitation: str | None = None
    ) -> None:
        """An invitation is used up in the same commit, so that no crash lets it start two matches."""
        rest = {"source": "played", "tags": {}, "started_at_ms": wall_ms(), "opening": len(opening), "voided": False}
        writes: list[Write] = [(_ADD_MATCH, vars(match) | rest)]
        writes += [(_ADD_SEAT, vars(each) | {"match_id": match.id, "seat": seat}) for seat, each in enumerate(seated)]
        writes += [_move(match.id, ply, move, PlyRecord()) for ply, move in enumerate(opening)]
        if invitation is not None:
            taken = [vars(each) for each in seated]
            writes.append((_USE_INVITATION, {"used": invitation, "match_id": match.id, "seats": taken}))
        await self._store(writes)

    async def add_move(self, match: str, ply: int, move: str, how: PlyRecord, ending: Ending | None) -> None:
        """`ply` counts the moves before this one. A move that ends the match is stored with its result."""
        await self._store([_move(match, ply, move, how), *([_end(match, ending)] if ending else [])])

    async def end_match(self, match: str, ending: Ending) -> None:
        await self._store([_end(match, ending)])

    async def void_match(self, match: str) -> None:
        await self._store([(_VOID_MATCH, {"match_id": match})])

    def _store(self, writes: list[Write]) -> asyncio.Future[None]:
        stored: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        self._waiting.append((writes, stored))
        self._work.set()
        return stored

    async def run(self) -> None:
        """Write until `close`. Raises `LockLost`."""
        with self._thread:
            while self._waiting or not self._closing:
                await self._work.wait()
                self._work.clear()
                batch, self._waiting = self._waiting, []
                if batch:
                    await self._settle(batch)

    def close(self) -> None:
        """Make `run` return, once it has tried what is waiting."""
        self._closing = True
        self._work.set()

    async def _settle(self, batch: list[Entry]) -> None:
        try:
            await self._commit_patiently(batch)
        except LockLost:
            raise
        except Exception as error:
            if len(batch) > 1:  # one bad entry must not take the others with it
                for entry in batch:
                    await self._settle([entry])
            elif not batch[0][1].done():
                batch[0][1].set_exception(error)
        else:
            for _, stored in batch:
                if not stored.done():
                    stored.set_result(None)

    async def _commit_patiently(self, batch: list[Entry]) -> None:
        while True:
            try:
                await asyncio.get_running_loop().run_in_executor(self._thread, self._commit, batch)
                break
            except OperationalError as error:
                if self._closing:
                    raise
                if self.trouble is None:
                    log.error("Play waits, since nothing can be stored: %s", error.orig)
                self.trouble = str(error.orig)
                await asyncio.sleep(_RETRY_S)
        if self.trouble is not None:
            log.warning("The database works again")
            self.trouble = None

    def _commit(self, batch: list[Entry]) -> None:
        rows: defaultdict[Executable, list[dict[str, Any]]] = defaultdict(list)
        for writes, _ in batch:
            for statement, row in writes:
                rows[statement].append(row)
        with self._engine.begin() as connection:
            if connection.execute(self._check_epoch).rowcount != 1:
                raise LockLost("another server has taken over the database, so this one has stopped")
            for statement in _ORDER:
                if statement in rows:
                    connection.execute(statement, rows[statement])


def _move(match: str, ply: int, move: str, how: PlyRecord) -> Write:
    return _ADD_MOVE, vars(how) | {"match_id": match, "ply": ply, "move": move}


def _end(match: str, ending: Ending) -> Write:
    rest = {"rated": ending.rated, "line": ending.line, "log": ending.log}
    return _END_MATCH, vars(ending.result) | rest | {"match_id": match, "ended_at_ms": wall_ms()}


def wall_ms() -> int:
    return time.time_ns() // 1_000_000
