"""Stores all that happens in play. It commits whatever has gathered since its last commit, so moves share a sync."""

import asyncio
import logging
import time
from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from itertools import count

from sqlalchemy import Executable, Insert, bindparam
from sqlalchemy.exc import DBAPIError, IntegrityError

from ...records.playing import Ending, Ply, Printed, Seat
from ..background import note_play
from ..database import Writer, cause
from ..errors import DatabaseLost, StorageError
from ..rows import Account, Document, NewMatch, StoredGame, StoredInvitation, StoredSubmission
from ..schema import (
    BOOK_ENTRY,
    bundles,
    findings,
    fixtures,
    games,
    invitations,
    ladders,
    matches,
    moves,
    players,
    prints,
    reviews,
    seats,
    submissions,
    tournaments,
)
from ..sqlite.backup import rescue
from . import guests
from .bulk import Bulk, Row, upsert
from .committer import Committer, Outage

log = logging.getLogger(__name__)

Statement = Executable | Bulk
Write = tuple[Statement, Row]
Entry = tuple[list[Write], asyncio.Future[None]]  # what is stored whole or not at all, and who is told


def _keep_the_better(dialect: str) -> Insert:
    """An entry replaces the book's only if it is proved where that is not, or is as certain and deeper."""
    insert = upsert(findings, dialect)
    new, old = insert.excluded, findings.c
    return insert.on_conflict_do_update(
        index_elements=list(findings.primary_key),
        set_={column.name: new[column.name] for column in BOOK_ENTRY},
        where=(new.proved & ~old.proved) | ((new.proved == old.proved) & (new.depth > old.depth)),
    )


# A commit runs its statements in this order, so that a row's parents come before it.
_ORDER: list[Statement] = [
    _ADD_PLAYER := players.insert(),
    _CHANGE_PLAYER := players.update().where(players.c.key == bindparam("player")),
    _ADD_LADDER := ladders.insert(),
    _SET_ENTRANTS := ladders.update().where(ladders.c.key == bindparam("ladder")),
    _SET_OPENINGS := ladders.update().where(ladders.c.key == bindparam("opened")),
    _REVISE_LADDER := ladders.update().where(ladders.c.key == bindparam("revised")),
    _ADD_FIXTURE := fixtures.insert(),
    _ADD_TOURNAMENT := tournaments.insert(),
    _REVISE_TOURNAMENT := tournaments.update().where(tournaments.c.id == bindparam("revised")),
    _RENAME_IN_TOURNAMENT := tournaments.update().where(tournaments.c.id == bindparam("renamed")),
    _ADD_PART := Bulk(lambda dialect: upsert(bundles, dialect).on_conflict_do_nothing(), together=1),
    _DROP_GAME := games.delete().where(games.c.key == bindparam("game")),
    _ADD_GAME := games.insert(),
    _ADD_SUBMISSION := submissions.insert(),
    _SET_VERDICT := submissions.update().filter_by(
        ladder_key=bindparam("ladder"), author_key=bindparam("by"), number=bindparam("which")
    ),
    *guests.HAND_OVER,  # a match that begins in the same commit stays with the guest, as it does in memory
    ADD_MATCH := Bulk(matches.insert()),
    ADD_SEAT := Bulk(seats.insert()),
    _ADD_GIVEN_MOVE := Bulk(moves.insert()),
    ADD_MOVE := Bulk(moves.insert()),
    _ADD_PRINT := Bulk(prints.insert()),
    _TAKE_BACK := moves.delete().where(moves.c.match_id == bindparam("rewound"), moves.c.ply >= bindparam("to")),
    _COUNT_TAKEBACKS := matches.update().where(matches.c.id == bindparam("rewound")),
    _END_MATCH := Bulk(matches.update().where(matches.c.id == bindparam("match_id"))),
    _VOID_MATCH := matches.update().where(matches.c.id == bindparam("match_id")).values(voided=True),
    _KEEP_ENTRY := Bulk(_keep_the_better, together=1),  # PostgreSQL refuses a statement that meets a row twice
    _DROP_REVIEW := reviews.delete().where(reviews.c.match_id == bindparam("reviewed")),
    _ADD_REVIEW := reviews.insert(),
    _ADD_INVITATION := invitations.insert(),
    _SEAT_INVITED := invitations.update().where(invitations.c.id == bindparam("invitation")),
    _USE_INVITATION := invitations.update().where(invitations.c.id == bindparam("used")),
    _DROP_INVITATION := invitations.delete().where(invitations.c.id == bindparam("invitation")),
    _EXPIRE_INVITATIONS := invitations.delete().where(invitations.c.expires_at_ms < bindparam("now_ms")),
]

