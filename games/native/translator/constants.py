"""Keeps the constants, classes and callables that a translation has met, and writes its `Recipe`."""

import enum
import functools
import sys
from collections import defaultdict, deque
from collections.abc import Iterable
from dataclasses import dataclass
from types import FunctionType
from typing import Any, cast

from ...state import State
from ..recipe import (
    Constant,
    Layout,
    Route,
    cells_of,
    follow,
    is_routine,
    name_of,
    summary_of,
    word_of,
)
from . import classes
from .errors import Unsupported
from .kinds import ANY, Facts, Kind, is_sure, kind_of


@dataclass(frozen=True, eq=False)
class Const:
    """A value that is known at translation."""

    value: Any
    number: int | None = None  # among the recipe's constants; a literal has none until it needs memory


class Constants:
    def __init__(self, given: dict[str, Any], facts: Facts) -> None:
        self.holds_floats = self.holds_wide_numbers = False  # inside any constant
        self.class_list: list[Const] = []
        self.callables: dict[str, Const] = {}  # those that are used as values, by name
        self._given = given
        self._facts = facts
        self._numbers: dict[Route, int] = {}
        self._values: list[Any] = []
        self._firsts: dict[int, int] = {}
        self._used: set[int] = set()
        self._surveyed: dict[int, object] = {}

    def __len__(self) -> int:
        return len(self._values)

    def at(self, *route: str | int | Const) -> Const:
        """The constant at the end of a route. Raises `LookupError` or `AttributeError` if there is none."""
        steps = tuple(self._number_of(each) if isinstance(each, Const) else each for each in route)
        if steps not in self._numbers:
            self._values.append(follow(steps, self._values, self._given))
            self._numbers[steps] = len(self._values) - 1
        value, number = self._values[self._numbers[steps]], self._numbers[steps]
        # A function is known by its first route alone, or one that calls itself would seem a new one at each call.
        return Const(value, self._firsts.setdefault(id(value), number) if isinstance(value, FunctionType) else number)

    def value_of(self, number: int) -> Any:
        return self._values[number]

    def _number_of(self, const: Const) -> int:
        if const.number is not None:
            return const.number
        text = ascii(const.value)
        return cast(
            int, self.at("literal", text.replace("inf", "1e999") if type(const.value) is float else text).number
        )

    def use(self, const: Const) -> int:
        """Have it put in memory, and return its place in the C code's table."""
        number = self._number_of(const)
        if number not in self._used:
            self._used.add(number)
            if type(const.value) is not float:
                self.survey(const.value)
        return number

    # Classes

    def class_id(self, cls: Const) -> int:
        """Raises `Unsupported`."""
        for number, known in enumerate(self.class_list, 1):
            if known.value is cls.value:
                return number
            if name_of(known.value) == name_of(cls.value):
                raise Unsupported(f"two classes are both named {cls.value.__qualname__}")
        classes.require_translatable(cls.value)
        self.class_list.append(cls)
        self._facts.has_changed = True
        for name in classes.declared_fields(cls.value):
            self._facts.note(("fields", cls.value), name)
        if issubclass(cls.value, enum.Enum):
            self.use(self.at("members", cls))
        self._special_methods(cls)
        return self.class_id(cls)

    def class_named(self, cls: type) -> Const:
        """The constant for a class that has an id."""
        return next(each for each in self.class_list if each.value is cls)

    def is_class(self, kind: object) -> bool:
        return any(each.value is kind for each in self.class_list)

    def fields(self, cls: type) -> list[str]:
        return cast(list[str], self._facts.noted(("fields", cls)))

    def field_kind(self, cls: type, name: str) -> Kind:
        return self._facts.kind((cls, name))

    def widen_field(self, cls: type, name: str, kind: Kind) -> None:
        """A field's kind must have a name, since the loader checks it in each instance that comes from Python."""
        self._facts.widen((cls, name), kind if isinstance(kind, type) else ANY)

    def _special_methods(self, cls: Const) -> list[int | None]:
        methods = [self._special_method(cls, name) for name in classes.SPECIAL_METHODS]
        return [None if method is None else self.use(method) for method in methods]

    def _special_method(self, cls: Const, name: str) -> Const | None:
        if name == "str" and issubclass(cls.value, State):  # a search never needs it, and it takes time to compile
            return None
        if classes.own_method(cls.value, name):
            return self.at("member", cls, f"__{name}__", 0)
        if name == "str" and issubclass(cls.value, enum.IntEnum | enum.StrEnum):
            return self.at("library", "enum_text")
        return None

    # What lies inside constants

    def survey(self, start: object) -> None:
        """Find the classes and callables that a value holds, however deep."""
        waiting = [start]
        while waiting:
            value = waiting.pop()
            if word_of(value) is None and id(value) not in self._surveyed:
                self._surveyed[id(value)] = value
                waiting += self._parts_of(value)

    def _parts_of(self, value: Any) -> Iterable[object]:
        self.holds_floats |= type(value) in (float, complex)
        self.holds_wide_numbers |= type(value) is int
        if is_routine(value):
            self._add_callable(value)
            return cells_of(value).values() if isinstance(value, FunctionType) else ()
        if isinstance(value, dict):
            return [*value, *value.values(), value.default_factory if isinstance(value, defaultdict) else None]
        if classes.is_users(type(value)):
            return self._parts_of_instance(value)
        return value if isinstance(value, tuple | list | set | frozenset | deque) else ()

    def _parts_of_instance(self, value: Any) -> Iterable[object]:
        cls: Any = type(value)
        try:
            self.class_id(self._met(cls))
        except Unsupported:
            return ()  # it is put in memory as something that nothing can use
        for name in attributes_of(value):
            is_pythons = name.startswith("_") and name.endswith("_")
            if not isinstance(getattr(cls, name, None), functools.cached_property) and not is_pythons:
                self._facts.note(("fields", cls), name)
        parts = {name: getattr(value, name) for name in self.fields(cls) if hasattr(value, name)}
        for name, part in parts.items():
            self.widen_field(cls, name, self._kind_of(part))
        return parts.values()

    def _kind_of(self, value: object) -> Kind:
        try:
            if classes.is_users(type(value)) and not isinstance(value, type):
                self.class_id(self._met(type(value)))
                return type(value)
        except Unsupported:
            return ANY
        return kind_of(value)

    def _add_callable(self, routine: Any) -> None:
        self.callables.setdefault(name_of(routine), self._met(routine))
        if isinstance(routine, enum.EnumType):
            self.survey(tuple(routine))

    def _met(self, routine: Any) -> Const:
        """A route by name holds even if another start has none of its kind."""
        module, name = getattr(routine, "__module__", None) or "", routine.__qualname__
        if getattr(sys.modules.get(module), name, None) is routine:
            return self.at("attribute", self.at("module", module), name)
        self._given.setdefault(name_of(routine), routine)
        return self.at("given", name_of(routine))

    def _layout(self, cls: Const) -> Layout:
        kinds = {name: self.field_kind(cls.value, name) for name in self.fields(cls.value)}
        fields = {name: name_of(kind) if is_sure(kind) else None for name, kind in kinds.items()}
        return classes.layout_of(cls.value, fields, self._special_methods(cls))

    def for_recipe(self) -> tuple[list[Constant], list[Layout]]:
        layouts = [self._layout(cls) for cls in self.class_list]
        routes = self._numbers.items()
        return [Constant(route, summary_of(self._values[at]), at in self._used) for route, at in routes], layouts


def attributes_of(instance: object) -> list[str]:
    state: Any = None if isinstance(instance, tuple) else object.__getstate__(instance)  # with slots, a pair of dicts
    return [name for part in (state if isinstance(state, tuple) else (state,)) for name in part or ()]
