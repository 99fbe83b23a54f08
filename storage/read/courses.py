"""Reads what was uploaded, and how one entrant has done."""

from collections import defaultdict
from typing import NamedTuple

from sqlalchemy import Connection, null, select

from ...records.playing import Seat
from ..background import give_way
from ..rows import StoredGame, StoredSubmission
from ..schema import bundles, games, matches, prints, seats, submissions

# A traceback is read only for the one submission that is asked for.
_BRIEF = select(*(column for column in submissions.c if column.name != "log"), null()).order_by(
    *submissions.primary_key
)


class EntrantsMatch(NamedTuple):
    id: str
    ended_at_ms: int
    scores: list[float]
    reason: str
    detail: str
    at_fault: int | None
    seat: int
    seats: list[Seat]


def bundle_part(connection: Connection, digest: str, start: int) -> tuple[bytes, int] | None:
    """The part that begins at this offset, and the size of the whole."""
    query = select(bundles.c.data, bundles.c.size).where(bundles.c.digest == digest, bundles.c.start == start)
    row = connection.execute(query).first()
    return None if row is None else (row.data, row.size)


def bundle(connection: Connection, digest: str) -> bytes:
    query = select(bundles.c.data).where(bundles.c.digest == digest).order_by(bundles.c.start)
    return b"".join(connection.scalars(query, execution_options={"yield_per": 4}))


def uploaded_games(connection: Connection) -> list[StoredGame]:
    return [StoredGame(*row) for row in connection.execute(select(games).order_by(games.c.key))]


def submissions_to(connection: Connection, ladder_key: str, author_key: str | None = None) -> list[StoredSubmission]:
    """Those of one author or of all, each author's in order, and with no `log`."""
    query = _BRIEF.where(submissions.c.ladder_key == ladder_key)
    if author_key is not None:
        query = query.where(submissions.c.author_key == author_key)
    return [StoredSubmission(*row) for row in connection.execute(query)]


def submission(connection: Connection, ladder_key: str, author_key: str, number: int) -> StoredSubmission | None:
    query = select(submissions).filter_by(ladder_key=ladder_key, author_key=author_key, number=number)
    row = connection.execute(query).first()
    return None if row is None else StoredSubmission(*row)


def unchecked(connection: Connection) -> list[StoredSubmission]:
    return [StoredSubmission(*row) for row in connection.execute(_BRIEF.where(submissions.c.status == "checking"))]


def prints_of(connection: Connection, match_id: str, seat: int) -> list[tuple[int, str]]:
    query = select(prints.c.ply, prints.c.text).filter_by(match_id=match_id, seat=seat).order_by(prints.c.ply)
    return [(ply, text) for ply, text in connection.execute(query)]


def matches_of(connection: Connection, ladder_key: str, player_key: str) -> list[EntrantsMatch]:
    """An entrant's matches whose results stand, in the order in which they ended."""
    own, every = seats.alias(), seats.alias()
    counted = (own.c.player_key == player_key, matches.c.ladder_key == ladder_key, matches.c.scores.is_not(None))
    played = matches.join(own, own.c.match_id == matches.c.id)
    seated: defaultdict[str, list[Seat]] = defaultdict(list)
    query = select(*every.c["match_id", "player_key", "name", "bot", "version"]).order_by(every.c.seat)
    for match_id, *seat in connection.execute(
        query.select_from(played.join(every, every.c.match_id == matches.c.id)).where(*counted)
    ):
        give_way()
        seated[match_id].append(Seat(*seat))
    query = select(*matches.c["id", "ended_at_ms", "scores", "reason", "detail", "at_fault"], own.c.seat)
    query = query.select_from(played).where(*counted, ~matches.c.voided).order_by(matches.c.ended_at_ms, matches.c.id)
    return [EntrantsMatch._make((*row, seated[row.id])) for row in connection.execute(query)]
