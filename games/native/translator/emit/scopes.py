"""The names of one Python function, as they are held in C."""

from __future__ import annotations

import ast
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from ...recipe import Place, word_of
from ..constants import Const
from ..errors import Unsupported
from ..kinds import ANY, kind_of
from ..reading import Definition
from . import functions
from .code import CFunction, Label, c_array
from .unit import Unit
from .values import Parts, Span, Stream, Value, Word


@dataclass(frozen=True)
class Variable:
    key: Hashable  # under which its kind is known
    c: str
    is_cell: bool  # whether `c` holds a cell with the value in it, since a nested function shares it
    is_own: bool = True  # or else it is the function's around this one


class Scope:
    """Several share a C function, where one function's body is written out inside another's."""

    def __init__(self, unit: Unit, code: CFunction, key: Hashable, caller: Scope | None = None) -> None:
        self.unit = unit
        self.code = code
        self.key = key  # the same in each pass
        self.definition: Definition | None = None
        self.around: Scope | None = None  # whose names it sees
        self.names: dict[str, Variable | Value] = {}  # one that is never assigned again needs no variable
        self.place: Place = caller.place if caller else Place("", 0)
        self.node: ast.AST | None = None  # the expression that is being translated
        self.inlined: tuple[Definition, ...] = caller.inlined if caller else ()  # the bodies that this one lies within
        self.loops: list[tuple[Label, Label]] = []  # where `continue` and `break` go
        self.catches_stop = False  # whether a `try` of this very body would catch StopIteration here
        self.on_return: Callable[[Value], None] = _refuse
        self.on_yield: Callable[[Value], None] = _refuse

    # Names

    def declare(self, name: str) -> None:
        key = (self.key, name)
        is_cell = key in self.unit.facts.noted("cells")
        variable = self.names[name] = Variable(key, self.code.variable(), is_cell)
        self.code.do(f"{variable.c} = {'py_new_cell(ABSENT)' if is_cell else 'ABSENT'}")

    def find(self, name: str) -> Variable | Value | None:
        """None for a global."""
        if name in self.names:
            return self.names[name]
        return self.around.find(name) if self.around else None

    def has_value(self, name: str) -> bool:
        """Whether it is sure to have one here, unless it is a global."""
        found = self.find(name)
        return not isinstance(found, Variable) or found in self.code.assigned

    def load(self, name: str) -> Value:
        found = self.find(name)
        if found is None:
            assert self.definition is not None
            try:
                return self.unit.constants.at("global", self.definition.home, name)
            except LookupError:
                raise Unsupported(f"the name {name} is not defined") from None
        if not isinstance(found, Variable):
            return found
        c = f"FIELDS({found.c})[0]" if found.is_cell else found.c
        return self.code.let(c if found in self.code.assigned else f"py_bound({c})", self.unit.facts.kind(found.key))

    def store(self, name: str, value: Value) -> None:
        found, word = self.find(name), self.word(value)
        if not isinstance(found, Variable):
            raise Unsupported("assigning to a global is not translated")
        if not self.code.is_reachable:
            return
        self.unit.facts.widen(found.key, word.kind)
        if not found.is_own:
            self.code.do(f"py_will_change({found.c})")
        self.code.do(f"{f'FIELDS({found.c})[0]' if found.is_cell else found.c} = {word.c}")
        self.code.assigned.add(found)

    # Values

    def word(self, value: Value) -> Word:
        """Make the value exist at run time."""
        match value:
            case Word():
                return value
            case Const():
                return self._constant(value)
            case Parts(items):
                if all(
                    isinstance(each, Const) and each.number is None and word_of(each.value) is not None
                    for each in items
                ):
                    return self._constant(Const(tuple(each.value for each in items)))  # type: ignore[union-attr]
                return self.code.let(f"py_tuple_of({c_array([self.word(each) for each in items])})", tuple)
            case Span(start, stop, step):
                return self.code.let(f"py_builtin_range({start.c}, {stop.c}, {step.c})")
            case Stream():
                return functions.start_generator(self, value)

    def _constant(self, const: Const) -> Word:
        if const.value is ... and const.number is None:
            return Word("ABSENT", kind_of(...))
        if (word := word_of(const.value)) is not None:
            return Word(f"(V){word % 2**64:#x}u", kind_of(const.value))
        constants = self.unit.constants
        number, cls = constants.use(const), type(const.value)
        return Word(
            f"py_constants[{number}]",
            cls if constants.is_class(cls) else kind_of(const.value) if const.value is not ... else ANY,
        )

    # What cannot be translated

    @contextmanager
    def attempt(self, node: ast.expr | ast.stmt | None = None) -> Iterator[None]:
        """If the block meets something unsupported, its code hands the call back instead."""
        outer, mark = self.place, self.code.mark()
        if node is not None and self.definition is not None and not self.definition.is_library:
            self.place = Place(self.definition.file, node.lineno)
        try:
            yield
        except Unsupported as why:
            self.code.go_back(mark)
            if self.code.is_reachable:
                self.code.stop(f"py_unsupported({self.unit.place_number(self.place._replace(why=str(why)))})")
        finally:
            self.place = outer

    def trace(self) -> None:
        if self.unit.options.is_traced and self.place.line:
            self.code.do(f"py_machine.place = {self.unit.place_number(self.place)}")


def _refuse(_: Value) -> None:
    raise Unsupported("this use of `yield` or `return` is not translated")
