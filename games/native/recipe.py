"""What goes with a translation's C code: where its constants are found, and what its numbers stand for.

The C code holds nothing of the user's but small numbers. Every other constant is fetched from the running Python
modules when the code is loaded, so a translation can be kept on disk and still sees this process's own values.
"""

import ast
import functools
import importlib
import inspect
import linecache
import logging
import operator
import re
import sys
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from types import CodeType, FunctionType, ModuleType
from typing import Any, NamedTuple

from ..state import State
from . import library

SMALL = 1 << 61  # a whole number fits in a word if it is at least -SMALL, and less than SMALL

# The functions by which the search asks about a state, in the order of the C code's table. The library has them.
ENTRY_POINTS = ("entry_play", "entry_moves", "entry_is_cut_short", "entry_utility", "entry_estimate")

# How to find a constant: the name of a case of `follow`, and its arguments. Earlier constants go by number.
Route = tuple[str | int, ...]


class Constant(NamedTuple):
    route: Route
    summary: str  # all that the C code assumes of it
    is_used: bool  # whether the C code needs its value too


class Layout(NamedTuple):
    """How the instances of a user's class are held. All but the first two are the fields of `Class` in value.h."""

    name: str
    fields: dict[str, str | None]  # each with the name of the type that it is sure to have, if there is one
    methods: list[int | None]  # constants
    compared: int
    fingerprinted: int
    by_fields: bool
    is_hashable: bool
    is_ordered: bool
    is_enum: bool
    is_its_value: bool


class Place(NamedTuple):
    file: str
    line: int
    why: str = ""  # if there is something here that is not translated

    def __str__(self) -> str:
        return f"{self.file}, line {self.line}"


@dataclass
class Recipe:
    constants: list[Constant] = field(default_factory=list)
    classes: list[Layout] = field(default_factory=list)  # the first has the id 1, and is the game's own
    callables: list[str] = field(default_factory=list)  # by `name_of`, in the order of the C code's table
    places: list[Place] = field(default_factory=list)

    @classmethod
    def from_json(cls, fields: Mapping[str, Any]) -> "Recipe":
        return cls(
            [Constant(tuple(route), *rest) for route, *rest in fields["constants"]],
            [Layout(*each) for each in fields["classes"]],
            fields["callables"],
            [Place(*each) for each in fields["places"]],
        )


def roots(start: State, evaluation: object) -> dict[str, object]:
    """Where every route begins."""
    return {"start": start, "rules": type(start), "evaluation": evaluation}


def follow(route: Route, earlier: Sequence[Any], given: Mapping[str, Any]) -> Any:
    """Find a constant. `given` has the roots, and by their names the classes and functions met inside constants."""
    match route:
        case "given", str(name):
            return given[name]
        case "library", str(name):
            return library.FUNCTIONS[name]
        case "module", str(name):
            return sys.modules.get(name) or importlib.import_module(name)
        case "literal", str(text):
            return eval(compile(ast.parse(text, mode="eval"), "<literal>", "eval"), {"__builtins__": {}})
        case "folded", int(function), str(text):
            return _folded(earlier[function].__code__, text)
        case "global", int(function), str(name):
            names = earlier[function].__globals__
            return _readable(names[name] if name in names else earlier[function].__builtins__[name])
        case "attribute", int(owner), str(name):
            return getattr(earlier[owner], name)
        case "member", int(owner), str(name), int(skipped):
            return _function_in(member_of(earlier[owner], name, skipped))
        case "members", int(enum):
            return tuple(earlier[enum])
        case "members by name", int(enum):
            return dict(earlier[enum].__members__)
        case "default", int(function), str(name):
            return inspect.signature(earlier[function], follow_wrapped=False).parameters[name].default
        case "field", int(owner), str(name), str(part):
            return getattr(earlier[owner].__dataclass_fields__[name], part)
    raise LookupError(route)


def _folded(code: CodeType, display: str) -> frozenset[object]:
    """The constant of a function that stands for a set display. Raises `LookupError` if the compiler made none."""
    alone = compile(f"_ in {display}", "<display>", "eval").co_consts
    wanted, waiting = [sorted(map(repr, each)) for each in alone if type(each) is frozenset], [*code.co_consts]
    for constant in waiting:
        if isinstance(constant, CodeType):
            waiting += constant.co_consts
        elif type(constant) is frozenset and [sorted(map(repr, constant))] == wanted:
            return constant
    raise LookupError(display)


