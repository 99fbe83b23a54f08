"""Those of Python's own functions that are easier to write in Python than in C. They are translated, and never run.

A function's name says what it stands for, as `itertools_product` does. If the name ends in a number, it is for calls
with that many positional arguments. Here `...` stands for no value.

A small function is written out at each call. If it only loops over a parameter, a generator that is given for that is
written out within it, so `sum(x * x for x in row)` becomes one plain loop.
"""

import sys
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from ..state import State

Items = Iterable[Any]
Function = Callable[..., Any]

# The entry points. They ask what games/contract.py asks, and raise where it would.


def entry_play(state: State, move: str) -> tuple[State, int]:
    after = state.play(move)
    assert isinstance(after, type(state))
    assert after.players == state.players
    return after, after.turn


def entry_moves(state: State, _: None) -> object:
    """The legal moves, or where a roll is due, the dict of its outcomes."""
    if state.has_chance:
        chances = state.chances()
        assert isinstance(chances, dict)
        if chances:
            return chances
    moves = state.moves()
    assert isinstance(moves, (list, tuple))
    if type(state).is_over is not State.is_over and moves and state.is_over() and not state.drawn():
        return ()
    return moves


def entry_is_cut_short(state: State, _: None) -> bool:
    """Whether play is over, where there are moves."""
    return bool(state.drawn() if type(state).is_over is State.is_over else state.is_over())


def entry_utility(state: State, seat: int) -> float:
    return state.utility(seat)


def entry_estimate(state: State, seat: int, evaluation: Function) -> Any:
    return evaluation(state, seat)


# What only the runtime can do. It has a function of each of these names.


def builtin_sort_by(items: list[Any], keys: list[Any], reverse: bool) -> None: ...
def builtin_mapping(missing: object) -> Any: ...
def builtin_advance(iterator: Iterator[Any]) -> Any: ...
def builtin_copy_object(instance: object) -> Any: ...
def builtin_deep_copy(value: object) -> Any: ...
def builtin_deque(iterable: Items) -> Any: ...
def builtin_is_object(value: object) -> Any: ...
def builtin_add(one: Any, other: Any) -> Any: ...  # `+`, with no guess at the kinds
def builtin_whole(number: Any) -> Any: ...  # it hands the call back unless this is a small whole number
def builtin_require(holds: bool) -> None: ...  # it hands the call back unless this is true


# Built-in functions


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


def _plain_sum(items: Items, start: Any = 0) -> Any:
    for item in items:
        start = builtin_add(start, item)
    return start


def _compensated_sum(items: Items, start: Any = 0) -> Any:
    """From Python 3.12 on, sum() adds back what rounding took from each float (Neumaier's method)."""
    lost: Any = 0
    for item in items:
        total = builtin_add(start, item)
        if isinstance(start, float) and isinstance(item, float):
            lost += (start - total) + item if abs(start) >= abs(item) else (item - total) + start
        start = total
    return start + lost if lost else start


builtin_sum = _plain_sum if sys.version_info < (3, 12) else _compensated_sum


def first_of(items: Items, default: Any = ...) -> Any:
    for item in items:
        return item
    if default is ...:
        raise StopIteration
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
    return (other if other < one else one) if key is None else other if key(one) > key(other) else one


def builtin_max_2(one: Any, other: Any, *, key: Any = None) -> Any:
    return (other if other > one else one) if key is None else other if key(one) < key(other) else one


def builtin_min(*items: Any, key: Any = None) -> Any:
    return min(items[0] if len(items) == 1 else items, key=key)


def builtin_max(*items: Any, key: Any = None) -> Any:
    return max(items[0] if len(items) == 1 else items, key=key)


def builtin_sorted(items: Items, *, key: Any = None, reverse: bool = False) -> list[Any]:
    result = []
    for item in items:
        result.append(item)
    result.sort(key=key, reverse=reverse)
    return result


def builtin_enumerate(iterable: Items, start: int = 0) -> Items:
    index = builtin_whole(start)
    for item in iterable:
        yield index, item
        index += 1


def builtin_zip_2(first: Items, second: Items, *, strict: bool = False) -> Items:
    others = iter(second)
    for item in first:
        other = builtin_advance(others)
        if other is ...:
            if strict:
                raise ValueError
            return
        yield item, other
    if strict and builtin_advance(others) is not ...:
        raise ValueError


def builtin_zip(*iterables: Items, strict: bool = False) -> Items:
    iterators = [iter(each) for each in iterables]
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


def builtin_filter(function: Function | None, items: Items) -> Items:
    for item in items:
        if item if function is None else function(item):
            yield item


