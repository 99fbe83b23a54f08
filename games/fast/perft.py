"""Counts move sequences: the standard test of move generation."""

import mmap
from collections.abc import Callable
from typing import Final

from . import bits
from .position import MoveList, Position

BLOCK_DEPTH: Final = 4
SLOTS: Final = 1 << 16


def perft(position: Position, depth: int, on_block: Callable[[], object]) -> int:
    """How many sequences of exactly `depth` moves there are. Rules that call a draw are ignored.

    `on_block` is called every so often. Compiled code notices Ctrl-C only inside such a call.
    """
    return Counter(position, depth, on_block).count(depth) if depth > 0 else 1


class Counter:
    """Where a position `has_full_key`, it remembers the counts, so that one that is met again is not counted again."""

    def __init__(self, position: Position, depth: int, on_block: Callable[[], object]) -> None:
        self.position = position.copy()
        self.lists = [MoveList(position.most_moves) for _ in range(depth)]
        self.on_block = on_block
        self.remembers = position.has_full_key
        self.known = memoryview(mmap.mmap(-1, 16 * SLOTS, access=mmap.ACCESS_COPY)).cast("Q")  # keys and counts

    def count(self, depth: int) -> int:
        return self._count(depth)

    def _count(self, depth: int) -> int:
        position, moves = self.position, self.lists[depth - 1]
        if depth == 1:
            return position.count_moves(moves)
        key = slot = 0
        if self.remembers:
            key = bits.mix(position.key() ^ depth) | 1
            slot = 2 * ((key >> 1) & (SLOTS - 1))
            if self.known[slot] == key:
                return self.known[slot + 1]
        if depth == BLOCK_DEPTH:
            self.on_block()
        position.generate(moves)
        total = 0
        for index in range(moves.count):
            position.push(moves.moves[index])
            total += self._count(depth - 1)
            position.pop()
        if self.remembers:
            self.known[slot], self.known[slot + 1] = key, total
        return total
