"""Events about ladders."""

from typing import Literal

from .. import maps
from ..maps import Map
from ..timecontrol import TimeControl
from .base import Event


class Ladder(Event):
    type: Literal["ladder"] = "ladder"
    name: str
    game: str
    time: TimeControl | None
    status: Literal["running", "stopping", "stopped", "finished"]
    games: int
    scheduled: int | None
    seconds_left: int | None
    repeats: int
    rated: bool = True
    standings: list[Map[maps.Standing]]
    pairings: list[Map[maps.HeadToHead]]
    sprt: Map[maps.SprtProgress] | None
    more: bool = False  # whether the next page has more standings or pairings
    passes: dict[str, str] | None = None
    forfeits: list[str] | None = None
    faults: list[dict[str, str]] | None = None  # of matches that the game's own code aborted: match, detail, log
    detached: bool = False
    submissions: Map[maps.IntakeTerms] | None = None
    trouble: str | None = None  # why a detached ladder is not getting on


class LadderPlan(Event):
    type: Literal["ladder_plan"] = "ladder_plan"
    played: int
    entrants: list[str]
    meetings: list[list[int]]  # how many matches a group has left, and then its places in `entrants`


class LadderOpenings(Event):
    type: Literal["ladder_openings"] = "ladder_openings"
    openings: list[Map[maps.StoredOpening]]


class Ladders(Event):
    type: Literal["ladders"] = "ladders"
    ladders: list[Map[maps.ListedLadder]]


class Leaderboard(Event):
    type: Literal["leaderboard"] = "leaderboard"
    game: str
    standings: list[Map[maps.RatedPlayer]]
