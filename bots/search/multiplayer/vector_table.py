"""The transposition table of max^n and of expectiminimax. Its values are real numbers, up to one for each seat.

A bucket is two entries. Once both are in use, the first is kept for the deepest result of this search,
and the second takes the rest. An entry is two words, with its values at the same index of another block:

    the key,    move (32) | plies (16) | depth (8) | age (8)
"""

import mmap
from typing import Final

from ....games.fast.position import Position, legal_moves

NARROWEST: Final = 4  # seats; so a bot that plays several games seldom has to begin again


class VectorTable:
    """After a successful `probe`, the entry is in `move`, `plies`, `depth`, and in `values` from `start` on."""

    def __init__(self, mebibytes: int) -> None:
        """A size of 0 gives a table that remembers nothing. No memory is taken before the first search."""
        self.size = mebibytes << 20
        self.probes = self.hits = 0
        self.move = self.plies = self.depth = self.start = 0
        self.clear()

    def clear(self) -> None:
        self.buckets = self.width = self.used = self.age = 0

    def begin_search(self, players: int) -> None:
        if players > self.width:
            self.width = max(players, NARROWEST)
            self.buckets = self.size // (16 * (2 + self.width))
            self.used = 0
            entries = 2 * self.buckets + 1  # mmap refuses a size of 0
            self.words = memoryview(mmap.mmap(-1, 16 * entries, access=mmap.ACCESS_COPY)).cast("Q")
            self.values = memoryview(mmap.mmap(-1, 8 * self.width * entries, access=mmap.ACCESS_COPY)).cast("d")
        self.age = (self.age + 1) & 0xFF
        self.probes = self.hits = 0

    def fill(self) -> float:
        """The share of entries in use."""
        return float(self.used) / float(2 * self.buckets) if self.buckets else 0.0

    def _bucket(self, key: int) -> int:
        return 2 * (((key >> 32) * self.buckets) >> 32)

    def probe(self, key: int) -> bool:
        self.probes += 1
        if not self.peek(key):
            return False
        self.hits += 1
        return True

    def peek(self, key: int) -> bool:
        """Look `key` up, without counting that as a probe."""
        if not self.buckets:
            return False
        first = self._bucket(key)
        for entry in range(first, first + 2):
            data = self.words[2 * entry + 1]
            if data and self.words[2 * entry] == key:
                self.move = data >> 32
                self.plies = (data >> 16) & 0xFFFF
                self.depth = (data >> 8) & 0xFF
                self.start = entry * self.width
                return True
        return False

    def legal_move(self, position: Position, salt: int) -> int | None:
        """Return the move that is stored for `position`, if it has one."""
        if self.peek(position.key() ^ salt) and self.move in legal_moves(position).values():
            return self.move
        return None

    def claim(self, key: int, move: int, plies: int, depth: int) -> bool:
        """Make an entry, unless there is no table. The caller then writes its values from `start` on."""
        if not self.buckets:
            return False
        entry = self._bucket(key)
        data = self.words[2 * entry + 1]
        kept = (data >> 8) & 0xFF if (data & 0xFF) == self.age else 0
        second_is_free = not self.words[2 * entry + 3] or self.words[2 * entry + 2] == key
        if data and self.words[2 * entry] != key and (kept > depth or second_is_free):
            entry += 1
        if not self.words[2 * entry + 1]:
            self.used += 1
        data = move
        self.words[2 * entry] = key
        self.words[2 * entry + 1] = (((((data << 16) | plies) << 8) | depth) << 8) | self.age
        self.start = entry * self.width
        return True
