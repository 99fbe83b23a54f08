"""A learned evaluation as a value: all that is needed to use it, and to train it further."""

import hashlib
import math
import statistics
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

from ..state import MOST_SEATS
from .features import Features
from .inputs import MOST_FEATURES, MOST_SLOTS, Input
from .network import Network

SIZES = (1e-100, 1e100)  # of the utilities that can be learned

_FEW_RESULTS = 3  # a win, a draw and a loss


@dataclass(frozen=True)
class Scale:
    """How an output becomes a utility: `centre + radius * output`, where a bounded output first goes through tanh."""

    centre: float
    radius: float
    is_bounded: bool
    is_opposed: bool  # whether one output serves two seats, since the gain of each is the loss of the other

    @classmethod
    def fitting(cls, utilities: Sequence[float], is_opposed: bool) -> Self:
        """For a game in which random play has ended with these."""
        seen = [*utilities, *(-each for each in utilities if is_opposed)] or [0]
        if 1 < len(set(seen)) <= _FEW_RESULTS:
            return cls(min(seen) / 2 + max(seen) / 2, max(seen) / 2 - min(seen) / 2, True, is_opposed)
        return cls(0.0 if is_opposed else statistics.fmean(seen), statistics.pstdev(seen) or 1.0, False, is_opposed)


@dataclass(frozen=True)
class Weights:
    game: str  # its id, less any seed
    rules_version: str
    seats: int
    inputs: tuple[Input, ...] = field(repr=False)
    scale: Scale
    width: int  # of the hidden layer
    values: bytes = field(repr=False)  # as `Network.to_bytes` gives them
    seconds: float = 0  # of training, on all cores together
    matches: int = 0  # of self-play
    surprise: float = 1  # by how much the end of a match usually differs from an estimate, in units of the radius
    tells_winner: bool = True  # false where a seat that is beaten may get more than the least, as for second place

    def __post_init__(self) -> None:
        """They may come from a file."""
        conditions = (
            1 <= self.seats <= MOST_SEATS and self.width in range(32, 513, 32),
            0 < sum(each.slots for each in self.inputs) <= MOST_SLOTS and all(each.usual for each in self.inputs),
            [each.kind for each in self.inputs[:1]] == ["moves"],
            sum(each.features for each in self.inputs) <= MOST_FEATURES,
            all(map(math.isfinite, (self.scale.centre, self.scale.radius, self.seconds, self.surprise))),
            max(abs(self.scale.centre), self.scale.radius) <= SIZES[1],
            self.scale.radius > 0 and self.surprise > 0 and self.seconds >= 0 and self.matches >= 0,
        )
        if not all(conditions):
            raise ValueError("the weights are not sound")

    def replaces(self, other: "Weights") -> bool:
        """Whether one file cannot hold both."""
        return other.game == self.game or other.rules_version != self.rules_version

    def blank_network(self, is_shared: bool = True) -> Network:
        outputs = 1 if self.scale.is_opposed else self.seats
        return Network(Features(self.inputs), self.seats, outputs, self.width, is_shared)

    @cached_property
    def network(self) -> Network:
        """Raises `ValueError` if the values do not fit the inputs."""
        network = self.blank_network(is_shared=False)
        network.load(self.values)
        return network

    @cached_property
    def digest(self) -> str:
        """It changes whenever an estimate may."""
        return hashlib.sha256(repr((self.inputs, self.scale, self.width)).encode() + self.values).hexdigest()[:12]

    def chance_of_winning(self, estimate: float) -> float | None:
        """For a seat that may expect this utility, with a draw as half a win. None where a utility does not tell."""
        scaled = (estimate - self.scale.centre) / self.scale.radius
        if self.scale.is_bounded:
            return max(0, min((1 + scaled) / 2, 1)) if self.tells_winner else None
        return statistics.NormalDist(0, self.surprise).cdf(scaled) if self.scale.is_opposed else None
