"""The modules collections, heapq and bisect."""

from typing import Any

from .runtime import (
    Function,
    Items,
    builtin_deque,
    builtin_is_function,
    builtin_mapping,
    builtin_require,
    builtin_whole,
)


def collections_deque(iterable: Items = ()) -> Any:
    return builtin_deque(iterable)


def collections_defaultdict(make: Function, source: Any = (), /) -> Any:
    builtin_require(builtin_is_function(make))
    values = builtin_mapping(make)
    values.update(source)
    return values


def collections_counter(items: Items = (), /) -> Any:
    counts = builtin_mapping(0)
    counts.update(items)
    return counts


def collections_counter_0(**given: int) -> Any:
    return collections_counter(given)


def heapq_nsmallest(n: int, iterable: Items, key: Any = None) -> list[Any]:
    items = iter(iterable)
    return sorted(items, key=key)[:n] if builtin_whole(n) > 0 else []


def heapq_nlargest(n: int, iterable: Items, key: Any = None) -> list[Any]:
    items = iter(iterable)
    return sorted(items, key=key, reverse=True)[:n] if builtin_whole(n) > 0 else []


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


def bisect_insort_left(items: list[Any], item: Any) -> None:
    items.insert(bisect_bisect_left(items, item), item)
