"""Attributes and methods. Every class of the program is known, so each use tests for those that have the name."""

from __future__ import annotations

import dataclasses
import enum
import functools
import re
from collections.abc import Callable, Sequence
from types import FunctionType, MemberDescriptorType, ModuleType
from typing import TYPE_CHECKING, Any

from ... import library
from ...recipe import is_cached, member_of, silent_methods
from .. import classes
from ..constants import Const
from ..errors import Unsupported
from ..kinds import MAYBE_FLOAT, is_sure
from . import arguments, calls, constructors, displays, functions, special_calls
from .code import Meeting, any_of, negated
from .values import NONE, Value, Word

if TYPE_CHECKING:
    from .scopes import Scope

_PARTS = {"real": "py_real_part", "imag": "py_imaginary_part"}  # of a complex number
_ENUM_FIELDS = {"value": "_value_", "name": "_name_"}


def class_id(scope: Scope, cls: type) -> int:
    return scope.unit.constants.class_id(scope.unit.constants.class_named(cls))


def class_of(scope: Scope, instance: Word) -> Const:
    if not (isinstance(instance.kind, type) and scope.unit.constants.is_class(instance.kind)):
        raise Unsupported("type() is translated only for `self`")
    return scope.unit.constants.class_named(instance.kind)


def by_class(
    scope: Scope,
    owner: Word,
    wanted: Sequence[Const],
    action: Callable[[Word], Value],
    otherwise: Callable[[], Value] | None = None,
) -> Value:
    """Write `action` for each of the `wanted` classes that `owner` may be of, and give it the owner with that kind."""
    if any(cls.value is owner.kind for cls in wanted):
        return action(owner)
    if is_sure(owner.kind) or not wanted:
        if otherwise is None:
            raise Unsupported("this attribute or method is not translated")
        return otherwise()
    code, meeting = scope.code, Meeting(scope.code)
    for cls in wanted:
        other = code.label()
        code.jump(other, f"CLASS_ID({owner.c}) != {class_id(scope, cls.value)}")
        with scope.attempt():
            meeting.arrive(scope.word(action(Word(owner.c, cls.value))))
        code.place(other)
    if otherwise is None:
        code.stop("py_wrong_kind()")
    else:
        with scope.attempt():
            meeting.arrive(scope.word(otherwise()))
    return meeting.result()


def classes_with(scope: Scope, name: str) -> list[Const]:
    constants = scope.unit.constants
    return [cls for cls in constants.class_list if name in constants.fields(cls.value) or _has_own(cls.value, name)]


def _has_own(cls: type, name: str) -> bool:
    """A named tuple's `count` and `index` are those of any tuple."""
    return classes.has_member(cls, name) and member_of(cls, name) is not vars(tuple).get(name, cls)


def _is_namespace(owner: Value) -> bool:
    return isinstance(owner, Const) and isinstance(owner.value, type | ModuleType)


# Reading


def attribute(scope: Scope, owner: Value, name: str) -> Value:
    if isinstance(owner, Const) and _is_namespace(owner):
        return _static(scope, owner, name)
    if isinstance(owner, Const) and type(owner.value) is str and name == "format":
        return functions.method_of_constant(scope, owner, name)
    word = scope.word(owner)
    if name == "__class__":
        return class_of(scope, word)
    if name == "__dict__":
        return attributes_as_dict(scope, word)
    if name in _PARTS:
        own = [cls for cls in classes_with(scope, name) if not issubclass(cls.value, int | float)]
        part = functools.partial(scope.code.let, f"{_PARTS[name]}({word.c})", MAYBE_FLOAT)
        return by_class(scope, word, own, lambda known: _of_instance(scope, known, name), part)
    bound = (lambda: _builtin_method(scope, word, name)) if calls.is_named(f"method_{name}") else None
    if bound is None and not classes_with(scope, name):
        raise Unsupported(f"the attribute {name} is not translated")
    return by_class(scope, word, classes_with(scope, name), lambda known: _of_instance(scope, known, name), bound)


def attributes_as_dict(scope: Scope, owner: Word) -> Word:
    """For `vars(self)` of a dataclass that holds only its fields. It is a copy, so it must not be changed."""
    cls = class_of(scope, owner).value
    names = classes.declared_fields(cls)
    is_cached = any(isinstance(each, functools.cached_property) for base in cls.__mro__ for each in vars(base).values())
    is_plain = constructors.has_generated_init(cls) and all(each.init for each in dataclasses.fields(cls))
    if not is_plain or is_cached or "__slots__" in vars(cls) or names != scope.unit.constants.fields(cls):
        raise Unsupported("__dict__ of this class is not translated")
    copy = displays.mapping(scope, [(Const(name), _field(scope, owner, name)) for name in names])
    scope.code.do(f"HEAD({copy.c})->is_kept = 1")
    return copy


