"""The modules functools, operator and copy."""

from typing import Any

from .runtime import (
    Function,
    Items,
    builtin_copy_object,
    builtin_deep_copy,
    builtin_is_function,
    builtin_is_object,
    builtin_require,
)


def functools_reduce(function: Function, items: Items, total: Any = ...) -> Any:
    for item in items:
        total = item if total is ... else function(total, item)
    builtin_require(total is not ...)
    return total


def functools_partial(function: Function, *first: Any) -> Function:
    builtin_require(builtin_is_function(function))
    return lambda *rest: function(*first, *rest)


def operator_itemgetter(*keys: Any) -> Function:
    builtin_require(len(keys) > 0)
    return lambda source: source[keys[0]] if len(keys) == 1 else tuple([source[key] for key in keys])


def operator_add(a: Any, b: Any) -> Any:
    return a + b


def operator_sub(a: Any, b: Any) -> Any:
    return a - b


def operator_mul(a: Any, b: Any) -> Any:
    return a * b


def operator_and_(a: Any, b: Any) -> Any:
    return a & b


def operator_or_(a: Any, b: Any) -> Any:
    return a | b


def operator_xor(a: Any, b: Any) -> Any:
    return a ^ b


def operator_neg(a: Any) -> Any:
    return -a


def operator_not_(a: Any) -> Any:
    return not a


def operator_lt(a: Any, b: Any) -> Any:
    return a < b


def operator_gt(a: Any, b: Any) -> Any:
    return a > b


def operator_le(a: Any, b: Any) -> Any:
    return a <= b


def operator_ge(a: Any, b: Any) -> Any:
    return a >= b


def operator_eq(a: Any, b: Any) -> Any:
    return a == b


def operator_ne(a: Any, b: Any) -> Any:
    return a != b


def copy_copy(value: Any) -> Any:
    if builtin_is_object(value):
        return builtin_copy_object(value)
    return value if value is None or isinstance(value, (int, float, str, tuple, frozenset)) else value.copy()


def copy_deepcopy(value: Any) -> Any:
    return builtin_deep_copy(value)


def plain_copy(value: Any) -> Any:
    """What `asdict` makes of a field, where that holds only numbers, texts, and tuples and frozensets of them."""
    if isinstance(value, (tuple, frozenset)):
        for item in value:
            builtin_require(not isinstance(item, frozenset))  # which would be made anew, perhaps in another order
            plain_copy(item)
        return frozenset(list(value)) if isinstance(value, frozenset) else value
    builtin_require(value is None or isinstance(value, (int, float, str)))
    return value


def typing_cast(_: Any, value: Any) -> Any:
    return value


def functools_cache(function: Function, /) -> Function:
    """For a function that is defined inside another. Its answers last as long as it does."""
    known: dict[Any, Any] = {}

    def answer(*given: Any) -> Any:
        is_bare = len(given) == 1 and (type(given[0]) is int or type(given[0]) is str)  # so 1 is not taken for True
        key = given[0] if is_bare else given
        if key not in known:
            known[key] = function(*given)
        return known[key]

    return answer


def functools_lru_cache(maxsize: Any = 128) -> Function:
    builtin_require(maxsize is None or builtin_is_function(maxsize) or maxsize > 0)
    return functools_cache(maxsize) if builtin_is_function(maxsize) else functools_cache


def operator_getitem(a: Any, b: Any, /) -> Any:
    return a[b]


def operator_contains(a: Any, b: Any, /) -> Any:
    return b in a


def operator_truth(a: Any, /) -> Any:
    return bool(a)


def operator_floordiv(a: Any, b: Any, /) -> Any:
    return a // b


def operator_mod(a: Any, b: Any, /) -> Any:
    return a % b


def operator_lshift(a: Any, b: Any, /) -> Any:
    return a << b