def builtin_divmod(one: Any, other: Any) -> tuple[Any, Any]:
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


def builtin_dict_fromkeys(keys: Items, value: Any = None) -> dict[Any, Any]:
    result = {}
    for key in keys:
        result[key] = value
    return result


def enum_member(members: Items, value: Any) -> Any:
    for member in members:
        if member is value or member._value_ == value:
            return member
    raise ValueError


# Methods


def method_sort(self: list[Any], *, key: Any = None, reverse: bool = False) -> None:
    builtin_sort_by(self, self if key is None else [key(item) for item in self], reverse)


def method_most_common(self: dict[Any, Any], n: int | None = None) -> list[Any]:
    return sorted(self.items(), key=lambda pair: pair[1], reverse=True)[: n if n is None else max(n, 0)]


def method_total(self: dict[Any, Any]) -> Any:
    return sum(self.values())


def method_elements(self: dict[Any, int]) -> Items:
    return (key for key, count in self.items() for _ in range(count))


def method_ljust(self: str, width: int, fill: str = " ") -> str:
    return self + fill * (width - len(self))


def method_rjust(self: str, width: int, fill: str = " ") -> str:
    return fill * (width - len(self)) + self


def method_zfill(self: str, width: int) -> str:
    signs = int(self.startswith(("+", "-")))
    return self[:signs] + self[signs:].rjust(width - signs, "0")


def method_capitalize(self: str) -> str:
    return self[:1].upper() + self[1:].lower()


# itertools


def itertools_count(start: Any = 0, step: Any = 1) -> Items:
    while True:
        yield start
        start = start + step


def itertools_repeat(item: Any, times: int | None = None) -> Items:
    given = 0
    while times is None or given < times:
        yield item
        given += 1


def itertools_cycle(items: Items) -> Items:
    seen = []
    for item in items:
        seen.append(item)
        yield item
    while seen:
        yield from seen


def itertools_chain(*iterables: Items) -> Items:
    for items in iterables:
        yield from items


def itertools_chain_from_iterable(iterables: Iterable[Items]) -> Items:
    for items in iterables:
        yield from items


def itertools_takewhile(test: Function, items: Items) -> Items:
    for item in items:
        if not test(item):
            return
        yield item


def itertools_dropwhile(test: Function, items: Items) -> Items:
    is_dropping = True
    for item in items:
        if not (is_dropping and test(item)):
            is_dropping = False
            yield item


def itertools_filterfalse(test: Function | None, items: Items) -> Items:
    for item in items:
        if not (item if test is None else test(item)):
            yield item


def itertools_compress(items: Items, selectors: Items) -> Items:
    for item, is_wanted in zip(items, selectors, strict=False):
        if is_wanted:
            yield item


def itertools_starmap(function: Function, rows: Items) -> Items:
    for row in rows:
        yield function(*row)


def itertools_pairwise(items: Items) -> Items:
    last = ...
    for item in items:
        if last is not ...:
            yield last, item
        last = item


def itertools_accumulate(items: Items, func: Any = None, *, initial: Any = None) -> Items:
    total = ... if initial is None else initial
    if initial is not None:
        yield total
    for item in items:
        total = item if total is ... else builtin_add(total, item) if func is None else func(total, item)
        yield total


def itertools_islice(items: Items, start: Any, stop: Any = ..., step: Any = None) -> Items:
    if stop is ...:
        start, stop = 0, start
    start, step, iterator, index = start or 0, 1 if step is None else step, iter(items), 0
    builtin_require(start >= 0 and step > 0 and (stop is None or stop >= 0))
    while (stop is None or index < max(start, stop)) and (item := builtin_advance(iterator)) is not ...:
        if index >= start and (index - start) % step == 0:
            yield item
        index += 1


def itertools_zip_longest(*iterables: Items, fillvalue: Any = None) -> Items:
    iterators = [iter(each) for each in iterables]
    while True:
        row = [builtin_advance(each) for each in iterators]
        if all(item is ... for item in row):
            return
        yield tuple([fillvalue if item is ... else item for item in row])


def itertools_groupby(iterable: Items, key: Any = None) -> Items:
    """A group is used up when the next is begun, as in Python."""
    group: list[Any] = []
    label = ...
    for item in iterable:
        its_label = item if key is None else key(item)
        if group and its_label != label:
            yield label, iter(group)
            group.clear()
            group = []
        label = label if group else its_label
        group.append(item)
    if group:
        yield label, iter(group)
        group.clear()


