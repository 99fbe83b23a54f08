"""The modules math, statistics and fractions."""

import math
from typing import Any

from .iterators import _size
from .runtime import Items, builtin_add, builtin_is_object, builtin_ratio, builtin_require, builtin_whole


def math_prod(items: Items, *, start: Any = 1) -> Any:
    for item in items:
        start = start * item
    return start


def math_gcd(one: int, other: int) -> int:
    builtin_require(isinstance(one, int) and isinstance(other, int))
    while other:
        one, other = other, one % other
    return abs(one)


def math_isqrt(number: int) -> int:
    root: int = _size(number)
    while root * root > number:
        root = (root + number // root) // 2
    return root


def math_factorial(number: int) -> int:
    return math_prod(range(2, _size(number) + 1))  # type: ignore[no-any-return]


def math_comb(count: int, chosen: int) -> int:
    builtin_whole(chosen)
    count, ways = _size(count), 1
    for taken in range(_size(chosen)):
        ways = ways * (count - taken) // (taken + 1)
    return ways


def math_lcm(one: int, other: int, /) -> int:
    return abs(one // (math.gcd(one, other) or 1) * other)


def statistics_fmean(items: Items) -> float:
    """Only of whole numbers, as `statistics_mean`."""
    return float(statistics_mean(items))


def statistics_median(items: Items) -> Any:
    ordered = sorted(items)
    builtin_require(len(ordered) > 0)
    middle = len(ordered) // 2
    return ordered[middle] if len(ordered) % 2 else builtin_add(ordered[middle - 1], ordered[middle]) / 2


def math_hypot(x: int, y: int, /) -> float:
    """Only of whole numbers for which this is known to round as Python does."""
    builtin_require(abs(builtin_whole(x)) <= 100 and abs(builtin_whole(y)) <= 100)
    return math.sqrt(x * x + y * y)


def math_dist(one: tuple[int, int], other: tuple[int, int], /) -> float:
    builtin_require(len(one) == len(other) == 2 and isinstance(one, tuple) and isinstance(other, tuple))
    return math_hypot(builtin_whole(one[0]) - builtin_whole(other[0]), builtin_whole(one[1]) - builtin_whole(other[1]))


def statistics_mean(items: Items) -> Any:
    """Only of whole numbers. Of floats it would have to be worked out exactly."""
    total = count = 0
    for item in items:
        builtin_require(not builtin_is_object(item))
        total, count = total + builtin_whole(item), count + 1
    builtin_require(count > 0)
    return total / count if total % count else total // count


def fractions_fraction(numerator: int, denominator: int = 1) -> Any:
    """It can be a weight or a utility, and nothing else."""
    builtin_require(denominator != 0)
    return builtin_ratio(builtin_whole(numerator) / builtin_whole(denominator))
