"""The maps in events about ladders and the roster. Their `games` count matches."""

from collections.abc import Iterable
from typing import NotRequired, TypedDict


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


def best_first(standings: Iterable[Standing]) -> list[Standing]:
    """Sort by rating or mean utility, the highest first, and those who have none last."""

    def place(row: Standing) -> tuple[bool, float]:
        figure = row.get("utility", row["elo"])
        return figure is None, -(figure or 0)

    return sorted(standings, key=place)
