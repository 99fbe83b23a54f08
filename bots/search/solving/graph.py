"""The positions of a game and the moves between them, in flat arrays, for retrograde analysis."""

import mmap
import struct
from typing import Final, Literal

from ....games.fast import bits
from ....games.fast.vector import Payoffs

# What a node is. A seat's choice is `CHOICE` plus that seat.
UNEXPANDED: Final = 0
ENDING: Final = 1
ROLL: Final = 2
CHOICE: Final = 3

# The most that each takes at any time, with the arrays of the listing or of the analysis.
NODE_BYTES: Final = 40
EDGE_BYTES: Final = 8
RESULT_BYTES: Final = 128

_MOST_BYTES = 8 << 30  # so that every index fits in 31 bits


def zeros(code: Literal["B", "i", "Q"], count: int) -> "memoryview[int]":
    """An array, with one item to spare, that costs no memory until it is used."""
    size = struct.calcsize(code) * (count + 1)
    return memoryview(mmap.mmap(-1, size, access=mmap.ACCESS_COPY)).cast(code)


def _real_zeros(count: int) -> "memoryview[float]":
    return zeros("Q", count).cast("B").cast("d")


class Numbering:
    """Gives keys the numbers 0, 1, 2 and so on, in the order in which they come. There must be no more than `most`."""

    def __init__(self, most: int) -> None:
        self.size = 0
        self.keys = zeros("Q", most)
        self.slot_count = most * 3 // 2 + 1
        self.slots = zeros("i", self.slot_count)  # each is a number plus 1, or 0 if it is free

    def number_of(self, key: int) -> int:
        slot = ((bits.mix(key) >> 32) * self.slot_count) >> 32
        while self.slots[slot]:
            if self.keys[self.slots[slot] - 1] == key:
                return self.slots[slot] - 1
            slot = slot + 1 if slot + 1 < self.slot_count else 0
        self.keys[self.size] = key
        self.size += 1
        self.slots[slot] = self.size
        return self.size - 1


class Graph:
    """A node is a position, and the root is node 0. Its `counts[node]` children lie in a run from `firsts[node]` on.

    A *result* is a row of `utilities`, which endings of equal worth share. An ending has its result in `firsts`.
    """

    def __init__(self, players: int, has_chance: bool, most_bytes: int) -> None:
        self.players, self.has_chance = players, has_chance
        self.most_bytes = min(most_bytes, _MOST_BYTES)
        self.most_nodes = self.most_bytes // NODE_BYTES + 1
        self.edges = self.rolls = 0
        self.nodes = Numbering(self.most_nodes)  # by a position's identity
        self.results = Numbering(self.most_bytes // RESULT_BYTES)  # by a hash of the utilities
        self.kinds = zeros("B", self.most_nodes)
        self.firsts, self.counts = zeros("i", self.most_nodes), zeros("i", self.most_nodes)
        self.children = zeros("i", self.most_bytes // EDGE_BYTES)
        self.probabilities = _real_zeros(self.most_bytes // EDGE_BYTES if has_chance else 0)  # beside `children`
        self.utilities = _real_zeros(self.most_bytes // 8)  # with room for the average of each roll too

    def has_room_for(self, children: int) -> bool:
        """Whether one more node may be expanded."""
        used = (self.nodes.size + children) * NODE_BYTES + (self.results.size + 1) * RESULT_BYTES
        used += (self.edges + children) * (EDGE_BYTES + 8 * self.has_chance) + (self.rolls + 1) * 8 * self.players
        return used <= self.most_bytes

    def add_ending(self, node: int, payoffs: Payoffs) -> None:
        """The utilities are written in the next free row, which stays free if they are not new."""
        row, key = self.results.size * self.players, 0
        for seat in range(self.players):
            self.utilities[row + seat] = payoffs.values[seat] or 0.0  # never -0.0
            key = bits.mix(bits.wrap(key + 1) ^ bits.pattern(self.utilities[row + seat]))
        self.kinds[node], self.firsts[node] = ENDING, self.results.number_of(key)

    def add_parent(self, node: int, kind: int, children: int) -> int:
        """Return the first of its edges, which the caller fills."""
        self.kinds[node], self.firsts[node], self.counts[node] = kind, self.edges, children
        self.edges += children
        self.rolls += kind == ROLL
        return self.firsts[node]

    def utilities_of(self, result: int) -> tuple[float, ...]:
        return tuple([self.utilities[result * self.players + seat] for seat in range(self.players)])
