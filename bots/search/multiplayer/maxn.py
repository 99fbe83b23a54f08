"""Max^n: a value has a number for each seat, and the seat to move takes the child in which its own is highest.

Nothing can be pruned, since what is bad for one seat says nothing of the others.

A value is an *ending*, made of utilities, or a *guess*, made of estimates. The two need not be on one scale, so a node
finds the best of each kind, and only then chooses between those two. Values are rows of one array, two for each ply.

A roll averages its outcomes, so a game with chance must have one scale. There every value is kept as a guess.
"""

import math
from array import array
from collections.abc import Callable
from typing import Final

from ....games.fast import bits
from ....games.fast.position import Position
from ....games.fast.vector import Payoffs, Roll, VectorPosition
from .. import sampling, scores, table
from ..alphabeta import Mode
from ..tree_search import TreeSearch
from .vector_table import VectorTable

GUESS: Final = 0xFFFF  # in place of the plies to the end
TRUST: Final = 0.25  # the chance that an opponent finds the best of its plausible moves, rather than any


class MaxN(TreeSearch):
    """Of moves that are equal for the mover it keeps the first.

    In `Mode.FULL` it prefers the one that leaves its best rival the least, as that is how matches are scored. And
    where the end is out of reach, it tries only its own `promising` moves, and hedges over others' `plausible` ones.
    """

    def __init__(
        self, position: VectorPosition, memory: VectorTable, mode: Mode, poll: Callable[[int], int], salt: int = 0
    ) -> None:
        TreeSearch.__init__(self, position.most_moves, poll, salt)
        self.position = position
        self.players = position.players
        self.table = memory
        self.selective = mode is Mode.FULL
        self.searcher = position.turn
        if self.selective and position.plies_left():  # a hedged value holds for one searcher only
            self.salt ^= bits.mix(self.searcher + 1)
        self.best_ending = position.max_utility() if position.has_chance else math.inf
        self.payoffs = Payoffs(self.players)
        self.rows = array("d", [0]) * (self.players * 2 * (scores.MOST_PLIES + 1))
        self.plies = array("i", [0]) * (2 * (scores.MOST_PLIES + 1))  # by row
        self.sums = array("d", [0]) * (self.players * scores.MOST_PLIES)  # for each ply, of its children's guesses
        self.prefers_endings = False  # to any estimate, unless they are losses
        self.best_values = (0.0,) * self.players
        self.best_plies: int | None = None  # to the end, if `best_values` are utilities
        memory.begin_search(self.players)

    def run(self, depth: int) -> None:
        """Search a position that has moves. A run that is `stopped` changes the result only if there was none."""
        guesses = self.guesses
        move = self._node(min(depth, scores.MOST_PLIES), 0)
        if move >= 0 and (not self.stopped or self.best_move < 0):
            self.best_move = move
            self.best_values = tuple([self.rows[seat] for seat in range(self.players)])
            self.best_plies = None if self.plies[0] == GUESS else self.plies[0]
            self.settled = self.guesses == guesses and not self.stopped

    def table_move(self, position: Position) -> int | None:
        return self.table.legal_move(position, self.salt)

    def _node(self, depth: int, ply: int) -> int:
        """Leave the position's value in row `2 * ply`. Returns the best move, or -1 if none was tried."""
        position = self.position
        if self.nodes >= self.next_poll or (position.may_be_slow and position.overdue()):
            self._poll()
            if self.stopped:
                return -1
        self.nodes += 1
        row = 2 * ply
        if position.can_repeat and ply > 0 and position.repeats():
            self.guesses += 1
            for seat in range(self.players):
                self.payoffs.values[seat] = 0
            self._take_payoffs(row, GUESS if position.has_chance else 0)
            return -1
        if ply > 0 and (position.seen_finished() if position.may_be_slow and depth <= 0 else position.finished()):
            position.utilities(self.payoffs)
            self._take_payoffs(row, GUESS if position.has_chance else 0)
            return -1
        if depth <= 0:
            self.guesses += 1
            position.estimates(self.payoffs)
            self._take_payoffs(row, GUESS)
            return -1

        key = position.key() ^ self.salt
        if ply > 0 and self.table.probe(key) and self.table.depth >= depth:
            self.cutoffs += 1
            if self.table.depth != table.SETTLED:
                self.guesses += 1
            for seat in range(self.players):
                self.rows[row * self.players + seat] = self.table.values[self.table.start + seat]
            self.plies[row] = self.table.plies
            return -1

        guesses = self.guesses
        roll = self._roll_for(ply)
        is_roll = position.has_chance and position.find_roll(roll)
        move = self._average(roll, depth, ply) if is_roll else self._search_moves(depth, ply)
        if self.guesses == guesses:
            depth = table.SETTLED
        if not self.stopped and self.table.claim(key, 0 if is_roll else move, self.plies[row], depth):
            for seat in range(self.players):
                self.table.values[self.table.start + seat] = self.rows[row * self.players + seat]
        return move

    def _average(self, roll: Roll, depth: int, ply: int) -> int:
        """Leave the value of a roll in row `2 * ply`. Returns its likeliest outcome."""
        likeliest, weight = roll.likeliest(), 0.0
        if self.selective and sampling.sample(roll, depth):
            self.guesses += 1
        for index in range(roll.outcomes.count):
            self.position.push(roll.outcomes.moves[index])
            self._node(depth - 1, ply + 1)
            self.position.pop()
            if self.stopped:
                return -1
            self._add_to_sum(2 * ply + 2, roll.probabilities[index], ply, index)
            weight += roll.probabilities[index]
        for seat in range(self.players):
            self.rows[2 * ply * self.players + seat] = self.sums[ply * self.players + seat] / weight
        self.plies[2 * ply] = GUESS
        return likeliest

    def _search_moves(self, depth: int, ply: int) -> int:
        position = self.position
        seat, guesses = position.turn, self.guesses
        moves = self._list_for(ply)
        hedged = False
        if ply == 0 and self.root_moves:
            self._list_root_moves(moves)
        elif self.selective and depth < position.plies_left():
            self.guesses += 1
            hedged = seat != self.searcher
            if hedged:
                position.plausible(moves)
            else:
                position.promising(moves)
        else:
            position.generate(moves)

        ending, guess, child = 2 * ply, 2 * ply + 1, 2 * ply + 2
        ending_move = guess_move = -1
        summed = 0
        for index in range(moves.count):
            earlier_guesses = self.guesses
            position.push(moves.moves[index])
            self._node(depth - 1, ply + 1)
            position.pop()
            if self.stopped:
                break
            if self.guesses == earlier_guesses and self.rows[child * self.players + seat] >= self.best_ending:
                self.guesses = guesses  # a move that is sure to bring the best ending leaves nothing to look for
                self._move_row(child, ending)
                return moves.moves[index]
            if self.plies[child] != GUESS:
                self.plies[child] = min(self.plies[child] + 1, GUESS - 1)
                if ending_move < 0 or self._is_better(child, ending, seat):
                    ending_move = moves.moves[index]
                    self._move_row(child, ending)
                continue
            if guess_move < 0 or self._is_better(child, guess, seat):
                guess_move = moves.moves[index]
                self._move_row(child, guess)
            if hedged:
                self._add_to_sum(child, 1, ply, summed)
                summed += 1
        if guess_move < 0 or (ending_move >= 0 and self._should_end(ending, guess, seat)):
            return ending_move
        self._move_row(guess, ending)
        if summed > 1:
            self._hedge(ply, summed)
        return guess_move

    def _add_to_sum(self, row: int, weight: float, ply: int, summed: int) -> None:
        for seat in range(self.players):
            at = ply * self.players + seat
            self.sums[at] = weight * self.rows[row * self.players + seat] + (self.sums[at] if summed else 0)

    def _hedge(self, ply: int, summed: int) -> None:
        """Blend an opponent's best guess with the mean of them all. A plan that needs its help is a poor one."""
        for seat in range(self.players):
            at = 2 * ply * self.players + seat
            mean = self.sums[ply * self.players + seat] / summed
            self.rows[at] = mean + TRUST * (self.rows[at] - mean)

    def _is_better(self, row: int, other: int, seat: int) -> bool:
        """Compare two values of one kind. Of equal endings the quicker is better, unless it is a loss."""
        own, others = self.rows[row * self.players + seat], self.rows[other * self.players + seat]
        if own != others:
            return own > others
        rival = self._rival(row, seat)
        if self.selective and rival != self._rival(other, seat):
            return rival < self._rival(other, seat)
        for each in range(self.players):
            if self.rows[row * self.players + each] != self.rows[other * self.players + each]:
                return False
        return self.plies[row] > self.plies[other] if rival > own else self.plies[row] < self.plies[other]

    def _should_end(self, ending: int, guess: int, seat: int) -> bool:
        """No estimate outranks a win, and any outranks a loss. With a tie, or no rival, the numbers decide."""
        own, rival = self.rows[ending * self.players + seat], self._rival(ending, seat)
        if own != rival:
            return own > rival
        return self.prefers_endings or own >= self.rows[guess * self.players + seat]

    def _rival(self, row: int, seat: int) -> float:
        """The highest number of another seat. A seat that plays alone is its own rival."""
        best = self.rows[row * self.players + (seat + 1) % self.players]
        for each in range(self.players):
            if each != seat:
                best = max(best, self.rows[row * self.players + each])
        return best

    def _take_payoffs(self, row: int, plies: int) -> None:
        for seat in range(self.players):
            self.rows[row * self.players + seat] = self.payoffs.values[seat]
        self.plies[row] = plies

    def _move_row(self, source: int, target: int) -> None:
        for seat in range(self.players):
            self.rows[target * self.players + seat] = self.rows[source * self.players + seat]
        self.plies[target] = self.plies[source]
