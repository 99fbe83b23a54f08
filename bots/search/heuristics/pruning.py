"""What the search may leave out or look at less deeply, going by the evaluation of the node itself.

All of it is guesswork, and serves only a game that sets `futility_margin`, in whose units the margins are.
None of it applies where a win or a loss is at stake, which no evaluation can foresee.
"""

import math
from array import array
from typing import Final

from ....games.fast.position import MoveList, Position
from .. import scores, table
from . import ordering
from .corrections import CorrectionHistory

SHALLOW: Final = 7  # the greatest depth at which anything is left out
# In 64ths, by a depth or by a move's place in the order.
LOGARITHMS: Final = [round(64 * math.log(max(number, 1))) for number in range(64)]


class Pruning:
    """It looks at `position` wherever the search has taken that. `evaluate_node` comes first at each node."""

    def __init__(self, position: Position, corrections: CorrectionHistory) -> None:
        self.position = position
        self.corrections = corrections
        self.estimates = array("i", [0]) * (scores.MOST_PLIES + 1)  # by ply, for seat 0
        self.calm = array("i", [0]) * (scores.MOST_PLIES + 1)  # whether the mover is free of threats

    def evaluate_node(self, ply: int) -> None:
        self.calm[ply] = not self.position.threatened()
        if self.calm[ply]:
            estimate = self.corrections.evaluate(self.position)
            self.estimates[ply] = -estimate if self.position.turn else estimate
        else:
            self.estimates[ply] = self.estimates[max(ply - 2, 0)]

    def estimate(self, ply: int) -> int:
        return -self.estimates[ply] if self.position.turn else self.estimates[ply]

    def contradicts(self, score: int, bound: int, ply: int) -> bool:
        """Whether a search's result shows the estimate to be out."""
        side = table.LOWER_BOUND if score > self.estimate(ply) else table.UPPER_BOUND
        return (bound & side) != 0 and not scores.is_decisive(score)

    def update_correction(self, score: int, bound: int, move: int, depth: int, ply: int) -> None:
        """Learn from the node's result. A score that a capture brought is no fault of the evaluation's."""
        if (
            self.calm[ply]
            and self.contradicts(score, bound, ply)
            and (bound == table.UPPER_BOUND or self.position.quiet(move))
        ):
            self.corrections.update(self.position, score - self.estimate(ply), depth)

    def _improving(self, ply: int) -> int:
        """1 if the mover stands better than two plies ago, which makes a cutoff likelier. Otherwise 0."""
        change = self.estimates[ply] - self.estimates[max(ply - 2, 0)]
        return 1 if (-change if self.position.turn else change) > 0 else 0

    def reverse_futility_holds(self, estimate: int, depth: int, beta: int, ply: int) -> bool:
        """Return whether the mover is so far above `beta` that `depth` plies will hardly undo it."""
        if depth > SHALLOW or not self.calm[ply] or scores.is_decisive(beta):
            return False
        return estimate - self.position.futility_margin * (2 * depth - self._improving(ply)) // 2 >= beta

    def prune_moves(self, moves: MoveList, start: int, depth: int, alpha: int, ply: int) -> bool:
        """Drop hopeless moves from `start` on, until the best that is left is worth a search. True if any went."""
        if depth > SHALLOW or not self.calm[ply] or scores.is_decisive(alpha):
            return False
        position, count = self.position, moves.count
        # Quiet moves go when many have failed already (late-move pruning), or the mover is far behind (futility).
        late = start >= ((4 + depth * depth) * (2 + self._improving(ply))) >> 1
        if late or self.estimate(ply) + position.futility_margin * (3 * depth + 2) // 2 <= alpha:
            moves.count = start
            for index in range(start, count):
                move = moves.moves[index]
                if not position.quiet(move) or position.forcing(move):
                    moves.moves[moves.count], moves.hints[moves.count] = move, moves.hints[index]
                    moves.count += 1
        # Static exchange pruning: so does any move that gives away more than the plies left could make up.
        bearable = -position.futility_margin * (depth + 1)
        while start < moves.count and position.static_exchange(ordering.pick(moves, start)) < bearable:
            moves.count -= 1
            moves.moves[start], moves.hints[start] = moves.moves[moves.count], moves.hints[moves.count]
        return moves.count < count

    def delta_bound(self, move: int, estimate: int) -> int:
        """Delta pruning: the most to expect of a noisy move, in a position that looks worth `estimate`."""
        return estimate + self.position.gain(move) + 2 * self.position.futility_margin

    def reduction(self, index: int, depth: int, alpha: int, beta: int, history: int, ply: int) -> int:
        """Return the late-move reduction of a quiet move: more plies when it is late, deep or has a poor history."""
        if scores.is_decisive(alpha):
            return 0
        amount = ((LOGARITHMS[min(depth, 63)] * LOGARITHMS[min(index + 1, 63)]) >> 3) + 512 - history  # in 1,024ths
        if alpha + 1 < beta:
            amount -= 1024
        if not self._improving(ply):
            amount += 512
        return max(0, min(amount >> 10, depth - 2))
