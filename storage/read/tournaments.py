"""Reads tournaments, and the results of their matches."""

from typing import NamedTuple

from sqlalchemy import Connection, select

from ..rows import Document
from ..schema import matches, tournaments


class StoredTournament(NamedTuple):
    id: str
    opened_at_ms: int
    finished: bool
    document: Document


class Played(NamedTuple):
    pairing: int  # its number
    match: str
    is_over: bool
    scores: list[float] | None
    voided: bool


def tournament(connection: Connection, tournament_id: str) -> StoredTournament | None:
    row = connection.execute(select(tournaments).where(tournaments.c.id == tournament_id)).first()
    return None if row is None else StoredTournament(*row)


def newest(connection: Connection, finished: bool, limit: int | None = None) -> list[StoredTournament]:
    query = select(tournaments).filter_by(finished=finished).order_by(tournaments.c.opened_at_ms.desc()).limit(limit)
    return [StoredTournament(*row) for row in connection.execute(query)]


def played(connection: Connection, tournament_id: str) -> list[Played]:
    """Its matches. One that was aborted comes before the match that replaced it."""
    query = select(matches.c.fixture, matches.c.id, matches.c.reason, matches.c.scores, matches.c.voided)
    rows = connection.execute(query.where(matches.c.tournament == tournament_id).order_by(matches.c.started_at_ms))
    in_order = sorted(rows, key=lambda row: row.reason != "aborted")
    return [Played(row.fixture, row.id, row.reason is not None, row.scores, row.voided) for row in in_order]
