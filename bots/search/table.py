"""The transposition table: a fixed block of memory that remembers searched positions between moves.

A bucket is four entries in one cache line. The key's high bits choose the bucket; an entry is two words:

    head:  the key's low 48 bits | age (8) | work (8)
    data:  score (32) | move (16) | depth (8) | bound (8)

`work` is the logarithm of the nodes that the entry took to find, and `age` tells which search found it.
"""

from __future__ import annotations

import mmap
import sys
from contextlib import suppress
from typing import TYPE_CHECKING, Final

from ...games.fast import bits

if TYPE_CHECKING:
    from .heuristics.histories import Histories

# What a stored score says about the true one. An empty entry has bound 0.
UPPER_BOUND: Final = 1
LOWER_BOUND: Final = 2
EXACT: Final = 3

SETTLED: Final = 255  # the depth of a result that rests on no estimate, and so holds at any depth
NO_MOVE: Final = 0xFFFF

CHECK_MASK: Final = (1 << 48) - 1
SCORE_BIAS: Final = 1 << 31
MOST_WORK: Final = 64


def _allocate(size: int) -> mmap.mmap:
    """Memory that begins on a page. A probe is mostly a wait for memory, and large pages shorten it."""
    if sys.platform != "linux":
        return mmap.mmap(-1, size)
    memory = mmap.mmap(-1, size, flags=mmap.MAP_PRIVATE)
    with suppress(OSError):
        memory.madvise(mmap.MADV_HUGEPAGE)
    return memory


class TranspositionTable:
    """After a successful `probe`, the entry is in `score`, `move`, `depth` and `bound`."""

    def __init__(self, mebibytes: int) -> None:
        """A size of 0 gives a table that remembers nothing."""
        self.buckets = mebibytes * 16384
        self.memory = _allocate(max(mebibytes, 1) << 20)
        self.words = memoryview(self.memory).cast("Q")
        self.age = 0
        self.histories: Histories | None = None  # kept here, so that they last as long as the entries
        self.probes = self.hits = self.used = 0
        self.score = self.move = self.depth = self.bound = 0
        self._wipe()  # touches every page now, and not while a clock runs

    def _wipe(self) -> None:
        zeros = bytes(1 << 20)
        self.memory.seek(0)
        for _ in range(self.buckets // 16384):
            self.memory.write(zeros)

    def clear(self) -> None:
        if self.used:
            self._wipe()
        self.age = self.used = 0
        self.histories = None

    def begin_search(self) -> None:
        self.age = (self.age + 1) & 0xFF
        self.probes = self.hits = 0

    def fill(self) -> float:
        """The share of entries in use."""
        return float(self.used) / float(4 * self.buckets) if self.buckets else 0.0

    def _bucket(self, key: int) -> int:
        return 8 * (((key >> 32) * self.buckets) >> 32)

    def prefetch(self, key: int) -> None:
        """Begin to load the bucket, so that other work can be done while it comes."""
        bits.prefetch(self.words[self._bucket(key)])

    def probe(self, key: int) -> bool:
        self.probes += 1
        if not self.fetch(key):
            return False
        self.hits += 1
        return True

    def peek(self, key: int) -> bool:
        """Call `fetch` from Python, which cannot call that inlined function itself."""
        return self.fetch(key)

    def fetch(self, key: int) -> bool:
        """Look `key` up, without counting that as a probe."""
        if not self.buckets:
            return False
        start = self._bucket(key)
        for index in range(start, start + 8, 2):
            if self.words[index] >> 16 == (key & CHECK_MASK) and self.words[index + 1]:
                data = self.words[index + 1]
                self.score = (data >> 32) - SCORE_BIAS
                self.move = (data >> 16) & 0xFFFF
                self.depth = (data >> 8) & 0xFF
                self.bound = data & 0xFF
                return True
        return False

    def store(self, key: int, score: int, move: int, depth: int, bound: int, nodes: int) -> None:
        if not self.buckets:
            return
        index = self._entry_to_replace(key)
        if not self.words[index + 1]:
            self.used += 1
        elif move == NO_MOVE and self.words[index] >> 16 == (key & CHECK_MASK):
            move = (self.words[index + 1] >> 16) & 0xFFFF
        data = score + SCORE_BIAS
        self.words[index] = ((key & CHECK_MASK) << 16) | (self.age << 8) | bits.highest(nodes | 1)
        self.words[index + 1] = (((((data << 16) | (move & 0xFFFF)) << 8) | depth) << 8) | bound

    def _entry_to_replace(self, key: int) -> int:
        """The replacement policy: an empty entry or the position's own, or else the one of least worth.

        An entry of an earlier search is worth less than any of this one. Then the one that took less work is.
        """
        victim = start = self._bucket(key)
        least = 2 * MOST_WORK
        for index in range(start, start + 8, 2):
            head = self.words[index]
            if not self.words[index + 1] or head >> 16 == (key & CHECK_MASK):
                return index
            worth = head & 0xFF
            if ((head >> 8) & 0xFF) == self.age:
                worth += MOST_WORK
            if worth < least:
                victim, least = index, worth
        return victim
