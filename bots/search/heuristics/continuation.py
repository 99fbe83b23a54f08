"""Continuation history: how often a move has cut off after the same earlier move, wherever in the tree.

A move has three records: after the last move, after the one before that, and after any. They share one small
table, in which each context starts at a scattered place. Records that collide only blur the order of moves.
"""

from array import array
from typing import Final

from ....games.fast.position import MoveList
from .. import scores

MASK: Final = 0xFFFF
LIMIT: Final = 8000  # of a record, either way. A score is an eighth of the sum of three.
SCATTER: Final = 40503  # 2 ** 16 over the golden ratio
NULL_MOVE: Final = 0xFFF  # stands in the line for a null move


class ContinuationHistory:
    def __init__(self, wanted: bool) -> None:
        self.records = array("h", [0]) * (MASK + 1 if wanted else 1)
        self.line = array("i", [0]) * (scores.MOST_PLIES + 3)  # by ply + 2

    def record_move(self, move: int, ply: int, seat: int) -> None:
        """Note that the line being searched goes on with `move`."""
        self.line[ply + 2] = ((move & 0xFFF) << 1) | (seat & 1)

    def score(self, move: int, ply: int, seat: int) -> int:
        """Return from -3,000 for a move that always fails here to 3,000 for one that always cuts off."""
        total = 0
        for back in range(3):
            total += self.records[self._slot(move, ply, seat, back)]
        return total >> 3

    def add_hints(self, moves: MoveList, ply: int, seat: int) -> None:
        for index in range(moves.count):
            moves.hints[index] += self.score(moves.moves[index], ply, seat)

    def update(self, moves: MoveList, best: int, depth: int, ply: int, seat: int) -> None:
        """The move at index `best` cut off, after those before it had failed to."""
        share = min(4 * depth * (depth + 1), 160)  # of 1,024
        for index in range(best + 1):
            goal = LIMIT if index == best else -LIMIT
            for back in range(3):
                slot = self._slot(moves.moves[index], ply, seat, back)
                self.records[slot] += ((goal - self.records[slot]) * share) >> 10

    def _slot(self, move: int, ply: int, seat: int, back: int) -> int:
        context = (self.line[ply + 2 - back] << 1) | (back & 1) if back else 0x4000 | (seat & 1)
        return (context * SCATTER + (move & 0xFFF)) & MASK
