"""Requests that read and run ladders."""

from typing import Annotated, Literal

from pydantic import Field

from .. import constants
from ..timecontrol import TimeControl
from .base import Digest, MatchRequest, Moves, Name, Part, Request, Role, Word

Moment = Annotated[int, Field(ge=0, le=constants.LATEST_MS)]  # in milliseconds from the Unix epoch


class Leaderboard(Request, role=Role.SIGNED_IN):
    type: Literal["leaderboard"] = "leaderboard"
    game: Word


class Ladders(Request, role=Role.SIGNED_IN):
    type: Literal["ladders"] = "ladders"


class Ladder(Request, role=Role.SIGNED_IN):
    type: Literal["ladder"] = "ladder"
    name: Word
    page: Annotated[int, Field(ge=0, le=1_000_000)] = 0


class Entrant(Part):
    name: Name
    version: Word | None = None  # None for one that connects from elsewhere
    fixed: bool = False
    time: TimeControl | None = None  # its own clock, in place of the ladder's
    bot: Annotated[str, Field(max_length=1000, pattern="^[^\\x00]+$")] | None = None  # what a worker is to run
    files: Digest | None = None  # the bundle that `bot` refers to


class Opening(Part):
    start: Word | None = None
    moves: Moves = []
    seed: Annotated[int, Field(ge=0, lt=1 << 53)] | None = None  # for the game's option of that name


class Sprt(Part):
    elo0: float
    elo1: float
    model: Literal["normalised", "logistic"] = "normalised"
    alpha: float = 0.05
    beta: float = 0.05


class Anchor(Part):
    name: Name
    elo: Annotated[float, Field(ge=-100_000, le=100_000)]


class Intake(Part):
    """The terms on which a ladder takes submissions."""

    options: Word = ""  # for every bot that is handed in, such as depth=4
    deadline_ms: Moment | None = None
    per_day: Annotated[int, Field(ge=1, le=1000)] | None = None


class OpenLadder(Request, role=Role.ORGANISER):
    type: Literal["open_ladder"] = "open_ladder"
    name: Name
    game: Word
    time: TimeControl | None = None
    margin_ms: Annotated[int, Field(ge=0, le=constants.LONGEST_TIME_MS)] | None = None
    seed: Annotated[int, Field(ge=0, lt=1 << 53)]
    entrants: Annotated[list[Entrant], Field(max_length=constants.LADDER_ENTRANTS)]
    pairs: Annotated[int, Field(ge=1, le=constants.LADDER_MATCHES)] | None = None  # None for a standing ladder
    openings: Annotated[list[Opening], Field(max_length=constants.LADDER_MATCHES, fail_fast=True)]
    first_opening: Annotated[int, Field(ge=0)] = 0
    sprt: Sprt | None = None
    win_score: Annotated[float, Field(gt=0, allow_inf_nan=False)] | None = None
    most_plies: Annotated[int, Field(ge=1, le=constants.MOVES)] | None = None
    draw_score: Annotated[float, Field(ge=0, allow_inf_nan=False)] | None = None
    draw_plies: Annotated[int, Field(ge=2, le=constants.MOVES)] | None = None
    draw_after: Annotated[int, Field(ge=0, le=constants.MOVES)] = 0
    public: bool = False
    conditions: Annotated[dict[Word, Word], Field(max_length=20)] = {}
    anchor: Anchor | None = None
    concurrency: Annotated[int, Field(ge=1, le=1000)] | None = None
    dry_run: bool = False
    detach: bool = False  # the rest is only for a ladder that is detached
    choose_openings: bool = False
    cores: Annotated[int, Field(ge=1, le=constants.WORKER_SLOTS)] = 1  # that one match needs
    submissions: Intake | None = None


class LadderOpenings(Request, role=Role.ORGANISER):
    type: Literal["ladder_openings"] = "ladder_openings"
    name: Name
    first: Annotated[int, Field(ge=0, le=1_000_000_000)] = 0


class CloseLadder(Request, role=Role.ORGANISER):
    type: Literal["close_ladder"] = "close_ladder"
    name: Name
    finish: bool = False


class ResumeLadder(Request, role=Role.ORGANISER):
    type: Literal["resume_ladder"] = "resume_ladder"
    name: Name


class Void(MatchRequest, role=Role.ORGANISER):
    type: Literal["void"] = "void"
