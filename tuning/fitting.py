"""Fits a linear evaluation with many weights, of which each position uses a few. It knows nothing of any game."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Vector = NDArray[np.float64]


@dataclass(frozen=True)
class Features:
    """A sparse matrix with a column for each sample, whose estimate is the sum of `weights[slots] * values` there.

    Without `values`, each is 1. A sample with fewer features than the rest is padded with values of 0.
    """

    slots: NDArray[np.int32]
    values: NDArray[np.float32] | None = None

    def estimates(self, weights: Vector) -> Vector:
        total = np.zeros(self.slots.shape[1])
        for row, slots in enumerate(self.slots):
            total += weights.take(slots) if self.values is None else weights.take(slots) * self.values[row]
        return total

    def spread(self, amounts: Vector, size: int, power: int = 1) -> Vector:
        """For each weight, the sum over the samples of the sample's amount times that weight's value to `power`."""
        total = np.zeros(size)
        for row, slots in enumerate(self.slots):
            np.add.at(total, slots, amounts if self.values is None else amounts * self.values[row] ** power)
        return total


@dataclass(frozen=True)
class Prior:
    """What holds a weight that few samples speak for. Each strength is worth about that many samples.

    `ridge` pulls it to 0. `smoothing` pulls it to the weights `stride` before and after it, which are the same
    feature's in the neighbouring stages of a game.
    """

    ridge: float
    smoothing: float = 0
    stride: int = 1

    def pull(self, weights: Vector) -> Vector:
        """Half the gradient of the penalty."""
        total = self.ridge * weights
        steps = self.smoothing * (weights[self.stride :] - weights[: -self.stride])
        total[self.stride :] += steps
        total[: -self.stride] -= steps
        return total


def least_squares(
    features: Features, targets: Vector, prior: Prior, start: Vector, steps: int, trust: Vector | None = None
) -> Vector:
    """The weights with the least penalty plus squared error, each sample's error being scaled by its `trust`.

    It takes up to `steps` steps of conjugate gradients from `start`, each of which reads the samples twice.
    """
    size = len(start)
    trust = np.ones(len(targets)) if trust is None else trust
    # Some weights occur a million times as often as others. Scaling by that evens out how fast they settle.
    stiffness = features.spread(trust, size, power=2) + prior.ridge + 2 * prior.smoothing
    weights = start.copy()
    downhill = features.spread(trust * (targets - features.estimates(weights)), size) - prior.pull(weights)
    direction = downhill / stiffness
    slope = _dot(downhill, direction)
    for _ in range(steps):
        if slope < 1e-18:
            break
        bend = features.spread(trust * features.estimates(direction), size) + prior.pull(direction)
        length = slope / _dot(direction, bend)
        weights += length * direction
        downhill -= length * bend
        slope, earlier = _dot(downhill, downhill / stiffness), slope
        direction = downhill / stiffness + slope / earlier * direction
    return weights


def logistic(features: Features, results: Vector, prior: Prior, start: Vector, steps: int, rounds: int = 5) -> Vector:
    """The weights whose estimates, read as log-odds, best predict `results`: 0 for a loss, up to 1 for a win.

    Each round is a step of Newton's method, which is a least-squares problem of `steps` steps.
    """
    weights = start
    for _ in range(rounds):
        odds = features.estimates(weights)
        chances = (1 + np.tanh(odds / 2)) / 2
        trust = np.maximum(chances * (1 - chances), 1e-4)
        weights = least_squares(features, odds + (results - chances) / trust, prior, weights, steps, trust)
    return weights


def _dot(left: Vector, right: Vector) -> float:
    """Not `@`, whose rounding depends on the processor and on the number of threads."""
    return float((left * right).sum())
