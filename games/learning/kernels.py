"""The loops over the hidden layer, for interpreted runs. Compiled modules use the C in kernels.pxd.

A *row* is the index in `weights` at which one weight for each hidden unit begins. Units come in 32s.
"""

import math
from array import array
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, TypeAlias

if TYPE_CHECKING:
    from numpy.typing import NDArray

Floats: TypeAlias = "array[float] | memoryview[float]"

tanh = math.tanh


def differences(levels: "array[int]", start: int, held: "array[int]", found: "array[int]") -> int:
    """Put in `found` each slot whose level, from `start` on, is not the one that is `held`. Returns how many."""
    slots = [slot for slot, level in enumerate(held) if levels[start + slot] != level]
    found[: len(slots)] = array("i", slots)
    return len(slots)


def gather(sums: Floats, weights: Floats, rows: Sequence[int], shares: Sequence[float], count: int) -> None:
    """Add the first `count` rows to `sums`, each times its share."""
    for row, share in zip(rows[:count], shares, strict=False):
        _view(sums)[:] += share * _view(weights)[row : row + len(sums)]


def scatter(steps: Floats, weights: Floats, rows: Sequence[int], shares: Sequence[float], count: int) -> None:
    """Add `steps` to each of the first `count` rows, times its share."""
    for row, share in zip(rows[:count], shares, strict=False):
        _view(weights)[row : row + len(steps)] += share * _view(steps)


def output(sums: Floats, weights: Floats, row: int) -> float:
    """The sum of each unit's activation times its weight."""
    return float(_activations(sums) @ _view(weights)[row : row + len(sums)])


def backward(sums: Floats, weights: Floats, row: int, steps: Floats, hidden: float, outer: float) -> None:
    """Add the gradient of that output by `sums` to `steps`, times `hidden`, and by its row to that, times `outer`."""
    active, own = _view(sums).clip(0), _view(weights)[row : row + len(sums)]
    _view(steps)[:] += hidden * own * (active.clip(0, 1) + active * (active < 1))
    own += outer * _activations(sums)


def _activations(sums: Floats) -> "NDArray[Any]":
    """Nothing below 0, the square up to 1, and the sum itself from there on. A square lets two features multiply."""
    activations: NDArray[Any] = _view(sums).clip(0) * _view(sums).clip(0, 1)
    return activations


def _view(floats: Floats) -> "NDArray[Any]":
    import numpy  # slow to import, and compiled modules never come here

    return numpy.asarray(floats)
