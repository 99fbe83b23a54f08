"""Requests about Swiss and round-robin tournaments. docs/reference/tournaments.md says what each one does."""

from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from ..timecontrol import TimeControl
from .base import Name, Request, Role, Word

LONGEST_TITLE = 60
MOST_ROUNDS = 15
LONGEST_WAIT_S = 600


def clean_title(text: str) -> str:
    if not (0 < len(title := text.strip()) <= LONGEST_TITLE and title.isprintable()):
        raise ValueError(f"a tournament's name has 1 to {LONGEST_TITLE} characters, all of which can be printed")
    return title


class OpenTournament(Request, role=Role.NON_ENTRANT):
    type: Literal["open_tournament"] = "open_tournament"
    name: Annotated[str, AfterValidator(clean_title)]
    game: Word
    time: TimeControl
    system: Literal["swiss", "round-robin"] = "swiss"
    rounds: Annotated[int, Field(ge=1, le=MOST_ROUNDS)] | None = None
    rated: bool = False
    wait_s: Annotated[int, Field(ge=1, le=LONGEST_WAIT_S)] = 60
    pause_s: Annotated[int, Field(ge=0, le=LONGEST_WAIT_S)] = 20


class Tournaments(Request, role=Role.SIGNED_IN):
    type: Literal["tournaments"] = "tournaments"


class Tournament(Request, role=Role.SIGNED_IN):
    type: Literal["tournament"] = "tournament"
    tournament: Word
    follow: bool = False


class JoinTournament(Request, role=Role.NON_ENTRANT):
    type: Literal["join_tournament"] = "join_tournament"
    tournament: Word
    name: Name | None = None  # a house bot, which the owner enters


class LeaveTournament(Request, role=Role.NON_ENTRANT):
    type: Literal["leave_tournament"] = "leave_tournament"
    tournament: Word
    name: Name | None = None  # a player whom the owner removes


class StartTournament(Request, role=Role.NON_ENTRANT):
    type: Literal["start_tournament"] = "start_tournament"
    tournament: Word


class EndTournament(Request, role=Role.NON_ENTRANT):
    type: Literal["end_tournament"] = "end_tournament"
    tournament: Word