def _builtin_method(scope: Scope, owner: Word, name: str) -> Word:
    require_method(scope, owner, name)
    return functions.bound_method(scope, owner, name)


def require_method(scope: Scope, owner: Word, name: str) -> None:
    """Hand the call back unless the value has such a method."""
    if isinstance(owner.kind, type) and is_sure(owner.kind) and hasattr(owner.kind, name):
        return
    plain = (test.format(owner.c) for cls, test in special_calls.TESTS.items() if hasattr(cls, name))
    own = (f"CLASS_ID({owner.c}) == {class_id(scope, cls.value)}" for cls in classes_with(scope, name))
    scope.code.do(f"if ({negated(any_of([*plain, *own]))}) py_wrong_kind()")


def _static(scope: Scope, owner: Const, name: str) -> Value:
    """An attribute of a module or a class."""
    if _is_class_method(owner.value, name):
        return functions.method_of_constant(scope, owner, name)
    try:
        return scope.unit.constants.at("attribute", owner, name)
    except AttributeError:
        raise Unsupported(f"there is no attribute {name}") from None


def _is_class_method(cls: object, name: str) -> bool:
    return isinstance(cls, type) and classes.is_users(cls) and isinstance(_member(cls, name), classmethod)


def _member(cls: type, name: str, skipped: int = 0) -> object:
    try:
        return member_of(cls, name, skipped)
    except AttributeError:
        return None


def _member_constant(scope: Scope, cls: Any, name: str, skipped: int = 0) -> Const:
    return scope.unit.constants.at("member", scope.unit.constants.class_named(cls), name, skipped)


def _of_instance(scope: Scope, owner: Word, name: str) -> Value:
    cls: Any = owner.kind
    member, fields = _member(cls, name), scope.unit.constants.fields(cls)
    if isinstance(member, property | functools.cached_property):
        return calls.call(scope, _member_constant(scope, cls, name), arguments.Arguments((owner,)))
    name = _ENUM_FIELDS.get(name, name) if issubclass(cls, enum.Enum) else name
    if name in fields:
        return _field(scope, owner, name)
    if isinstance(member, FunctionType | classmethod) or is_cached(member):
        return functions.bound_method(scope, owner, name)
    if hasattr(type(member), "__get__") and not isinstance(member, staticmethod):
        raise Unsupported(f"the attribute {name} is not translated")
    return _member_constant(scope, cls, name)


def _field(scope: Scope, owner: Word, name: str) -> Word:
    """An attribute that the instance has not been given may still be its class's."""
    cls: Any = owner.kind
    index = scope.unit.constants.fields(cls).index(name)
    kind = scope.unit.constants.field_kind(cls, name)
    if classes.is_named_tuple(cls):
        return scope.code.let(f"ITEMS({owner.c})[{index}]", kind)
    field = f"FIELDS({owner.c})[{index}]"
    if issubclass(cls, enum.Enum) and name in _ENUM_FIELDS.values():
        return scope.code.let(field, kind)
    if not classes.has_member(cls, name) or isinstance(member_of(cls, name), MemberDescriptorType | FunctionType):
        return scope.code.let(f"py_bound({field})", kind)
    if name in classes.declared_fields(cls) and constructors.has_generated_init(cls):
        return scope.code.let(field, kind)
    return scope.code.let(f"{field} == ABSENT ? {scope.word(_member_constant(scope, cls, name)).c} : {field}")


# Writing


def set_attribute(scope: Scope, owner: Word, name: str, value: Value, is_forced: bool = False) -> None:
    """`object.__setattr__` is forced, and so gets past a frozen dataclass."""
    word, constants = scope.word(value), scope.unit.constants

    def store(known: Word) -> Value:
        cls: Any = known.kind
        member = _member(cls, name)
        is_plain = cls.__dictoffset__ and not hasattr(type(member), "__set__")
        if classes.is_named_tuple(cls) or not (is_plain or isinstance(member, MemberDescriptorType)):
            raise Unsupported(f"assigning to {name} is not translated")
        if classes.is_frozen(cls) and not is_forced:
            raise Unsupported("it assigns to a field of a frozen dataclass")
        index = scope.unit.facts.note(("fields", cls), name)
        constants.widen_field(cls, name, word.kind)
        scope.code.do(f"py_will_change({known.c}), FIELDS({known.c})[{index}] = {word.c}")
        return NONE

    def may_have_it(cls: type) -> bool:
        return cls is owner.kind or name in constants.fields(cls) or _is_being_made(scope, cls)

    by_class(scope, owner, [cls for cls in constants.class_list if may_have_it(cls.value)], store)


