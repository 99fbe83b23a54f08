"""Requests about positions and stored matches."""

from typing import Annotated, Literal

from pydantic import Field

from ..analysis import BookEntry, ReviewedPly
from .base import MatchRequest, Moves, Request, Role, Word


class PositionRequest(Request):
    game: Word
    start: Word | None = None
    moves: Moves = []


class Position(PositionRequest, role=Role.SIGNED_IN):
    type: Literal["position"] = "position"


class Explore(PositionRequest, role=Role.SIGNED_IN):
    type: Literal["explore"] = "explore"


class Book(PositionRequest, role=Role.NON_ENTRANT):
    type: Literal["book"] = "book"
    evaluation: Word


class Record(MatchRequest, role=Role.SIGNED_IN):
    type: Literal["record"] = "record"


class Matches(Request, role=Role.SIGNED_IN):
    type: Literal["matches"] = "matches"
    game: Word | None = None
    player: Word | None = None
    ladder: Word | None = None
    before: Word | None = None
    after: Word | None = None
    oldest_first: bool = False
    limit: Annotated[int, Field(ge=1, le=100)] = 100
    brief: bool = False


class Player(Request, role=Role.SIGNED_IN):
    type: Literal["player"] = "player"
    name: Word


class Stats(Request, role=Role.SIGNED_IN):
    type: Literal["stats"] = "stats"
    name: Word
    game: Word | None = None


class Export(MatchRequest, role=Role.SIGNED_IN):
    type: Literal["export"] = "export"
    format: Literal["pgn", "jsonl", "csv"]


class Review(MatchRequest, role=Role.SIGNED_IN):
    type: Literal["review"] = "review"
    start: bool = False
    again: bool = False


class Remember(PositionRequest, role=Role.HOUSE):
    type: Literal["remember"] = "remember"
    evaluation: Word
    finding: BookEntry


class TakeReview(Request, role=Role.HOUSE):
    type: Literal["take_review"] = "take_review"


class Reviewed(MatchRequest, role=Role.HOUSE):
    """It carries one ply's review, or else says why there will be no more."""

    type: Literal["reviewed"] = "reviewed"
    evaluation: Word = ""
    ply: int = 0
    review: ReviewedPly | None = None
    failure: Word | None = None


class Log(MatchRequest, role=Role.SIGNED_IN):
    type: Literal["log"] = "log"


class Prints(MatchRequest, role=Role.SIGNED_IN):
    type: Literal["prints"] = "prints"
