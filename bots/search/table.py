"""The transposition table: a fixed block of memory that remembers searched positions between moves.

A bucket is four entries in one cache line. The key's high bits choose the bucket; an entry is two words:

    head:  the key's low 48 bits | age (8) | work (8)
    data:  score (32) | depth (8) | bound (8) | move (16)

`work` is the logarithm of the nodes that the entry took to find, and `age` tells which search found it.

Several processes may share a table, with no lock, so an entry's two words may come from different writes. The head is
therefore kept XORed with the data. Such a pair then matches no key, unless the writes differed only in the move.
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
SAMPLED_BUCKETS: Final = 1024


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

    def __init__(self, mebibytes: int, shared: memoryview | None = None) -> None:
        """A size of 0 gives a table that remembers nothing. `shared` is memory of that size, which others write too."""
        self.buckets = mebibytes * 16384
        self.is_shared = shared is not None
        self.memory = memoryview(_allocate(max(mebibytes, 1) << 20)) if shared is None else shared
        self.words = self.memory.cast("Q")
        self.age = 0
        self.histories: Histories | None = None  # kept here, so that they last as long as the entries
        self.probes = self.hits = self.used = 0
        self.score = self.move = self.depth = self.bound = 0
        self._wipe()  # touches every page now, and not while a clock runs

    def _wipe(self) -> None:
        zeros = bytes(1 << 20)
        for mebibyte in range(self.buckets // 16384):
            self.memory[mebibyte << 20 : (mebibyte + 1) << 20] = zeros

    def clear(self) -> None:
        if self.used or (self.is_shared and self.age):
            self._wipe()
        self.age = self.used = 0
        self.histories = None

    def begin_search(self) -> None:
        self.age = (self.age + 1) & 0xFF
        self.probes = self.hits = 0

    def fill(self) -> float:
        """The share of entries in use. `used` counts only this process's, so a shared table is sampled."""
        if self.is_shared and self.buckets:
            return self._filled_in_sample() / (4.0 * SAMPLED_BUCKETS)
        return float(self.used) / float(4 * self.buckets) if self.buckets else 0.0

    def _filled_in_sample(self) -> int:
        filled = 0
        for entry in range(4 * SAMPLED_BUCKETS):
            filled += self.words[2 * entry + 1] != 0
        return filled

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
            data = bits.load(self.words[index + 1])
            if (self.words[index] ^ data) >> 16 == (key & CHECK_MASK) and data:
                self.score = (data >> 32) - SCORE_BIAS
                self.depth = (data >> 24) & 0xFF
                self.bound = (data >> 16) & 0xFF
                self.move = data & 0xFFFF
                return True
        return False

    def decides(self, score: int, depth: int, alpha: int, beta: int) -> bool:
        """Whether the entry just found makes a search needless. `score` is its score as seen from the root."""
        if self.depth < depth:
            return False
        if self.bound == LOWER_BOUND:
            return score >= beta
        return self.bound == EXACT or score <= alpha

    def store(self, key: int, score: int, move: int, depth: int, bound: int, nodes: int) -> None:
        if not self.buckets:
            return
        index = self._entry_to_replace(key)
        data = self.words[index + 1]
        if not data:
            self.used += 1
        elif move == NO_MOVE and (self.words[index] ^ data) >> 16 == (key & CHECK_MASK):
            move = data & 0xFFFF
        data = score + SCORE_BIAS
        data = (((((data << 8) | depth) << 8) | bound) << 16) | (move & 0xFFFF)
        self.words[index] = (((key & CHECK_MASK) << 16) | (self.age << 8) | bits.highest(nodes | 1)) ^ data
        self.words[index + 1] = data

    def _entry_to_replace(self, key: int) -> int:
        """The replacement policy: an empty entry or the position's own, or else the one of least worth.

        An entry of an earlier search is worth less than any of this one. Then the one that took less work is.
        """
        victim = start = self._bucket(key)
        least = 2 * MOST_WORK
        for index in range(start, start + 8, 2):
            head = self.words[index] ^ self.words[index + 1]
            if not self.words[index + 1] or head >> 16 == (key & CHECK_MASK):
                return index
            worth = head & 0xFF
            if ((head >> 8) & 0xFF) == self.age:
                worth += MOST_WORK
            if worth < least:
                victim, least = index, worth
        return victim
