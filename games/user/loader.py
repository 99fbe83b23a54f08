"""Loads the file that holds a user's game."""

import inspect
import sys
from contextlib import redirect_stdout
from types import ModuleType

from ..errors import BrokenGame, UnknownGame
from ..state import State
from .imports import offer_modules
from .source import Source
from .tracebacks import explain, run_source

_REQUIRED = {"moves": "moves(self)", "play": "play(self, move)", "utility": "utility(self, seat)"}


def run_game_file(source: Source) -> type[State]:
    """Run the source, and find the game in it. Raises `UnknownGame` and `BrokenGame`."""
    path = source.path
    offer_modules(source)
    try:
        with redirect_stdout(sys.stderr):
            module = run_source(source.text, path, f"plyhall_game_{source.digest}")
    except (Exception, SystemExit) as error:
        summary, trace = explain(error, path)
        if isinstance(error, ValueError) and "mutable default" in summary:
            summary = f"{summary.partition(': use default_factory')[0]}; a state's fields are tuples, not lists"
        raise BrokenGame(f"{path.name} does not load: {summary}", trace) from None
    return _rules_in(module, path.name)


def _rules_in(module: ModuleType, file: str) -> type[State]:
    """The file's own class is preferred to one that it imports, and a subclass to its base."""
    found = {each for each in vars(module).values() if inspect.isclass(each) and issubclass(each, State)}
    own = {each for each in found if each.__module__ == module.__name__}
    leaves = sorted((each for each in own if not own.intersection(each.__subclasses__())), key=lambda c: c.__name__)
    if not leaves:
        raise UnknownGame(
            f"{file} holds no subclass of plyhall.games.State; `plyhall new game` writes one to start from"
        )
    if len(leaves) > 1:
        raise UnknownGame(f"{file} holds {' and '.join(each.__name__ for each in leaves)}; a file holds one game")
    rules = leaves[0]
    if missing := [call for method, call in _REQUIRED.items() if getattr(rules, method) is getattr(State, method)]:
        raise BrokenGame(f"{file}: {rules.__name__} must define {' and '.join(missing)}")
    for option, each in inspect.signature(rules).parameters.items():
        if each.default is each.empty and each.kind not in (each.VAR_KEYWORD, each.VAR_POSITIONAL):
            raise BrokenGame(f"{file}: give {option} a default, since {rules.__name__}() must be the start")
    return rules
