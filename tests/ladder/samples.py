"""Small ladders for the tests."""

from plyhall.ladder.schedule import Entrant, Schedule
from plyhall.ladder.settings import LadderSettings
from plyhall.ladder.state import LadderState


def settings_of(**changes):
    usual = {"game": "connect4", "margin_ms": 50, "time": {"move_ms": 500}, "seed": 1, "pairs": 1, "seats": 2}
    return LadderSettings(**{**usual, "conditions": {}, **changes})


def entrants_of(names, local=True, fixed=""):
    return [Entrant(name, "1", name in fixed, local) for name in names]


def openings_of(columns):
    return [{"start": None, "moves": [column]} for column in columns]


def state_of(entrants, openings="1", **settings):
    """A ladder with nothing played, whose schedule is as full as its openings allow."""
    state = LadderState("cup", settings_of(**settings), Schedule(2, entrants), openings_of(openings))
    state.schedule.fill(state.ready_pairs())
    state.list_unplayed()
    return state


def schedule_of(names, seats=2, pairs=0, fixed=""):
    schedule = Schedule(seats, entrants_of(names, fixed=fixed))
    schedule.fill(pairs)
    return schedule
