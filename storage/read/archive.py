"""What is read back from the database. Each query sees one snapshot, and runs in a thread."""

import asyncio
import json
from collections import Counter, defaultdict
from collections.abc import Callable, Coroutine
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from typing import Any, Concatenate, ParamSpec, TypeVar

from sqlalchemy import ColumnElement, Connection, Engine, Text, cast, exists, func, select

from ...games.catalog import without_seed
from ...records.playing import Seat
from ..background import in_background
from ..database import begin_snapshot, explained
from ..rows import Account, StoredInvitation, StoredMatch
from ..schema import epochs, invitations, matches, moves, players, reviews, seats
from . import courses, ladders, listing, positions

P = ParamSpec("P")
T = TypeVar("T")

_LOOK_UP_THREADS = ThreadPoolExecutor(4, "archive")
_ACCOUNTS = select(*players.c["key", "name", "token_digest", "roster"])

Reading = Callable[Concatenate[Connection, P], T]  # a blocking function that reads from a connection
Method = Callable[Concatenate["Archive", P], Coroutine[Any, Any, T]]  # the same, as a method of `Archive`


def _query(work: Reading[P, T]) -> Method[P, T]:
    """Make a method of a reading whose cost grows with what is stored."""

    async def method(archive: "Archive", /, *arguments: P.args, **options: P.kwargs) -> T:
        return await archive.read(work, *arguments, **options)

    return method


def _look_up(work: Reading[P, T]) -> Method[P, T]:
    """Make a method of a reading of one small row. These have their own threads, and never wait behind a query."""

    async def method(archive: "Archive", /, *arguments: P.args, **options: P.kwargs) -> T:
        run = partial(_in_snapshot, archive.engine, work, *arguments, **options)
        return await asyncio.get_running_loop().run_in_executor(_LOOK_UP_THREADS, run)

    return method


def _in_snapshot(engine: Engine, work: Reading[P, T], /, *arguments: P.args, **options: P.kwargs) -> T:
    with explained("cannot read the database"), engine.connect() as connection:
        begin_snapshot(connection)
        return work(connection, *arguments, **options)


def _check(connection: Connection) -> None:
    connection.execute(select(epochs.c.epoch))


def _account(connection: Connection, key: str) -> Account | None:
    row = connection.execute(_ACCOUNTS.where(players.c.key == key)).first()
    return None if row is None else Account(*row)


def _account_by_token(connection: Connection, token_digest: str) -> Account | None:
    row = connection.execute(_ACCOUNTS.where(players.c.token_digest == token_digest)).first()
    return None if row is None else Account(*row)


def _roster(connection: Connection) -> list[Account]:
    members = _ACCOUNTS.where(players.c.roster.is_not(None)).order_by(players.c.key)
    return [Account(*row) for row in connection.execute(members)]


def _log(connection: Connection, match_id: str) -> str | None:
    log: str | None = connection.scalar(select(matches.c.log).where(matches.c.id == match_id))
    return log


def _results(connection: Connection, player_key: str) -> tuple[str | None, dict[str, Counter[float]]]:
    """Return a player's name as its matches spell it, and for each game, how often it had each score."""
    kinds = (seats.c.name, matches.c.game, seats.c.seat, cast(matches.c.scores, Text))
    query = select(*kinds, func.count()).join_from(seats, matches).group_by(*kinds)
    query = query.where(seats.c.player_key == player_key, ~matches.c.voided, listing.PLAYED_HERE)
    rows = connection.execute(query).all()
    by_game: defaultdict[str, Counter[float]] = defaultdict(Counter)
    for _, game, seat, scores, count in rows:
        if scores:
            by_game[game][json.loads(scores)[seat]] += count
    return rows[0].name if rows else None, by_game


def _invitations(connection: Connection, invitation: str | None = None) -> list[StoredInvitation]:
    """Return the invitation with that id, or else all that have not been used."""
    wanted = invitations.c.match_id.is_(None) if invitation is None else invitations.c.id == invitation
    found = []
    for row in connection.execute(select(invitations).where(wanted)):
        taken = [Seat(**each) if each else None for each in row.seats]
        found.append(StoredInvitation(row.id, row.terms, taken, row.match_id, row.expires_at_ms))
    return found


