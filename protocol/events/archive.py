"""Answers about positions and stored matches."""

from typing import Literal

from .. import maps
from ..analysis import BookEntry, ReviewedPly
from ..maps import Map
from .base import Event, Rolling, View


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


class Log(Event):
    type: Literal["log"] = "log"
    match: str
    detail: str | None
    log: str


class Prints(Event):
    type: Literal["prints"] = "prints"
    match: str
    seats: list[Map[maps.SeatPrints]]
