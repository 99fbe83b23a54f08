"""`VectorPosition`: what the search needs of a game with chance, or that is not zero-sum for two."""

import math
from array import array

from . import bits
from .position import MoveList, Position


class Payoffs:
    """Room for a number for each seat, made once and filled again and again."""

    def __init__(self, players: int) -> None:
        self.values = array("d", [0]) * players


class Roll:
    """Room for the outcomes of one roll and their probabilities, made once and filled again and again."""

    def __init__(self) -> None:
        self.outcomes = MoveList(1)
        self.probabilities = array("d", [0])

    def reserve(self, size: int) -> None:
        self.outcomes.reserve(size)
        if size > len(self.probabilities):
            self.probabilities = array("d", [0]) * size

    def likeliest(self) -> int:
        best = 0
        for index in range(self.outcomes.count):
            if self.probabilities[index] > self.probabilities[best]:
                best = index
        return self.outcomes.moves[best]


class VectorPosition(Position):
    """Its `key` must tell the seats apart. A seat's *lead* is by how much it is ahead of the best of the others."""

    def utilities(self, out: Payoffs) -> None:
        """What a finished game is worth to each seat."""
        raise NotImplementedError

    def estimates(self, out: Payoffs) -> None:
        """How good an unfinished one looks for each seat."""
        raise NotImplementedError

    def promising(self, out: MoveList) -> None:
        """The moves to try in a search that cannot reach the end by `plies_left`. The best need not be among them."""
        self.generate(out)

    def plausible(self, out: MoveList) -> None:
        """In such a search, the moves that an ordinary opponent would choose among."""
        self.promising(out)

    def move_at(self, fraction: float, scratch: MoveList) -> int:
        """The move that lies this far through those of `generate`, from 0 up to 1. A game may have a quicker way."""
        self.generate(scratch)
        return scratch.moves[bits.whole_part(fraction * scratch.count)]

    def final_lead(self, seat: int) -> int:
        """As `margin`, for any seat."""
        raise NotImplementedError

    def estimated_lead(self, seat: int) -> int:
        """As `evaluate`, for any seat."""
        raise NotImplementedError

    def max_utility(self) -> float:
        """No ending gives any seat more."""
        return math.inf

    # `has_chance`. Where a roll is due, `generate` gives its outcomes.

    def find_roll(self, out: Roll) -> bool:
        """Whether a roll is due. If so, fill `out`."""
        raise NotImplementedError

    def final_value(self, seat: int) -> float:
        """One of the `utilities`."""
        raise NotImplementedError

    def estimated_value(self, seat: int) -> float:
        """One of the `estimates`."""
        raise NotImplementedError

    def is_opposed(self) -> bool:
        """Whether there are two seats, and the gain of each is the loss of the other."""
        raise NotImplementedError
