"""Correction history: by how much the evaluation has lately been out, in positions of the same `structure`.

Structures that collide share a correction, which only blurs it.
"""

from array import array
from typing import Final

from ....games.fast.position import Position

SLOTS: Final = 4096


class CorrectionHistory:
    def __init__(self) -> None:
        self.errors = array("i", [0]) * SLOTS  # in 256ths

    def evaluate(self, position: Position) -> int:
        return position.evaluate() + (self.errors[_slot(position)] >> 8)

    def update(self, position: Position, error: int, depth: int) -> None:
        """A search of `depth` has found the position to be worth `error` more than `evaluate` said."""
        most, slot = position.futility_margin, _slot(position)
        change = max(-2 * most, min(error, 2 * most)) * min(depth + 1, 16)
        self.errors[slot] = max(-256 * most, min(self.errors[slot] + change, 256 * most))


def _slot(position: Position) -> int:
    return (position.structure() & (SLOTS - 1)) ^ (position.turn & 1)
