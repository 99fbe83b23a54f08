"""The one adapter that makes any `State` a `Position`, so that the search can use a user's code."""

from __future__ import annotations

import hashlib
import math
import numbers
import zlib
from collections.abc import Callable, Sequence
from typing import Final

from .builtin import BuiltinState
from .position import ESTIMATE_LIMIT, MARGIN_LIMIT, MoveList, Position
from .state import State

Evaluation = Callable[[State, int], float]

_MOST_MOVES: Final = 1 << 15
_MARGINS_IN_A_UNIT: Final = 100

# An estimate is a user's number in a small floating-point form, whose order is that of the integers:
# 7 bits of exponent above 23 of fraction. That keeps seven digits of anything from 1e-12 to 1e26.
_FRACTION_BITS: Final = 23
_LEAST_EXPONENT: Final = -40


def to_estimate(number: float) -> int:
    """An integer in the same order as `number`, and strictly between a proven loss and a proven win."""
    fraction, exponent = math.frexp(min(abs(number), 1e30))
    if fraction == 0 or exponent < _LEAST_EXPONENT:
        return 0
    size = (exponent - _LEAST_EXPONENT << _FRACTION_BITS) + round((2 * fraction - 1) * (1 << _FRACTION_BITS))
    return min(size, ESTIMATE_LIMIT) * (1 if number > 0 else -1)


def from_estimate(estimate: int) -> float:
    if estimate == 0:
        return 0
    exponent, fraction = divmod(abs(estimate), 1 << _FRACTION_BITS)
    size = math.ldexp(1 + fraction / (1 << _FRACTION_BITS), exponent + _LEAST_EXPONENT - 1)
    return float(f"{math.copysign(size, estimate):.7g}")


class AdaptedPosition(Position):
    """Every estimate is asked for one seat, the searcher's, since a user's need not be symmetric.

    A move is its place in `State.moves()`, above 16 bits that are a checksum of its text.
    """

    def __init__(self, state: State, evaluation: Evaluation, seat: int) -> None:
        super().__init__(1)
        self.players = state.players
        self.turn = state.turn
        self.can_repeat = isinstance(state, BuiltinState) and state.position().can_repeat
        self._evaluation = evaluation
        self._seat = seat
        self._states = [state]
        self._moves: list[Sequence[str] | None] = [None]

    def _legal(self) -> Sequence[str]:
        moves = self._moves[-1]
        if moves is None:
            moves = self._moves[-1] = self._states[-1].moves()
        return moves

    def generate(self, out: MoveList) -> None:
        moves = self._legal()
        if len(moves) > _MOST_MOVES:
            raise ValueError(f"a position has {len(moves):,} moves; the search takes at most {_MOST_MOVES:,}")
        out.reserve(len(moves))
        codes = out.moves
        for index, move in enumerate(moves):
            codes[index] = index << 16 | zlib.crc32(move.encode()) & 0xFFFF
        out.count = len(moves)

    def move_text(self, move: int) -> str:
        return self._legal()[move >> 16]

    def push(self, move: int) -> None:
        state = self._states[-1].play(self.move_text(move))
        self._states.append(state)
        self._moves.append(None)
        self.turn = state.turn

    def pop(self) -> None:
        self._states.pop()
        self._moves.pop()
        self.turn = self._states[-1].turn

    def copy(self) -> Position:
        return AdaptedPosition(self._states[-1], self._evaluation, self._seat)

    def finished(self) -> bool:
        return not self._legal() or self.drawn()

    def drawn(self) -> bool:
        return self._states[-1].drawn()

    def repeats(self) -> bool:
        """Such a draw depends on the moves before, which `key` leaves out, so it must not count as proved."""
        return self.drawn()

    def margin(self) -> int:
        lead = (self.utility(self.turn) - self.utility(1 - self.turn)) / 2
        size = min(math.ceil(abs(lead) * _MARGINS_IN_A_UNIT), MARGIN_LIMIT)
        return size if lead > 0 else -size

    def utility(self, seat: int) -> float:
        return self._states[-1].utility(seat)

    def key(self) -> int:
        state = self._states[-1]
        # Such a game's own search key also tells apart positions that are about to be drawn by a counter.
        key = state.position().key().to_bytes(8) if self.can_repeat and isinstance(state, BuiltinState) else state.key()
        return int.from_bytes(hashlib.blake2b(key, digest_size=8, salt=bytes([self._seat])).digest())

    def evaluate(self) -> int:
        number: object = self._evaluation(self._states[-1], self._seat)
        if not isinstance(number, numbers.Real) or number != number:
            raise TypeError(f"evaluate must return a number, and it returned {number!r:.60}")
        estimate = to_estimate(number)  # type: ignore[arg-type]  # any real number will do
        return estimate if self.turn == self._seat else -estimate

    def shown_score(self, estimate: int) -> float:
        return from_estimate(estimate)


def position_of(state: State, evaluation: Evaluation | None = None) -> Position:
    """The fast face of `state`, for a search by the seat to move, with its own evaluation or another."""
    if evaluation is None and isinstance(state, BuiltinState):
        return state.position()
    return AdaptedPosition(state, evaluation or type(state).evaluate, state.turn)
