"""Which weights each feature has. A *feature* is a slot with one of its levels.

A slot at its usual level counts for nothing. Any other feature adds two rows of weights to the hidden layer. One is its
own. It shares the other with its like, so that what is learned of one holds for all: with the other levels of a number,
in proportion to its size, or with the same piece on other squares.

A feature that has a place on a board also lies in some *windows*, which are small rectangles. Each pattern that a
window can show has a weight, which is found by a hash: the sum of the keys of its features.

A choice that stands alone, such as a king's square or the phase of a turn, may change what all the rest means. So
it is a *selector*: each of its levels has a *bucket* of weights from the hidden layer to the outputs.
"""

from array import array
from collections.abc import Sequence
from itertools import product

from ..fast import bits
from .inputs import Input, Place, number_with

PATTERN_BITS = 18
WINDOW_SHAPES = (((3, 3),), ((3, 2), (2, 3)), ((2, 2),))  # the first whose patterns are few enough is used
MOST_SELECTORS = 3
MOST_PATTERNS = 20_000  # of one window
_LONGEST_SIDE = 20  # of a board that has windows
_COUNT_SHARE = 0.5
_NUMBER_SHARE = 0.5
_MOST_SHARE = 8


class Features:
    """The stored weights depend on every number that is given out here."""

    def __init__(self, inputs: Sequence[Input]) -> None:
        self.firsts = array("i")  # by slot: the feature of its level 0
        self.usual = array("i")  # by slot
        self.shared_rows, self.shares = array("i"), array("f")  # by feature. Its own row has its own number.
        places: list[Place | None] = []
        self.rows = sum(each.features for each in inputs)
        for each in inputs:
            self._add(each)
            places += _places(each)
        self.selectors, self.selector_firsts, self.buckets = array("i"), array("i"), 1
        self._find_selectors(inputs)
        self.keys = array("f", [_hash_key(feature) for feature in range(len(places))])
        self._lay_windows(places)

    def empty_hashes(self, seat: int) -> "array[float]":
        """The hash of each window while it shows nothing but usual levels."""
        return array("f", [_hash_key((seat + 1) << 32 | window) for window in range(self.cover_size)])

    def _add(self, each: Input) -> None:
        for slot, usual in enumerate(each.usual):
            self.firsts.append(len(self.shares))
            self.usual.append(usual)
            for level in range(each.levels):
                if each.kind == "choice":
                    row, share = level, _COUNT_SHARE if each.length else 0
                elif each.kind in ("members", "bits"):
                    row, share = 0, (level - usual) * _COUNT_SHARE / 2
                else:
                    change = number_with(each.least + level) - number_with(each.least + usual)
                    row, share = slot, change / each.spread * _NUMBER_SHARE
                self.shared_rows.append(self.rows + row)
                self.shares.append(round(64 * max(-_MOST_SHARE, min(share, _MOST_SHARE))) / 64)
        self.rows = max(self.shared_rows) + 1

    def _find_selectors(self, inputs: Sequence[Input]) -> None:
        """Bucket 0 is always in use, and each level of a selector has one of the others."""
        owners = (each for each in inputs for _ in range(each.slots))
        for slot, each in enumerate(owners):
            if each.kind == "choice" and each.slots <= 2 and len(self.selectors) < MOST_SELECTORS:
                self.selectors.append(slot)
                self.selector_firsts.append(self.buckets)
                self.buckets += each.levels
        self.selector_count = len(self.selectors)
        self.selectors.append(0)  # compiled code cannot view an empty array
        self.selector_firsts.append(0)

    def _lay_windows(self, places: list[Place | None]) -> None:
        """`covers` has a row for each place, with 1 for each window that it lies in. The first row is for no place."""
        windows = _windows([place for place in places if place])
        self.window_count, self.cover_size = len(windows), max(len(windows) + -len(windows) % 32, 32)
        self.covers, starts = array("f", [0]) * self.cover_size, {}
        for number, window in enumerate(windows):
            for place in window:
                if place not in starts:
                    starts[place] = len(self.covers)
                    self.covers += array("f", [0]) * self.cover_size
                self.covers[starts[place] + number] = 1
        self.cover_rows = array("i", [starts.get(place, 0) if place else 0 for place in places])


def _hash_key(number: int) -> int:
    """It is small enough for a float to hold the sum of many exactly."""
    return bits.mix(number + 1) >> (64 - PATTERN_BITS)


def _places(each: Input) -> list[Place | None]:
    """By feature. A usual level has none."""
    if not each.places:
        return [None] * each.features
    return [
        None if level == usual else (None, *each.places)[level] if each.names_squares else each.places[slot]
        for slot, usual in enumerate(each.usual)
        for level in range(each.levels)
    ]


def _windows(places: list[Place]) -> list[list[Place]]:
    if not places:
        return []
    contents = min(len(places) // len(set(places)), 12)  # of one cell
    shapes = next((each for each in WINDOW_SHAPES if contents ** (each[0][0] * each[0][1]) < MOST_PATTERNS), None)
    columns, rows = (range(min(each), max(each) + 1) for each in zip(*places, strict=True))
    if max(len(columns), len(rows)) > _LONGEST_SIDE:
        return []
    return [
        list(product(columns[left : left + width], rows[top : top + height]))
        for width, height in shapes or WINDOW_SHAPES[-1]
        for left, top in product(range(len(columns) - width + 1), range(len(rows) - height + 1))
    ]