def _fairly_begun() -> ColumnElement[bool]:
    """Select matches from the usual start with a roll, or a move for each seat. Some stored as rated are not such."""
    last_seat = select(func.max(seats.c.seat)).where(seats.c.match_id == matches.c.id).correlate(matches)
    all_moved = exists().where(moves.c.match_id == matches.c.id, moves.c.ply == last_seat.scalar_subquery())
    has_a_roll = exists().where(moves.c.match_id == matches.c.id, moves.c.chance)
    return matches.c.start.is_(None) & (matches.c.opening == 0) & (all_moved | has_a_roll)


def _rated_meetings(connection: Connection, game: str) -> list[tuple[Seat, Seat, float, float, int]]:
    """List each two who shared a rated match: who they were, what each scored, and how often that happened."""
    a, b = seats.alias(), seats.alias()
    sides = [column for side in (a, b) for column in (side.c.player_key, side.c.name, side.c.bot, side.c.version)]
    kinds = (*sides, a.c.seat, b.c.seat, cast(matches.c.scores, Text), matches.c.game)
    query = (
        select(*kinds, func.count())
        .select_from(matches.join(a).join(b, (b.c.match_id == matches.c.id) & (a.c.seat < b.c.seat)))
        .where(listing.of_game(game.partition(",")[0]), listing.PLAYED_HERE, matches.c.scores.is_not(None))
        .where(matches.c.rated, ~matches.c.voided, matches.c.ladder_key.is_not(None) | _fairly_begun())
        .group_by(*kinds)
    )
    # A large ladder has 100,000 rows, made of few different values.
    seat, read, family = cache(Seat), cache(json.loads), cache(without_seed)
    return [
        (seat(*who[:4]), seat(*who[4:]), read(scores)[first], read(scores)[second], count)
        for *who, first, second, scores, played, count in connection.execute(query)
        if family(played) == family(game)
    ]


def _review(connection: Connection, match_id: str) -> str | None:
    """Return a match's stored review as the text of a JSON array, with an object for each ply."""
    return connection.scalar(select(cast(reviews.c.plies, Text)).where(reviews.c.match_id == match_id))


class Archive:
    """The readings above and beside, as coroutines. Each raises `StorageError` if the database cannot be read."""

    def __init__(self, engine: Engine) -> None:
        self.engine = engine

    async def read(self, work: Reading[P, T], /, *arguments: P.args, **options: P.kwargs) -> T:
        """Run `work` in the background, with a connection as its first argument."""
        return await in_background(_in_snapshot, self.engine, work, *arguments, **options)

    async def running(self, take: Callable[[StoredMatch], T]) -> list[T]:
        """Return what `take` makes of each unfinished match. It is called in the background, as each is read."""
        return await self.read(lambda connection: list(map(take, listing.running(connection))))

    check = _look_up(_check)
    account = _look_up(_account)
    account_by_token = _look_up(_account_by_token)
    roster = _query(_roster)
    log = _look_up(_log)
    results = _query(_results)
    invitations = _query(_invitations)
    rated_meetings = _query(_rated_meetings)
    newest_ladders = _query(ladders.newest)
    ladder = _look_up(ladders.ladder)
    plans = _query(ladders.plans)
    bundle = _query(courses.bundle)
    bundle_part = _look_up(courses.bundle_part)
    uploaded_games = _query(courses.uploaded_games)
    submissions_to = _query(courses.submissions_to)
    submission = _look_up(courses.submission)
    unchecked = _query(courses.unchecked)
    prints_of = _query(courses.prints_of)
    matches_of = _query(courses.matches_of)
    review = _query(_review)
    match = _query(listing.match)
    outline = _look_up(listing.outline)
    position = _query(positions.position)
    is_behind = _query(positions.is_behind)
    has_uncounted = _query(positions.has_uncounted)
    book_entry = _look_up(positions.book_entry)
