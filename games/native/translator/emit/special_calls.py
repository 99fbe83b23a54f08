"""The built-in functions that can be translated only by looking at their arguments at translation.

Each returns None to leave the call to the library or the runtime.
"""

from __future__ import annotations

import dataclasses
import functools
import numbers
import types
import typing
from collections import Counter, deque
from collections.abc import Callable
from typing import TYPE_CHECKING, cast

from .. import classes
from ..constants import Const
from ..errors import Unsupported
from ..kinds import is_sure
from . import arguments, calls, constructors, displays, functions, objects, statements, texts
from .code import Meeting, any_of
from .values import ABSENT, NONE, Parts, Span, Stream, Value, Word

if TYPE_CHECKING:
    from .scopes import Scope

Special = Callable[["Scope", "arguments.Arguments"], Value | None]

TESTS = {
    bool: "IS_BOOL({0})",
    int: "IS_INT({0}) || KIND({0}) == K_WIDE",
    float: "KIND({0}) == K_FLOAT",
    str: "IS_SHORT({0}) || KIND({0}) == K_TEXT",
    tuple: "IS_PACKED({0}) || KIND({0}) == K_TUPLE",
    list: "KIND({0}) == K_LIST",
    set: "KIND({0}) == K_SET",
    frozenset: "KIND({0}) == K_FROZENSET",
    dict: "KIND({0}) == K_DICT",
    Counter: "KIND({0}) == K_DICT && AS(HashMap, {0})->missing == INT(0)",
    deque: "KIND({0}) == K_DEQUE",
    bytes: "KIND({0}) == K_BYTES",
    bytearray: "KIND({0}) == K_BYTEARRAY",
    complex: "KIND({0}) == K_COMPLEX",
    type(None): "{0} == PY_NONE",
}


def is_instance(scope: Scope, word: Word, wanted: Value) -> str:
    """A C test."""
    if isinstance(wanted, Parts):
        return any_of([is_instance(scope, word, each) for each in wanted.items])
    if not isinstance(wanted, Const):
        raise Unsupported("isinstance() of a class that is held in a variable is not translated")
    options = typing.get_args(wanted.value) if isinstance(wanted.value, types.UnionType) else wanted.value
    for cls in options if isinstance(options, tuple) else [options]:
        if not (isinstance(cls, type) and (cls in TESTS or classes.is_users(cls) or issubclass(cls, numbers.Number))):
            raise Unsupported(f"isinstance() of {getattr(cls, '__name__', 'this')} is not translated")
    if is_sure(word.kind) and word.kind is not dict:  # which may be a Counter
        return str(int(isinstance(word.kind, type) and issubclass(word.kind, options)))
    scope.code.do(f"if (KIND({word.c}) == K_FOREIGN) py_wrong_kind()")
    ids = (number for number, cls in enumerate(scope.unit.constants.class_list, 1) if issubclass(cls.value, options))
    plain = (test.format(word.c) for cls, test in TESTS.items() if issubclass(cls, options))
    return any_of([*plain, *(f"CLASS_ID({word.c}) == {number}" for number in ids)])


def has_type(scope: Scope, word: Word, wanted: Value) -> str:
    """A C test of `type(word) is wanted`, or of its being in a tuple of classes."""
    if isinstance(wanted, Parts):
        return any_of([has_type(scope, word, each) for each in wanted.items])
    cls = wanted.value if isinstance(wanted, Const) else None
    if isinstance(cls, type) and classes.is_users(cls):
        scope.code.do(f"if (KIND({word.c}) == K_FOREIGN) py_wrong_kind()")
        return f"CLASS_ID({word.c}) == {scope.unit.constants.class_id(cast(Const, wanted))}"
    if not isinstance(cls, type) or cls not in TESTS:
        raise Unsupported("this use of type() is not translated")
    scope.code.do(f"if (KIND({word.c}) == K_FOREIGN) py_wrong_kind()")
    is_plain = f"AS(HashMap, {word.c})->missing == ABSENT" if cls is dict else f"!CLASS_ID({word.c})"
    return f"({TESTS[cls].format(word.c)}) && {is_plain}"


