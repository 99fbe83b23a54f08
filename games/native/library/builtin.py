"""Built-in functions, and what the translator itself needs for loops and enums."""

import sys
from collections.abc import Iterator
from typing import Any

from .runtime import (
    Function,
    Items,
    builtin_add,
    builtin_advance,
    builtin_is_object,
    builtin_iterable,
    builtin_key_at,
    builtin_require,
    builtin_sort_by,
    builtin_stamp,
    builtin_step,
    builtin_value_at,
    builtin_whole,
)


def builtin_bool(value: object = False) -> bool:
    return not not value  # noqa: SIM208


def builtin_any(items: Items) -> bool:
    for item in items:
        if item:
            return True
    return False


def builtin_all(items: Items) -> bool:
    for item in items:
        if not item:
            return False
    return True


def _plain_sum(items: Items, /, start: Any = 0) -> Any:
    builtin_require(not isinstance(start, str))
    for item in items:
        start = builtin_add(start, item)
    return start


def _compensated_sum(items: Items, /, start: Any = 0) -> Any:
    """From Python 3.12 on, sum() adds back what rounding took from each float (Neumaier's method)."""
    builtin_require(not isinstance(start, str))
    lost: Any = 0
    for item in items:
        total = builtin_add(start, item)
        if isinstance(start, float) and isinstance(item, float):
            lost += (start - total) + item if abs(start) >= abs(item) else (item - total) + start
        start = total
    return start + lost if lost else start


builtin_sum = _plain_sum if sys.version_info < (3, 12) else _compensated_sum


def first_of(items: Items, default: Any) -> Any:
    for item in items:
        return item
    return default


def builtin_min_1(items: Items, *, key: Any = None, default: Any = ...) -> Any:
    best = least = ...
    for item in items:
        size = item if key is None else key(item)
        if best is ... or size < least:
            best, least = item, size
    if best is ... and default is ...:
        raise ValueError
    return default if best is ... else best


def builtin_max_1(items: Items, *, key: Any = None, default: Any = ...) -> Any:
    best = most = ...
    for item in items:
        size = item if key is None else key(item)
        if best is ... or size > most:
            best, most = item, size
    if best is ... and default is ...:
        raise ValueError
    return default if best is ... else best


def builtin_min_2(one: Any, other: Any, *, key: Any = None) -> Any:
    return (other if other < one else one) if key is None else min((one, other), key=key)


def builtin_max_2(one: Any, other: Any, *, key: Any = None) -> Any:
    return (other if other > one else one) if key is None else max((one, other), key=key)


def builtin_min(*items: Any, key: Any = None) -> Any:
    builtin_require(len(items) > 0)
    return min(items[0] if len(items) == 1 else items, key=key)


def builtin_max(*items: Any, key: Any = None) -> Any:
    builtin_require(len(items) > 0)
    return max(items[0] if len(items) == 1 else items, key=key)


def builtin_sorted(items: Items, *, key: Any = None, reverse: bool = False) -> list[Any]:
    result = []
    for item in items:
        result.append(item)
    builtin_sort_by(result, result if key is None else [key(item) for item in result], reverse)
    return result


def builtin_enumerate(iterable: Items, start: int = 0) -> Items:
    index = builtin_whole(start)
    for item in iterable:
        yield index, item
        index += 1


def builtin_zip_2(first: Items, second: Items, *, strict: bool = False) -> Items:
    others, index = builtin_iterable(second), 0
    for item in first:
        other = builtin_step(others, index)
        if other is ...:
            if strict:
                raise ValueError
            return
        yield item, other
        index += 1
    if strict and builtin_step(others, index) is not ...:
        raise ValueError


def builtin_zip(*iterables: Items, strict: bool = False) -> Items:
    return _rows([iter(each) for each in iterables], strict)


def _rows(iterators: list[Iterator[Any]], strict: bool) -> Items:
    while iterators:
        row: list[Any] = []
        for iterator in iterators:
            item = builtin_advance(iterator)
            if item is ...:
                if strict and (row or any(builtin_advance(each) is not ... for each in iterators)):
                    raise ValueError
                return
            row.append(item)
        yield tuple(row)


def builtin_map_2(function: Function, items: Items) -> Items:
    for item in items:
        yield function(item)


def builtin_map_3(function: Function, first: Items, second: Items) -> Items:
    for one, other in zip(first, second, strict=False):
        yield function(one, other)


def builtin_map(function: Function, first: Items, /, *others: Items) -> Items:
    return _calls(function, zip(first, *others, strict=False))


def _calls(function: Function, rows: Items) -> Items:
    for row in rows:
        yield function(*row)


def builtin_filter(function: Function | None, items: Items) -> Items:
    for item in items:
        if item if function is None else function(item):
            yield item


def builtin_divmod(one: Any, other: Any) -> tuple[Any, Any]:
    builtin_require(not builtin_is_object(one))
    return one // other, one % other


def builtin_pow(base: Any, exp: Any) -> Any:
    return base**exp


def builtin_bin(number: int) -> str:
    return ("-0b" if number < 0 else "0b") + format(abs(number), "b")


def builtin_dict_0(**keywords: Any) -> dict[str, Any]:
    return keywords


def builtin_dict_1(source: Any) -> dict[Any, Any]:
    result: dict[Any, Any] = {}
    result.update(source)
    return result


def dict_with(source: Any, /, **keywords: Any) -> dict[Any, Any]:
    return dict(source) | keywords


def builtin_str_maketrans_1(table: dict[Any, Any], /) -> dict[int, Any]:
    return {ord(key) if isinstance(key, str) else builtin_whole(key): value for key, value in table.items()}


def builtin_str_maketrans(old: str, new: str, deleted: str = "", /) -> dict[int, int | None]:
    builtin_require(isinstance(old, str) and isinstance(new, str) and isinstance(deleted, str) and len(old) == len(new))
    kept: dict[int, int | None] = {ord(one): ord(other) for one, other in zip(old, new, strict=True)}
    return kept | dict.fromkeys(map(ord, deleted))


def builtin_hex(number: int, /) -> str:
    return ("-0x" if number < 0 else "0x") + format(abs(number), "x")


def builtin_dict_fromkeys(keys: Items, value: Any = None) -> dict[Any, Any]:
    result = {}
    for key in keys:
        result[key] = value
    return result


def loop_over_dict(source: object, stamp: int) -> Items:
    """For a loop over `source.items()`. Python raises if a key comes or goes meanwhile."""
    builtin_require(builtin_stamp(source) == stamp)
    for index in range(stamp >> 24):
        key = builtin_key_at(source, index)
        if key is not ...:
            yield key, builtin_value_at(source, index)
            builtin_require(builtin_stamp(source) == stamp)


def enum_text(member: Any) -> str:
    """For str() of an IntEnum's or a StrEnum's member."""
    return str(member._value_)


def enum_member(members: Items, value: Any) -> Any:
    for member in members:
        if member is value or member._value_ == value:
            return member
    raise ValueError
