"""Adds a user's game to the catalogue without running any of its code in this process."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from ..catalog import add_game_with, without_seed
from ..game import Game, Setup
from ..random_play import has_rivals
from ..user.source import Source
from .asking import Asker, Route
from .state import RemoteState

_KEYS_AT_ONCE = 300  # more might not fit in one answer


def add_remote_game(spec: str) -> Game:
    """Do as `add_game` does, but run the file only in rules processes. It blocks, as `load_game` then may too."""
    return add_game_with(RemoteFile, spec)


class RemoteFile:
    def __init__(self, source: Source) -> None:
        """Have a process load the file. Raises `UnknownGame` and `BrokenGame`."""
        self.source = source
        self.asker = Asker(source)
        self.defaults: dict[str, object] = self.asker.ask(Route.start(source.name), "defaults")
        self.rivals: dict[str, bool] = {}  # by the id of a game without its seed

    def game(self, identity: str, options: Mapping[str, object]) -> Game:
        return RemoteGame(identity, self.source.digest, self.start(identity, None), self)

    def start(self, identity: str, layout: str | None) -> RemoteState:
        route = Route.start(identity, layout)
        return RemoteState(self.asker, self.asker.ask(route, "traits"), route, self.asker.ask(route, "facts"))


@dataclass(frozen=True, eq=False)
class RemoteGame(Game):
    initial: RemoteState
    file: RemoteFile

    @cached_property
    def has_rivals(self) -> bool:
        """Finding out may block. So one answer serves for every seed, and a server has it before any match begins."""
        family = without_seed(self.id)
        if family not in self.file.rivals:
            self.file.rivals[family] = has_rivals(self.initial)
        return self.file.rivals[family]

    def start(self, layout: str | None = None) -> RemoteState:
        return self.initial if layout is None else self.file.start(self.id, layout)

    def keys_along(self, layout: str | None, moves: Sequence[str]) -> list[bytes]:
        return (
            self.start(layout).keys_along(moves) if len(moves) <= _KEYS_AT_ONCE else super().keys_along(layout, moves)
        )

    def read_position(self, text: str) -> Setup:
        layout, moves = self.file.asker.ask(Route.start(self.id), "read_position", text)
        return Setup(layout, moves, self.replay(layout, moves)[-1])
