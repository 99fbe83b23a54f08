"""Events about signing in, starting a match, and its play."""

from operator import not_
from typing import Literal

from pydantic import BaseModel, Field

from .. import maps
from ..info import Info
from ..maps import Map
from ..timecontrol import TimeControl
from .base import Event, MovesToGo, Rolling, Times, View


class TakebackOffer(BaseModel):
    by: int
    to: int  # the ply to go back to
    agreed: list[int]


class State(Event):
    type: Literal["state"] = "state"
    match: str
    game: str
    players: list[str]
    seat: int | None
    time: TimeControl | None  # under time odds, that of `seat`, or of the first for one who watches
    times: Times = None
    start: str | None
    moves: list[str]
    ply: int
    turn: int | None
    legal: list[str]
    clocks_ms: list[int] | None
    moves_to_go: MovesToGo = None
    ticking: bool  # whether the mover's clock runs
    draw_offers: list[int]
    may_abort: bool
    rated: bool = False
    scores: list[int | float] | None
    utilities: list[int | float] | None
    reason: str | None
    detail: str | None
    at_fault: int | None
    tournament: str | None = Field(default=None, exclude_if=not_)  # the id of the one that it is part of
    notice: str | None = None  # of a stored match whose rules have changed or gone
    view: View | None = None
    written: list[str] | None = None
    movers: list[int] | None = None
    rolling: Rolling = None
    rolls: list[int] = Field(default=[], exclude_if=not_)  # the indexes of the outcomes in `moves`
    may_take_back: bool = Field(default=False, exclude_if=not_)
    takeback_offer: TakebackOffer | None = Field(default=None, exclude_if=not_)
    takebacks: int = Field(default=0, exclude_if=not_)  # how many there have been


class Moved(Event):
    type: Literal["moved"] = "moved"
    match: str
    move: str
    ply: int
    turn: int | None
    legal: list[str]
    clocks_ms: list[int] | None
    moves_to_go: MovesToGo = None
    ticking: bool
    info: Info | None = None
    view: View | None = None
    written: str | None = None
    rolling: Rolling = None
    chance: bool = Field(default=False, exclude_if=not_)  # whether `move` is the outcome of a roll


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


class TakebackOffered(Event):
    type: Literal["takeback_offered"] = "takeback_offered"
    match: str
    offer: TakebackOffer


class TakebackDeclined(Event):
    type: Literal["takeback_declined"] = "takeback_declined"
    match: str
    seat: int


class Hint(Event):
    type: Literal["hint"] = "hint"
    match: str
    ply: int
    move: str
    written: str


class TakeHint(Event):
    type: Literal["take_hint"] = "take_hint"
    match: str
    game: str
    start: str | None
    moves: list[str]
    seat: int
    legal: list[str]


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
    previews: dict[str, Map[maps.Preview]] | None = None
    public_url: str | None = None
    lan_url: str | None = None
    organiser_pass: str | None = None  # for an organiser's browser to keep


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


class Invitation(Event):
    type: Literal["invitation"] = "invitation"
    challenge: str
    game: str
    time: TimeControl | None
    by: str
    players: list[str | None]
    match: str | None


class Lobby(Event):
    type: Literal["lobby"] = "lobby"
    house: list[str]
    online: list[Map[maps.OnlinePlayer]]
    seeks: list[Map[maps.ListedSeek]]
    matches: list[Map[maps.ListedMatch]]


class Suggestion(Event):
    type: Literal["suggestion"] = "suggestion"
    skill: int
    last_opponent: str | None  # in the latest of the matches that it goes by
