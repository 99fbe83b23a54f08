"""Finds a game by the name that a user or the wire gives, such as `dotsandboxes,rows=3`."""

import ast
import importlib
import os
import re
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from .contract import why_unhashable
from .errors import BrokenGame, UnknownGame, quoted
from .fast.builtin_state import BuiltinState
from .game import Game
from .options import defaults_of, read_options, write_options
from .state import State
from .user.loader import GameFile, read_source, run_game_file
from .user.tracebacks import explain, passed_through

MOST_SEATS = 8
_LONGEST_ID = 200

_NAME = re.compile(r"\w([\w. -]{0,38}[\w-])?")
_FILE_SPEC = re.compile(r"\s*(.*?\.py)\s*(?:,(.*))?", re.IGNORECASE | re.DOTALL)

# The users' games that this process has loaded, by their names in lower case.
_files: dict[str, GameFile] = {}


@cache
def builtin_names() -> tuple[str, ...]:
    """Every subpackage that sets `RULES` is a game, so there is no list to edit. Importing them all would be slow."""
    packages = Path(__file__).parent.glob("*/__init__.py")
    return tuple(sorted(path.parent.name for path in packages if "RULES" in _assigned_names(path)))


def _assigned_names(module: Path) -> set[str]:
    assignments = (each for each in ast.parse(module.read_bytes()).body if isinstance(each, ast.Assign))
    return {ast.unparse(target) for each in assignments for target in each.targets}


def add_game(spec: str) -> Game:
    """The game that a user types: a built-in, or a file such as `nim.py,heaps=4`, which `load_game` then knows too.

    It runs the file, so it must never be given text from the wire. Raises `UnknownGame` and `BrokenGame`.
    """
    found = _FILE_SPEC.fullmatch(spec)
    if found is None:
        return load_game(spec)
    path = Path(os.path.expanduser(found[1])).absolute()
    return _user_game(add_source(path, read_source(path)), found[2] or "")


def add_source(path: Path, source: str) -> GameFile:
    """Do as `add_game` does, for a file that has been read already, and may have changed since."""
    require_fit_name(path)
    name = path.stem.casefold()
    if name not in _files or (_files[name].path, _files[name].source) != (path, source):
        _files[name] = run_game_file(path, source)
    return _files[name]


def require_fit_name(path: Path) -> None:
    """Raise `UnknownGame` unless a game may be named after this file."""
    if path.stem.casefold() in builtin_names():
        raise UnknownGame(f"a game is named after its file, and {path.stem} is built in; give the file another name")
    if not _NAME.fullmatch(path.stem):
        raise UnknownGame(
            f"a game is named after its file, so {quoted(path.name)} will not do: at most 40 letters, digits, - and _"
        )


def added_sources() -> dict[str, str]:
    """The users' games by their paths, for a child process. The files may have changed since they were read."""
    return {str(file.path): file.source for file in _files.values()}


def add_sources(sources: dict[str, str]) -> None:
    for path, source in sources.items():
        add_source(Path(path), source)


def load_game(spec: str) -> Game:
    """A built-in game, or one that `add_game` has loaded, with any options. It opens no file. Raises `UnknownGame`."""
    typed, _, settings = (part.strip() for part in spec.partition(","))
    if file := _files.get(typed.casefold()):
        return _user_game(file, settings)
    name = re.sub(r"[-_ ]", "", typed.lower())
    if name not in builtin_names():
        names = ", ".join([*builtin_names(), *(each.name for each in _files.values())])
        raise UnknownGame(f"there is no game {quoted(typed)}; the games are {names}, and any FILE.py")
    return _builtin_game(name, settings)


def game_id(spec: str) -> str:
    """The id of `load_game(spec)`, found without running a user's code on a stranger's options."""
    typed, _, settings = (part.strip() for part in spec.partition(","))
    file = _files.get(typed.casefold())
    return load_game(spec).id if file is None else ",".join([file.name, *write_options(_choices(file, settings))])


def id_or_name(identity: str, typed: str) -> str:
    """What `typed` stands for in a filter: a bare name means the game with any options."""
    found = _FILE_SPEC.fullmatch(typed)
    return identity if (found[2] if found else "," in typed) else identity.partition(",")[0]


def without_seed(identity: str) -> str:
    """A game's id less its `seed`, which chooses a start and not the rules."""
    return re.sub(",seed=[^,]*", "", identity)


def takes_seed(game: Game) -> bool:
    """Whether it has a `seed` option that is still free."""
    defaults = defaults_of(type(game.initial))
    return type(defaults.get("seed", "")) in (int, type(None)) and without_seed(game.id) == game.id


def with_seed(game: Game, seed: int | None) -> Game:
    if seed is None or game.file is None:
        return game
    return _user_game(game.file, f"{without_seed(game.id).removeprefix(game.name)},seed={seed}")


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


def _choices(file: GameFile, settings: str) -> dict[str, object]:
    """The options that differ from their defaults."""
    defaults = defaults_of(file.rules)
    chosen = read_options(file.name, settings.split(","), defaults)
    return {option: value for option, value in chosen.items() if value != defaults[option]}


@lru_cache(maxsize=64)
def _user_game(file: GameFile, settings: str) -> Game:
    options = _choices(file, settings)
    identity = ",".join([file.name, *write_options(options)])
    if len(identity) > _LONGEST_ID:
        raise UnknownGame(f"a game's name and options have at most {_LONGEST_ID} characters")
    try:
        start = file.rules(**options)
        seats, why = start.players, why_unhashable(start)
    except (Exception, SystemExit) as error:
        summary, trace = explain(error, file.path)
        raise BrokenGame(f"{identity} cannot start: {summary}", trace) from None
    if why is not None:
        raise BrokenGame(f"{file.path.name}: {why}")
    if type(seats) is not int or not 1 <= seats <= MOST_SEATS:
        raise BrokenGame(f"{identity}: players must be a whole number from 1 to {MOST_SEATS}, not {seats!r:.40}")
    if seats > 1 and not _sets_turn(start):
        raise BrokenGame(f"{file.path.name}: {file.rules.__name__} needs `turn: int = 0`, the seat to move")
    return Game(identity, file.digest, start, file)


def _sets_turn(state: State) -> bool:
    return any("turn" in vars(each) for each in (state, *type(state).__mro__) if each is not State)
