"""Finds a game by the name that a user or the wire gives, such as `dotsandboxes,rows=3`."""

from __future__ import annotations

import importlib
import pkgutil
import re
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from .builtin import BuiltinState
from .errors import BrokenGame, UnknownGame, quoted
from .game import LONGEST_POSITION_TEXT as LONGEST_POSITION_TEXT
from .game import Game as Game
from .game import Setup as Setup
from .gamefile import GameFile, read_game_file
from .options import defaults_of, read_options, write_options
from .state import State
from .usercode import explain, passed_through

MOST_SEATS = 8

_FILE_SPEC = re.compile(r"\s*(.*?\.py)\s*(?:,(.*))?", re.IGNORECASE | re.DOTALL)

# The users' games that this process has loaded, by their names in lower case.
_files: dict[str, GameFile] = {}


@cache
def builtin_names() -> tuple[str, ...]:
    """Every subpackage is a game, so there is no list to edit."""
    return tuple(sorted(each.name for each in pkgutil.iter_modules([str(Path(__file__).parent)]) if each.ispkg))


def add_game(spec: str) -> Game:
    """The game that a user types: a built-in, or a file such as `nim.py,heaps=4`, which `load_game` then knows too.

    It runs the file, so it must never be given text from the wire. Raises `UnknownGame` and `BrokenGame`.
    """
    found = _FILE_SPEC.fullmatch(spec)
    if found is None:
        return load_game(spec)
    path = Path(found[1]).expanduser()
    name = path.stem.casefold()
    if name in builtin_names():
        raise UnknownGame(f"{name} is a built-in game, and a game is named after its file: rename {path.name}")
    file = _files[name] = read_game_file(path, _files.get(name))
    return _user_game(file, found[2] or "")


def load_game(spec: str) -> Game:
    """A built-in game, or one that `add_game` has loaded, with any options. It opens no file. Raises `UnknownGame`."""
    typed, _, settings = (part.strip() for part in spec.partition(","))
    if file := _files.get(typed.casefold()):
        return _user_game(file, settings)
    name = re.sub(r"[-_ ]", "", typed.lower())
    if name not in builtin_names():
        names = [*builtin_names(), *(each.name for each in _files.values())]
        raise UnknownGame(f"there is no game {quoted(typed)}; the games are {', '.join(names)}")
    return _builtin_game(name, settings)


def fault_in_game(error: BaseException) -> BrokenGame | None:
    """`error` as the fault of a user's game, if it was raised while one's code ran."""
    if isinstance(error, BrokenGame):
        return error
    for file in _files.values():
        if passed_through(error, file.path):
            summary, trace = explain(error, file.path)
            return BrokenGame(f"the rules of {file.name} failed: {summary}", trace)
    return None


@lru_cache(maxsize=64)
def _builtin_game(name: str, settings: str) -> Game:
    rules: type[BuiltinState[Any]] = importlib.import_module(f".{name}", __package__).RULES
    defaults = defaults_of(rules)
    options: dict[str, Any] = defaults | read_options(name, settings.split(","), defaults)
    return Game(",".join([name, *write_options(options)]), rules.rules_version, rules(**options))


@lru_cache(maxsize=64)
def _user_game(file: GameFile, settings: str) -> Game:
    defaults = defaults_of(file.rules)
    chosen = read_options(file.name, settings.split(","), defaults)
    options = {option: value for option, value in chosen.items() if value != defaults[option]}
    identity = ",".join([file.name, *write_options(options)])
    try:
        start = file.rules(**options)
        seats = start.players
    except (Exception, SystemExit) as error:
        summary, trace = explain(error, file.path)
        raise BrokenGame(f"{identity} cannot start: {summary}", trace) from None
    if type(seats) is not int or not 1 <= seats <= MOST_SEATS:
        raise BrokenGame(f"{identity}: players must be a whole number from 1 to {MOST_SEATS}, not {seats!r:.40}")
    if seats > 1 and not _sets_turn(start):
        raise BrokenGame(f"{file.path.name}: {file.rules.__name__} needs `turn: int = 0`, the seat to move")
    return Game(identity, file.digest, start, file.path)


def _sets_turn(state: State) -> bool:
    return any("turn" in vars(each) for each in (state, *type(state).__mro__) if each is not State)
