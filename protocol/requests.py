"""What a client sends. docs/reference/protocol.md says what each one does."""

from enum import StrEnum
from typing import Annotated, ClassVar, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, PlainValidator

from . import constants
from .analysis import BookEntry, ReviewedPly
from .info import Info, clean_info
from .names import clean_name
from .timecontrol import TimeControl

Word = Annotated[str, Field(max_length=200, pattern="^[^\\x00]*$")]  # PostgreSQL's text cannot hold a NUL
Token = Annotated[str, Field(min_length=1, max_length=200)]
Name = Annotated[str, AfterValidator(clean_name)]
Moves = Annotated[list[Word], Field(max_length=constants.MOVES, fail_fast=True)]
RequestId = int | Word


def _printable(text: str) -> str:
    return "".join(each if each.isprintable() else " " for each in text[: constants.DETAIL_CHARACTERS])


def _tail(text: str) -> str:
    return text.replace("\0", " ").encode()[-constants.LOG_BYTES :].decode(errors="ignore")


Detail = Annotated[str, AfterValidator(_printable)]
LogText = Annotated[str, AfterValidator(_tail)]


class Role(StrEnum):
    """Who may make a request. `codec.decode_request` checks it, and each value is what it tells the others."""

    ANYONE = ""
    SIGNED_IN = "say hello first"
    NON_ENTRANT = "a ladder's entrant plays only in its ladder, and without the book"
    HOUSE = "only the searches of house bots and organisers are stored"
    ORGANISER = "that is for an organiser, whose hello has the admin token"


class Request(BaseModel):
    model_config = ConfigDict(strict=True, frozen=True)

    role: ClassVar[Role]
    id: RequestId | None = None

    def __init_subclass__(cls, role: Role | None = None) -> None:
        """Each request declares its role beside its base class. Only a base for other requests has none."""
        if role is not None:
            cls.role = role


class MatchRequest(Request):
    match: Word


Version = Annotated[Word, AfterValidator(_printable)]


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
    admin_token: Token | None = None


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


class Accept(Request, role=Role.SIGNED_IN):
    type: Literal["accept"] = "accept"
    challenge: Word


class Decline(Request, role=Role.SIGNED_IN):
    type: Literal["decline"] = "decline"
    challenge: Word


class Cancel(Request, role=Role.SIGNED_IN):
    type: Literal["cancel"] = "cancel"
    challenge: Word | None = None


class Invitation(Request, role=Role.SIGNED_IN):
    type: Literal["invitation"] = "invitation"
    challenge: Word


class Lobby(Request, role=Role.SIGNED_IN):
    type: Literal["lobby"] = "lobby"
    follow: bool = True


class Move(MatchRequest, role=Role.SIGNED_IN):
    type: Literal["move"] = "move"
    ply: int
    move: Word
    info: Annotated[Info | None, PlainValidator(clean_info)] = None


class Resign(MatchRequest, role=Role.SIGNED_IN):
    type: Literal["resign"] = "resign"
    reason: Literal["resigned", "illegal", "crashed"] | None = None
    detail: Detail | None = None
    log: LogText | None = None


class Draw(MatchRequest, role=Role.SIGNED_IN):
    type: Literal["draw"] = "draw"
    ply: int


class Abort(MatchRequest, role=Role.SIGNED_IN):
    type: Literal["abort"] = "abort"
    # From a bot's host, when the game's own code has failed.
    detail: Detail | None = None
    log: LogText | None = None


class Watch(MatchRequest, role=Role.SIGNED_IN):
    type: Literal["watch"] = "watch"


class Unwatch(MatchRequest, role=Role.SIGNED_IN):
    type: Literal["unwatch"] = "unwatch"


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


class Ping(Request, role=Role.ANYONE):
    type: Literal["ping"] = "ping"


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


class Leaderboard(Request, role=Role.SIGNED_IN):
    type: Literal["leaderboard"] = "leaderboard"
    game: Word


class Ladders(Request, role=Role.SIGNED_IN):
    type: Literal["ladders"] = "ladders"


class Ladder(Request, role=Role.SIGNED_IN):
    type: Literal["ladder"] = "ladder"
    name: Word
    page: Annotated[int, Field(ge=0, le=1_000_000)] = 0


class Part(BaseModel):
    """A map inside an organiser's request."""

    model_config = ConfigDict(strict=True, frozen=True, allow_inf_nan=False)


class Entrant(Part):
    name: Name
    version: Word | None = None  # None for one that connects from elsewhere
    fixed: bool = False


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
    public: bool = False
    conditions: Annotated[dict[Word, Word], Field(max_length=20)] = {}
    anchor: Anchor | None = None
    concurrency: Annotated[int, Field(ge=1, le=1000)] = 1
    dry_run: bool = False


class LadderOpenings(Request, role=Role.ORGANISER):
    type: Literal["ladder_openings"] = "ladder_openings"
    name: Name
    first: Annotated[int, Field(ge=0, le=1_000_000_000)] = 0


class CloseLadder(Request, role=Role.ORGANISER):
    type: Literal["close_ladder"] = "close_ladder"
    name: Name
    finish: bool = False


class Void(MatchRequest, role=Role.ORGANISER):
    type: Literal["void"] = "void"


class Member(Part):
    name: Name
    columns: Annotated[dict[Word, Word], Field(max_length=31)] = {}


class Roster(Request, role=Role.ORGANISER):
    type: Literal["roster"] = "roster"
    add: Annotated[list[Member], Field(max_length=2000)] = []
    remove: Annotated[list[Name], Field(max_length=2000)] = []


class ResetToken(Request, role=Role.ORGANISER):
    type: Literal["reset_token"] = "reset_token"
    name: Name


# The requests, by the part of the server that answers them.
PlayRequest = Move | Resign | Draw | Abort
LobbyRequest = Seek | Challenge | Accept | Decline | Cancel | Invitation | Lobby
ArchiveRequest = (
    Record
    | Matches
    | Export
    | Stats
    | Player
    | Log
    | Position
    | Explore
    | Book
    | Remember
    | Review
    | TakeReview
    | Reviewed
)
LadderRequest = Leaderboard | Ladders | Ladder | OpenLadder | LadderOpenings | CloseLadder | Void
OtherRequest = Hello | Ping | Watch | Unwatch | Roster | ResetToken
AnyRequest = PlayRequest | LobbyRequest | ArchiveRequest | LadderRequest | OtherRequest
