"""What is known of a value's type at translation. Knowing it saves a test at run time, and is never needed.

A *kind* is a Python type that the value is sure to have, or a `Closure`, or one of the two unsure kinds below. The
kinds of variables, parameters and results are found by translating the whole program again and again: each time, they
widen to cover all that was put in them, until nothing changes.
"""

import numbers
from collections.abc import Hashable
from dataclasses import dataclass
from typing import NamedTuple

from ..recipe import word_of
from .reading import Definition

ANY = object
MAYBE_FLOAT = numbers.Real  # anything, but too likely a float to be taken for a whole number


class Capture(NamedTuple):
    name: str
    key: Hashable  # under which its kind is known
    is_cell: bool  # whether it is shared, or else copied


@dataclass(frozen=True)
class Closure:
    """The kind of the functions that one nested definition makes."""

    key: Hashable
    definition: Definition
    captures: tuple[Capture, ...]


Kind = type | Closure

_PLAIN = (bool, float, str, tuple, list, set, frozenset, dict, type(None), type(...))


def kind_of(value: object) -> Kind:
    """The kind `int` is only for a whole number that fits in a word."""
    return type(value) if type(value) in _PLAIN or word_of(value) is not None else ANY


def is_sure(kind: Kind) -> bool:
    return kind not in (ANY, MAYBE_FLOAT)


def join(one: Kind, other: Kind) -> Kind:
    """The narrowest kind that covers both."""
    if one == other:
        return one
    return MAYBE_FLOAT if {one, other} & {float, MAYBE_FLOAT} else ANY


class Facts:
    """All that one pass over the program leaves for the next. It only ever grows, so the passes come to an end."""

    def __init__(self) -> None:
        self.has_changed = False
        self._kinds: dict[Hashable, Kind] = {}
        self._lists: dict[Hashable, list[Hashable]] = {}

    def kind(self, key: Hashable) -> Kind:
        return self._kinds.get(key, ANY)

    def widen(self, key: Hashable, kind: Kind) -> None:
        known = self._kinds.get(key)
        self._kinds[key] = kind if known is None else join(known, kind)
        self.has_changed |= known is not None and self._kinds[key] != known

    def noted(self, topic: Hashable) -> list[Hashable]:
        """What has been noted under a topic, in order."""
        return self._lists.setdefault(topic, [])

    def note(self, topic: Hashable, item: Hashable) -> int:
        """Returns the item's place among those of its topic."""
        items = self.noted(topic)
        if item not in items:
            items.append(item)
            self.has_changed = True
        return items.index(item)
