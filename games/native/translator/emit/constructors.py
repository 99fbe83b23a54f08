"""Makes instances of a user's classes."""

from __future__ import annotations

import dataclasses
import enum
import inspect
from typing import TYPE_CHECKING, Any

from .. import classes
from ..constants import Const
from ..errors import Unsupported
from ..reading import Signature
from . import arguments, calls, functions, objects
from .code import c_array
from .values import Value, Word

if TYPE_CHECKING:
    from .scopes import Scope


def construct(scope: Scope, cls: Const, given: arguments.Arguments) -> Value:
    constants = scope.unit.constants
    constants.class_id(cls)
    if inspect.isabstract(cls.value):
        raise Unsupported(f"{cls.value.__name__} is abstract")
    if issubclass(cls.value, enum.Enum):
        if cls.value._missing_.__module__ != "enum":
            raise Unsupported(f"{cls.value.__name__}() is not translated")
        found = functions.call_function(
            scope, scope.unit.library("enum_member"), given.after(constants.at("members", cls))
        )
        return Word(scope.word(found).c, cls.value)
    if classes.is_named_tuple(cls.value):
        signature = Signature(cls.value._fields, optional=tuple(cls.value._field_defaults))
        new = constants.at("attribute", cls, "__new__")
        return _bind(scope, cls.value, signature, given, lambda name: constants.at("default", new, name))
    if has_generated_init(cls.value):
        return _bind(scope, cls.value, _signature_of(cls.value), given, lambda name: _default(scope, cls, name))
    instance = _new(scope, cls.value, {})
    if classes.own_method(cls.value, "init"):
        objects.call_method(scope, instance, "__init__", given)
    else:
        given.exactly(0)
    return instance


def replaced(scope: Scope, old: Word, changes: arguments.Arguments) -> Value:
    """For `dataclasses.replace`, and a named tuple's `_replace`."""
    cls: Any = old.kind
    if not (classes.is_named_tuple(cls) or has_generated_init(cls)):
        raise Unsupported("replace() of a class with its own __init__ is not translated")
    names = cls._fields if classes.is_named_tuple(cls) else _signature_of(cls).names
    signature = Signature(keyword_only=names, optional=names)
    return _bind(scope, cls, signature, changes, lambda name: objects.attribute(scope, old, name))


def has_generated_init(cls: type) -> bool:
    return dataclasses.is_dataclass(cls) and not classes.own_method(cls, "init") and cls.__init__ is not object.__init__


def _signature_of(cls: Any) -> Signature:
    if any(each._field_type.name == "_FIELD_INITVAR" for each in cls.__dataclass_fields__.values()):
        raise Unsupported("InitVar is not translated")
    fields = [each for each in dataclasses.fields(cls) if each.init]
    return Signature(
        tuple(each.name for each in fields if not each.kw_only),
        tuple(each.name for each in fields if each.kw_only),
        tuple(each.name for each in fields if _has_default(each)),
    )


def _has_default(field: dataclasses.Field[object]) -> bool:
    return field.default is not dataclasses.MISSING or field.default_factory is not dataclasses.MISSING


def _default(scope: Scope, cls: Const, name: str) -> Value:
    if cls.value.__dataclass_fields__[name].default is not dataclasses.MISSING:
        return scope.unit.constants.at("field", cls, name, "default")
    return calls.call(scope, scope.unit.constants.at("field", cls, name, "default_factory"), arguments.Arguments())


def _bind(
    scope: Scope, cls: Any, signature: Signature, given: arguments.Arguments, default: arguments.Default
) -> Value:
    make = _new_named_tuple if classes.is_named_tuple(cls) else _new_dataclass
    return arguments.bind(scope, signature, given, default, lambda bound: make(scope, cls, bound))


def _new_named_tuple(scope: Scope, cls: type, bound: arguments.Bound) -> Word:
    instance = scope.code.let(
        f"py_sequence_of(K_TUPLE, {c_array([_stored(scope, cls, *each) for each in bound.items()])})", cls
    )
    scope.code.do(f"HEAD({instance.c})->class_id = {objects.class_id(scope, cls)}")
    return instance


def _new_dataclass(scope: Scope, cls: Any, bound: arguments.Bound) -> Word:
    const = scope.unit.constants.class_named(cls)
    unset = (each.name for each in dataclasses.fields(cls) if not each.init and _has_default(each))
    instance = _new(scope, cls, bound | {name: _default(scope, const, name) for name in unset})
    if hasattr(cls, "__post_init__"):
        objects.call_method(scope, instance, "__post_init__", arguments.Arguments())
    return instance


def _new(scope: Scope, cls: type, values: arguments.Bound) -> Word:
    fields = scope.unit.constants.fields(cls)
    words = [_stored(scope, cls, name, values[name]).c if name in values else "ABSENT" for name in fields]
    instance = scope.code.let(f"py_new_object({objects.class_id(scope, cls)}, {len(fields)})", cls)
    for index, word in enumerate(words):
        scope.code.do(f"FIELDS({instance.c})[{index}] = {word}")
    return instance


def _stored(scope: Scope, cls: type, name: str, value: Value) -> Word:
    word = scope.word(value)
    if scope.code.is_reachable:
        scope.unit.constants.widen_field(cls, name, word.kind)
    return word