def _isinstance(scope: Scope, given: arguments.Arguments) -> Value:
    value, wanted = given.exactly(2)
    test = is_instance(scope, scope.word(value), wanted)
    return Const(test == "1") if test in ("0", "1") else scope.code.let(f"BOOL({test})", bool)


def _type(scope: Scope, given: arguments.Arguments) -> Value:
    return objects.class_of(scope, scope.word(given.exactly(1)[0]))


def _callable(scope: Scope, given: arguments.Arguments) -> Value | None:
    (value,) = given.exactly(1)
    return Const(callable(value.value)) if isinstance(value, Const) else None


def _range(scope: Scope, given: arguments.Arguments) -> Value | None:
    if given.plain is None or not 1 <= len(given.plain) <= 3:
        return None
    values = given.exactly(len(given.plain))
    values = (Const(0), *values, Const(1)) if len(values) == 1 else (*values, Const(1))[:3]
    words = [scope.word(each) for each in values]
    start, stop, step = (each if each.kind is int else scope.code.let(f"py_as_int({each.c})", int) for each in words)
    scope.code.do(f"if (!{step.c}) py_raise(VALUE_ERROR)")
    return Span(start, stop, step)


def _next(scope: Scope, given: arguments.Arguments) -> Value:
    has_default = len(given.positional) == 2
    items, default = given.exactly(2) if has_default else (*given.exactly(1), ABSENT)
    if isinstance(items, Stream):
        item = scope.word(
            functions.call_function(scope, scope.unit.library("first_of"), arguments.Arguments((items, default)))
        )
    else:
        item = scope.code.let(f"py_next({scope.word(items).c}, {scope.word(default).c})")
    if not has_default:
        scope.code.do(f"if ({item.c} == ABSENT) {statements.raising(scope, StopIteration)}")
    return item


def _abs(scope: Scope, given: arguments.Arguments) -> Value | None:
    word = scope.word(given.exactly(1)[0])
    if word.kind is int and not scope.unit.options.has_wide_numbers:
        return scope.code.let(f"{word.c} < 0 ? py_sub_ints(0, {word.c}) : {word.c}", int)
    return None


def _append(scope: Scope, given: arguments.Arguments) -> Value | None:
    items, item = given.exactly(2)
    if not (isinstance(items, Word) and items.kind is list):
        return None
    scope.code.do(f"py_will_change({items.c}), py_append({items.c}, {scope.word(item).c})")
    return NONE


def _longer_form(name: str) -> Special:
    """For a method that the runtime has with one argument. The library has a function of this name for any more."""

    def call(scope: Scope, given: arguments.Arguments) -> Value | None:
        is_short = given.plain is not None and len(given.plain) <= 2 and not (given.keywords or given.more_keywords)
        return None if is_short else functions.call_function(scope, scope.unit.library(name), given)

    return call


def _partial(scope: Scope, given: arguments.Arguments) -> Value | None:
    if not given.keywords or given.more_keywords or not given.plain:
        return None
    return functions.partial_with_keywords(
        scope, given.plain[0], dataclasses.replace(given, positional=given.plain[1:])
    )


def _copy(scope: Scope, given: arguments.Arguments) -> Value | None:
    """The copy of an instance is known to be of its class."""
    word = scope.word(given.exactly(1)[0])
    is_instance = isinstance(word.kind, type) and scope.unit.constants.is_class(word.kind)
    if not is_instance or classes.is_named_tuple(cast(type, word.kind)):
        return None
    return scope.code.let(f"py_builtin_copy_object({word.c})", word.kind)


def _dict(scope: Scope, given: arguments.Arguments) -> Value | None:
    has_both = given.positional and (given.keywords or given.more_keywords)
    return functions.call_function(scope, scope.unit.library("dict_with"), given) if has_both else None


def _attrgetter(scope: Scope, given: arguments.Arguments) -> Value:
    return functions.attribute_getter(scope, tuple(map(_name_in, given.exactly(len(given.positional) or 1))))


def _name_in(value: Value) -> str:
    if not (isinstance(value, Const) and isinstance(value.value, str)):
        raise Unsupported("an attribute whose name is held in a variable is not translated")
    return value.value


