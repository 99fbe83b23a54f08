"""Counts move sequences, and plays random matches: the two standard tests of the rules and their speed."""

from collections.abc import Callable
from typing import Final

from . import bits
from .position import MoveList, Position
from .vector import VectorPosition

BLOCK_DEPTH: Final = 4
FEWEST_SLOTS: Final = 1 << 12
MOST_SLOTS: Final = 1 << 22


def perft(position: Position, depth: int, on_block: Callable[[], object]) -> int:
    """How many sequences of exactly `depth` moves there are. Rules that call a draw are ignored.

    `on_block` is called every so often. Compiled code notices Ctrl-C only inside such a call.
    """
    return Counter(position, depth, on_block).count(depth) if depth > 0 else 1


def random_playouts(position: VectorPosition, count: int, most_plies: int) -> int:
    """Play so many matches from here with every move equally likely, and return their plies in all."""
    scratch, total = MoveList(position.most_moves), 0
    for _ in range(count):
        plies = 0
        while plies < most_plies and not position.finished():
            position.push(position.move_at(float(bits.mix(total + plies + 1) >> 33) / 2147483648.0, scratch))
            plies += 1
        total += plies
        for _ in range(plies):
            position.pop()
    return total


class Counter:
    """Where a position `has_full_key`, it remembers the counts, so that one that is met again is not counted again."""

    def __init__(self, position: Position, depth: int, on_block: Callable[[], object]) -> None:
        self.position = position.copy()
        self.lists = [MoveList(position.most_moves) for _ in range(depth)]
        self.on_block = on_block
        self.remembers = position.has_full_key
        self.slots, self.stored = FEWEST_SLOTS, 0
        self.known = _table(self.slots)

    def _grow(self) -> None:
        """The table starts small, since memory costs time when it is first used."""
        old = self.known
        self.slots, self.stored = 4 * self.slots, 0
        self.known = _table(self.slots)
        for index in range(0, len(old), 2):
            if old[index]:
                self._remember(old[index], old[index + 1])

    def count(self, depth: int) -> int:
        return self._count(depth)

    def _count(self, depth: int) -> int:
        position, moves = self.position, self.lists[depth - 1]
        if depth == 1:
            return position.count_moves(moves)
        key = 0
        if self.remembers:
            key = bits.mix(position.key() ^ depth) | 1
            if self.known[self._slot(key)] == key:
                return self.known[self._slot(key) + 1]
        if depth == BLOCK_DEPTH:
            self.on_block()
        position.generate(moves)
        total = 0
        for index in range(moves.count):
            position.push(moves.moves[index])
            total += self._count(depth - 1)
            position.pop()
        if self.remembers:
            self._remember(key, total)
        return total

    def _slot(self, key: int) -> int:
        return 2 * ((key >> 1) & (self.slots - 1))

    def _remember(self, key: int, total: int) -> None:
        self.known[self._slot(key)], self.known[self._slot(key) + 1] = key, total
        self.stored += 1
        if 2 * self.stored > self.slots and self.slots < MOST_SLOTS:
            self._grow()


def _table(slots: int) -> memoryview:
    """Each slot has a key and a count."""
    return memoryview(bytearray(16 * slots)).cast("Q")