def _readable(value: Any) -> object:
    """In place of a callable object of Python's own, a function that does the same and can be translated."""
    if type(value) is functools.partial and not value.keywords:
        return library.functions.functools_partial(value.func, *value.args)
    if type(value) is operator.itemgetter:
        return library.functions.operator_itemgetter(*value.__reduce__()[1])
    return value


def member_of(owner: type, name: str, skipped: int = 0) -> Any:
    """What a class or one of its bases holds under `name`, past the first few. Raises `AttributeError`."""
    for base in owner.__mro__[skipped:]:
        if name in vars(base):
            return vars(base)[name]
    raise AttributeError(name)


def _function_in(member: object) -> object:
    match member:
        case property():
            return member.fget
        case functools.cached_property():
            return member.func
        case staticmethod() | classmethod():
            return member.__func__
    return member


def is_cached(value: object) -> bool:
    """Whether it is a function under `functools.cache` or `lru_cache`."""
    return type(value).__name__ == "_lru_cache_wrapper"


def is_routine(value: object) -> bool:
    """Whether it is a class or a function that `name_of` can tell from all others."""
    if isinstance(value, type | FunctionType) or is_cached(value) or type(value) is type(str.upper):
        return True
    return inspect.isbuiltin(value) and isinstance(value.__self__, ModuleType | type | None)


def name_of(routine: Any) -> str:
    """A name that is the same in every process. Closures that were made by the same line share one."""
    if is_cached(routine):
        return f"cached {name_of(routine.__wrapped__)}"
    if isinstance(routine, FunctionType):
        code = routine.__code__
        span = "" if code.co_name != "<lambda>" else max(each for each in code.co_positions() if each[2] is not None)
        return f"{routine.__globals__.get('__name__')}.{code.co_qualname}:{code.co_firstlineno}{span}"
    return f"{getattr(routine, '__module__', None)}.{routine.__qualname__}"


def cells_of(function: FunctionType) -> dict[str, object]:
    """What a function carries with it: the variables of the function around it, and then its defaults."""
    code = function.__code__
    cells = zip(code.co_freevars, function.__closure__ or (), strict=True)
    positional = reversed(code.co_varnames[: code.co_argcount])
    defaults = [*zip(positional, reversed(function.__defaults__ or ()), strict=False)][::-1]
    shared = {name: cell.cell_contents for name, cell in cells if name != "__class__"}
    return shared | dict(defaults) | (function.__kwdefaults__ or {})


def word_of(value: object) -> int | None:
    """The word that stands for a value in C, if it needs neither memory nor the alphabet. value.h has the forms."""
    if value is None or type(value) is bool:
        return 0x26 if value is None else 7 if value else 3
    if type(value) is int and -SMALL <= value < SMALL:
        return value << 2
    if type(value) is str and len(value) <= 7 and value.isascii():
        return int.from_bytes(value.encode(), "little") << 8 | len(value) << 3 | 2
    return None


def silent_methods(value: object) -> list[str]:
    """For a logger, those of its methods that do nothing at its level."""
    levels = {"debug": logging.DEBUG, "info": logging.INFO}
    return [name for name in levels if isinstance(value, logging.Logger) and not value.isEnabledFor(levels[name])]


def summary_of(value: object) -> str:
    if word_of(value) is not None:
        return repr(value)
    if type(value) is str:
        return repr(value) if "%" in value or "{" in value else "a long text"  # a format is read at translation
    if isinstance(value, FunctionType):  # it may come from a file that no version covers, such as a library's
        return f"{name_of(value)} in {_checksum_of(value.__code__.co_filename)}"
    if silent_methods(value):
        return f"a logger that ignores {silent_methods(value)}"
    if isinstance(value, re.Pattern):
        return f"a pattern with the flags {value.flags}"
    return name_of(value) if is_routine(value) else f"a {name_of(type(value))}"


def _checksum_of(file: str) -> int:
    return zlib.crc32("".join(linecache.getlines(file)).encode(errors="replace"))
