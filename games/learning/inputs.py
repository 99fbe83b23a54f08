"""The parts of a state that a learned evaluation reads. Each gives one or more *slots*, and a slot holds a *level*."""

import dataclasses
import enum
import math
from collections import deque
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Literal

Path = tuple[str | int, ...]  # the fields and indexes that lead from a state to a value
Place = tuple[int, int]  # a column and a row

SEQUENCES = (tuple, list, deque, str, bytes, bytearray)
CONTAINERS = (*SEQUENCES, set, frozenset, dict)

DEEPEST = 6  # steps of a path
MOST_SLOTS = 4096
MOST_FEATURES = 24_000  # of all the inputs together
EXACT_BITS = 6  # numbers that differ only in lower bits than their first six share a level


@dataclass(frozen=True)
class Input:
    """How the value at `path` becomes slots.

    choice    one slot, whose level is the place of the value among `names`, from 1; any other value has 0
    number    one slot, whose level is `level_of` the value, counted from the level `least`
    members   a slot for each of `names`, whose level is how often the value holds that member
    bits      a slot for each of the lowest `length` bits of a whole number
    moves     one slot, as for a number, with the count of the legal moves

    With a `length`, a choice or a number is a sequence, and has a slot for each of its first items.
    """

    path: Path
    kind: Literal["choice", "number", "members", "bits", "moves"]
    levels: int  # a higher one counts as the last
    length: int = 0
    names: tuple[str, ...] = ()
    least: int = 0
    spread: float = 1.0  # how far a number usually is from its commonest value
    usual: tuple[int, ...] = ()  # the commonest level of each slot
    places: tuple[Place | None, ...] = ()  # on a board: for each name of a choice of squares, or else for each slot
    names_squares: bool = False  # which of those two it is

    def __post_init__(self) -> None:
        """Compiled code checks no index, and an input may come from a file."""
        has_names = self.kind in ("choice", "members")
        conditions = (
            len(self.path) <= DEEPEST and all(isinstance(step, str) or 0 <= step < MOST_SLOTS for step in self.path),
            all(not step.startswith("__") for step in self.path if isinstance(step, str)),
            0 <= self.length <= MOST_SLOTS and self.slots > 0 and 2 <= self.levels <= MOST_FEATURES,
            self.kind != "choice" or self.levels == len(self.names) + 1,
            self.kind != "moves" or not self.length,
            self.kind != "bits" or self.length > 0,
            self.kind not in ("number", "moves") or self.levels + abs(self.least) <= 3 * level_of(1 << 62),
            abs(self.least) <= MOST_FEATURES and 1 <= self.spread < math.inf,
            len(self.usual) in (0, self.slots) and all(0 <= level < self.levels for level in self.usual),
            len(self.places) in (0, len(self.names) if self.names_squares else self.slots),
            all(abs(number) < 100 for place in self.places for number in place or ()),
            (has_names or not self.names) and (self.kind == "choice" or not self.names_squares),
        )
        if not all(conditions):
            raise ValueError(f"the input at {self.path!r:.80} is not sound")

    @property
    def features(self) -> int:
        """How many there are of a slot with one of its levels."""
        return self.slots * self.levels

    @property
    def slots(self) -> int:
        return len(self.names) if self.kind == "members" else max(self.length, 1)


def level_of(number: int) -> int:
    if number < 0:
        return -level_of(-number)
    dropped = max(number.bit_length() - EXACT_BITS, 0)
    return (dropped << (EXACT_BITS - 1)) + (number >> dropped)


def number_with(level: int) -> int:
    """Of the numbers that have this level, the nearest to 0."""
    if level < 0:
        return -number_with(-level)
    dropped = max((level >> (EXACT_BITS - 1)) - 1, 0)
    return (level - (dropped << (EXACT_BITS - 1))) << dropped


def at_path(value: Any, path: Path) -> Any:
    """The value at the end of `path`, or None if there is none."""
    for step in path:
        if isinstance(step, str):
            value = getattr(value, step, None)
        else:
            value = value[step] if isinstance(value, SEQUENCES) and step < len(value) else None
    return value


def fields_of(value: object) -> list[str]:
    """The attributes that tell one instance from another, in order of name."""
    if isinstance(value, (*CONTAINERS, enum.Enum, type)) or callable(value):
        return []
    if dataclasses.is_dataclass(value):
        return sorted(each.name for each in dataclasses.fields(value) if each.compare)
    return sorted(getattr(value, "__dict__", ()))


def whole_number(value: object) -> int | None:
    if isinstance(value, enum.Enum):
        return None
    if isinstance(value, int):
        return int(value)
    return math.floor(value + 0.5) if isinstance(value, float) and abs(value) < 1e18 else None


def members_of(value: object) -> Iterable[object]:
    return value.items() if isinstance(value, Mapping) else value if isinstance(value, CONTAINERS) else ()


def plain(value: object, depth: int = 8) -> object:
    """The value as whole numbers, texts, tuples and frozensets. What has no such form, or lies too deep, is None."""
    if value is None or type(value) is str or type(value) is int:
        return value
    if isinstance(value, enum.Enum):
        return value.name
    if (number := whole_number(value)) is not None:
        return number
    if isinstance(value, str):
        return value
    if isinstance(value, complex):
        return whole_number(value.real), whole_number(value.imag)
    if depth and isinstance(value, CONTAINERS):
        members = (plain(each, depth - 1) for each in members_of(value))
        return tuple(members) if isinstance(value, SEQUENCES) else frozenset(members)
    if depth and (fields := fields_of(value)):
        return tuple(plain(getattr(value, name, None), depth - 1) for name in fields)
    return None


def name_of(value: object) -> str:
    """A text for a `plain` value, which is the same in every process. It is stored, so it never changes."""
    if isinstance(value, tuple):
        return f"({','.join(map(name_of, value))})"
    if isinstance(value, frozenset):
        return f"{{{','.join(sorted(map(name_of, value)))}}}"
    return f"{value:#x}" if isinstance(value, int) and abs(value) >> 62 else ascii(value)