def _is_being_made(scope: Scope, cls: type) -> bool:
    """Whether this is a method that sets up the instances of a class. Several may inherit it."""
    method = scope.definition and scope.unit.constants.value_of(scope.definition.home)
    return any(vars(base).get(name) is method for base in cls.__mro__ for name in ("__init__", "__post_init__"))


# Calling


def call_method(scope: Scope, owner: Value, name: str, given: arguments.Arguments) -> Value:
    if isinstance(owner, Const) and _is_namespace(owner):
        return _call_static(scope, owner, name, given)
    if isinstance(owner, Const) and isinstance(owner.value, re.Pattern) and owner.value.flags == re.UNICODE:
        pattern = scope.unit.constants.at("attribute", owner, "pattern")
        return calls.call_named(scope, f"re_{name}", given.after(pattern))
    if isinstance(owner, Const) and name in silent_methods(owner.value):
        return NONE
    if isinstance(owner, Const) and name == "format":
        return calls.call_named(scope, "method_format", given.after(owner))
    word, wanted = scope.word(owner), classes_with(scope, name)
    if name == "__class__":
        return calls.call(scope, class_of(scope, word), given)

    def builtin() -> Value:
        if f"method_{name}" in library.FUNCTIONS:  # the runtime's own methods test this themselves
            require_method(scope, word, name)
        return calls.call_named(scope, f"method_{name}", given.after(word))

    def own(known: Word) -> Value:
        return _call_member(scope, known, name, given)

    return by_class(scope, word, wanted, own, builtin if calls.is_named(f"method_{name}") or not wanted else None)


def _call_static(scope: Scope, owner: Const, name: str, given: arguments.Arguments) -> Value:
    if owner.value is object and name == "__setattr__":
        return calls.call_named(scope, "object_setattr", given)
    if _is_class_method(owner.value, name):
        return calls.call(scope, scope.unit.constants.at("member", owner, name, 0), given.after(owner))
    return calls.call(scope, _static(scope, owner, name), given)


def _call_member(scope: Scope, owner: Word, name: str, given: arguments.Arguments, skipped: int = 0) -> Value:
    cls: Any = owner.kind
    member = _member(cls, name, skipped)
    if name == "_replace" and classes.is_named_tuple(cls):
        return constructors.replaced(scope, owner, given)
    if name in scope.unit.constants.fields(cls) and not skipped:
        return calls.call(scope, _of_instance(scope, owner, name), given)
    if isinstance(member, FunctionType) or is_cached(member):
        return calls.call(scope, _member_constant(scope, cls, name, skipped), given.after(owner))
    if isinstance(member, classmethod):
        return calls.call(scope, _member_constant(scope, cls, name, skipped), given.after(class_of(scope, owner)))
    if skipped and not isinstance(member, staticmethod):
        raise Unsupported(f"super().{name}() is not translated")
    return calls.call(
        scope, _member_constant(scope, cls, name, skipped) if skipped else _of_instance(scope, owner, name), given
    )


def call_inherited(scope: Scope, name: str, given: arguments.Arguments) -> Value:
    """For `super().name(...)`."""
    assert scope.definition is not None
    method, parameters = scope.unit.constants.value_of(scope.definition.home), scope.definition.signature.positional
    if method.__code__.co_freevars != ("__class__",) or not parameters:
        raise Unsupported("this use of super() is not translated")
    writer = method.__closure__[0].cell_contents

    def call(owner: Word) -> Value:
        cls: Any = owner.kind
        skipped = cls.__mro__.index(writer) + 1
        if _member(cls, name, skipped) is object.__init__:
            return NONE
        return _call_member(scope, owner, name, given, skipped)

    wanted = [cls for cls in scope.unit.constants.class_list if issubclass(cls.value, writer)]
    return by_class(scope, scope.word(scope.load(parameters[0])), wanted, call)
