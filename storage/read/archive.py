"""What is read back from the database. Each query sees one snapshot, and runs in a thread."""

from __future__ import annotations

import asyncio
import json
from collections.abc import Callable, Coroutine
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from typing import Any, Concatenate, ParamSpec, TypeVar

from sqlalchemy import ColumnElement, Connection, Engine, Text, cast, exists, func, select

from ...games.catalog import without_seed
from ...records.playing import Seat
from .. import book
from ..background import in_background
from ..database import begin_snapshot, explained
from ..rows import Account, StoredInvitation, StoredMatch
from ..schema import epochs, invitations, matches, moves, players, reviews, seats
from . import ladders as stored_ladders
from . import listing, positions

P = ParamSpec("P")
T = TypeVar("T")

_LOOK_UP_THREADS = ThreadPoolExecutor(4, "archive")
_PLAYED_HERE = matches.c.fingerprint.is_(None)


def _query(work: Callable[Concatenate[Connection, P], T]) -> Callable[Concatenate[Archive, P], Coroutine[Any, Any, T]]:
    """For a reading whose cost grows with what is stored."""

    async def method(archive: Archive, /, *arguments: P.args, **options: P.kwargs) -> T:
        return await archive.read(work, *arguments, **options)

    return method


def _look_up(
    work: Callable[Concatenate[Connection, P], T],
) -> Callable[Concatenate[Archive, P], Coroutine[Any, Any, T]]:
    """For one small row. It has threads of its own, so that a sign-in never waits behind a long query."""

    async def method(archive: Archive, /, *arguments: P.args, **options: P.kwargs) -> T:
        run = partial(_in_snapshot, archive.engine, work, *arguments, **options)
        return await asyncio.get_running_loop().run_in_executor(_LOOK_UP_THREADS, run)

    return method


def _in_snapshot(
    engine: Engine, work: Callable[Concatenate[Connection, P], T], /, *arguments: P.args, **options: P.kwargs
) -> T:
    with explained("cannot read the database"), engine.connect() as connection:
        begin_snapshot(connection)
        return work(connection, *arguments, **options)


def _check(connection: Connection) -> None:
    connection.execute(select(epochs.c.epoch))


def _account(connection: Connection, key: str) -> Account | None:
    return _account_where(connection, players.c.key == key)


def _account_by_token(connection: Connection, token_digest: str) -> Account | None:
    return _account_where(connection, players.c.token_digest == token_digest)


def _account_where(connection: Connection, condition: ColumnElement[bool]) -> Account | None:
    query = select(players.c.key, players.c.name, players.c.token_digest, players.c.roster).where(condition)
    row = (connection.execute(query)).first()
    return None if row is None else Account(*row)


def _roster(connection: Connection) -> list[Account]:
    query = select(players.c.key, players.c.name, players.c.token_digest, players.c.roster)
    rows = connection.execute(query.where(players.c.roster.is_not(None)).order_by(players.c.key))
    return [Account(*row) for row in rows]


def _log(connection: Connection, match_id: str) -> str | None:
    log: str | None = connection.scalar(select(matches.c.log).where(matches.c.id == match_id))
    return log


def _results(connection: Connection, player_key: str) -> list[tuple[str, str, float | None, int]]:
    """A player's matches, counted: the name, the game, the player's score if there is one, and how many."""
    kinds = (seats.c.name, matches.c.game, seats.c.seat, cast(matches.c.scores, Text))
    query = select(*kinds, func.count()).join_from(seats, matches).group_by(*kinds)
    rows = connection.execute(query.where(seats.c.player_key == player_key, ~matches.c.voided, _PLAYED_HERE))
    return [(name, game, json.loads(scores)[seat] if scores else None, n) for name, game, seat, scores, n in rows]


def _invitations(connection: Connection, invitation: str | None = None) -> list[StoredInvitation]:
    """The one with that id, or else all that have not been used."""
    wanted = invitations.c.match_id.is_(None) if invitation is None else invitations.c.id == invitation
    return [StoredInvitation(*row) for row in connection.execute(select(invitations).where(wanted))]


def _fairly_begun() -> ColumnElement[bool]:
    """From the usual start, with a move for each seat. Some stored matches are marked as rated without that."""
    last_seat = select(func.max(seats.c.seat)).where(seats.c.match_id == matches.c.id).correlate(matches)
    all_moved = exists().where(moves.c.match_id == matches.c.id, moves.c.ply == last_seat.scalar_subquery())
    return matches.c.start.is_(None) & (matches.c.opening == 0) & all_moved


def _rated_meetings(connection: Connection, game: str) -> list[tuple[Seat, Seat, float, float, int]]:
    """For each two who shared a rated match: who they were, what each scored, and how often that happened."""
    a, b = seats.alias(), seats.alias()
    sides = [column for side in (a, b) for column in (side.c.player_key, side.c.name, side.c.bot, side.c.version)]
    kinds = (*sides, a.c.seat, b.c.seat, cast(matches.c.scores, Text), matches.c.game)
    query = (
        select(*kinds, func.count())
        .select_from(matches.join(a).join(b, (b.c.match_id == matches.c.id) & (a.c.seat < b.c.seat)))
        .where(
            listing.of_game(game.partition(",")[0]), matches.c.rated, ~matches.c.voided, matches.c.scores.is_not(None)
        )
        .where(_PLAYED_HERE, matches.c.ladder_key.is_not(None) | _fairly_begun())
        .group_by(*kinds)
    )
    # A large ladder has 100,000 rows, made of few different values.
    seat, read, family = cache(Seat), cache(json.loads), cache(without_seed)
    return [
        (seat(*who[:4]), seat(*who[4:]), read(scores)[first], read(scores)[second], count)
        for *who, first, second, scores, played, count in connection.execute(query)
        if family(played) == family(game)
    ]


def _review(connection: Connection, match_id: str) -> tuple[str, list[dict[str, Any]]] | None:
    """The version of the evaluation that made it, and what it says of each ply."""
    row = connection.execute(
        select(reviews.c.evaluation, reviews.c.plies).where(reviews.c.match_id == match_id)
    ).first()
    return None if row is None else (row.evaluation, row.plies)


class Archive:
    """Every method raises `StorageError` when the database cannot be read."""

    def __init__(self, engine: Engine) -> None:
        self.engine = engine

    async def read(
        self, work: Callable[Concatenate[Connection, P], T], /, *arguments: P.args, **options: P.kwargs
    ) -> T:
        """Run `work` in the background, with a connection as its first argument."""
        return await in_background(_in_snapshot, self.engine, work, *arguments, **options)

    async def running(self, take: Callable[[StoredMatch], Any] = lambda stored: stored) -> list[Any]:
        """What `take` makes of each unfinished match. It is called in the background, as each is read."""
        return await self.read(lambda connection: list(map(take, listing.running(connection))))

    check = _look_up(_check)
    account = _look_up(_account)
    account_by_token = _look_up(_account_by_token)
    roster = _query(_roster)
    log = _look_up(_log)
    results = _query(_results)
    invitations = _query(_invitations)
    rated_meetings = _query(_rated_meetings)
    ladders = _query(stored_ladders.newest)
    ladder = _look_up(stored_ladders.ladder)
    review = _query(_review)
    match = _query(listing.match)
    page = _query(listing.page)
    outline = _look_up(listing.outline)
    find = _query(listing.find)
    position = _query(positions.position)
    is_behind = _query(positions.is_behind)
    has_uncounted = _query(positions.has_uncounted)
    book_entry = _look_up(book.entry)
