"""The latest positions of self-play, each with the value that it should have had, and gradient descent on them.

Positions of one match are much alike. Learning from them in a random order keeps each match from undoing the last.
"""

from array import array
from typing import Final

from ...games.fast import bits
from ...games.learning import kernels
from ...games.learning.network import Accumulator, Network

GOLDEN: Final = 0x9E37_79B9_7F4A_7C15
LEAST_RECENT: Final = 2048  # positions
RECENT_ONE_IN: Final = 256
_MOST_POSITIONS = 1 << 17
_MOST_LEVELS = 1 << 23

# The greatest sizes of a step.
HIDDEN_RATE: Final = 0.05
OUTER_RATE: Final = 0.004
PATTERN_RATE: Final = 0.006
MOST_ERROR: Final = 2.0


class Replay:
    """Targets are in the units of a `Scale`'s radius, from its centre."""

    def __init__(self, network: Network, is_bounded: bool, seed: int) -> None:
        self.is_bounded, self.random = is_bounded, seed
        self.slots, self.outputs = len(network.features.usual), network.outputs
        self.capacity = min(_MOST_POSITIONS, _MOST_LEVELS // self.slots)
        self.added = 0
        self.seats = array("i", [0]) * self.capacity
        self.levels = array("i", [0]) * (self.capacity * self.slots)
        self.targets = array("d", [0]) * (self.capacity * self.outputs)
        self.errors = array("d", [0]) * self.outputs
        self.accumulators = [Accumulator(network, seat) for seat in range(network.seats)]

    def fraction(self) -> float:
        """A random number from 0 up to 1."""
        self.random = bits.wrap(self.random + GOLDEN)
        return float(bits.mix(self.random) >> 33) / 2147483648.0

    def add(self, seat: int, levels: "array[int]") -> int:
        """Returns where its targets begin. They must be set before the next call of `learn`."""
        sample = self.added % self.capacity
        self.seats[sample] = seat
        for slot in range(self.slots):
            self.levels[sample * self.slots + slot] = levels[slot]
        self.added += 1
        return sample * self.outputs

    def learn(self, steps: int, rate: float) -> None:
        """It draws on the latest share of all the positions so far, since old targets came from a weaker network."""
        recent = min(self.added, self.capacity, LEAST_RECENT + self.added // RECENT_ONE_IN)
        for _ in range(steps):
            sample = (self.added - 1 - bits.whole_part(self.fraction() * recent)) % self.capacity
            accumulator = self.accumulators[self.seats[sample]]
            accumulator.reset()
            accumulator.update(self.levels, sample * self.slots)
            for number in range(self.outputs):
                output = accumulator.output(number)
                error = self.targets[sample * self.outputs + number] - (
                    kernels.tanh(output) if self.is_bounded else output
                )
                self.errors[number] = max(-MOST_ERROR, min(error, MOST_ERROR))
            accumulator.descend(self.errors, rate * HIDDEN_RATE, rate * OUTER_RATE, rate * PATTERN_RATE)
