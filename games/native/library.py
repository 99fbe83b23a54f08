"""Those of Python's own functions that are easier to write in Python than in C. They are translated, and never run.

A function's name says what it stands for, as `itertools_product` does. If the name ends in a number, it is for calls
with that many positional arguments. Here `...` stands for no value.

A small function is written out at each call. If it only loops over a parameter, a generator that is given for that is
written out within it, so `sum(x * x for x in row)` becomes one plain loop.

Python checks the arguments of an iterator as it is made, but a generator runs only later. So those of a generator that
are annotated `Items` or `int` are checked at once, and any other check is made by a function that returns a generator.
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
def builtin_iterable(value: Items) -> Any: ...
def builtin_step(iterable: Items, index: int) -> Any: ...
def builtin_stamp(dict: object) -> Any: ...
def builtin_key_at(dict: object, index: int) -> Any: ...
def builtin_value_at(dict: object, index: int) -> Any: ...
def builtin_add_members(members: object, iterable: Items) -> None: ...  # even to a new frozenset
def builtin_ratio(number: float) -> Any: ...
def builtin_copy_object(instance: object) -> Any: ...
def builtin_deep_copy(value: object) -> Any: ...
def builtin_deque(iterable: Items) -> Any: ...
def builtin_is_object(value: object) -> Any: ...
def builtin_is_function(value: object) -> Any: ...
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
    for row in zip(first, *others, strict=False):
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


def builtin_str_maketrans(old: str, new: str, /) -> dict[int, int]:
    builtin_require(isinstance(old, str) and isinstance(new, str) and len(old) == len(new))
    return {ord(one): ord(other) for one, other in zip(old, new, strict=True)}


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


# Methods


def method_sort(self: list[Any], *, key: Any = None, reverse: bool = False) -> None:
    builtin_sort_by(self, self if key is None else _keys_of(self, key), reverse)


def _keys_of(self: list[Any], key: Function) -> list[Any]:
    """A list looks empty while it is being sorted."""
    items = self[:]
    self.clear()
    try:
        keys = [key(item) for item in items]
    except BaseException:
        builtin_require(False)
    builtin_require(not self)
    self.extend(items)
    return keys


def method_most_common(self: dict[Any, Any], n: int | None = None) -> list[Any]:
    return sorted(self.items(), key=lambda pair: pair[1], reverse=True)[: n if n is None else max(builtin_whole(n), 0)]


def method_total(self: dict[Any, Any]) -> Any:
    return sum(self.values())


def method_elements(self: dict[Any, int]) -> Items:
    return (key for key, count in self.items() for _ in range(count))


def method_ljust(self: str, width: int, fill: str = " ", /) -> str:
    builtin_require(isinstance(fill, str) and len(fill) == 1)
    return self + fill * (width - len(self))


def method_rjust(self: str, width: int, fill: str = " ", /) -> str:
    builtin_require(isinstance(fill, str) and len(fill) == 1)
    return fill * (width - len(self)) + self


def method_zfill(self: str, width: int, /) -> str:
    signs = int(self.startswith(("+", "-")))
    return self[:signs] + self[signs:].rjust(width - signs, "0")


def method_capitalize(self: str) -> str:
    return self[:1].upper() + self[1:].lower()


def method___contains__(self: Any, item: Any, /) -> bool:
    return item in self


def method___getitem__(self: Any, key: Any, /) -> Any:
    return self[key]


def method_title(self: str) -> str:
    letters, is_in_word = [], False
    for letter in self:
        letters.append(letter.lower() if is_in_word else letter.upper())
        is_in_word = letter.isalpha()
    return "".join(letters)


def method_isspace(self: str) -> bool:
    return bool(self) and not self.strip()


def method_rindex(self: str, part: str, /) -> int:
    at = self.rfind(part)
    if at < 0:
        raise ValueError
    return at


def method_translate(self: str, table: dict[int, Any], /) -> str:
    codes = [table.get(ord(letter), letter) for letter in self]
    return "".join([chr(code) if isinstance(code, int) else code for code in codes if code is not None])


def method_rotate(self: Any, steps: int = 1, /) -> None:
    for _ in range(builtin_whole(steps) % len(self) if self else 0):
        self.appendleft(self.pop())


def unions(self: Any, *others: Items) -> Any:
    """For `union` with any number of sets. Those after the first are added to the result as `update` would."""
    result = self.union(others[0]) if others else self.union()
    for other in others[1:]:
        if other is not self:
            builtin_add_members(result, other)
    return result


# itertools


def itertools_count(start: Any = 0, step: Any = 1) -> Items:
    return _counting(
        start if isinstance(start, float) else _plain(start), step if isinstance(step, float) else _plain(step)
    )


def _plain(number: Any) -> Any:
    """It hands the call back for a bool or a member of an enum, where Python's result might be one too."""
    builtin_require(not isinstance(number, bool) and not builtin_is_object(number))
    return builtin_whole(number)


def _counting(start: Any, step: Any) -> Items:
    while True:
        yield start
        start = start + step


def itertools_repeat(item: Any, /, times: Any = ...) -> Items:
    return _repeating(item, None if times is ... else builtin_whole(times))


