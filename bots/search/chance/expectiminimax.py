"""Expectiminimax: alpha-beta in which a roll is worth the average of its outcomes.

There are two sides: the searcher, and any other seats, who want its utility to be the least. Values are for the side
to move, or the side that a roll is for. An estimate counts at its true size, and an ending is worth its utility.

An average can be cut off only if its unseen outcomes are bounded. The bounds come from the game's `max_utility`.
"""

import math
from collections.abc import Callable
from typing import Final

from ....games.fast import bits
from ....games.fast.position import MoveList, Position
from ....games.fast.vector import Roll, VectorPosition
from .. import sampling, scores, table
from ..alphabeta import Mode
from ..multiplayer.vector_table import VectorTable
from ..tree_search import TreeSearch
from .bounds import OutcomeBounds

INFINITE: Final = math.inf
ROUNDING: Final = 1e-12  # A window is widened by this part of its ends, so that rounding cannot close it.


class Expectiminimax(TreeSearch):
    """`Mode.PLAIN` cuts off no average, and only `Mode.FULL` samples a roll.

    A table entry's first value is its score, and its `plies` say what kind of bound that is.
    """

    def __init__(
        self, position: VectorPosition, memory: VectorTable, mode: Mode, poll: Callable[[int], int], salt: int = 0
    ) -> None:
        TreeSearch.__init__(self, position.most_moves, poll, salt ^ bits.mix(position.turn + 1))
        self.position = position
        self.table = memory
        self.samples = mode is Mode.FULL
        self.seat = position.turn
        self.bounds: list[OutcomeBounds] = []  # one for each ply reached so far
        # The searcher's best and worst endings. Unless an estimate proves otherwise, they bound every value too.
        self.best_ending = position.max_utility()
        self.worst_ending = -self.best_ending if position.is_opposed() else -INFINITE
        self.ceiling, self.floor = self.best_ending, self.worst_ending
        self.out_of_bounds = False
        if mode is Mode.PLAIN:
            self._drop_bounds()
        self.best_score = 0.0
        memory.begin_search(1)

    def run(self, depth: int) -> None:
        """Search an unfinished position. Each better move becomes `best_move`, which is thus good even after a stop."""
        guesses = self.guesses
        score = self._node(min(depth, scores.MOST_PLIES), -INFINITE, INFINITE, 0)
        if self.out_of_bounds:
            self._drop_bounds()
            return self.run(depth)
        if not self.stopped:
            self.best_score, self.settled = score, self.guesses == guesses
        return None

    def _drop_bounds(self) -> None:
        """Every key changes, since the table's entries may rest on the bounds."""
        self.ceiling, self.floor = INFINITE, -INFINITE
        self.salt = bits.mix(self.salt)
        self.stopped = self.out_of_bounds = False

    def table_move(self, position: Position) -> int | None:
        return self.table.legal_move(position, self.salt)

    def _node(self, depth: int, alpha: float, beta: float, ply: int) -> float:
        """A result between `alpha` and `beta` is the value. One at or beyond either is a bound on it."""
        position = self.position
        if self.nodes >= self.next_poll or (position.may_be_slow and position.overdue()):
            self._poll()
            if self.stopped:
                return 0
        self.nodes += 1

        # 1. The game may be over, or the horizon reached. A repetition never counts as settled.
        if position.can_repeat and ply > 0 and position.repeats():
            self.guesses += 1
            return 0
        if ply > 0 and (position.seen_finished() if position.may_be_slow and depth <= 0 else position.finished()):
            return self._side() * position.final_value(self.seat)
        if depth <= 0:
            self.guesses += 1
            score = position.estimated_value(self.seat)
            if score > self.ceiling or score < self.floor:
                self.stopped = self.out_of_bounds = True
            return self._side() * score

        # 2. The transposition table may hold the answer, or else a move to try first.
        key, first = position.key() ^ self.salt, self.best_move
        if ply > 0 and self.table.probe(key):
            if self._table_decides(depth, alpha, beta):
                return self.table.values[self.table.start]
            first = self.table.move

        # 3. A roll is worth the average of its outcomes, and a choice the best of its moves.
        guesses = self.guesses
        roll = self._roll_for(ply)
        if position.find_roll(roll):
            if ply == 0:
                self.best_move = roll.likeliest()
            if self.samples and sampling.sample(roll, depth):
                self.guesses += 1
            score, move = self._average(roll, depth, alpha, beta, ply), 0
        else:
            moves = self._moves_for(ply, first)
            score, move = self._best(moves, depth, alpha, beta, ply), moves.moves[0]

        bound = table.UPPER_BOUND if score <= alpha else table.LOWER_BOUND if score >= beta else table.EXACT
        if not self.stopped and self.table.claim(key, move, bound, table.SETTLED if self.guesses == guesses else depth):
            self.table.values[self.table.start] = score
        return score

    def _table_decides(self, depth: int, alpha: float, beta: float) -> bool:
        score, bound = self.table.values[self.table.start], self.table.plies
        if self.table.depth < depth:
            return False
        if (bound == table.LOWER_BOUND and score < beta) or (bound == table.UPPER_BOUND and score > alpha):
            return False
        self.cutoffs += 1
        if self.table.depth != table.SETTLED:
            self.guesses += 1
        return True

    def _best(self, moves: MoveList, depth: int, alpha: float, beta: float, ply: int) -> float:
        """Alpha-beta over the moves. It leaves the best of them first in the list."""
        guesses, best = self.guesses, -INFINITE
        greatest = self.best_ending if self._side() > 0 else -self.worst_ending
        nearly_greatest = greatest - ROUNDING * (1 + abs(greatest)) if greatest < INFINITE else INFINITE
        for index in range(moves.count):
            earlier_guesses = self.guesses
            score = self._after(moves.moves[index], depth, min(alpha, nearly_greatest), beta, ply)
            if self.stopped:
                break
            # A move that is sure to bring the best ending leaves nothing to look for, whatever was guessed of others.
            is_sure = self.guesses == earlier_guesses and score >= greatest
            if is_sure or score > alpha:
                moves.moves[0], moves.moves[index] = moves.moves[index], moves.moves[0]
                if ply == 0:
                    self.best_move, self.best_score = moves.moves[0], score
            if is_sure:
                self.guesses = guesses
                return score
            best, alpha = max(best, score), max(alpha, score)
            if alpha >= beta:
                break
        return best

    def _average(self, roll: Roll, depth: int, alpha: float, beta: float, ply: int) -> float:
        """Star1: stop once the outcomes so far put the average outside the window, whatever the rest may bring."""
        bounds = self._bounds_for(ply)
        if self._side() > 0:
            bounds.reset(roll.outcomes.count, self.floor, self.ceiling)
        else:
            bounds.reset(roll.outcomes.count, -self.ceiling, -self.floor)
        if depth > 1 and self.floor > -INFINITE:
            self._probe_outcomes(roll, bounds, depth, alpha, beta, ply)
        bounds.add_up(roll)

        total = weight = 0.0
        for index in range(roll.outcomes.count):
            probability, least, most = roll.probabilities[index], bounds.least[index], bounds.most[index]
            # This outcome's own window: at or below `low` the average fails low, and at or above `high` it fails high.
            low = (alpha - total - bounds.most_after[index]) / probability
            high = (beta - total - bounds.least_after[index]) / probability
            score = most if most <= low else least
            if low < most and least < high and least < most and not self.stopped:
                low_end, high_end = low - ROUNDING * abs(low), high + ROUNDING * abs(high)
                score = self._after(roll.outcomes.moves[index], depth, max(low_end, least), min(high_end, most), ply)
                score = max(least, min(score, most))
            if self.stopped:
                return 0
            total += probability * score
            weight += probability
            if score <= low:
                return min(total + bounds.most_after[index], alpha)
            if score >= high:
                return max(total + bounds.least_after[index], beta)
        return total / weight

    def _probe_outcomes(
        self, roll: Roll, bounds: OutcomeBounds, depth: int, alpha: float, beta: float, ply: int
    ) -> None:
        """Star2: try one move after each outcome. Its mover can get at least that, which may be enough to cut off."""
        position, side, greatest = self.position, self._side(), self.ceiling
        least, most = -greatest, greatest  # of the average
        for index in range(roll.outcomes.count):
            probability = roll.probabilities[index]
            position.push(roll.outcomes.moves[index])
            if self._side() == side and beta < greatest:
                bounds.least[index] = self._probe(depth - 1, (beta - least) / probability - greatest, ply + 1)
                least += probability * (bounds.least[index] + greatest)
            elif self._side() != side and alpha > -greatest:
                bounds.most[index] = -self._probe(depth - 1, (most - alpha) / probability - greatest, ply + 1)
                most -= probability * (greatest - bounds.most[index])
            position.pop()
            if least >= beta or most <= alpha or self.stopped:
                break

    def _probe(self, depth: int, enough: float, ply: int) -> float:
        """Return a lower bound for the side to move. It need not be raised past `enough`."""
        position, greatest = self.position, self.ceiling
        if enough <= -greatest or position.finished() or position.find_roll(self._roll_for(ply)):
            return -greatest
        first = self.table.move if self.table.peek(position.key() ^ self.salt) else 0
        score = self._after(self._moves_for(ply, first).moves[0], depth, -greatest, enough, ply)
        return max(-greatest, min(score, greatest))

    def _after(self, move: int, depth: int, alpha: float, beta: float, ply: int) -> float:
        """The value of a move or an outcome, for the side whose turn it is before it."""
        side = self._side()
        self.position.push(move)
        if self._side() == side:
            score = self._node(depth - 1, alpha, beta, ply + 1)
        else:
            score = -self._node(depth - 1, -beta, -alpha, ply + 1)
        self.position.pop()
        return score

    def _side(self) -> int:
        return 1 if self.position.turn == self.seat else -1

    def _moves_for(self, ply: int, first: int) -> MoveList:
        moves = self._list_for(ply)
        self.position.generate(moves)
        for index in range(moves.count):
            if moves.moves[index] == first:
                moves.moves[0], moves.moves[index] = first, moves.moves[0]
        return moves

    def _bounds_for(self, ply: int) -> OutcomeBounds:
        if ply >= len(self.bounds):
            self._add_bounds(ply)
        return self.bounds[ply]

    def _add_bounds(self, ply: int) -> None:
        self.bounds += [OutcomeBounds() for _ in range(len(self.bounds), ply + 1)]
