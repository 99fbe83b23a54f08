"""What the server sends: answers, which carry their request's id as `re`, and news."""

from collections.abc import Mapping
from operator import not_
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from . import maps
from .analysis import BookEntry, ReviewedPly
from .info import Info
from .maps import Map
from .timecontrol import TimeControl

View = Map[Mapping[str, object]]
# The seat for which a roll is due. Like the other keys about chance, it is left out even where nulls are kept.
Rolling = Annotated[int | None, Field(exclude_if=lambda seat: seat is None)]
# By seat, and left out unless the match has time odds, or a moves-to-go clock.
Times = Annotated[list[TimeControl] | None, Field(exclude_if=not_)]
MovesToGo = Annotated[list[int | None] | None, Field(exclude_if=not_)]


class Event(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)

    re: int | str | None = None


class Ok(Event):
    type: Literal["ok"] = "ok"
    challenge: str | None = None
    rated: bool | None = None  # of a challenge


class Error(Event):
    type: Literal["error"] = "error"
    code: str
    message: str
    match: str | None = None
    cause: str | None = None


class Pong(Event):
    type: Literal["pong"] = "pong"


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
    takebacks: int = Field(default=0, exclude_if=not_)  # how many there have been, since the server started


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


class Player(Event):
    type: Literal["player"] = "player"
    name: str
    online: bool
    results: list[Map[maps.PlayerResults]]


class Position(Event):
    type: Literal["position"] = "position"
    turn: int | None
    legal: list[str]
    view: View | None = None
    rolling: Rolling = None
    outcomes: dict[str, float] | None = None  # the probability of each, while a roll is due


class Record(Event):
    type: Literal["record"] = "record"
    record: Map[maps.Record]
    imported: bool = False  # even if its `source` says that it was played, it was not played here


class Matches(Event):
    type: Literal["matches"] = "matches"
    records: list[Map[maps.Record]]
    more: bool
    imported: list[str] = []  # the ids of the records that were imported


class Explore(Event):
    type: Literal["explore"] = "explore"
    games: int
    wins: list[int]
    draws: int
    move_orders: int
    moves: list[Map[maps.ExploredMove]]
    search: Map[maps.StoredSearch] | None
    complete: bool  # whether every finished match is counted
    rolling: Rolling = None  # if so, `moves` are outcomes


class Book(Event):
    type: Literal["book"] = "book"
    finding: BookEntry | None


class Stats(Event):
    type: Literal["stats"] = "stats"
    name: str
    reports: list[Map[maps.BotStats]]


class Export(Event):
    type: Literal["export"] = "export"
    text: str


class Review(Event):
    type: Literal["review"] = "review"
    match: str
    status: Literal["none", "no_analyst", "queued", "running", "failed", "done"]
    done: int
    total: int
    ahead: int | None = None
    detail: str | None = None
    plies: list[ReviewedPly] | None = None


class TakeReview(Event):
    type: Literal["take_review"] = "take_review"
    match: str
    game: str
    rules_version: str
    start: str | None
    moves: list[str]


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


class Program(BaseModel):
    """A game or a bot, as a command line would name it. Any path in `text` leads into the bundle `files`."""

    model_config = ConfigDict(frozen=True, defer_build=True)

    text: str
    files: str | None = None


class WorkersBot(Program):
    version: str
    token: str


class LadderNeeds(Event):
    type: Literal["ladder_needs"] = "ladder_needs"
    entrants: list[str]
    ladder: str | None = None  # this and the rest are for a worker
    game: Program | None = None
    bots: dict[str, WorkersBot] | None = None


class CheckJob(Event):
    type: Literal["check_job"] = "check_job"
    job: str = ""
    game: Program
    bot: Program
    limit_ms: int  # a move that takes longer would lose on time


class OpeningsJob(Event):
    type: Literal["openings_job"] = "openings_job"
    job: str = ""
    game: Program
    seed: int
    made: list[Map[maps.StoredOpening]]
    wanted: int  # how many more


class Overdue(Event):
    type: Literal["overdue"] = "overdue"
    match: str
    limit_ms: int  # what the bot had for this move


class Workers(Event):
    type: Literal["workers"] = "workers"
    workers: list[Map[maps.ListedWorker]]


class WorkerToken(Event):
    type: Literal["worker_token"] = "worker_token"
    token: str


class Part(Event):
    type: Literal["part"] = "part"
    data: bytes
    size: int  # of the whole


class StoredFiles(Event):
    type: Literal["stored_files"] = "stored_files"
    files: str


class GameAdded(Event):
    type: Literal["game_added"] = "game_added"
    game: str


class Submission(Event):
    type: Literal["submission"] = "submission"
    submission: Map[maps.SubmittedVersion]
    log: str | None  # the traceback of one that failed
    trouble: str | None = None  # why its check, or its play, has to wait


class Source(Event):
    type: Literal["source"] = "source"
    files: list[Map[maps.ListedFile]]
    path: str
    text: str | None  # None for a file that is not text, or is too long to show


class Submissions(Event):
    type: Literal["submissions"] = "submissions"
    authors: list[Map[maps.Author]]


class Progress(Event):
    type: Literal["progress"] = "progress"
    name: str
    submissions: list[Map[maps.SubmittedVersion]]
    playing: int | None
    deadline_ms: int | None  # this author's own
    refusal: str | None  # why they cannot hand in just now
    standings: list[Map[maps.Standing]]  # of their versions
    ratings: list[Map[maps.RatingPoint]]
    version: str | None  # of which the rest is
    opponents: list[Map[maps.Opponent]]
    matches: list[Map[maps.PlayedMatch]]


class Grades(Event):
    type: Literal["grades"] = "grades"
    csv: str
    notes: list[str]


class Prints(Event):
    type: Literal["prints"] = "prints"
    match: str
    seats: list[Map[maps.SeatPrints]]


class Ladders(Event):
    type: Literal["ladders"] = "ladders"
    ladders: list[Map[maps.ListedLadder]]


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


class Leaderboard(Event):
    type: Literal["leaderboard"] = "leaderboard"
    game: str
    standings: list[Map[maps.RatedPlayer]]


class Log(Event):
    type: Literal["log"] = "log"
    match: str
    detail: str | None
    log: str


class Roster(Event):
    type: Literal["roster"] = "roster"
    members: list[Map[maps.RosterMember]]
    csv: str | None = None  # these two answer `import_roster`
    notes: list[str] | None = None
