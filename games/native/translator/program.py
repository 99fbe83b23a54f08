"""Translates a whole game, from its entry points to all that they can reach."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from ...state import State
from ..recipe import ENTRY_POINTS, Recipe, roots
from .constants import Const
from .emit import calls, functions
from .emit.arguments import Arguments
from .emit.code import CFunction
from .emit.scopes import Scope
from .emit.unit import Options, Unit
from .emit.values import Word
from .kinds import ANY

_DEEPEST_CALLS = 20_000  # a function is translated in the midst of the first that calls it


@dataclass(frozen=True)
class Translation:
    source: str
    recipe: Recipe
    options: Options


def translate(start: State, evaluation: Callable[[State, int], float], options: Options) -> Translation:
    """Raises `Unsupported` only if the game's class is. Any other construct fails when its C code is reached."""
    unit = Unit(roots(start, evaluation), options)
    unit.constants.class_id(unit.constants.at("given", "rules"))
    unit.constants.use(unit.constants.at("given", "start"))
    with _deep_recursion():
        while unit.facts.has_changed:
            unit.begin_pass()
            entries = [_entry_point(unit, name, type(start)) for name in ENTRY_POINTS]
            callables = functions.define_callables(unit)
    source = [
        '#include "inline.h"',
        f"V py_constants[{len(unit.constants)}];",
        *(f"{each.prototype};" for each in unit.functions),
        *(each.text() for each in unit.functions),
        f"V (*const py_entries[])(V, V) = {{{', '.join(entries)}}};",
        f"Code *const py_callables[] = {{{', '.join([*callables.values(), '0'])}}};\n",
    ]
    recipe = Recipe(*unit.constants.for_recipe(), list(callables), unit.places)
    return Translation("\n".join(source), recipe, unit.options)


def _entry_point(unit: Unit, name: str, rules: type[State]) -> str:
    """Each is given a state of the game's own class, and a move or a seat."""
    code = unit.add(CFunction(["V state", "V other"]))
    scope = Scope(unit, code, name)
    given = {"entry_play": str, "entry_utility": int, "entry_estimate": int}.get(name, ANY)
    arguments: list[Word | Const] = [Word("state", rules), Word("other", given)]
    if name == "entry_estimate":
        arguments.append(unit.constants.at("given", "evaluation"))
    with scope.attempt():
        result = calls.call(scope, unit.library(name), Arguments(tuple(arguments)))
        code.leave(scope.word(result).c)
    return code.name


@contextmanager
def _deep_recursion() -> Iterator[None]:
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(max(limit, _DEEPEST_CALLS))
    try:
        yield
    finally:
        sys.setrecursionlimit(limit)
