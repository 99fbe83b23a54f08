"""How the simulations end: the last result, and what is usual."""

import math
from array import array
from typing import Final

from ....games.fast import bits
from ....games.fast.position import Position
from ....games.fast.vector import Payoffs, VectorPosition
from ....games.user.scoring.position import UsersPosition

MEMORY: Final = 1000  # simulations, over which the usual utility and its spread are taken


class Results:
    """`utilities` are those of the last simulation, and `advantages` say how much better than usual they are.

    A move that is sure to bring the `ceiling` leaves its seat nothing to look for. That is the game's `greatest`
    utility, if it is known. If not, then in a *duel*, which is a zero-sum game for two with no chance, it is the
    biggest win so far. A win that is proved with its help is a win, though it may not be the biggest.
    """

    def __init__(self, position: Position) -> None:
        self.players = position.players
        self.by_seat = isinstance(position, UsersPosition) or position.players != 2
        self.is_opposed = position.is_opposed() if isinstance(position, UsersPosition) else position.players == 2
        self.is_duel = self.is_opposed and not position.has_chance
        self.is_shared = not (self.is_opposed or position.has_chance)  # until two seats get different utilities
        if isinstance(position, VectorPosition):
            self.greatest = position.max_utility()
        else:
            self.greatest = math.inf if position.by_margin else 1
        self.ceiling, self.biggest = self.greatest, 0.0
        self.supposes = self.is_duel and self.greatest == math.inf
        self.utilities, self.advantages = Payoffs(self.players), Payoffs(self.players)
        self.usual, self.variances = array("d", [0]) * self.players, array("d", [0]) * self.players
        self.ended = 0

    def take_ending(self, position: Position, vector: VectorPosition | None) -> None:
        """`vector` is the same finished position, if it is of that class."""
        if self.by_seat and vector is not None:
            vector.utilities(self.utilities)
        else:
            self.take_duel(position.turn, position.margin())
        for seat in range(self.players):
            self.is_shared = self.is_shared and self.utilities.values[seat] == self.utilities.values[0]

    def learn(self) -> None:
        """Count the last ending towards what is usual."""
        self.ended += 1
        weight = 1.0 / min(self.ended, MEMORY)
        for seat in range(self.players):
            advantage = self.utilities.values[seat] - self.usual[seat]
            self.advantages.values[seat] = advantage if self.ended > 1 else 0
            self.usual[seat] += weight * advantage
            self.variances[seat] = (1 - weight) * (self.variances[seat] + weight * advantage * advantage)

    def take_duel(self, seat: int, utility: float) -> None:
        self.utilities.values[seat], self.utilities.values[1 - seat] = utility, -utility

    def take_no_ending(self) -> None:
        """Between opponents that is a draw. Elsewhere 0 may be the best of results, so it counts as a usual one."""
        for seat in range(self.players):
            self.utilities.values[seat] = 0 if self.is_opposed else self.usual[seat]
            self.advantages.values[seat] = self.utilities.values[seat] - self.usual[seat]

    def raise_ceiling(self) -> bool:
        """Returns whether the last ending has moved it, and so undoes the proofs that rest on it."""
        size = max(self.utilities.values[0], -self.utilities.values[0])
        if not self.supposes or size <= self.biggest:
            return False
        self.ceiling = self.biggest = size
        return True

    def spread(self, seat: int) -> float:
        """The standard deviation of the seat's recent utilities."""
        return bits.square_root(self.variances[seat])

    def points(self, seat: int) -> float:
        """As in a ladder, a sole highest utility scores 1, a shared highest a half, and any other 0."""
        points = 1.0
        for other in range(self.players):
            if self.utilities.values[other] > self.utilities.values[seat]:
                return 0
            if other != seat and self.utilities.values[other] == self.utilities.values[seat]:
                points = 0.5
        return points
