"""Reads a user's class: which fields its instances have, and how they compare."""

import dataclasses
import enum
from collections.abc import Sequence
from types import FunctionType
from typing import Any

from ...keys import LIBRARIES
from ...state import State
from ...view import in_a_row
from .. import library
from ..recipe import Layout, member_of, name_of
from .errors import Unsupported

ARITHMETIC = "add sub mul truediv floordiv mod pow lshift rshift and or xor".split()  # noqa: SIM905
_COMPARING = "eq lt le gt ge hash".split()  # noqa: SIM905
_CONTAINER = "bool len getitem setitem contains iter".split()  # noqa: SIM905
# In the order of the `M_` numbers in value.h.
SPECIAL_METHODS = [*_COMPARING, *_CONTAINER, "call", "str", "neg", "abs", *ARITHMETIC, "radd", "rmul"]

# Python would call these where translated code does not.
_REFUSED = [
    "new",
    "ne",
    "getattr",
    "getattribute",
    "setattr",
    "format",
    "copy",
    "deepcopy",
    "getstate",
    "setstate",
    "reduce",
    "reduce_ex",
    *(f"i{name}" for name in ARITHMETIC),
]
# In a subclass of tuple, int, float or str, translated code would use the methods of the base for these.
_REFUSED_WITH_A_BASE = ["init", *_COMPARING, *_CONTAINER, *(f"r{name}" for name in ARITHMETIC)]
_ENUM_BASES = (enum.Enum, enum.ReprEnum, enum.IntEnum, enum.StrEnum, int, float, str)
_MOST_FIELDS = 64


def is_users(cls: type) -> bool:
    return is_translated(cls.__module__)


def is_translated(module: str) -> bool:
    """Whether the module is a user's, part of the library, or the one that offers rules `Piece` and `in_a_row`."""
    return module.partition(".")[0] not in LIBRARIES or library.holds(module) or module == in_a_row.__module__


def is_named_tuple(cls: type) -> bool:
    return issubclass(cls, tuple) and hasattr(cls, "_fields")


def require_translatable(cls: type) -> None:
    if not is_users(cls) or issubclass(cls, BaseException):
        raise Unsupported(f"{cls.__module__}.{cls.__qualname__} is not translated")
    allowed = _ENUM_BASES if issubclass(cls, enum.Enum) else (tuple,) if is_named_tuple(cls) else (State,)
    for base in cls.__mro__[:-1]:
        if not (is_users(base) or base in allowed or base.__module__ in ("abc", "typing")):
            raise Unsupported(f"a subclass of {base.__name__} is not translated")
    is_scalar = issubclass(cls, int | float | str)
    refused = [*_REFUSED, *(_REFUSED_WITH_A_BASE if is_scalar or is_named_tuple(cls) else ())]
    for name in (*refused, *((*ARITHMETIC, "neg", "abs") if is_scalar else ())):
        if own_method(cls, name):
            raise Unsupported(f"a class with __{name}__ is not translated")
    if any(getattr(getattr(cls, f"__{name}__"), "__module__", None) == "functools" for name in _COMPARING):
        raise Unsupported("total_ordering is not translated")
    if dataclasses.is_dataclass(cls):
        _require_plain_dataclass(cls)


def _require_plain_dataclass(cls: Any) -> None:
    """Its methods must be those that its own fields and settings call for, and not those that a base's did."""
    for name in ("init", "eq", "lt"):
        writer: Any = next(base for base in cls.__mro__ if f"__{name}__" in vars(base))
        if writer is not object and not own_method(cls, name) and _basis_of(writer) != _basis_of(cls):
            raise Unsupported(f"a dataclass that inherits __{name}__ and changes what it does is not translated")
    if any(each.hash not in (None, each.compare) for each in dataclasses.fields(cls)):
        raise Unsupported("a field that is compared but not hashed is not translated")


def _basis_of(cls: Any) -> object:
    return getattr(cls, "__dataclass_params__", None), hasattr(cls, "__post_init__")


def own_method(cls: type, name: str) -> bool:
    """Whether a user has written this special method, and not a decorator or a library."""
    method = getattr(cls, f"__{name}__", None)
    if not isinstance(method, FunctionType) or not any(f"__{name}__" in vars(base) for base in cls.__mro__):
        return False
    return is_translated(method.__globals__.get("__name__", "")) and not method.__code__.co_filename.startswith("<")


def declared_fields(cls: Any) -> Sequence[str]:
    if is_named_tuple(cls):
        return list(cls._fields)
    if issubclass(cls, enum.Enum):
        return ["_value_", "_name_"]
    return [each.name for each in dataclasses.fields(cls)] if dataclasses.is_dataclass(cls) else []


def has_member(cls: type, name: str) -> bool:
    try:
        member_of(cls, name)
    except AttributeError:
        return False
    return True


def is_frozen(cls: type) -> bool:
    return is_named_tuple(cls) or getattr(getattr(cls, "__dataclass_params__", None), "frozen", False)


def layout_of(cls: Any, fields: dict[str, str | None], methods: list[int | None]) -> Layout:
    if len(fields) > _MOST_FIELDS:
        raise Unsupported(f"a class with over {_MOST_FIELDS} attributes is not translated")
    settings, every = getattr(cls, "__dataclass_params__", None), (1 << len(fields)) - 1
    by_fields = bool(settings and settings.eq)
    compared = sum(each.compare << index for index, each in enumerate(dataclasses.fields(cls))) if settings else every
    has_own_key = issubclass(cls, State) and cls.key is not State.key
    return Layout(
        name_of(cls),
        fields,
        methods,
        compared,
        fingerprinted=every if has_own_key or own_method(cls, "eq") or not by_fields else compared,
        by_fields=by_fields,
        is_hashable=cls.__hash__ is not None,
        is_ordered=bool(settings and settings.order),
        is_enum=issubclass(cls, enum.Enum),
        is_its_value=issubclass(cls, enum.Enum) and issubclass(cls, int | str | float),
    )
