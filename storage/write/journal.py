"""The one writer. It commits whatever has gathered since the last commit, so many moves share one sync."""

from __future__ import annotations

import asyncio
import logging
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from typing import Any

from sqlalchemy import Executable, bindparam
from sqlalchemy.exc import DBAPIError, IntegrityError

from ...records.playing import Ending, Ply, Seat
from ..background import note_play
from ..book import KEEP_FINDING
from ..database import Writer, cause
from ..errors import DatabaseLost, StorageError
from ..rows import Account, BookEntry, Document, NewMatch, StoredInvitation
from ..schema import fixtures, invitations, ladders, matches, moves, players, reviews, seats
from ..sqlite.rescue import rescue
from .bulk import Bulk, as_json
from .committer import Committer, Outage

log = logging.getLogger(__name__)

_ADD_PLAYER = players.insert()
_ADD_LADDER = ladders.insert()
_ADD_FIXTURE = fixtures.insert()
_ADD_MATCH = Bulk(
    matches.insert(),
    "id game rules_version time margin_ms rated rulings public ladder_key fixture seed source tags started_at_ms "
    "start opening voided",
)
ADD_SEAT = Bulk(seats.insert(), "match_id seat player_key name bot version started_at_ms")
ADD_MOVE = Bulk(moves.insert(), "match_id ply move think_ms lag_ms clock_ms comment info")
_ADD_GIVEN_MOVE = Bulk(moves.insert(), "match_id ply move", together=300)
_END_MATCH = Bulk(
    matches.update().where(matches.c.id == bindparam("match_id")),
    "rated ended_at_ms scores utilities reason detail at_fault line log match_id",
)
_CHANGE_PLAYER = players.update().where(players.c.key == bindparam("player"))
_SET_ENTRANTS = ladders.update().where(ladders.c.key == bindparam("ladder"))
_REVISE_LADDER = ladders.update().where(ladders.c.key == bindparam("opened"))
_VOID_MATCH = matches.update().where(matches.c.id == bindparam("match_id")).values(voided=True)
_ADD_INVITATION = invitations.insert()
_SEAT_INVITED = invitations.update().where(invitations.c.id == bindparam("invitation"))
_USE_INVITATION = invitations.update().where(invitations.c.id == bindparam("used"))
_DROP_INVITATION = invitations.delete().where(invitations.c.id == bindparam("invitation"))
_EXPIRE_INVITATIONS = invitations.delete().where(invitations.c.expires_at_ms < bindparam("now_ms"))
_DROP_REVIEW = reviews.delete().where(reviews.c.match_id == bindparam("reviewed"))
_ADD_REVIEW = reviews.insert()
# A row's parents come before it.
_ORDER: tuple[Executable | Bulk, ...] = (
    *(_ADD_PLAYER, _CHANGE_PLAYER),
    *(_ADD_LADDER, _SET_ENTRANTS, _REVISE_LADDER, _ADD_FIXTURE),
    *(_ADD_MATCH, ADD_SEAT, _ADD_GIVEN_MOVE, ADD_MOVE, _END_MATCH, _VOID_MATCH),
    *(KEEP_FINDING, _DROP_REVIEW, _ADD_REVIEW),
    *(_ADD_INVITATION, _SEAT_INVITED, _USE_INVITATION, _DROP_INVITATION, _EXPIRE_INVITATIONS),
)

_RETRY_S = 0.25
_LOOK_S = 0.25  # between looks at a SQLite database's files, while nothing is stored
_LOOKS_A_PROBE = 8  # after so many, it makes sure that the database answers, and is still its own

Write = tuple[Executable | Bulk, Any]  # a row is a dict for the first kind, and a tuple for the second
Done = Callable[[Exception | None], None]
Entry = tuple[list[Write], Done]


