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
    from numpy import float64, int64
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

    played = [pairing for pairing, counts in results.items() if pairing[0] != pairing[1] and any(counts)]
    if not played:
        return {}
    places: dict[K, int] = {}
    # From generators, so that other threads can run meanwhile.
    sides = np.fromiter((places.setdefault(player, len(places)) for pairing in played for player in pairing), int)
    counts = np.fromiter((count for pairing in played for count in results[pairing]), float)
    pairings = _Pairings(len(places), sides.reshape(-1, 2), counts.reshape(-1, 3))
    logits, information = _most_likely(pairings)

    # The curvature of the likelihood gives the errors of a game with no draws. Each draw takes ¼ from the variance of
    # the points, so the covariance is the sandwich: inverse curvature, variance, inverse curvature.
    observed = np.maximum(information - pairings.draws / 4, 0)
    variance = (pairings.matches * observed + _DECISIVE * information) / (pairings.matches + _DECISIVE)
    response = np.linalg.inv(pairings.with_prior(information))
    if anchor is not None and anchor[0] in places:
        origin = places[anchor[0]]
        elos = ELO_PER_LOGIT * (logits - logits[origin]) + anchor[1]
        response -= response[origin].copy()
    else:
        elos = ELO_PER_LOGIT * (logits - logits.mean())
        response -= response.mean(axis=0)
    squares = np.einsum("ij,ij->i", response @ pairings.with_prior(variance), response)
    errors = Z95 * ELO_PER_LOGIT * np.sqrt(np.maximum(squares, 0))
    return dict(zip(places, map(Rating, elos.tolist(), errors.tolist()), strict=True))


class _Pairings:
    """Each two players who have met, as arrays with one item for each such pair. A player is a number."""

    def __init__(self, players: int, sides: NDArray[int64], counts: NDArray[float64]) -> None:
        """Each row has two players, and the first one's wins, draws and losses. Two may have a row in each order."""
        import numpy as np

        first, second = sides.T
        wins, draws, losses = counts.T
        pairs, pair_of_row = np.unique(sides.min(axis=1) * players + sides.max(axis=1), return_inverse=True)
        self.players = players
        self.a, self.b = np.divmod(pairs, players)
        self.points_of_a = np.bincount(pair_of_row, np.where(first < second, wins, losses) + draws / 2)
        self.points_of_b = np.bincount(pair_of_row, np.where(first < second, losses, wins) + draws / 2)
        self.draws = np.bincount(pair_of_row, draws)
        self.matches = self.points_of_a + self.points_of_b

    def with_prior(self, weights: NDArray[float64]) -> NDArray[float64]:
        """Turn a weight on each pair's difference of ratings into a matrix over the ratings, and add the prior's."""
        import numpy as np

        matrix = np.zeros((self.players, self.players))
        matrix[self.a, self.b] = matrix[self.b, self.a] = -weights
        np.fill_diagonal(matrix, _PRECISION - matrix.sum(axis=1))
        return matrix


def _most_likely(pairings: _Pairings) -> tuple[NDArray[float64], NDArray[float64]]:
    """Find each player's strength in logits by Newton's method, and each pair's curvature there."""
    import numpy as np

    a, b, players = pairings.a, pairings.b, pairings.players
    logits = np.zeros(players)
    share_of_a = share_of_b = np.full(len(a), 0.5)  # of the points, as the ratings expect
    for _ in range(100):
        surplus = pairings.points_of_a * share_of_b - pairings.points_of_b * share_of_a  # a's, over what is expected
        gradient = np.bincount(a, surplus, players) - np.bincount(b, surplus, players) - _PRECISION * logits
        step = np.linalg.solve(pairings.with_prior(pairings.matches * share_of_a * share_of_b), gradient)
        reach = float(np.abs(step[a] - step[b]).max())
        # Curvature changes by at most a factor of e per logit, so a step that is damped thus always gains.
        logits += step * (log1p(reach) / reach if reach else 1)
        lead = logits[a] - logits[b]
        share_of_a, share_of_b = np.exp(-np.logaddexp(0, [-lead, lead]))
        if reach < 1e-6:
            break
    return logits, pairings.matches * share_of_a * share_of_b
