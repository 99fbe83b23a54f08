"""`VectorPosition`: what the search needs of a game in which one seat's gain need not be another's loss."""

import math
from array import array

from .position import MoveList, Position


class Payoffs:
    """Room for a number for each seat, made once and filled again and again."""

    def __init__(self, players: int) -> None:
        self.values = array("d", [0]) * players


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

    def final_lead(self, seat: int) -> int:
        """As `margin`, for any seat."""
        raise NotImplementedError

    def estimated_lead(self, seat: int) -> int:
        """As `evaluate`, for any seat."""
        raise NotImplementedError

    def max_utility(self) -> float:
        """No ending gives any seat more."""
        return math.inf
