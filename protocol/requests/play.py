"""Requests by which a client signs in, starts a match, plays and watches."""

from typing import Annotated, Literal

from pydantic import Field, PlainValidator

from .. import constants
from ..info import Info, clean_info
from ..timecontrol import TimeControl
from .base import Detail, LogText, MatchRequest, Moves, Name, Request, Role, Token, Version, Word


class Hello(Request, role=Role.ANYONE):
    type: Literal["hello"] = "hello"
    protocol: int
    name: Name | None = None
    token: Token | None = None
    client: Word | None = None
    bot: bool = False
    version: Version | None = None
    game_versions: Annotated[dict[Word, Version], Field(max_length=100)] | None = None
    games: Annotated[list[Word], Field(max_length=100)] | None = None
    capacity: Annotated[int, Field(ge=1, le=100_000)] | None = None
    ladder: Name | None = None
    views: bool = False
    takebacks: bool = False  # from a bot: that it agrees to them, and can follow a match that has gone back
    guest_token: Token | None = None  # of the guest whose matches a new name takes over
    admin_token: Token | None = None
    worker: Token | None = None  # the id of the worker that this is, or that runs this bot
    slots: Annotated[int, Field(ge=1, le=constants.WORKER_SLOTS)] | None = None  # only from the worker itself


class Ping(Request, role=Role.ANYONE):
    type: Literal["ping"] = "ping"


class Seek(Request, role=Role.NON_ENTRANT):
    type: Literal["seek"] = "seek"
    game: Word
    time: TimeControl | None = None
    rated: bool = False


class Challenge(Request, role=Role.NON_ENTRANT):
    type: Literal["challenge"] = "challenge"
    game: Word
    time: TimeControl | None = None
    opponents: Annotated[list[Word | None], Field(max_length=100)]
    seat: int | None = None
    rated: bool = False
    start: Word | None = None
    moves: Moves = []
    undoes: Word | None = None  # a match that was called off, whose rolls are to come again


class Accept(Request, role=Role.PLAYER):
    type: Literal["accept"] = "accept"
    challenge: Word


class Decline(Request, role=Role.PLAYER):
    type: Literal["decline"] = "decline"
    challenge: Word


class Cancel(Request, role=Role.SIGNED_IN):
    type: Literal["cancel"] = "cancel"
    challenge: Word | None = None


class Invitation(Request, role=Role.SIGNED_IN):
    type: Literal["invitation"] = "invitation"
    challenge: Word


class Suggest(Request, role=Role.SIGNED_IN):
    type: Literal["suggest"] = "suggest"
    game: Word


class Lobby(Request, role=Role.SIGNED_IN):
    type: Literal["lobby"] = "lobby"
    follow: bool = True


class Move(MatchRequest, role=Role.PLAYER):
    type: Literal["move"] = "move"
    ply: int
    move: Word
    info: Annotated[Info | None, PlainValidator(clean_info)] = None
    printed: LogText | None = None  # during this turn, by a bot on a worker
    takebacks: int | None = None  # as in the `state` that it was chosen for, since a ply's number can come again


class Resign(MatchRequest, role=Role.PLAYER):
    type: Literal["resign"] = "resign"
    reason: Literal["resigned", "illegal", "crashed"] | None = None
    detail: Detail | None = None
    log: LogText | None = None
    killed: bool | None = None  # whether the bot was ended from outside, as it is when its worker is stopped


class Draw(MatchRequest, role=Role.PLAYER):
    type: Literal["draw"] = "draw"
    ply: int


class Takeback(MatchRequest, role=Role.PLAYER):
    type: Literal["takeback"] = "takeback"
    to: int  # the ply to go back to


class DeclineTakeback(MatchRequest, role=Role.PLAYER):
    type: Literal["decline_takeback"] = "decline_takeback"


class Hint(MatchRequest, role=Role.NON_ENTRANT):
    type: Literal["hint"] = "hint"
    ply: int


class TakeHint(Request, role=Role.HOUSE):
    type: Literal["take_hint"] = "take_hint"


class Hinted(MatchRequest, role=Role.HOUSE):
    """It carries the move that the search found, or else says why there is none."""

    type: Literal["hinted"] = "hinted"
    move: Word | None = None
    failure: Word | None = None


class Abort(MatchRequest, role=Role.PLAYER):
    type: Literal["abort"] = "abort"
    # From a bot's host, when the game's own code has failed.
    detail: Detail | None = None
    log: LogText | None = None


class Watch(MatchRequest, role=Role.PLAYER):
    type: Literal["watch"] = "watch"


class Unwatch(MatchRequest, role=Role.PLAYER):
    type: Literal["unwatch"] = "unwatch"
