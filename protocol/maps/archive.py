"""The maps in answers about stored matches. docs/reference/archive.md and records.md describe each field."""

from collections.abc import Mapping
from typing import NotRequired, TypedDict

# The fields of a `records.MatchRecord`, whose `model_validate` gives them their types. A brief one has no `plies`.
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
