"""The maps inside the events of the lobby and of a welcome."""

from collections.abc import Mapping
from typing import TypedDict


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


class ListedMatch(ListedTerms):
    match: str
    players: list[str]
