"""ABDADA: threads search the same tree, and each puts off the moves that another is busy with.

A thread that comes back to such a move finds its result in the table, or else joins in further down. The marks that say
which positions are busy are only hints, so one that is lost or stale costs time and never changes a result.
"""

from __future__ import annotations

from array import array
from typing import Final

from ....games.fast import bits
from .. import scores
from ..table import TranspositionTable

MARKS: Final = 1 << 12  # words
NODES_A_LOOK: Final = 32  # a mark costs the other threads a cache miss, and a smaller subtree is seldom worth one
LEAST_DEPTH: Final = 2  # of a node whose moves are put off


class SharedLine:
    """The nodes that one thread is inside, from the root down. A node's *level* is its place among them."""

    def __init__(self, marks: memoryview) -> None:
        """All threads have the same `marks`."""
        self.marks = marks
        self.keys = array("Q", [0]) * (scores.MOST_PLIES + 1)
        self.depths, self.alphas, self.betas, self.distances = (
            array("i", [0]) * (scores.MOST_PLIES + 1) for _ in range(4)
        )
        self.height = 0
        self.marked = 0  # how many of the levels are
        self.score = 0

    def is_busy(self, key: int) -> bool:
        return bits.load(self.marks[key & (MARKS - 1)]) == key

    def enter(self, key: int, depth: int, alpha: int, beta: int, distance: int) -> None:
        level = self.height
        self.keys[level], self.depths[level], self.distances[level] = key, depth, distance
        self.alphas[level], self.betas[level] = alpha, beta
        self.height += 1

    def leave(self) -> None:
        self.height -= 1
        if self.marked > self.height:
            self.marked = self.height
            if self.is_busy(self.keys[self.height]):
                self.marks[self.keys[self.height] & (MARKS - 1)] = 0

    def mark(self) -> None:
        for level in range(self.marked, self.height):
            self.marks[self.keys[level] & (MARKS - 1)] = self.keys[level]
        self.marked = self.height

    def first_decided(self, table: TranspositionTable) -> int:
        """The first level below the root that another thread has finished, with its result in `score`; or 0."""
        for level in range(1, self.height):
            if table.fetch(self.keys[level]):
                self.score = scores.add_distance(table.score, self.distances[level])
                if table.decides(self.score, self.depths[level], self.alphas[level], self.betas[level]):
                    return level
        return 0