def itertools_product(*iterables: Items, repeat: int = 1) -> Items:
    rows: list[tuple[Any, ...]] = [()]
    for pool in [tuple(each) for each in iterables] * repeat:
        rows = [(*row, item) for row in rows for item in pool]
    return iter(rows)


def _selections(pool: tuple[Any, ...], size: int, gap: int, start: int) -> Items:
    """Each item lies at least `gap` after the one before."""
    if size < 0:
        raise ValueError
    if not size:
        yield ()
        return
    for index in range(start, len(pool)):
        for rest in _selections(pool, size - 1, gap, index + gap):
            yield (pool[index], *rest)


def itertools_combinations(items: Items, r: int) -> Items:
    return _selections(tuple(items), r, 1, 0)


def itertools_combinations_with_replacement(items: Items, r: int) -> Items:
    return _selections(tuple(items), r, 0, 0)


def _arrangements(pool: tuple[Any, ...], size: int) -> Items:
    if size < 0:
        raise ValueError
    if not size:
        yield ()
        return
    for index, item in enumerate(pool):
        for rest in _arrangements(pool[:index] + pool[index + 1 :], size - 1):
            yield (item, *rest)


def itertools_permutations(items: Items, r: int | None = None) -> Items:
    pool = tuple(items)
    return _arrangements(pool, len(pool) if r is None else r)


# functools, operator and copy


def functools_reduce(function: Function, items: Items, total: Any = ...) -> Any:
    for item in items:
        total = item if total is ... else function(total, item)
    builtin_require(total is not ...)
    return total


def functools_partial(function: Function, *first: Any) -> Function:
    return lambda *rest: function(*first, *rest)


def operator_itemgetter(*keys: Any) -> Function:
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


def typing_cast(_: Any, value: Any) -> Any:
    return value


# collections


def collections_deque(iterable: Items = ()) -> Any:
    return builtin_deque(iterable)


def collections_defaultdict(make: Function) -> Any:
    return builtin_mapping(make)


def collections_counter(items: Items = ()) -> Any:
    counts = builtin_mapping(0)
    counts.update(items)
    return counts


# heapq and bisect


def _lift(heap: list[Any], at: int, top: int) -> None:
    item = heap[at]
    while at > top and item < heap[(at - 1) // 2]:
        heap[at] = heap[(at - 1) // 2]
        at = (at - 1) // 2
    heap[at] = item


def _sink(heap: list[Any], top: int) -> None:
    """The gap goes all the way down, and the item then back up. That leaves a heap as Python leaves it."""
    item, at = heap[top], top
    while (child := 2 * at + 1) < len(heap):
        if child + 1 < len(heap) and not heap[child] < heap[child + 1]:
            child += 1
        heap[at], at = heap[child], child
    heap[at] = item
    _lift(heap, at, top)


def heapq_heappush(heap: list[Any], item: Any) -> None:
    heap.append(item)
    _lift(heap, len(heap) - 1, 0)


def heapq_heappop(heap: list[Any]) -> Any:
    item = heap.pop()
    if heap:
        item, heap[0] = heap[0], item
        _sink(heap, 0)
    return item


def heapq_heapify(heap: list[Any]) -> None:
    for top in range(len(heap) // 2 - 1, -1, -1):
        _sink(heap, top)


def bisect_bisect_left(items: list[Any], item: Any) -> int:
    low, high = 0, len(items)
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if items[middle] < item else (low, middle)
    return low


def bisect_bisect_right(items: list[Any], item: Any) -> int:
    low, high = 0, len(items)
    while low < high:
        middle = (low + high) // 2
        low, high = (low, middle) if item < items[middle] else (middle + 1, high)
    return low


def bisect_insort_right(items: list[Any], item: Any) -> None:
    items.insert(bisect_bisect_right(items, item), item)


# math and statistics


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
    if number < 0:
        raise ValueError
    root = number + 0
    while root * root > number:
        root = (root + number // root) // 2
    return root


def math_factorial(number: int) -> int:
    if number < 0:
        raise ValueError
    return math_prod(range(2, number + 1))  # type: ignore[no-any-return]


def math_comb(count: int, chosen: int) -> int:
    if count < 0 or chosen < 0:
        raise ValueError
    ways = 1
    for taken in range(chosen):
        ways = ways * (count - taken) // (taken + 1)
    return ways


def statistics_mean(items: Items) -> Any:
    """Only of whole numbers. Of floats it would have to be worked out exactly."""
    total = count = 0
    for item in items:
        total, count = total + builtin_whole(item), count + 1
    builtin_require(count > 0)
    return total / count if total % count else total // count
