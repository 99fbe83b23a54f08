"""Everybody's rating from one Bradley-Terry fit of all the results, a draw being half a win.

The prior is that each rating is normal about the mean, with a standard deviation of `PRIOR_ELO`. That weighs about an
eighth of a match between equals, and keeps the ratings finite for one who wins everything and groups that never met.
"""

from __future__ import annotations

import os
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from math import log1p
from typing import TYPE_CHECKING, TypeVar

from .elo import ELO_PER_LOGIT, Z95

if TYPE_CHECKING:
    from numpy import float64
    from numpy.typing import NDArray

K = TypeVar("K", bound=Hashable)

MOST_PLAYERS = 1000  # for a caller to keep to, since the cost grows with the cube
PRIOR_ELO = 1000
_PRECISION = (ELO_PER_LOGIT / PRIOR_ELO) ** 2
_BLAS_THREADS = "OPENBLAS_NUM_THREADS"
_DECISIVE = 2  # a win and a loss, imagined in each pairing when its rate of draws is estimated


@dataclass(frozen=True)
class Rating:
    elo: float
    error: float  # a 95% half-width


@cache
def load_numpy() -> None:
    """Import numpy, which is left until now because it is slow, and most commands rate nobody.

    Its OpenBLAS gets one thread, which it reads from a variable as it loads. More would spin on the cores that the
    server and the bots need. The variable is not left for the bots to inherit.
    """
    unset = _BLAS_THREADS not in os.environ
    os.environ.setdefault(_BLAS_THREADS, "1")
    import numpy  # noqa: F401

    if unset:
        os.environ.pop(_BLAS_THREADS, None)


def fit(results: Mapping[tuple[K, K], Sequence[float]], anchor: tuple[K, float] | None = None) -> dict[K, Rating]:
    """Rate the players. `results[a, b]` is a's wins, draws and losses against b; those against oneself are ignored.

    Ratings and errors are relative to the anchor, a player and its rating, if it has played. Otherwise they are
    relative to the mean, which is 0. Matches are taken to be independent.
    """
    load_numpy()
    import numpy as np

    played = {(a, b): counts for (a, b), counts in results.items() if a != b and any(counts)}
    if not played:
        return {}
    places: dict[K, int] = {}
    # From generators, so that other threads can run meanwhile.
    seats = np.fromiter((places.setdefault(player, len(places)) for pairing in played for player in pairing), int)
    counted = np.fromiter((count for counts in played.values() for count in counts), float)
    a, b = seats[::2], seats[1::2]
    wins, draws, losses = counted.reshape(-1, 3).T
    points, drawn = np.zeros((2, len(places), len(places)))  # [a, b] is what a has had against b
    points[a, b] += wins + draws / 2
    points[b, a] += losses + draws / 2
    drawn[a, b] += draws
    drawn[b, a] += draws
    matches = points + points.T
    logits, information = _most_likely(matches, points)

    # The curvature of the likelihood gives the errors of a game with no draws. Each draw takes ¼ from the variance of
    # the points, so the covariance is the sandwich: inverse curvature, variance, inverse curvature.
    variance = (matches * np.maximum(information - drawn / 4, 0) + _DECISIVE * information) / (matches + _DECISIVE)
    response = np.linalg.inv(_with_prior(information))
    if anchor is not None and anchor[0] in places:
        origin = places[anchor[0]]
        elos = ELO_PER_LOGIT * (logits - logits[origin]) + anchor[1]
        response -= response[origin].copy()
    else:
        elos = ELO_PER_LOGIT * (logits - logits.mean())
        response -= response.mean(axis=0)
    squares = np.einsum("ij,ij->i", response @ _with_prior(variance), response)
    errors = Z95 * ELO_PER_LOGIT * np.sqrt(np.maximum(squares, 0))
    return dict(zip(places, map(Rating, elos.tolist(), errors.tolist()), strict=True))


def _most_likely(matches: NDArray[float64], points: NDArray[float64]) -> tuple[NDArray[float64], NDArray[float64]]:
    """Find each player's strength in logits by Newton's method, and each pairing's curvature there."""
    import numpy as np

    logits = np.zeros(len(matches))
    expected = np.full_like(matches, 0.5)  # a's score against b
    for _ in range(100):
        gradient = (points * expected.T - points.T * expected).sum(axis=1) - _PRECISION * logits
        step = np.linalg.solve(_with_prior(matches * expected * expected.T), gradient)
        reach = float(np.abs(np.subtract.outer(step, step))[matches > 0].max())
        # Curvature changes by at most a factor of e per logit, so a step that is damped thus always gains.
        logits += step * (log1p(reach) / reach if reach else 1)
        expected = np.exp(-np.logaddexp(0, -np.subtract.outer(logits, logits)))
        if reach < 1e-6:
            break
    return logits, matches * expected * expected.T


def _with_prior(weights: NDArray[float64]) -> NDArray[float64]:
    """Turn a weight on each difference of two ratings into a matrix over the ratings, and add the prior's."""
    import numpy as np

    matrix: NDArray[float64] = np.diag(weights.sum(axis=1) + _PRECISION) - weights
    return matrix
