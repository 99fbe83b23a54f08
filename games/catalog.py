"""Finds a game by the name that a user or the wire gives, such as `dotsandboxes,rows=3`."""

from __future__ import annotations

import importlib
import inspect
import pkgutil
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from .builtin import BuiltinState
from .errors import BadPosition, UnknownGame, quoted
from .state import State

LONGEST_POSITION_TEXT = 100_000


@dataclass(frozen=True)
class Setup:
    """A position as matches store it: a layout such as FEN, or None for the usual start, and moves after it."""

    start: str | None
    moves: tuple[str, ...]
    state: State


@dataclass(frozen=True)
class Game:
    """A set of rules, with every option filled in."""

    id: str
    rules_version: str
    initial: State

    @property
    def name(self) -> str:
        return self.id.partition(",")[0]

    @property
    def title(self) -> str:
        return self.initial.title if isinstance(self.initial, BuiltinState) else self.id

    @property
    def seats(self) -> int:
        return self.initial.players

    def start(self, layout: str | None = None) -> State:
        if layout is None:
            return self.initial
        if not self.initial.is_layout(layout):
            raise BadPosition(f"{quoted(layout)} is not a {self.name} layout; give the position as moves")
        return self.initial.from_text(layout)

    def replay(self, layout: str | None, moves: Iterable[str]) -> list[State]:
        """The start, and the state after each move. The moves must be spelled as on the wire."""
        states = [self.start(layout)]
        for move in moves:
            state = states[-1]
            if move not in state.moves():
                raise BadPosition(f"move {len(states)}: {state.illegal(move)}")
            states.append(state.play(move))
        return states

    def read_position(self, text: str) -> Setup:
        """Read a position as a person types it. Raises `BadPosition`."""
        if len(text) > LONGEST_POSITION_TEXT:
            raise BadPosition(f"a position has at most {LONGEST_POSITION_TEXT:,} characters")
        if self.initial.is_layout(text):
            state = self.initial.from_text(text)
            return Setup(state.to_text(), (), state)
        return Setup(None, *self.initial.read_moves(text))


@cache
def builtin_names() -> tuple[str, ...]:
    """Every subpackage is a game, so there is no list to edit."""
    return tuple(sorted(each.name for each in pkgutil.iter_modules([str(Path(__file__).parent)]) if each.ispkg))


@lru_cache(maxsize=64)
def load_game(spec: str) -> Game:
    """The built-in game that `spec` names. Raises `UnknownGame`."""
    typed, *settings = (part.strip() for part in spec.split(","))
    name = re.sub(r"[-_ ]", "", typed.lower())
    if name not in builtin_names():
        raise UnknownGame(f"there is no game {quoted(typed)}; the games are {', '.join(builtin_names())}")
    rules: type[BuiltinState[Any]] = importlib.import_module(f".{name}", __package__).RULES
    defaults = {option: each.default for option, each in inspect.signature(rules).parameters.items()}
    options = defaults | dict(_read_option(name, setting, defaults) for setting in settings if setting)
    identity = ",".join([name, *(f"{option}={value}" for option, value in sorted(options.items()))])
    return Game(identity, rules.rules_version, rules(**options))


def _read_option(game: str, setting: str, defaults: dict[str, int]) -> tuple[str, int]:
    option, _, value = (part.strip() for part in setting.lower().partition("="))
    if option not in defaults:
        known = f"its options are {', '.join(defaults)}" if defaults else "it takes none"
        raise UnknownGame(f"{game} has no option {quoted(option)}; {known}")
    if not re.fullmatch(r"[0-9]{1,9}", value):
        raise UnknownGame(f"{game}: {option} needs a whole number, as in {option}={defaults[option]}")
    return option, int(value)
