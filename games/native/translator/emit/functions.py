"""Translates a function's body: as a C function of its own, or written out at the place where it is called."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping, Sequence
from types import FunctionType
from typing import Any, cast

from ... import library
from ...recipe import cells_of, name_of
from .. import classes
from ..constants import Const
from ..errors import Unsupported
from ..kinds import ANY, Capture, Closure, Kind
from ..reading import Comprehension, Definition, FunctionNode, definition_of
from . import arguments, calls, expressions, objects, scopes, statements
from .code import CFunction, Meeting, c_array
from .unit import Unit
from .values import NONE, Parts, Span, Stream, Value, Word

_LARGEST_INLINED = 250  # nodes of syntax. More would gain little, and take long to compile.
_LARGEST_INLINED_FUNCTION = 60
_DEEPEST_INLINED = 6
_TABLES = 16  # as in value.h
_NO_FUNCTION = Word("0", ANY)

Caller = Callable[["scopes.Scope", "arguments.Arguments"], Value]


def definition(function: Const) -> Definition:
    assert function.number is not None
    return definition_of(function.value, function.number, library.holds(function.value.__module__))


# Calls


def call_function(scope: scopes.Scope, function: Const, given: arguments.Arguments, is_cached: bool = False) -> Value:
    """Call a Python function that is known at translation."""
    if function.value.__code__.co_freevars not in ((), ("__class__",)):
        return call_closure(scope, Word(scope.word(function).c, _closure_of(function)), given)
    body = definition(function)

    def default(name: str) -> Value:
        found = scope.unit.constants.at("default", function, name)
        return Const(...) if found.value is ... and body.is_library else found

    def call(bound: arguments.Bound) -> Value:
        if is_cached:
            return _call_cached(scope, function, bound)
        if body.yields:
            return Stream(body, _settled(scope, body, bound), function)
        is_small = body.size <= _LARGEST_INLINED_FUNCTION and not body.has_try
        if body.is_library and is_small and body not in scope.inlined:
            return _inline_function(scope, body, _settled(scope, body, bound))
        return _call_routine(scope, Closure(function.value, body, ()), _NO_FUNCTION, bound)

    return arguments.bind(scope, body.signature, given, default, call)


def call_closure(scope: scopes.Scope, function: Word, given: arguments.Arguments) -> Value:
    closure = function.kind
    assert isinstance(closure, Closure)
    signature = closure.definition.signature

    def default(name: str) -> Value:
        return scope.code.let(f"CELLS({function.c})[{len(closure.captures) + signature.optional.index(name)}]")

    return arguments.bind(
        scope, signature, given, default, lambda bound: _call_routine(scope, closure, function, bound)
    )


def _call_cached(scope: scopes.Scope, function: Const, bound: arguments.Bound) -> Word:
    code, words = scope.code, {name: scope.word(value) for name, value in bound.items()}
    which = scope.word(Const(scope.unit.facts.note("cached", function.value) + 1))
    question = code.let(f"py_fingerprint(py_tuple_of({c_array([which, *words.values()])}))").c
    answer, known = code.let(f"py_recall({which.c}, {question})").c, code.label()
    code.jump(known, f"{answer} != ABSENT")
    for word in words.values():
        code.do(f"if (KIND({word.c}) != K_OBJECT) py_require_hashable({word.c})")
    result = _call_routine(scope, Closure(function.value, definition(function), ()), _NO_FUNCTION, words)
    code.do(f"{answer} = py_remember({which.c}, {question}, {result.c})")
    code.place(known)
    return Word(answer, result.kind)


def _call_routine(scope: scopes.Scope, closure: Closure, function: Word, bound: Mapping[str, Value]) -> Word:
    """A class that is given as an argument, as to a class method, gets a C function of its own."""
    unit = scope.unit
    cls = bound.get("cls")
    fixed = {"cls": cls} if isinstance(cls, Const) and isinstance(cls.value, type) else {}
    key = (closure.key, *(value.value for value in fixed.values()))
    words = {name: scope.word(value) for name, value in bound.items() if name not in fixed}
    if not scope.code.is_reachable:
        return _NO_FUNCTION
    for name, word in words.items():
        unit.facts.widen((key, "given", name), word.kind)
    if key not in unit.names:
        _define(unit, key, closure, list(words), fixed)
    scope.code.calls_others = True
    call = f"{unit.names[key]}({', '.join(word.c for word in (function, *words.values()))})"
    kind = ANY if closure.definition.yields else unit.facts.kind((key, "result"))
    table = _table_for(unit, key, [*words.values()], kind) if function is _NO_FUNCTION else None
    result = scope.code.let(call, kind) if table is None else _look_up(scope, table, [*words.values()], call, kind)
    scope.trace()
    return result


def _table_for(unit: Unit, key: Hashable, words: list[Word], result: Kind) -> int | None:
    """A function that names a square, or reads a name, is slow beside looking its answer up. Returns its table."""
    kinds = [word.kind for word in words]
    if not (1 <= len(words) <= 2 and str in (result, *kinds) and {*kinds} <= {int, str, ANY}):
        return None
    if result not in (int, str, tuple, ANY):
        return None
    table = unit.facts.note("tabled", key)
    return table if table < _TABLES else None


def _look_up(scope: scopes.Scope, table: int, words: list[Word], call: str, kind: Kind) -> Word:
    first, second = words[0].c, words[1].c if len(words) > 1 else "0"
    index = f"NUMBER({first})" if [word.kind for word in words] == [int] else f"py_table_index({first}, {second})"
    is_known = f"place->first == {first} + 1" + (f" && place->second == {second}" if len(words) > 1 else "")
    answer = scope.code.variable()
    scope.code.do(
        f"{{ Tabled *place = &py_tables[{table}][(uint64_t){index} % TABLE_SIZE];"
        f" if (LIKELY({is_known})) {answer} = place->answer;"
        f" else {answer} = {call}, py_table(place, {first}, {second}, {answer}); }}"
    )
    return Word(answer, kind)


# Functions of their own


def _define(unit: Unit, key: Hashable, closure: Closure, parameters: list[str], fixed: Mapping[str, Const]) -> None:
    given = ["function", *(f"p{index}" for index in range(len(parameters)))]
    outer = code = unit.add(CFunction([f"V {name}" for name in given]), key)
    held = given
    if closure.definition.yields:
        code = unit.add(CFunction(["Iterator *iterator"], is_generator=True))
        held = [code.variable() for _ in given]

    scope, meeting = scopes.Scope(unit, code, key), Meeting(code)
    scope.around = _captured(scope, closure, held[0])
    scope.inlined = (closure.definition,)
    scope.on_return = lambda value: meeting.arrive(scope.word(value))
    scope.on_yield = lambda value: _suspend(scope, value)
    words = {name: Word(c, unit.facts.kind((key, "given", name))) for name, c in zip(parameters, held[1:], strict=True)}
    _write_body(scope, closure.definition, {**fixed, **words})
    result = meeting.result()
    if code is outer:
        unit.facts.widen((key, "result"), result.kind)
        return code.leave(result.c)

    is_final = not (closure.definition.is_library and closure.key in library.iterators.NEVER_FINISHED)
    code.leave(f"slots[0] = {'FINISHED' if is_final else 'RUNNING'}, ABSENT")
    iterator = outer.let(f"py_new_iterator({code.name}, {code.variables + 1})").c
    for slot, word in enumerate(["0", *given]):
        outer.do(f"AS(Iterator, {iterator})->slots[{slot}] = {word}")
    return outer.leave(iterator)


def _suspend(scope: scopes.Scope, value: Value) -> None:
    if scope.code.handler != "outer":
        raise Unsupported("`yield` inside `try` is not translated")
    scope.code.suspend(scope.word(value).c)


def _captured(scope: scopes.Scope, closure: Closure, function: str) -> scopes.Scope:
    around = scopes.Scope(scope.unit, scope.code, closure.key)
    for index, (name, key, is_cell) in enumerate(closure.captures):
        word = scope.code.let(f"CELLS({function})[{index}]", scope.unit.facts.kind(key))
        around.names[name] = scopes.Variable(key, word.c, is_cell=True, is_own=False) if is_cell else word
    return around


def _write_body(scope: scopes.Scope, body: Definition, bound: Mapping[str, Value]) -> None:
    scope.definition = body
    scope.names |= bound
    for name in dict.fromkeys([*body.assigned, *(name for name in bound if name in body.reassigned)]):
        scope.declare(name)
        if name in bound:
            scope.store(name, bound[name])
    statements.block(scope, body.body)
    scope.on_return(NONE)


# Bodies that are written out in place


def _settled(scope: scopes.Scope, body: Definition, bound: arguments.Bound) -> arguments.Bound:
    """A generator can stay unstarted only if it will be gone through just once."""
    return {
        name: scope.word(value) if isinstance(value, Stream | Span) and not body.only_loops_over(name) else value
        for name, value in bound.items()
    }


def _inner_scope(scope: scopes.Scope, body: Definition) -> scopes.Scope:
    inner = scopes.Scope(scope.unit, scope.code, (scope.key, scope.node, body), caller=scope)
    inner.inlined += (body,)
    return inner


def _inline_function(scope: scopes.Scope, body: Definition, bound: arguments.Bound) -> Value:
    inner = _inner_scope(scope, body)
    if body.returns_only_at_its_end:  # so a generator that it returns need not be started
        results: list[Value] = []
        inner.on_return = results.append
        _write_body(inner, body, bound)
        return results[0]
    meeting = Meeting(scope.code)
    inner.on_return = lambda value: meeting.arrive(inner.word(value))
    _write_body(inner, body, bound)
    return meeting.result()


def can_inline(scope: scopes.Scope, stream: Stream) -> bool:
    """The loop's body takes the place of the `yield`, so there must be only one."""
    body = stream.definition
    if body.is_library or isinstance(body.node, Comprehension):
        return body.yields == 1
    is_small = body.size <= _LARGEST_INLINED and len(scope.inlined) < _DEEPEST_INLINED
    return body.yields == 1 and is_small and not body.has_try and body not in scope.inlined


