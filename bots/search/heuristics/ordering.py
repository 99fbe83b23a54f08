"""Which move to try next. Alpha-beta prunes the most when the best move comes first.

The table's move leads. The rest go by the game's hint, plus what this search has learned: killers, the
last two moves that cut off at the same ply, and history, how often a move has cut off anywhere.
"""

from array import array
from typing import Final

from ....games.fast.position import MoveList
from .. import scores

FIRST: Final = (1 << 31) - 1
KILLER: Final = 2000
SECOND_KILLER: Final = 1500
HISTORY_LIMIT: Final = 16_000  # kept in sixteenths, so it adds at most 1,000


class Ordering:
    def __init__(self, killers: bool = True) -> None:
        self.keeps_killers = killers
        self.killers = array("i", [-1]) * (2 * scores.MOST_PLIES)
        self.history = array("i", [HISTORY_LIMIT // 2]) * (2 * 4096)

    def add_hints(self, moves: MoveList, table_move: int, ply: int, seat: int) -> None:
        """Add the search's own knowledge to the game's hints."""
        for index in range(moves.count):
            name = moves.moves[index] & 0xFFFF
            if name == table_move:
                moves.hints[index] = FIRST
                continue
            moves.hints[index] += self.history[((name & 0xFFF) << 1) | (seat & 1)] >> 4
            if name == self.killers[2 * ply]:
                moves.hints[index] += KILLER
            elif name == self.killers[2 * ply + 1]:
                moves.hints[index] += SECOND_KILLER

    def update(self, moves: MoveList, best: int, depth: int, ply: int, seat: int) -> None:
        """The move at index `best` cut off, after those before it had failed to."""
        name = moves.moves[best] & 0xFFFF
        if self.keeps_killers and name != self.killers[2 * ply]:
            self.killers[2 * ply + 1] = self.killers[2 * ply]
            self.killers[2 * ply] = name
        # Each entry moves a share of the way to its limit, a larger share for a deeper search.
        step = min(depth * depth, 128)
        slot = ((name & 0xFFF) << 1) | (seat & 1)
        self.history[slot] += ((HISTORY_LIMIT - self.history[slot]) * step) >> 10
        for index in range(best):
            slot = ((moves.moves[index] & 0xFFF) << 1) | (seat & 1)
            self.history[slot] -= (self.history[slot] * step) >> 10


def pick(moves: MoveList, start: int) -> int:
    """Bring the best of the moves from `start` on to `start`. Most nodes cut off before a sort would pay."""
    best = start
    for index in range(start + 1, moves.count):
        if moves.hints[index] > moves.hints[best]:
            best = index
    move, hint = moves.moves[best], moves.hints[best]
    moves.moves[best], moves.hints[best] = moves.moves[start], moves.hints[start]
    moves.moves[start], moves.hints[start] = move, hint
    return move
