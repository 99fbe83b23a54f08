"""Answers about tournaments."""

from typing import Literal

from .. import maps
from ..maps import Map
from ..timecontrol import TimeControl
from .base import Event


class Tournament(Event):
    type: Literal["tournament"] = "tournament"
    tournament: str
    name: str
    by: str
    system: Literal["swiss", "round-robin"]
    game: str
    time: TimeControl
    rated: bool
    wait_s: int
    pause_s: int
    status: Literal["open", "running", "finished"]
    planned_rounds: int
    standings: list[Map[maps.TournamentStanding]]
    rounds: list[Map[maps.TournamentRound]]
    next_round_ms: int | None = None  # how soon it begins, during a pause
    trouble: str | None = None  # why it is not getting on


class Tournaments(Event):
    type: Literal["tournaments"] = "tournaments"
    tournaments: list[Map[maps.ListedTournament]]