_RETRY_S = 0.25
_LOOK_S = 0.25  # between looks at a SQLite database's files, while nothing is stored
_LOOKS_PER_PROBE = 8  # after so many, it makes sure that the database answers, and is still its own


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

    async def add_player_for_guest(self, account: Account, guest: Account, renamed: Mapping[str, Document]) -> None:
        """Make the account, and give it all of the guest's matches. `renamed` has the guest's tournaments, by id."""
        writes: list[Write] = [(_ADD_PLAYER, vars(account) | {"created_at_ms": wall_ms()})]
        writes += [(_RENAME_IN_TOURNAMENT, {"renamed": key, "document": each}) for key, each in renamed.items()]
        writes += [(each, guests.names(guest, account)) for each in guests.HAND_OVER]
        await self._store(writes)

    async def change_player(self, account: Account) -> None:
        row = {"player": account.key, "token_digest": account.token_digest, "roster": account.roster}
        await self._store([(_CHANGE_PLAYER, row)])

    async def add_ladder(self, key: str, name: str, settings: Document, secret: bytes) -> None:
        ladder = {"key": key, "name": name, "settings": settings, "entrants": [], "openings": []}
        await self._store([(_ADD_LADDER, ladder | {"secret": secret, "created_at_ms": wall_ms()})])

    def extend_ladder(
        self, key: str, entrants: Sequence[Document], fixtures: Iterable[Document]
    ) -> asyncio.Future[None]:
        """Queue new entrants and fixtures at once, so that they are on disk no later than any later match."""
        rows: list[Write] = [(_ADD_FIXTURE, {**row, "ladder_key": key}) for row in fixtures]
        return self._store([(_SET_ENTRANTS, {"ladder": key, "entrants": entrants}), *rows])

    def set_openings(self, key: str, openings: Sequence[Document]) -> asyncio.Future[None]:
        """Queue them at once, so that they are on disk no later than the fixtures that use them."""
        return self._store([(_SET_OPENINGS, {"opened": key, "openings": openings})])

    async def revise_ladder(self, key: str, settings: Document, anchor: Document | None, plan: Document | None) -> None:
        await self._store([(_REVISE_LADDER, {"revised": key, "settings": settings, "anchor": anchor, "plan": plan})])

    async def add_tournament(self, tournament: str, opened_at_ms: int, document: Document) -> None:
        row = {"id": tournament, "opened_at_ms": opened_at_ms, "finished": False, "document": document}
        await self._store([(_ADD_TOURNAMENT, row)])

    async def revise_tournament(self, tournament: str, finished: bool, document: Document) -> None:
        await self._store([(_REVISE_TOURNAMENT, {"revised": tournament, "finished": finished, "document": document})])

    async def add_bundle_part(self, digest: str, start: int, size: int, data: bytes) -> None:
        """It is safe to repeat, since the same digest means the same bytes."""
        await self._store([(_ADD_PART, {"digest": digest, "start": start, "size": size, "data": data})])

    async def keep_game(self, game: StoredGame) -> None:
        await self._store([(_DROP_GAME, {"game": game.key}), (_ADD_GAME, vars(game))])

    async def add_submissions(self, added: Iterable[StoredSubmission]) -> None:
        await self._store([(_ADD_SUBMISSION, vars(each)) for each in added])

    async def set_verdict(self, checked: StoredSubmission) -> None:
        which = {"ladder": checked.ladder_key, "by": checked.author_key, "which": checked.number}
        verdict = {name: getattr(checked, name) for name in ("status", "version", "fault", "log")}
        await self._store([(_SET_VERDICT, which | verdict)])

    async def add_invitation(self, invitation: StoredInvitation) -> None:
        await self._store([(_ADD_INVITATION, asdict(invitation)), (_EXPIRE_INVITATIONS, {"now_ms": wall_ms()})])

    async def seat_invited(self, invitation: StoredInvitation) -> None:
        await self._store([(_SEAT_INVITED, {"invitation": invitation.id, "seats": asdict(invitation)["seats"]})])

    async def drop_invitation(self, invitation: str) -> None:
        await self._store([(_DROP_INVITATION, {"invitation": invitation})])

    def add_match(
        self,
        match: NewMatch,
        seated: Sequence[Seat],
        opening: Sequence[str],
        invitation: str | None = None,
        to_come: int = 0,
        rolls: Container[int] = (),
    ) -> asyncio.Future[None]:
        """An invitation is used up in the same commit, so that no crash lets it start two matches.

        The last `to_come` moves of the opening follow by `add_given_moves`. `rolls` has the plies that are outcomes.
        """
        now_ms = wall_ms()
        played = {"source": "played", "tags": {}, "voided": False}
        head = vars(match) | played | {"started_at_ms": now_ms, "opening": len(opening) + to_come}
        writes: list[Write] = [(ADD_MATCH, head)]
        writes += [(ADD_SEAT, row) for row in seat_rows(match.id, seated, now_ms)]
        writes += _given_moves(match.id, 0, opening, rolls)
        if invitation is not None:
            taken = [vars(each) for each in seated]
            writes.append((_USE_INVITATION, {"used": invitation, "match_id": match.id, "seats": taken}))
        return self._store(writes)

    async def add_given_moves(self, match: str, first_ply: int, given: Sequence[str], rolls: Container[int]) -> None:
        await self._store(_given_moves(match, first_ply, given, rolls))

    def add_move(
        self, match: str, ply: int, move: str, how: Ply, ending: Ending | None, printed: Printed | None = None
    ) -> asyncio.Future[None]:
        """`ply` counts the moves before this one. A move that ends the match is stored with its result."""
        times = {"think_ms": how.think_ms, "lag_ms": how.lag_ms, "clock_ms": how.clock_ms}
        row = {"match_id": match, "ply": ply, "move": move, "info": how.info, "chance": how.chance, **times}
        writes: list[Write] = [(ADD_MOVE, row)]
        if printed is not None:
            writes.append((_ADD_PRINT, {"match_id": match, "ply": ply, **printed._asdict()}))
        return self._store(writes if ending is None else [*writes, _end(match, ending)])

    async def take_back(self, match: str, to: int, takebacks: int) -> None:
        """Remove a running match's moves from ply `to` on. `takebacks` counts this one too."""
        count = (_COUNT_TAKEBACKS, {"rewound": match, "takebacks": takebacks})
        await self._store([(_TAKE_BACK, {"rewound": match, "to": to}), count])

    def end_match(self, match: str, ending: Ending) -> asyncio.Future[None]:
        return self._store([_end(match, ending)])

    async def void_match(self, match: str) -> None:
        await self._store([(_VOID_MATCH, {"match_id": match})])

    async def keep_book_entry(self, position: bytes, evaluation: str, entry: Document) -> None:
        """Store an entry, unless the book has a better one."""
        await self._store([(_KEEP_ENTRY, {"position": position, "evaluation": evaluation, **entry})])

    async def add_review(self, match: str, evaluation: str, plies: Sequence[Document]) -> None:
        review = {"match_id": match, "evaluation": evaluation, "plies": plies}
        await self._store([(_DROP_REVIEW, {"reviewed": match}), (_ADD_REVIEW, review)])

    def _store(self, writes: list[Write]) -> asyncio.Future[None]:
        stored = asyncio.get_running_loop().create_future()
        self._waiting.append((writes, stored))
        self._work.set()
        return stored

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
            if looks % _LOOKS_PER_PROBE == 0 or (file is not None and file.change()):
                self._work.set()

    def close(self) -> None:
        """Make `run` return, once it has tried what is waiting."""
        self._closing = True
        self._work.set()

    async def _settle(self, batch: list[Entry]) -> None:
        """Commit a batch, and tell each of its entries how that went."""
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
        for _, stored in batch:
            if stored.cancelled():
                continue
            if failure is None:
                stored.set_result(None)
            else:
                stored.set_exception(failure)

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
        """Commit in the journal's thread. Returns why that has to be tried again, if it has."""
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
        rows: defaultdict[Statement, list[Row]] = defaultdict(list)
        for writes, _ in batch:
            for statement, row in writes:
                rows[statement].append(row)
        self._committer.commit(self._commits, [(each, rows[each]) for each in _ORDER if each in rows])

    async def _require_in_place(self) -> None:
        """A commit counts only if the database's file has not moved. Checking is cheaper here than in the thread."""
        file = self._writer.file
        if file is not None and (change := file.change()):
            self.trouble = change
            loop = asyncio.get_running_loop()
            saved = await loop.run_in_executor(self._thread, rescue, self._writer.connection, file)
            raise DatabaseLost(f"the server of {file.path} has stopped, since {change}. {saved}")


def seat_rows(match: str, seated: Sequence[Seat], started_at_ms: int) -> list[Row]:
    shared = {"match_id": match, "started_at_ms": started_at_ms}
    return [{"seat": seat, **shared, **vars(player)} for seat, player in enumerate(seated)]


def _given_moves(match: str, first_ply: int, given: Sequence[str], rolls: Container[int]) -> list[Write]:
    return [
        (_ADD_GIVEN_MOVE, {"match_id": match, "ply": ply, "move": move, "chance": ply in rolls})
        for ply, move in enumerate(given, first_ply)
    ]


def _end(match: str, ending: Ending) -> Write:
    row = {"match_id": match, "ended_at_ms": wall_ms(), "rated": ending.rated, "line": ending.line, "log": ending.log}
    return _END_MATCH, row | vars(ending.result)


def wall_ms() -> int:
    return time.time_ns() // 1_000_000
