"""Reads ladders, with their schedules and results."""

from __future__ import annotations

from typing import Any

from sqlalchemy import Connection, select

from ..records import Result
from .rows import Ending, StoredLadder
from .schema import fixtures, ladders, matches


def newest(connection: Connection, limit: int) -> list[tuple[str, dict[str, Any]]]:
    """The names and settings of the newest."""
    query = select(ladders.c.name, ladders.c.settings).order_by(ladders.c.created_at_ms.desc()).limit(limit)
    return [(name, settings) for name, settings in connection.execute(query)]


def ladder(connection: Connection, key: str, whole: bool = True) -> StoredLadder | None:
    """Unless `whole`, without its fixtures and their results."""
    row = (connection.execute(select(ladders).where(ladders.c.key == key))).first()
    if row is None:
        return None
    stored = StoredLadder(row.name, row.settings, row.entrants, row.openings, row.anchor, [], {})
    if whole:
        columns = (fixtures.c.number, fixtures.c.pair, fixtures.c.players, fixtures.c.opening)
        schedule = select(*columns).where(fixtures.c.ladder_key == key).order_by(fixtures.c.number)
        stored.fixtures.extend(map(dict, (connection.execute(schedule)).mappings()))
        ending = (matches.c[name] for name in ("fixture", "reason", "scores", "utilities", "at_fault", "rated", "line"))
        stands = (matches.c.ladder_key == key, matches.c.scores.is_not(None), ~matches.c.voided)
        for each in connection.execute(select(*ending).where(*stands)):
            result = Result(each.reason, "", each.scores, each.utilities, each.at_fault)
            stored.endings[each.fixture] = Ending(result, each.rated, each.line)
    return stored
