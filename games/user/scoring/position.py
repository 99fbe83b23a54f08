"""What the two positions of a user's game share, whether its rules run in Python or as machine code."""

import math
from collections.abc import Sequence

from ... import contract
from ...fast.vector import VectorPosition
from ...state import State
from .. import hashing
from .margins import MarginScale
from .score_scale import from_estimate


class UsersPosition(VectorPosition):
    """Alpha-beta asks every estimate for one seat, the searcher's, since a user's need not be symmetric.

    A move's low 16 bits are a checksum of its text, and the rest tell apart the texts that share one.
    """

    def __init__(self, start: State, seat: int, scale: MarginScale) -> None:
        VectorPosition.__init__(self, 1)
        self.players = start.players
        self.has_chance = start.has_chance
        self._start = start
        self._seat = seat
        self._use(scale)

    def _use(self, scale: MarginScale) -> None:
        """Keys differ by searcher, scale and class of the start, since one table may serve several of each."""
        self._scale = scale
        self._salt = hashing.hash_of((self._seat, scale.salt, type(self._start).__qualname__))

    def is_opposed(self) -> bool:
        return self.players == 2 and bool(self._start.zero_sum)

    def max_utility(self) -> float:
        return contract.max_utility_of(self._start)

    def margin_for(self, utilities: Sequence[float], seat: int) -> int:
        """The lead is half the difference, which in a zero-sum game for two is the seat's utility."""
        return self._scale.margin_of(utilities[seat] / 2 - contract.best_rival(utilities, seat) / 2)

    def shown_margin(self, margin: int) -> float:
        return self._scale.lead_of(margin)

    def is_greatest(self, margin: int) -> bool:
        greatest = self.max_utility()
        return greatest < math.inf and self._scale.stands_only_for(margin, greatest)

    def is_blurred(self, margin: int) -> bool:
        return self._scale.finer(margin) is not None

    def sharpen(self, margin: int) -> None:
        self._use(self._scale.finer(margin) or self._scale)

    def shown_score(self, estimate: int) -> float:
        return from_estimate(estimate)