class Journal:
    """Each method stores one thing, whole or not at all, and is done once that is on disk.

    While the disk is full or the database is away, they wait, and the journal keeps trying. A write that the
    database refuses for any other reason fails at once, and holds up no other.
    """

    def __init__(self, writer: Writer) -> None:
        self.trouble: str | None = None  # why nothing can be stored just now
        self.refusal: str | None = None  # why the last write failed, if it did
        self.on_commit: Callable[[float], None] = lambda _: None  # is told how many seconds each took
        self._writer = writer
        self._committer = Committer(writer)
        self._thread = ThreadPoolExecutor(1, "journal")  # its own, so that no other work can hold up a move
        self._waiting: list[Entry] = []
        self._work = asyncio.Event()
        self._closing = False
        self._commits = 0

    def take_over(self) -> int:
        """Make sure that no earlier server can write again. Returns this server's epoch."""
        self._committer.take_over()
        return self._committer.epoch

    async def add_player(self, account: Account) -> None:
        await self._store([(_ADD_PLAYER, vars(account) | {"created_at_ms": wall_ms()})])

    async def change_player(self, account: Account) -> None:
        row = {"player": account.key, "token_digest": account.token_digest, "roster": account.roster}
        await self._store([(_CHANGE_PLAYER, row)])

    async def add_ladder(self, key: str, name: str, settings: Document) -> None:
        ladder = {"key": key, "name": name, "settings": settings, "entrants": [], "openings": []}
        await self._store([(_ADD_LADDER, ladder | {"created_at_ms": wall_ms()})])

    def extend_ladder(
        self, key: str, entrants: Sequence[Document], fixtures: Iterable[Document]
    ) -> asyncio.Future[None]:
        """It takes its place in the queue at once, so it is on disk no later than any match stored after it."""
        rows: list[Write] = [(_ADD_FIXTURE, {**row, "ladder_key": key}) for row in fixtures]
        return self._store([(_SET_ENTRANTS, {"ladder": key, "entrants": entrants}), *rows])

    async def revise_ladder(
        self, key: str, settings: Document, openings: Sequence[Document], anchor: Document | None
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

    def add_match(
        self,
        match: NewMatch,
        seated: Sequence[Seat],
        opening: Sequence[str],
        invitation: str | None = None,
        to_come: int = 0,
    ) -> asyncio.Future[None]:
        """An invitation is used up in the same commit, so that no crash lets it start two matches.

        The last `to_come` moves of the opening follow by `add_given_moves`.
        """
        now_ms = wall_ms()
        terms = (match.game, match.rules_version, as_json(match.time), match.margin_ms, match.rated)
        ladder = (as_json(match.rulings), match.public, match.ladder_key, match.fixture, match.seed)
        rest = ("played", "{}", now_ms, match.start, len(opening) + to_come, False)
        writes: list[Write] = [(_ADD_MATCH, (match.id, *terms, *ladder, *rest))]
        for seat, each in enumerate(seated):
            writes.append((ADD_SEAT, (match.id, seat, each.player_key, each.name, each.bot, each.version, now_ms)))
        writes += [(_ADD_GIVEN_MOVE, (match.id, ply, move)) for ply, move in enumerate(opening)]
        if invitation is not None:
            taken = [vars(each) for each in seated]
            writes.append((_USE_INVITATION, {"used": invitation, "match_id": match.id, "seats": taken}))
        return self._store(writes)

    async def add_given_moves(self, match: str, first_ply: int, given: Sequence[str]) -> None:
        await self._store([(_ADD_GIVEN_MOVE, (match, ply, move)) for ply, move in enumerate(given, first_ply)])

    def add_move(self, match: str, ply: int, move: str, how: Ply, ending: Ending | None) -> asyncio.Future[None]:
        """`ply` counts the moves before this one. A move that ends the match is stored with its result."""
        stored, done = _promise()
        self.add_move_then(match, ply, move, how, ending, done)
        return stored

    def add_move_then(self, match: str, ply: int, move: str, how: Ply, ending: Ending | None, done: Done) -> None:
        """Call `done` once it is on disk, or with the reason why it never will be. That is cheaper than a future."""
        info = None if how.info is None else as_json(how.info)
        write = (ADD_MOVE, (match, ply, move, how.think_ms, how.lag_ms, how.clock_ms, None, info))
        self._add([write] if ending is None else [write, _end(match, ending)], done)

    def end_match(self, match: str, ending: Ending) -> asyncio.Future[None]:
        return self._store([_end(match, ending)])

    async def void_match(self, match: str) -> None:
        await self._store([(_VOID_MATCH, {"match_id": match})])

    async def keep_finding(self, position: bytes, evaluation: str, finding: BookEntry) -> None:
        """Unless a better one is there."""
        await self._store([(KEEP_FINDING, (position, evaluation, *finding._replace(pv=as_json(finding.pv))))])

    async def add_review(self, match: str, evaluation: str, plies: list[dict[str, Any]]) -> None:
        review = {"match_id": match, "evaluation": evaluation, "plies": plies}
        await self._store([(_DROP_REVIEW, {"reviewed": match}), (_ADD_REVIEW, review)])

    def _store(self, writes: list[Write]) -> asyncio.Future[None]:
        stored, done = _promise()
        self._add(writes, done)
        return stored

    def _add(self, writes: list[Write], done: Done) -> None:
        if not self._waiting:
            self._work.set()
        self._waiting.append((writes, done))

    async def run(self) -> None:
        """Write until `close`. Raises `DatabaseLost`."""
        watch = asyncio.create_task(self._wake_now_and_then())
        try:
            while self._waiting or not self._closing:
                await self._work.wait()
                self._work.clear()
                batch, self._waiting = self._waiting, []
                if batch or not self._closing:
                    await self._settle(batch)
            await self._require_in_place()
        except DatabaseLost as error:
            self.trouble = self.trouble or "the server has lost it"
            if not self._closing:
                raise
            log.error("%s", error)  # since nobody waits for the outcome any more
        finally:
            watch.cancel()
            self._thread.shutdown()

    async def _wake_now_and_then(self) -> None:
        file = self._writer.file
        for looks in count(1):
            await asyncio.sleep(_LOOK_S)
            if looks % _LOOKS_A_PROBE == 0 or (file is not None and file.change()):
                self._work.set()

    def close(self) -> None:
        """Make `run` return, once it has tried what is waiting."""
        self._closing = True
        self._work.set()

    async def _settle(self, batch: list[Entry]) -> None:
        failure = None
        try:
            await self._commit_patiently(batch)
        except DatabaseLost:
            raise
        except Exception as error:
            if len(batch) > 1 and not self._closing:  # one bad entry must not take the others with it
                for entry in batch:
                    await self._settle([entry])
                return
            failure = error
            if isinstance(error, DBAPIError) and not isinstance(error, IntegrityError):
                self.refusal = cause(error)
        for _, done in batch:
            try:
                done(failure)
            except Exception:
                log.exception("Unexpected error")

    async def _commit_patiently(self, batch: list[Entry]) -> None:
        self._commits += 1
        began_s = time.perf_counter()
        while (trouble := await self._try_to_commit(batch)) is not None:
            if self._closing:
                raise StorageError(f"cannot write to the database: {trouble}")
            if self.trouble is None:
                log.error("Play waits, since nothing can be stored: %s", trouble)
            self.trouble = trouble
            await asyncio.sleep(_RETRY_S)
        if batch:
            self.refusal = None
            note_play()
            self.on_commit(time.perf_counter() - began_s)
        if self.trouble is not None:
            log.warning("The database works again")
            self.trouble = None

    async def _try_to_commit(self, batch: list[Entry]) -> str | None:
        """Why it has to be tried again, if it has."""
        try:
            await asyncio.get_running_loop().run_in_executor(self._thread, self._commit, batch)
        except Outage as outage:
            return str(outage)
        finally:
            await self._require_in_place()
        return None

    def _commit(self, batch: list[Entry]) -> None:
        if not batch:
            self._committer.last_commit()
            return
        if self.trouble is not None and self._committer.last_commit() == self._commits:
            return  # only the answer to the first try was lost
        rows: defaultdict[Executable | Bulk, list[Any]] = defaultdict(list)
        for writes, _ in batch:
            for statement, row in writes:
                rows[statement].append(row)
        self._committer.commit(self._commits, [(each, rows[each]) for each in _ORDER if each in rows])

    async def _require_in_place(self) -> None:
        """A commit counts only if the next server would find it. The look costs less here than in the thread."""
        file = self._writer.file
        if file is not None and (change := file.change()):
            self.trouble = change
            loop = asyncio.get_running_loop()
            saved = await loop.run_in_executor(self._thread, rescue, self._writer.connection, file)
            raise DatabaseLost(f"the server of {file.path} has stopped, since {change}. {saved}")


def _promise() -> tuple[asyncio.Future[None], Done]:
    stored: asyncio.Future[None] = asyncio.Future()

    def done(error: Exception | None) -> None:
        if not stored.cancelled():
            stored.set_result(None) if error is None else stored.set_exception(error)

    return stored, done


def _end(match: str, ending: Ending) -> Write:
    result = ending.result
    outcome = (as_json(result.scores), as_json(result.utilities), result.reason, result.detail, result.at_fault)
    return _END_MATCH, (ending.rated, wall_ms(), *outcome, ending.line, ending.log, match)


def wall_ms() -> int:
    return time.time_ns() // 1_000_000