def inline_generator(scope: scopes.Scope, stream: Stream, on_item: Callable[[Value], None]) -> None:
    inner, end = _inner_scope(scope, stream.definition), scope.code.label()
    if isinstance(stream.source, scopes.Scope):
        inner.around = stream.source
        inner.inlined += stream.source.inlined[-1:]
    inner.on_return = lambda _: scope.code.jump(end)
    inner.on_yield = on_item
    _write_body(inner, stream.definition, stream.arguments)
    scope.code.place(end)


def start_generator(scope: scopes.Scope, stream: Stream) -> Word:
    if isinstance(stream.source, Const):
        closure, function = Closure(stream.source.value, stream.definition, ()), _NO_FUNCTION
    else:
        closure, cells = _capture(stream.source, stream.definition)
        function = scope.code.let(f"py_new_function(0, {c_array(cells)})")
    given = dict(stream.arguments)
    for name, annotation in stream.definition.annotations.items():  # Python checks these before any item is asked for
        if annotation == "Items":
            given[name] = scope.code.let(f"py_builtin_iter({scope.word(given[name]).c})")
        elif annotation == "int":
            given[name] = scope.code.let(f"py_as_int({scope.word(given[name]).c})", int)
    return _call_routine(scope, closure, function, given)


# Functions as values


