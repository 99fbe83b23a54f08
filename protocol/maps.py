"""The types of the maps inside events. Programs read these as dicts, so each is a `TypedDict`.

docs/reference/ describes each field. A field named `games` counts matches.
"""

from collections.abc import Iterable, Mapping
from typing import Annotated, Any, Literal, NotRequired, TypedDict, TypeVar

from pydantic import GetPydanticSchema

T = TypeVar("T")

# A field of the type `Map[T]` is a `T` to mypy, and any dict to pydantic. Checking its contents would cost time,
# and would drop the keys that a later release adds.
Map = Annotated[T, GetPydanticSchema(lambda _, schema_for: schema_for(dict[str, Any]))]


class Preview(TypedDict):
    title: str
    rated: bool  # whether the game can be
    view: Mapping[str, object]


class OnlinePlayer(TypedDict):
    name: str
    bot: bool


class ListedTerms(TypedDict):
    game: str
    time: dict[str, int] | None
    rated: bool


class ListedSeek(ListedTerms):
    by: str


class ListedTournament(ListedTerms):
    tournament: str
    name: str
    system: str
    status: str
    players: int


class TournamentStanding(TypedDict):
    rank: int
    name: str
    bot: bool
    withdrawn: bool
    here: bool
    points: float
    buchholz: float | None  # None in a round-robin, where it would tell nobody apart
    sonneborn_berger: float
    wins: int  # these three count only matches that were played
    draws: int
    losses: int


class TournamentPairing(TypedDict):
    players: list[str]
    match: str | None
    scores: list[float] | None
    absent: list[int]  # the seats that forfeited
    voided: bool


class TournamentRound(TypedDict):
    pairings: list[TournamentPairing]
    bye: str | None


class ListedMatch(ListedTerms):
    match: str
    players: list[str]


# The fields of a `records.MatchRecord`, whose `model_validate` gives them their types.
# A brief one has no `plies`, and has `rolls` if some of its moves are outcomes.
Record = Mapping[str, object]


class PlayerResults(TypedDict):
    game: str
    wins: int
    draws: int
    losses: int


class ExploredMove(TypedDict):
    move: str
    written: str
    wins: list[int]  # by seat
    games: int
    draws: int


class StoredSearch(TypedDict):
    depth: int
    bound: str
    score: float
    move: str
    win_in: int | None
    margin: int | None
    proved: bool
    pv: list[str]
    evaluation: str
    written: list[str]


class SearchFigures(TypedDict):
    """How a bot searched over some of its moves. A figure that it does not report is None."""

    phase: NotRequired[str]
    moves: int
    depth: float | None
    nodes: float | None
    nodes_per_s: float | None
    hit_rate: float | None
    cutoff_rate: float | None
    fill: float | None


class BotStats(TypedDict):
    game: str
    version: str | None
    matches: int
    all: SearchFigures
    phases: list[SearchFigures]
    steps: list[SearchFigures]


class Standing(TypedDict):
    name: str  # as `label` makes it
    version: str | None
    fixed: bool
    current: bool
    absent: bool
    games: int
    wins: int
    draws: int
    losses: int
    points: int | float
    forfeits: dict[str, int]  # by reason
    time_losses: int
    elo: float | None
    elo_error: float | None
    utility: NotRequired[float | None]  # the mean, in a game with no rivals


class HeadToHead(TypedDict):
    """A pairing's results, from the side of `a`."""

    a: str
    b: str
    wins: int
    draws: int
    losses: int
    pentanomial: list[int]
    elo: float | None
    elo_error: float | None
    normalised_elo: float | None
    normalised_error: float | None
    los: float | None
    elo_at_least: float | None
    elo_at_most: float | None
    llr: float | None
    verdict: str | None


class SprtProgress(TypedDict):
    elo0: float
    elo1: float
    model: str
    alpha: float
    beta: float
    bounds: list[float]
    curve: list[list[int | float]]
    verdict: str | None
    exhausted: bool


class StoredOpening(TypedDict):
    start: str | None
    moves: list[str]
    seed: NotRequired[int]


class ListedLadder(TypedDict):
    name: str
    game: str
    time: dict[str, int] | None
    running: bool


class IntakeTerms(TypedDict):
    deadline_ms: int | None
    per_day: int | None
    options: str
    open: bool  # whether anyone may still hand in


class SubmittedVersion(TypedDict):
    name: str  # under which it plays
    number: int
    at_ms: int
    size: int
    by_organiser: bool
    status: Literal["checking", "accepted", "failed"]
    version: str | None
    fault: str | None


class Author(TypedDict):
    name: str
    on_roster: bool
    versions: int
    latest: SubmittedVersion | None
    playing: int | None  # the number of the submission that is in the ladder
    extension_ms: int | None


class RatingPoint(TypedDict):
    at_ms: int
    version: str | None
    games: int  # of that version, so far
    elo: float


class Opponent(TypedDict):
    name: str
    wins: int
    draws: int
    losses: int


class PlayedMatch(TypedDict):
    match: str
    at_ms: int
    opponents: list[str]
    score: float
    reason: str
    detail: str
    at_fault: bool


class SeatPrints(TypedDict):
    seat: int
    plies: list[list[int | str]]  # each is the index of a move, and what was printed while it was chosen
    log: str | None  # of the seat that forfeited


class ListedFile(TypedDict):
    path: str
    size: int


class ListedWorker(TypedDict):
    name: str
    slots: int
    busy: int
    trouble: str | None


class RatedPlayer(TypedDict):
    name: str
    version: str | None
    bot: bool
    games: int
    elo: float
    elo_error: float | None


class RosterMember(TypedDict):
    name: str
    columns: dict[str, str]
    token: str | None
    new: bool  # whether any token that the name had before has stopped working


def label(name: str, version: str | None, current: bool) -> str:
    """An entrant's name in the standings. No name has an @, so an earlier version is never taken for another bot."""
    return name if current else f"{name}@{version}"


def entrant_name(row: Standing) -> str:
    """The name from which `label` made the row's."""
    return row["name"].removesuffix(label("", row["version"], row["current"]))


def score_against(pairings: Iterable[HeadToHead]) -> dict[tuple[str, str], float]:
    """The share of the points that each took from each other."""
    shares: dict[tuple[str, str], float] = {}
    for each in pairings:
        share = (each["wins"] + each["draws"] / 2) / (each["wins"] + each["draws"] + each["losses"])
        shares |= {(each["a"], each["b"]): share, (each["b"], each["a"]): 1 - share}
    return shares


def best_first(standings: Iterable[Standing]) -> list[Standing]:
    """Sort by rating or mean utility, the highest first, and those who have none last."""

    def place(row: Standing) -> tuple[bool, float]:
        figure = row.get("utility", row["elo"])
        return figure is None, -(figure or 0)

    return sorted(standings, key=place)
