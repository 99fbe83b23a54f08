"""The module itertools."""

from collections.abc import Iterator
from typing import Any

from .builtin import _calls, _rows, builtin_map_3, builtin_zip_2
from .runtime import Function, Items, builtin_add, builtin_advance, builtin_is_object, builtin_require, builtin_whole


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
NEVER_FINISHED = (builtin_zip_2, _rows, builtin_map_3, _calls, itertools_compress)
