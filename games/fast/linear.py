"""A few weights, for an evaluation that is the sum of each times a feature. tuning/linear.py fits them."""

from array import array
from collections.abc import Sequence


class Linear:
    """The game writes a position's features into `features`, and then asks for the `total`."""

    def __init__(self, weights: Sequence[int]) -> None:
        self.size = len(weights)
        self.weights = array("i", weights)
        self.features = array("i", [0]) * self.size

    def require_size(self, size: int) -> None:
        """Compiled code checks no index, so the game says here how many features it will write."""
        if self.size != size:
            raise ValueError(f"this evaluation takes {size} weights, and it was given {self.size}")

    def total(self) -> int:
        total = 0
        for index in range(self.size):
            total += self.weights[index] * self.features[index]
        return total

    def last_features(self) -> list[int]:
        return [self.features[index] for index in range(self.size)]