def _by_name(scope: Scope, owner: Value, name: Value, action: Callable[[str], Value]) -> Value:
    """A name that is known only at run time must be that of a field."""
    if isinstance(name, Const):
        return action(_name_in(name))
    text, meeting = scope.word(name), Meeting(scope.code)
    for field in scope.unit.constants.fields(objects.class_of(scope, scope.word(owner)).value):
        other = scope.code.label()
        scope.code.jump_unless(other, f"py_eq({text.c}, {scope.word(Const(field)).c})")
        meeting.arrive(scope.word(action(field)))
        scope.code.place(other)
    scope.code.stop("py_wrong_kind()")
    return meeting.result()


def _getattr(scope: Scope, given: arguments.Arguments) -> Value:
    owner, name = given.exactly(2)
    return _by_name(scope, owner, name, lambda field: objects.attribute(scope, owner, field))


def _setattr(scope: Scope, given: arguments.Arguments, is_forced: bool = False) -> Value:
    owner, name, value = given.exactly(3)
    word = scope.word(value)

    def store(field: str) -> Value:
        objects.set_attribute(scope, scope.word(owner), field, word, is_forced)
        return NONE

    return _by_name(scope, owner, name, store)


def _vars(scope: Scope, given: arguments.Arguments) -> Value:
    return objects.attributes_as_dict(scope, scope.word(given.exactly(1)[0]))


def _replace(scope: Scope, given: arguments.Arguments) -> Value:
    old, changes = _first_and_rest(scope, given)
    return objects.by_class(scope, old, _dataclasses(scope), lambda known: constructors.replaced(scope, known, changes))


def _taken_apart(make: Callable[[Scope, list[tuple[str, Word]]], Value]) -> Special:
    """For `asdict` and `astuple`."""

    def call(scope: Scope, given: arguments.Arguments) -> Value:
        def of(known: Word) -> Value:
            names = classes.declared_fields(known.kind)
            copies = (
                calls.call_named(scope, "plain_copy", arguments.Arguments((objects.attribute(scope, known, name),)))
                for name in names
            )
            return make(scope, [(name, scope.word(copy)) for name, copy in zip(names, copies, strict=True)])

        return objects.by_class(scope, scope.word(given.exactly(1)[0]), _dataclasses(scope), of)

    return call


def _dataclasses(scope: Scope) -> list[Const]:
    return [cls for cls in scope.unit.constants.class_list if dataclasses.is_dataclass(cls.value)]


def _format(scope: Scope, given: arguments.Arguments) -> Value:
    template, *rest = given.positional
    if not (isinstance(template, Const) and type(template.value) is str):
        raise Unsupported("format() of a text that is held in a variable is not translated")
    return texts.brace_formatted(scope, template.value, dataclasses.replace(given, positional=tuple(rest)))


def _first_and_rest(scope: Scope, given: arguments.Arguments) -> tuple[Word, arguments.Arguments]:
    (first,) = arguments.Arguments(given.positional).exactly(1)
    return scope.word(first), dataclasses.replace(given, positional=())


SPECIAL: dict[str, Special] = {
    "builtin_isinstance": _isinstance,
    "builtin_type": _type,
    "builtin_callable": _callable,
    "builtin_range": _range,
    "builtin_next": _next,
    "builtin_abs": _abs,
    "builtin_getattr": _getattr,
    "object_setattr": functools.partial(_setattr, is_forced=True),
    "dataclasses_replace": _replace,
    "method_append": _append,
    "method_union": _longer_form("unions"),
    "method_intersection": _longer_form("intersections"),
    "method_difference": _longer_form("differences"),
    "builtin_dict": _dict,
    "operator_attrgetter": _attrgetter,
    "dataclasses_asdict": _taken_apart(
        lambda scope, fields: displays.mapping(scope, [(Const(name), word) for name, word in fields])
    ),
    "dataclasses_astuple": _taken_apart(lambda _, fields: Parts(tuple(word for _, word in fields))),
    "builtin_vars": _vars,
    "method_update": _longer_form("updates"),
    "method_difference_update": _longer_form("difference_updates"),
    "method_count": _longer_form("count_within"),
    "method_startswith": _longer_form("starts_within"),
    "method_rfind": _longer_form("rfind_within"),
    "functools_partial": _partial,
    "builtin_setattr": _setattr,
    "copy_copy": _copy,
    "method_format": _format,
}