def _repeating(item: Any, times: int | None) -> Items:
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


def itertools_chain_from_iterable(iterables: Items) -> Items:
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


def itertools_islice(items: Items, start: Any, stop: Any = ..., step: Any = None, /) -> Items:
    if stop is ...:
        start, stop = 0, start
    start, step = 0 if start is None else builtin_whole(start), 1 if step is None else builtin_whole(step)
    builtin_require(start >= 0 and step > 0 and (stop is None or builtin_whole(stop) >= 0))
    return _sliced(iter(items), start, stop, step)


def _sliced(iterator: Iterator[Any], start: int, stop: Any, step: int) -> Items:
    index = 0
    while (stop is None or index < max(start, stop)) and (item := builtin_advance(iterator)) is not ...:
        if index >= start and (index - start) % step == 0:
            yield item
        index += 1


def itertools_zip_longest(*iterables: Items, fillvalue: Any = None) -> Items:
    return _filled_rows([iter(each) for each in iterables], fillvalue)


def _filled_rows(iterators: list[Any], fill: Any) -> Items:
    while True:
        row = []
        for index, iterator in enumerate(iterators):
            item = ... if iterator is None else builtin_advance(iterator)
            if item is ...:
                iterators[index] = None
            row.append(fill if item is ... else item)
        if not any(iterators):
            return
        yield tuple(row)


def itertools_groupby(iterable: Items, key: Any = None) -> Items:
    """A group is used up when the next is begun, as in Python."""
    iterator, number = iter(iterable), 0
    ahead: list[Any] = []  # an item that has been taken and not yet given, and its label

    def has_more() -> bool:
        if not ahead and (item := builtin_advance(iterator)) is not ...:
            ahead.extend((item, item if key is None else key(item)))
        return bool(ahead)

    def group(label: Any, own_number: int) -> Iterator[Any]:
        while own_number == number and has_more() and label == ahead[1]:
            ahead.pop()
            yield ahead.pop()

    while has_more():
        label = ahead[1]
        yield label, group(label, number)
        number += 1
        while has_more() and label == ahead[1]:
            ahead.clear()


def _size(number: Any) -> Any:
    if builtin_whole(number) < 0:
        raise ValueError
    return builtin_whole(number)


def itertools_product(*iterables: Items, repeat: int = 1) -> Items:
    rows: list[tuple[Any, ...]] = [()]
    for pool in [tuple(each) for each in iterables] * repeat if _size(repeat) else ():
        rows = [(*row, item) for row in rows for item in pool]
    return iter(rows)


def _selections(pool: tuple[Any, ...], size: int, gap: int, start: int) -> Items:
    """Each item lies at least `gap` after the one before."""
    if not size:
        yield ()
        return
    for index in range(start, len(pool)):
        for rest in _selections(pool, size - 1, gap, index + gap):
            yield (pool[index], *rest)


def itertools_combinations(items: Items, r: int) -> Items:
    builtin_whole(r)
    return _selections(tuple(items), _size(r), 1, 0)


def itertools_combinations_with_replacement(items: Items, r: int) -> Items:
    builtin_whole(r)
    return _selections(tuple(items), _size(r), 0, 0)


def _arrangements(pool: tuple[Any, ...], size: int) -> Items:
    if not size:
        yield ()
        return
    for index, item in enumerate(pool):
        for rest in _arrangements(pool[:index] + pool[index + 1 :], size - 1):
            yield (item, *rest)


def itertools_permutations(items: Items, r: int | None = None) -> Items:
    pool = tuple(items)
    return _arrangements(pool, len(pool) if r is None else _size(_plain(r)))


# When one of these has ended, Python would still take an item from its source if it were asked again.
NEVER_FINISHED = (builtin_zip_2, _rows, builtin_map_3, itertools_compress)


# functools, operator and copy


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
    """What `asdict` makes of a field, where that holds nothing but numbers, texts, and tuples and frozensets of them."""
    if isinstance(value, (tuple, frozenset)):
        for item in value:
            builtin_require(not isinstance(item, frozenset))  # which would be made anew, perhaps in another order
            plain_copy(item)
        return frozenset(list(value)) if isinstance(value, frozenset) else value
    builtin_require(value is None or isinstance(value, (int, float, str)))
    return value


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
    builtin_require(isinstance(heap, list))
    heap.append(item)
    _lift(heap, len(heap) - 1, 0)


def heapq_heappop(heap: list[Any]) -> Any:
    builtin_require(isinstance(heap, list))
    item = heap.pop()
    if heap:
        item, heap[0] = heap[0], item
        _sink(heap, 0)
    return item


def heapq_heapify(heap: list[Any]) -> None:
    builtin_require(isinstance(heap, list))
    for top in range(len(heap) // 2 - 1, -1, -1):
        _sink(heap, top)


def bisect_bisect_left(items: list[Any], item: Any) -> int:
    builtin_require(isinstance(items, (list, tuple, str)))
    low, high = 0, len(items)
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if items[middle] < item else (low, middle)
    return low


def bisect_bisect_right(items: list[Any], item: Any) -> int:
    builtin_require(isinstance(items, (list, tuple, str)))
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
