"""Makes a ladder's state again from the database, which keeps its settings, entrants and openings as JSON."""

from typing import cast

from pydantic import TypeAdapter
from sqlalchemy import Connection

from ...games import load_game
from ...ladder.plan import Plan, read_plan
from ...ladder.ratings import load_numpy
from ...ladder.rulings import Rulings
from ...ladder.schedule import Fixture, Schedule, read_entrants
from ...ladder.settings import LadderSettings
from ...ladder.standings import Anchor, FixtureResult
from ...ladder.state import LadderState, Opening
from ...protocol.errors import Refused
from ...protocol.names import name_key
from ...records.match import FORFEITS
from ...records.playing import Ending
from ...storage.read import ladders
from ...storage.rows import StoredLadder

_read_settings = TypeAdapter(LadderSettings).validate_python
_read_anchor = TypeAdapter(Anchor).validate_python


def read_state(connection: Connection, name: str) -> LadderState:
    """Read a whole ladder, with its results. Raises `Refused` if there is none."""
    load_numpy()  # now, or it would count as the cost of a report, which sets their pace
    key = name_key(name)
    stored = require_ladder(ladders.ladder(connection, key))
    settings = settings_in(stored)
    fixtures = (Fixture(*row) for row in ladders.schedule(connection, key))
    schedule = Schedule(settings.seats, read_entrants(stored.entrants), fixtures)
    anchor = _read_anchor(stored.anchor) if stored.anchor else None
    state = LadderState(stored.name, settings, schedule, read_openings(connection, key), anchor, plan_in(stored))
    for number, ending in ladders.endings(connection, key):
        state.record(number, result_of(ending, settings))
    state.list_unplayed()
    return state


def require_ladder(stored: StoredLadder | None) -> StoredLadder:
    if stored is None:
        raise Refused("not_found", "there is no such ladder")
    return stored


def settings_in(stored: StoredLadder) -> LadderSettings:
    seats = stored.settings.get("seats") or load_game(str(stored.settings["game"])).seats
    return _read_settings({**stored.settings, "seats": seats, "rulings": Rulings.among(stored.settings)})


def plan_in(stored: StoredLadder) -> Plan | None:
    return None if stored.plan is None else read_plan(stored.plan)


def read_openings(connection: Connection, key: str) -> list[Opening]:
    return cast(list[Opening], ladders.openings(connection, key))  # checked when they came, and too many to check twice


def result_of(ending: Ending, settings: LadderSettings) -> FixtureResult:
    """What a match's ending means for its ladder. In a ladder that is not rated, no match is, and all count."""
    result = ending.result
    forfeit = (result.at_fault, result.reason) if result.at_fault is not None and result.reason in FORFEITS else None
    counts = ending.rated or not settings.rated
    return FixtureResult(result.scores or (), ending.line or "", forfeit, counts, result.utilities)
