"""What a user's rules have answered lately, so that the search need not ask twice.

Iterative deepening and transpositions bring a search to most states again and again, and a call to a user's code
costs as much as ten to a hundred nodes of a built-in game. The memory is fixed, and holds no Python object.
A question is a 64-bit word, and a later one takes the slot of an earlier one.
"""

import mmap
from typing import Final

from ..fast.position import MoveList

SLOTS: Final = 1 << 18
RING: Final = 1 << 19  # moves, of all the lists together
LONGEST_LIST: Final = (1 << 12) - 1


class RuleCache:
    """After a successful `recall`, the answer is in `found`."""

    def __init__(self) -> None:
        # Mapped memory costs nothing until it is used.
        slots = memoryview(mmap.mmap(-1, 16 * SLOTS, access=mmap.ACCESS_COPY))
        self.words, self.numbers = slots.cast("Q"), slots.cast("d")
        self.ring = memoryview(mmap.mmap(-1, 4 * RING, access=mmap.ACCESS_COPY)).cast("i")
        self.written = 0
        self.found = 0

    def recall(self, question: int) -> bool:
        slot = 2 * (question & (SLOTS - 1))
        self.found = self.words[slot + 1]
        return self.words[slot] == (question | 1)  # the low bit is in the slot's number; 0 is an empty slot

    def keep(self, question: int, answer: int) -> None:
        slot = 2 * (question & (SLOTS - 1))
        self.words[slot], self.words[slot + 1] = question | 1, answer

    def found_number(self, question: int) -> float:
        """After a successful `recall`, the answer that `keep_number` was given."""
        return self.numbers[2 * (question & (SLOTS - 1)) + 1]

    def keep_number(self, question: int, answer: float) -> None:
        slot = 2 * (question & (SLOTS - 1))
        self.words[slot], self.numbers[slot + 1] = question | 1, answer

    def recall_moves(self, question: int, out: MoveList) -> bool:
        if not self.recall(question):
            return False
        start, count = self.found >> 12, self.found & LONGEST_LIST
        if self.written - start > RING:
            return False
        out.reserve(count)
        for index in range(count):
            out.moves[index] = self.ring[(start + index) & (RING - 1)]
        out.count = count
        return True

    def keep_moves(self, question: int, moves: MoveList) -> None:
        if moves.count <= LONGEST_LIST:
            self.keep(question, (self.written << 12) | moves.count)
            for index in range(moves.count):
                self.ring[(self.written + index) & (RING - 1)] = moves.moves[index]
            self.written += moves.count
