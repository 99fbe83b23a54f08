"""The tree of a Monte Carlo search, in a fixed amount of memory."""

import mmap
from typing import Final

from ....games.fast.position import MoveList

NODE_BYTES: Final = 48
ROOT: Final = 0
OPEN: Final = -1  # in place of a distance, for a node that is not solved
BANNED: Final = -2  # likewise, for a move at the root that is not to be played
_LEAST_NODES: Final = 1024


class Tree:
    """A node stands for the move that leads to it, and its numbers are for the seat that made that move.

    The nodes lie in arrays. The children of one lie side by side, and always after it.

    A node is *solved* once its result with best play is known. Its `means` is then exact, and its `distances` has the
    plies from there to the end.
    """

    def __init__(self, mib: int, root_moves: int) -> None:
        """However small `mib` is, there is room for the moves of the root and of a few of its children."""
        self.capacity = min(max(mib * 2**20 // NODE_BYTES, 4 * root_moves + 4, _LEAST_NODES), 2**30)
        self.moves, self.firsts, self.counts, self.distances, self.marks = (
            _mapped(4 * self.capacity).cast("i") for _ in range(5)
        )
        self.visits = _mapped(8 * self.capacity).cast("q")
        self.means, self.amaf_means = (_mapped(8 * self.capacity).cast("d") for _ in range(2))
        self.amaf_visits = _mapped(4 * self.capacity).cast("f")
        self.size = 1
        self.crowded = self.capacity - self.capacity // 4
        self.least_visits = 1  # of the nodes that kept their children at the last pruning
        self._clear(ROOT, 0)

    def _clear(self, node: int, move: int) -> None:
        self.moves[node], self.distances[node] = move, OPEN
        self.firsts[node] = self.counts[node] = self.visits[node] = 0
        self.means[node] = self.amaf_visits[node] = self.amaf_means[node] = 0

    def expand(self, node: int, moves: MoveList) -> bool:
        """Give a leaf its children. Returns whether there was room."""
        if self.size + moves.count > self.capacity:
            return False
        for index in range(moves.count):
            self._clear(self.size + index, moves.moves[index])
        self.firsts[node], self.counts[node] = self.size, moves.count
        self.size += moves.count
        return True

    def children(self, node: int) -> range:
        return range(self.firsts[node], self.firsts[node] + self.counts[node])

    def child_with(self, node: int, move: int) -> int:
        """The child to which `move` leads, or -1."""
        for child in range(self.firsts[node], self.firsts[node] + self.counts[node]):
            if self.moves[child] == move:
                return child
        return -1

    # Proofs

    def has_open_child(self, node: int) -> bool:
        child, end = self.firsts[node], self.firsts[node] + self.counts[node]
        while child < end and self.distances[child] != OPEN:
            child += 1
        return child < end

    def best_solved(self, node: int) -> int:
        """The best of the solved children, or -1. Of equal ones it is the quickest, unless they are below 0."""
        best = -1
        for child in range(self.firsts[node], self.firsts[node] + self.counts[node]):
            if self.distances[child] >= 0 and (best < 0 or self._is_better(child, best)):
                best = child
        return best

    def _is_better(self, node: int, other: int) -> bool:
        if self.means[node] != self.means[other]:
            return self.means[node] > self.means[other]
        if self.means[node] < 0:
            return self.distances[node] > self.distances[other]
        return self.distances[node] < self.distances[other]

    def forget_proofs(self) -> None:
        """The endings stay solved."""
        for node in range(self.size):
            if self.distances[node] > 0:
                self.distances[node] = OPEN

    # Freeing memory

    def keep_only(self, node: int) -> None:
        """Make `node` the root. With -1, only a new root is left."""
        if node < 0:
            self.size = 1
            self._clear(ROOT, 0)
        self._compact(max(node, ROOT), 0)
        self.distances[ROOT] = OPEN
        self.crowded = self.capacity - self.capacity // 4

    def prune(self) -> None:
        """Free half of the memory, by making leaves of the nodes that have been visited least."""
        self.least_visits = max(self.least_visits // 4, 1)
        while self.size > self.capacity // 2 and self.least_visits <= self.visits[ROOT]:
            self.least_visits *= 2
            self._compact(ROOT, self.least_visits)
        self.crowded = max(self.capacity - self.capacity // 4, self.size + self.capacity // 8)

    def _compact(self, root: int, least_visits: int) -> None:
        """Slide what is kept to the front, in one pass. A solved node keeps its children, which are its proof.

        A node that is to be kept is marked with the new place of its parent, plus 1.
        """
        for node in range(root, self.size):
            self.marks[node] = 0
        kept = 0
        for node in range(root, self.size):
            if node != root and not self.marks[node]:
                continue
            first, count = self.firsts[node], self.counts[node]
            if node != root and self.visits[node] < least_visits and self.distances[node] < 0:
                count = 0
            for child in range(first, first + count):
                self.marks[child] = kept + 1
            self._copy(node, kept)
            self.firsts[kept], self.counts[kept] = 0, count
            if node != root and not self.firsts[self.marks[node] - 1]:
                self.firsts[self.marks[node] - 1] = kept
            kept += 1
        self.size = kept

    def _copy(self, node: int, place: int) -> None:
        self.moves[place], self.distances[place] = self.moves[node], self.distances[node]
        self.visits[place], self.means[place] = self.visits[node], self.means[node]
        self.amaf_visits[place], self.amaf_means[place] = self.amaf_visits[node], self.amaf_means[node]


def _mapped(size: int) -> memoryview:
    """Mapped memory costs nothing until it is used."""
    return memoryview(mmap.mmap(-1, size, access=mmap.ACCESS_COPY))
