"""Othello's rules, and what it knows that helps the search. A move is the square that it fills, or `PASS`."""

from array import array
from typing import Final

from ..fast import bits
from ..fast.position import Bounds, MoveList, Position
from . import discs, evaluation, hints, stability
from .evaluation import FITTED, Evaluation

PASS: Final = 64
NAMES: Final = (*[column + row for row in "12345678" for column in "abcdefgh"], "pass")

# Where knowledge is worth its cost, by the number of empty squares.
COUNT_REPLIES_FROM: Final = 4
EVALUATE_MOVES_FROM: Final = 10
FIND_STABLE_UP_TO: Final = 20


class OthelloPosition(Position):
    def __init__(self, mover: int, opponent: int, turn: int, model: Evaluation = FITTED) -> None:
        """`mover` and `opponent` are the discs of the seat to move and of the other. They must not overlap.

        A tuner may pass its own `model`, which the position's copies then share.
        """
        Position.__init__(self, 64)
        self.by_margin = True
        self.has_bounds = True
        self.has_reductions = True
        self.model = model
        self.turn = turn
        self.mover = mover
        self.opponent = opponent
        self.playable = discs.playable(mover, opponent)
        self.height = 0
        # From any layout there are fewer than 64 discs to play, with at most one pass before each.
        self.earlier_mover = [0] * 128
        self.earlier_opponent = [0] * 128
        self.earlier_playable = [0] * 128

    def _empty(self) -> int:
        return discs.BOARD ^ (self.mover | self.opponent)

    def generate(self, out: MoveList) -> None:
        squares, count = self.playable, 0
        while squares:
            out.moves[count] = bits.lowest(squares)
            count += 1
            squares &= squares - 1
        if count == 0 and discs.playable(self.opponent, self.mover):
            out.moves[0] = PASS
            count = 1
        out.count = count

    def count_moves(self, scratch: MoveList) -> int:
        if self.playable:
            return bits.popcount(self.playable)
        return 1 if discs.playable(self.opponent, self.mover) else 0

    def push(self, move: int) -> None:
        own, other = self.mover, self.opponent
        self.earlier_mover[self.height] = own
        self.earlier_opponent[self.height] = other
        self.earlier_playable[self.height] = self.playable
        self.height += 1
        if move != PASS:
            flipped = discs.flips(own, other, move)
            own |= flipped | bits.bit(move)
            other ^= flipped
        self.mover = other
        self.opponent = own
        self.playable = discs.playable(other, own)
        self.turn ^= 1

    def pop(self) -> None:
        self.height -= 1
        self.mover = self.earlier_mover[self.height]
        self.opponent = self.earlier_opponent[self.height]
        self.playable = self.earlier_playable[self.height]
        self.turn ^= 1

    def copy(self) -> Position:
        return OthelloPosition(self.mover, self.opponent, self.turn, self.model)

    def finished(self) -> bool:
        return not self.playable and not discs.playable(self.opponent, self.mover)

    def margin(self) -> int:
        return discs.final_margin(self.mover, self.opponent)

    def key(self) -> int:
        return bits.mix(bits.mix(self.mover) ^ self.opponent)

    def move_text(self, move: int) -> str:
        return NAMES[move]

    def evaluate(self) -> int:
        return self.model.estimate(self.mover, self.opponent, self.playable)

    def rank(self, out: MoveList, depth: int) -> None:
        empty = self._empty()
        left = bits.popcount(empty)
        if out.count == 1:  # this covers a pass, which has no square to judge
            out.hints[0] = 0
        elif left < COUNT_REPLIES_FROM or depth <= 1:
            for index in range(out.count):
                out.hints[index] = hints.by_square(empty, out.moves[index])
        else:
            evaluated = left >= EVALUATE_MOVES_FROM
            for index in range(out.count):
                out.hints[index] = hints.by_replies(self.model, self.mover, self.opponent, out.moves[index], evaluated)

    def plies_left(self) -> int:
        return bits.popcount(self._empty())

    def find_bounds(self, out: Bounds) -> None:
        empty = self._empty()
        left = bits.popcount(empty)
        if left == 1:
            out.best = out.worst = self._last_square_margin(empty)
        else:
            stable = stability.stable(self.mover, self.opponent) if left <= FIND_STABLE_UP_TO else 0
            out.best = 64 - 2 * bits.popcount(stable & self.opponent)
            out.worst = 2 * bits.popcount(stable & self.mover) - 64
        out.best_plies = out.worst_plies = 1

    def _last_square_margin(self, empty: int) -> int:
        """The mover fills the last square if it can, and otherwise the other seat does."""
        if self.playable:
            flipped = discs.flips(self.mover, self.opponent, bits.lowest(empty))
            return 64 - 2 * bits.popcount(self.opponent ^ flipped)
        flipped = discs.flips(self.opponent, self.mover, bits.lowest(empty))
        return 2 * bits.popcount(self.mover ^ flipped) - 64

    def reducible(self, move: int) -> bool:
        return not bits.bit(move) & discs.CORNERS

    def weights_used(self) -> "array[int]":
        """The index of each weight that `evaluate` adds up."""
        used = array("i", [0]) * 47
        evaluation.weights_used(self.mover, self.opponent, self.playable, used)
        return used

    def discs_of(self, seat: int) -> int:
        return self.mover if seat == self.turn else self.opponent

    def stable_discs_of(self, seat: int) -> int:
        return self.discs_of(seat) & stability.stable(self.mover, self.opponent)