def nested_function(scope: scopes.Scope, node: FunctionNode) -> Word:
    assert scope.definition is not None
    body = scope.definition.nested(node)
    defaults = [scope.word(expressions.value(scope, each)) for each in body.defaults.values()]
    closure, cells = _capture(scope, body)
    name = _adapter(
        scope.unit,
        closure,
        lambda inner, given: call_closure(inner, Word("function", closure), given),
        [] if body.signature.positional else [0],
    )
    return scope.code.let(f"py_new_function({name}, {c_array([*cells, *defaults])})", closure)


def bound_method(scope: scopes.Scope, receiver: Word, name: str) -> Word:
    def call(inner: scopes.Scope, given: arguments.Arguments) -> Value:
        return objects.call_method(inner, inner.code.let("CELLS(function)[0]"), name, given)

    return scope.code.let(f"py_new_function({_adapter(scope.unit, (None, name), call)}, {c_array([receiver])})")


def attribute_getter(scope: scopes.Scope, names: tuple[str, ...]) -> Word:
    def get(inner: scopes.Scope, given: arguments.Arguments) -> Value:
        values = tuple(objects.attribute(inner, given.exactly(1)[0], name) for name in names)
        return values[0] if len(values) == 1 else Parts(values)

    return scope.code.let(f"py_new_function({_adapter(scope.unit, ('getter', names), get)}, {c_array([])})")


