"""What every program may use. trial.py puts this text before theirs."""

import bisect
import copy
import heapq
import itertools
import math
import operator
import re
import statistics
import textwrap
from abc import ABC, abstractmethod
from collections import Counter, defaultdict, deque
from contextlib import suppress
from dataclasses import asdict, astuple, dataclass, field, replace
from enum import Enum, Flag, IntEnum, IntFlag, StrEnum
from functools import cache, partial, reduce, total_ordering
from random import Random
from typing import NamedTuple, cast

from plyhall.games import State

SIZE = 5
WORD = "a longer text"
STEPS = ((0, 1), (1, 0), (-1, 0), (0, -1), (9000, 1))
PRIMES = [2, 3, 5, 7, 11, 13]
SQUARES = {number: number * number for number in range(-3, 10)}
NAMES = {"a": 1, "bb": 2, "é": 3, "a longer text": 4}
ODDS = frozenset(range(1, 40, 2))
THINNED = set(range(0, 200, 7))
THINNED -= set(range(0, 200, 21))


class Refusal(ValueError):
    pass


class Colour(Enum):
    RED = 1
    GREEN = 2
    BLUE = 3

    def following(self):
        return Colour(self.value % 3 + 1)

    def __str__(self):
        return self.name.lower()


class Rank(IntEnum):
    NONE = 0
    LOW = 1
    HIGH = 9


class Mark(StrEnum):
    CROSS = "x"
    LONG = "nought and cross"


class Point(NamedTuple):
    x: int
    y: int = 0

    def __neg__(self):
        return Point(-self.x, -self.y)

    @property
    def size(self):
        return abs(self.x) + abs(self.y)


@dataclass(frozen=True, order=True)
class Card:
    x: int
    suit: str = "s"
    note: int = field(default=0, compare=False)

    @classmethod
    def of(cls, number):
        return cls(number % 13, "shdc"[number % 4])

    @staticmethod
    def doubled(number):
        return 2 * number


@dataclass
class Box:
    x: int
    items: list = field(default_factory=list)
    total: int = field(init=False)

    def __post_init__(self):
        self.total = sum(self.items)

    def put(self, item, *, times=1):
        self.items += [item] * times
        self.total += item
        return self.total


@dataclass
class Record:
    """It is given only values whose types are known at translation, so those of its fields are known too."""

    name: str
    cells: list
    place: tuple
    size: int


class Vector:
    LIMIT = 3

    def __init__(self, x, y=0):
        self.x, self.y = x, y

    def __eq__(self, other):
        return isinstance(other, Vector) and (self.x, self.y) == (other.x, other.y)

    def __hash__(self):
        return self.x * 8 - self.y

    def __lt__(self, other):
        return (self.x, self.y) < (other.x, other.y)

    def __bool__(self):
        return self.x != 0

    def __add__(self, other):
        return Vector(self.x + other.x, self.y + other.y)

    def __mul__(self, factor):
        return Vector(self.x * factor, self.y * factor)

    __rmul__ = __mul__

    def __abs__(self):
        return abs(self.x) + abs(self.y)

    def __call__(self, number):
        return self.x - number

    def __str__(self):
        return f"<{self.x} {self.y}>"

    def weight(self):
        return self.x + self.LIMIT


class Arrow(Vector):
    LIMIT = 4

    def __init__(self, x):
        super().__init__(x, 1)
        self.__turns = 2

    def weight(self):
        return super().weight() * self.__turns


class Shelf:
    def __init__(self, items):
        self.items = list(items)

    def __len__(self):
        return len(self.items)

    def __getitem__(self, index):
        return self.items[index]

    def __setitem__(self, index, item):
        self.items[index] = item

    def __contains__(self, item):
        return item in self.items[1:]

    def __iter__(self):
        yield from reversed(self.items)


def checked(number):
    if number % 3 == 0:
        raise Refusal(f"{number} is refused")
    return number


def weighed(first, second=2, *rest, scale=1):
    return (first - second + len(rest)) * scale


def adder(amount):
    return lambda number: number + amount


ADD_TWO = adder(2)


@cache
def fibonacci(number):
    return number if number < 2 else fibonacci(number - 1) + fibonacci(number - 2)


@cache
def neighbours(number):
    return [(number + dx, dy) for dx, dy in STEPS], {number, 8}, {WORD + "!": number / 2}


@cache
def kept(key):
    """Equal keys give equal results, whichever of them is cached."""
    return (Card(len([key])), range(3), 2**40, WORD[1:]), adder(1)


ANSWERS = {}


def remembered(number):
    if number not in ANSWERS:
        ANSWERS[number + 0] = (number * 3, WORD * number, frozenset([number + 0]))
    return ANSWERS[number]


def name_of(column, row):
    return f"{chr(97 + column)}{row}"


def number_of(name):
    return len(name) * 8 + name.find("b")


def countdown(number):
    while number > 0:
        yield number
        number -= 1


def halves(number):
    yield number
    if number > 1:
        yield from halves(number // 2)
        yield -number
