"""What the server sends: answers, which carry their request's id as `re`, and news."""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict

from .info import Info
from .timecontrol import TimeControl


class Event(BaseModel):
    model_config = ConfigDict(frozen=True)

    re: int | str | None = None


class Ok(Event):
    type: Literal["ok"] = "ok"
    challenge: str | None = None


class Error(Event):
    type: Literal["error"] = "error"
    code: str
    message: str
    match: str | None = None


class Pong(Event):
    type: Literal["pong"] = "pong"


class State(Event):
    type: Literal["state"] = "state"
    match: str
    game: str
    players: list[str]
    seat: int | None
    time: TimeControl | None
    start: str | None
    moves: list[str]
    ply: int
    turn: int | None
    legal: list[str]
    clocks_ms: list[int] | None
    ticking: bool  # whether the mover's clock runs
    draw_offers: list[int]
    scores: list[int | float] | None
    utilities: list[int | float] | None
    reason: str | None
    detail: str | None
    at_fault: int | None


class Moved(Event):
    type: Literal["moved"] = "moved"
    match: str
    move: str
    ply: int
    turn: int | None
    legal: list[str]
    clocks_ms: list[int] | None
    ticking: bool
    info: Info | None = None


class Ended(Event):
    type: Literal["ended"] = "ended"
    match: str
    ply: int
    scores: list[int | float] | None
    utilities: list[int | float] | None
    reason: str
    detail: str
    at_fault: int | None


class DrawOffered(Event):
    type: Literal["draw_offered"] = "draw_offered"
    match: str
    ply: int
    seat: int


class GameOnOffer(BaseModel):
    game: str
    seats: int
    rules_version: str


class Welcome(Event):
    type: Literal["welcome"] = "welcome"
    protocol: int
    name: str
    token: str
    games: list[GameOnOffer]
    matches: list[State]


class Challenged(Event):
    type: Literal["challenged"] = "challenged"
    challenge: str
    game: str
    time: TimeControl | None
    by: str
    rated: bool
    start: str | None
    moves: list[str]


class Declined(Event):
    type: Literal["declined"] = "declined"
    challenge: str


class Position(Event):
    type: Literal["position"] = "position"
    turn: int | None
    legal: list[str]


class Record(Event):
    type: Literal["record"] = "record"
    record: dict[str, Any]


class Matches(Event):
    type: Literal["matches"] = "matches"
    records: list[dict[str, Any]]
    more: bool


class Ladder(Event):
    type: Literal["ladder"] = "ladder"
    name: str
    game: str
    games: int
    scheduled: int
    standings: list[dict[str, Any]]
    pairings: list[dict[str, Any]]
    passes: dict[str, str] | None = None
    forfeit: str | None = None


AnyEvent = (
    Ok
    | Error
    | Pong
    | State
    | Moved
    | Ended
    | DrawOffered
    | Welcome
    | Challenged
    | Declined
    | Position
    | Record
    | Matches
    | Ladder
)