def partial_with_keywords(scope: scopes.Scope, callee: Value, first: arguments.Arguments) -> Word:
    """Only a function that is known at translation can be given keywords."""
    function, leading = scope.word(callee), arguments.Arguments(first.positional).exactly(len(first.positional))
    cells = [function, *map(scope.word, leading), *map(scope.word, first.keywords.values())]

    def call(inner: scopes.Scope, given: arguments.Arguments) -> Value:
        held = [inner.code.let(f"CELLS(function)[{index}]", cell.kind) for index, cell in enumerate(cells)]
        keywords = dict(zip(first.keywords, held[1 + len(leading) :], strict=True))
        every = arguments.Arguments((*held[1 : 1 + len(leading)], *given.positional), keywords)
        return calls.call(inner, callee if isinstance(callee, Const) else held[0], every)

    key = (scope.key, scope.node, getattr(callee, "number", None), *(cell.kind for cell in cells))
    return scope.code.let(f"py_new_function({_adapter(scope.unit, key, call)}, {c_array(cells)})")


def method_of_constant(scope: scopes.Scope, cls: Const, name: str) -> Word:
    adapter = _adapter(scope.unit, (cls.value, name), lambda inner, given: objects.call_method(inner, cls, name, given))
    return scope.code.let(f"py_new_function({adapter}, {c_array([])})")


def _capture(scope: scopes.Scope, body: Definition) -> tuple[Closure, list[Word]]:
    key, captures, cells = (scope.key, body), [], []
    for name in body.outer_names:
        found = scope.find(name)
        if isinstance(found, scopes.Variable):
            scope.unit.facts.note("cells", found.key)
            captures.append(Capture(name, found.key, is_cell=True))
            cells.append(Word(found.c, ANY))
        elif found is not None:
            cells.append(scope.word(found))
            scope.unit.facts.widen((key, name), cells[-1].kind)
            captures.append(Capture(name, (key, name), is_cell=False))
    return Closure(key, body, tuple(captures)), cells


def _closure_of(function: Const) -> Closure:
    """Of a function that Python has made. What it shares cannot change, since it is older than any call."""
    name, body = name_of(function.value), definition(function)
    shared = [each for each in cells_of(function.value) if each not in body.signature.optional]
    return Closure(name, body, tuple(Capture(each, (name, each), is_cell=False) for each in shared))


def _adapter(unit: Unit, key: Hashable, call: Caller, also: Sequence[int] = ()) -> str:
    """The `Code` by which something is called where it is not known at translation.

    It takes each count of arguments that such a call has anywhere in the program, and `also` these.
    """
    if ("adapter", key) not in unit.names:
        code = unit.add(CFunction(["V function", "int count", "const V *arguments"]), ("adapter", key))
        scope = scopes.Scope(unit, code, ("adapter", key))
        for count in sorted({*cast(list[int], unit.facts.noted("counts of arguments")), *also}):
            other = code.label()
            code.jump(other, f"count != {count}")
            with scope.attempt():
                given = tuple(code.let(f"arguments[{index}]") for index in range(count))
                code.leave(scope.word(call(scope, arguments.Arguments(given))).c)
            code.place(other)
    return unit.names["adapter", key]


def define_callables(unit: Unit) -> dict[str, str]:
    """Write an adapter for each class and function that lies in a constant. Returns their C names."""
    defined: dict[str, str] = {}
    while waiting := [name for name in unit.constants.callables if name not in defined]:
        for name in waiting:
            routine = unit.constants.callables[name]
            defined[name] = _adapter(unit, name, _caller_of(routine), _counts_from_the_runtime(routine.value))
    return defined


def _counts_from_the_runtime(routine: Any) -> list[int]:
    """The runtime itself calls special methods, and what makes a defaultdict's values."""
    if isinstance(routine, FunctionType):
        count, is_special = routine.__code__.co_argcount, routine.__name__.startswith("__")
        return [count] if is_special or routine is library.builtin.enum_text or not count else []
    return [0] if isinstance(routine, type) and not classes.is_users(routine) else []


def _caller_of(routine: Const) -> Caller:
    def call(scope: scopes.Scope, given: arguments.Arguments) -> Value:
        if isinstance(routine.value, FunctionType) and calls.is_readable(routine.value) and cells_of(routine.value):
            return call_closure(scope, Word("function", _closure_of(routine)), given)
        return calls.call(scope, routine, given)

    return call
