"""Finds a game by the name that a user or the wire gives, such as `dotsandboxes,rows=3`."""

import ast
import importlib
import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from .errors import BrokenGame, UnknownGame, quoted
from .fast.builtin_state import BuiltinState
from .game import Game, GameFile
from .local_file import LocalFile
from .options import defaults_of, read_options, write_options
from .user.source import Source, SourceFields
from .user.tracebacks import explain, passed_through

Loader = Callable[[Source], GameFile]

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
    return add_game_with(LocalFile, spec)


def add_game_with(load: Loader, spec: str) -> Game:
    """Do as `add_game` does, but leave it to `load` where the file is run."""
    path, settings = file_and_options(spec)
    return load_game(spec) if path is None else _user_game(add_source(Source.read(path), load), settings)


def file_and_options(spec: str) -> tuple[Path | None, str]:
    """Split what a user types for a game. There is no file if it names a game that is known already."""
    found = _FILE_SPEC.fullmatch(spec)
    return (Path(os.path.expanduser(found[1])).absolute(), found[2] or "") if found else (None, "")


def add_source(source: Source, load: Loader = LocalFile) -> GameFile:
    """Add a file that has been read already, and may have changed since."""
    require_fit_name(source.path)
    known = _files.get(source.name.casefold())
    if known is None or known.source != source or type(known) is not load:
        known = _files[source.name.casefold()] = load(source)
    return known


@contextmanager
def undone_on_failure(name: str) -> Iterator[None]:
    """If the body raises, the game of this name is again what it was, or else unknown."""
    before = _files.get(name.casefold())
    try:
        yield
    except BaseException:
        _files.pop(name.casefold(), None)
        _files.update({name.casefold(): before} if before else {})
        raise


def require_fit_name(path: Path) -> None:
    """Raise `UnknownGame` unless a game may be named after this file."""
    if path.stem.casefold() in builtin_names():
        raise UnknownGame(f"a game is named after its file, and {path.stem} is built in; give the file another name")
    if not _NAME.fullmatch(path.stem):
        raise UnknownGame(
            f"a game is named after its file, so {quoted(path.name)} will not do: at most 40 letters, digits, - and _"
        )


def added_sources() -> list[SourceFields]:
    """The users' games with their modules, for a child process. The files may have changed since they were read."""
    return [file.source.fields() for file in _files.values()]


def add_sources(sources: list[SourceFields]) -> None:
    for fields in sources:
        add_source(Source.from_fields(fields))


def readable_by_games() -> tuple[Path, ...]:
    """The files that a confined process needs in order to load every game that has been added."""
    return tuple(path for file in _files.values() for path in file.source.readable)


def load_game(spec: str) -> Game:
    """A built-in game, or one that `add_game` has loaded, with any options. It opens no file. Raises `UnknownGame`."""
    typed, _, settings = (part.strip() for part in spec.partition(","))
    if file := _files.get(typed.casefold()):
        return _user_game(file, settings)
    name = re.sub(r"[-_ ]", "", typed.lower())
    if name not in builtin_names():
        names = ", ".join([*builtin_names(), *(each.source.name for each in _files.values())])
        raise UnknownGame(f"there is no game {quoted(typed)}; the games are {names}, and any FILE.py")
    return _builtin_game(name, settings)


def game_id(spec: str) -> str:
    """The id of `load_game(spec)`, found without running a user's code on a stranger's options."""
    typed, _, settings = (part.strip() for part in spec.partition(","))
    file = _files.get(typed.casefold())
    if file is None:
        return load_game(spec).id
    return ",".join([file.source.name, *write_options(_choices(file, settings))])


def id_or_name(identity: str, typed: str) -> str:
    """What `typed` stands for in a filter: a bare name means the game with any options."""
    found = _FILE_SPEC.fullmatch(typed)
    return identity if (found[2] if found else "," in typed) else identity.partition(",")[0]


def without_seed(identity: str) -> str:
    """A game's id less its `seed`, which chooses a start and not the rules."""
    return re.sub(",seed=[^,]*", "", identity)


def takes_seed(game: Game) -> bool:
    """Whether it has a `seed` option that is still free."""
    defaults = defaults_of(type(game.initial)) if game.file is None else game.file.defaults
    return type(defaults.get("seed", "")) in (int, type(None)) and without_seed(game.id) == game.id


def with_seed(game: Game, seed: int | None) -> Game:
    if seed is None or game.file is None:
        return game
    return _user_game(game.file, f"{without_seed(game.id).removeprefix(game.name)},seed={seed}")


def fault_in_game(error: BaseException) -> BrokenGame | None:
    """`error` as the fault of a user's game, if it was raised while one's code ran."""
    if isinstance(error, BrokenGame):
        return error
    for source in (file.source for file in _files.values()):
        if passed_through(error, source.path):
            summary, trace = explain(error, source.path)
            return BrokenGame(f"the rules of {source.name} failed: {summary}", trace)
    return None


@lru_cache(maxsize=64)
def _builtin_game(name: str, settings: str) -> Game:
    rules: type[BuiltinState[Any]] = importlib.import_module(f".{name}", __package__).RULES
    defaults = defaults_of(rules)
    options: dict[str, Any] = defaults | read_options(name, settings.split(","), defaults)
    return Game(",".join([name, *write_options(options)]), rules.rules_version, rules(**options))


def _choices(file: GameFile, settings: str) -> dict[str, object]:
    """The options that differ from their defaults."""
    chosen = read_options(file.source.name, settings.split(","), file.defaults)
    return {option: value for option, value in chosen.items() if value != file.defaults[option]}


@lru_cache(maxsize=64)
def _user_game(file: GameFile, settings: str) -> Game:
    options = _choices(file, settings)
    identity = ",".join([file.source.name, *write_options(options)])
    if len(identity) > _LONGEST_ID:
        raise UnknownGame(f"a game's name and options have at most {_LONGEST_ID} characters")
    return file.game(identity, options)
