"""What the two positions of a user's game share, whether its rules run in Python or as machine code."""

import math
from collections.abc import Iterable, Sequence

from ... import contract
from ...fast import bits
from ...fast.vector import VectorPosition
from ...state import State, repetition_of
from .. import hashing
from .margins import MarginScale
from .repetitions import Repetitions
from .score_scale import from_estimate


class UsersPosition(VectorPosition):
    """Alpha-beta asks every estimate for one seat, the searcher's, since a user's need not be symmetric.

    A move's low 16 bits are a checksum of its text, and the rest tell apart the texts that share one.

    It ignores the game's `repetition` until it is told to `count_repetitions`.
    """

    def __init__(self, start: State, seat: int, scale: MarginScale) -> None:
        VectorPosition.__init__(self, 1)
        self.players = start.players
        self.has_chance = start.has_chance
        self._start = start
        self._seat = seat
        self._repetitions: Repetitions | None = None
        self._use(scale)

    def _use(self, scale: MarginScale) -> None:
        """Keys differ by searcher, scale and class of the start, since one table may serve several of each."""
        self._scale = scale
        self._salt = hashing.hash_of((self._seat, scale.salt, type(self._start).__qualname__))

    def state(self) -> State:
        """The present state, where Python holds it."""
        raise NotImplementedError

    def identity(self) -> int:
        """64 bits that are equal for equal positions, whichever moves led to them."""
        raise NotImplementedError

    def identity_of(self, state: State) -> int:
        """The same for any state of the game."""
        raise NotImplementedError

    def number_moves_as(self, earlier: "UsersPosition") -> None:
        """Before any moves are listed, take over the integers that a position of the same rules has given them."""

    def key(self) -> int:
        """With `repetition` a value depends on the past too: on the match, and where counts are exact, on the line."""
        past = 0
        if self._repetitions is not None:
            past = bits.mix(self._repetitions.line_hash if self.has_chance else self._repetitions.match_hash)
        return bits.mix(self.identity() ^ self._salt ^ past)

    # Repetition

    def count_repetitions(self, earlier: Iterable[int]) -> None:
        """Apply the rule from here on. `earlier` has the identity of each position of the match before this one."""
        self._repetitions = Repetitions(repetition_of(self._start))
        for identity in (*earlier, self.identity()):
            self._repetitions.push(identity)
        self._repetitions.mark_root()
        self.can_repeat = True

    def drawn(self) -> bool:
        return self._is_drawn_by_repetition()

    def repeats(self) -> bool:
        """Whoever has led play round once can do so again, unless that takes luck."""
        if self._repetitions is None:
            return self.drawn()  # a built-in game's own rule, which depends on the moves before too
        return self._repetitions.is_drawn() or (not self.has_chance and self._repetitions.has_come_round())

    def _count_push(self) -> None:
        if self._repetitions is not None:
            self._repetitions.push(self.identity())

    def _count_pop(self) -> None:
        if self._repetitions is not None:
            self._repetitions.pop()

    def _is_drawn_by_repetition(self) -> bool:
        return self._repetitions is not None and self._repetitions.is_drawn()

    def _pass_counts_to_copy(self, other: "UsersPosition") -> None:
        if self._repetitions is not None:
            other._repetitions, other.can_repeat = self._repetitions.copy(), True

    # Results

    def is_opposed(self) -> bool:
        return self.players == 2 and bool(self._start.zero_sum)

    def max_utility(self) -> float:
        """A draw by repetition must never be taken for the best ending, at which a search would stop as if proved."""
        greatest = contract.max_utility_of(self._start)
        return math.inf if greatest <= 0 and self._repetitions is not None else greatest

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
