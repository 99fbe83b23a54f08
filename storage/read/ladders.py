"""Reads ladders, with their schedules and results."""

import json
from collections.abc import Iterator
from functools import lru_cache

from sqlalchemy import Connection, Text, cast, select

from ...records import Reason, Result
from ...records.playing import Ending
from ..background import give_way
from ..rows import Document, StoredLadder
from ..schema import fixtures, ladders, matches

_IN_PARTS = {"yield_per": 500}  # so that a long answer is never in memory whole


def newest(connection: Connection, limit: int) -> list[tuple[str, str, dict[str, int] | None]]:
    """The name, game and time control of each of the newest ladders."""
    query = select(ladders.c.name, ladders.c.settings).order_by(ladders.c.created_at_ms.desc()).limit(limit)
    return [(name, settings["game"], settings["time"]) for name, settings in connection.execute(query)]


def ladder(connection: Connection, key: str) -> StoredLadder | None:
    query = select(*ladders.c["name", "settings", "entrants", "anchor", "secret", "plan"])
    row = connection.execute(query.where(ladders.c.key == key)).first()
    return None if row is None else StoredLadder(*row)


def plans(connection: Connection) -> dict[str, Document]:
    """The plan of each detached ladder, by its key."""
    query = select(ladders.c.key, ladders.c.plan).where(ladders.c.plan.is_not(None)).order_by(ladders.c.created_at_ms)
    return {row.key: row.plan for row in connection.execute(query)}


def openings(connection: Connection, key: str) -> list[Document]:
    return connection.scalar(select(ladders.c.openings).where(ladders.c.key == key)) or []


def schedule(connection: Connection, key: str) -> Iterator[tuple[int, int, tuple[int, ...], int]]:
    """Each fixture's number, pair, players and opening, in order."""
    query = select(fixtures.c.number, fixtures.c.pair, fixtures.c.players, fixtures.c.opening)
    query = query.where(fixtures.c.ladder_key == key).order_by(fixtures.c.number)
    for number, pair, players, opening in connection.execute(query, execution_options=_IN_PARTS):
        give_way()
        yield number, pair, tuple(players), opening


def endings(connection: Connection, key: str) -> Iterator[tuple[int, Ending]]:
    """The number and the ending of each fixture that has a result which stands."""
    result = (matches.c.reason, cast(matches.c.scores, Text), cast(matches.c.utilities, Text), matches.c.at_fault)
    query = select(matches.c.fixture, matches.c.rated, matches.c.line, *result)
    query = query.where(matches.c.ladder_key == key, matches.c.scores.is_not(None), ~matches.c.voided)
    for fixture, rated, line, *fields in connection.execute(query, execution_options=_IN_PARTS):
        give_way()
        yield fixture, Ending(_result(*fields), rated, line)


@lru_cache(256)
def _result(reason: Reason, scores: str, utilities: str | None, at_fault: int | None) -> Result:
    """A ladder has few different results, so its many matches share them."""
    return Result(reason, "", json.loads(scores), json.loads(utilities or "null"), at_fault)
