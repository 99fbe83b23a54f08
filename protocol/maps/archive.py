"""The maps in answers about stored matches. docs/reference/archive.md and records.md describe each field."""

from typing import NotRequired, TypedDict

from ..info import Info


class Ply(TypedDict):
    think_ms: int | None
    lag_ms: int | None
    clock_ms: int | None
    comment: str | None
    info: Info | None


class Record(TypedDict):
    """The fields of a `records.MatchRecord`, as a client gets them."""

    format: int
    match: str
    game: str
    rules_version: str
    players: list[str]
    versions: list[str | None]
    time: dict[str, int] | None
    rated: bool
    ladder: str | None
    seed: int | None
    source: str
    tags: dict[str, str]
    started_at: str | None
    ended_at: str | None
    start: str | None
    moves: list[str]
    opening: int
    scores: list[float] | None
    utilities: list[float] | None
    reason: str | None
    detail: str | None
    at_fault: int | None
    voided: bool
    plies: NotRequired[list[Ply]]  # left out of a brief listing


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
