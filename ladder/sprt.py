"""The sequential probability ratio test: is a player `elo0` stronger than another (H0), or `elo1` (H1)?

A hypothesis fixes one figure of the distribution of a pair's score. The test compares the most likely distribution
that each allows, which makes it a generalised SPRT.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from math import inf, log, sqrt
from typing import Literal

from .elo import NORMALISED_PER_SIGMA, SCORES

# A large normalised Elo gives the likelihood several peaks, and `_normalised_fit` may climb a lower one. Within the
# limit that takes pairs that are nearly all drawn, and barely moves an LLR that is still between its bounds.
ELO_LIMITS = {"normalised": 100, "logistic": 1000}
_UNSEEN = 0.001  # the count of a score that has not occurred, so that a hypothesis can still give it weight


@dataclass(frozen=True)
class Sprt:
    """A test's two hypotheses. `alpha` is the chance of accepting H1 when H0 is true, and `beta` the reverse."""

    elo0: float
    elo1: float
    model: Literal["normalised", "logistic"] = "normalised"
    alpha: float = 0.05
    beta: float = 0.05

    def __post_init__(self) -> None:
        if self.model not in ELO_LIMITS:
            raise ValueError(f"The SPRT's model must be normalised or logistic, not {self.model!r}.")
        limit = ELO_LIMITS[self.model]
        if not (abs(self.elo0) <= limit and abs(self.elo1) <= limit):
            raise ValueError(
                f"The SPRT's elo0 and elo1 must be from -{limit} to {limit} in the {self.model} model, "
                f"not {self.elo0} and {self.elo1}."
            )
        if self.elo0 >= self.elo1:
            raise ValueError(f"The SPRT's elo0 ({self.elo0}) must be less than its elo1 ({self.elo1}).")
        if not (0 < self.alpha < 0.5 and 0 < self.beta < 0.5):
            raise ValueError(
                f"The SPRT's alpha and beta must be above 0 and below 0.5, not {self.alpha} and {self.beta}."
            )

    @property
    def bounds(self) -> tuple[float, float]:
        """The LLRs at which H0 and H1 are accepted."""
        return log(self.beta) - log(1 - self.alpha), log(1 - self.beta) - log(self.alpha)

    def llr(self, pentanomial: Sequence[int]) -> float:
        """The log-likelihood ratio of H1 to H0."""
        if not any(pentanomial):
            return 0.0
        counts = [count or _UNSEEN for count in pentanomial]
        fit = _normalised_fit if self.model == "normalised" else _logistic_fit
        return fit(counts, self.elo1) - fit(counts, self.elo0)

    def verdict(self, llr: float) -> Literal["H0", "H1"] | None:
        lower, upper = self.bounds
        return "H0" if llr <= lower else "H1" if llr >= upper else None


def _logistic_fit(counts: Sequence[float], elo: float) -> float:
    mean = 1 / (1 + 10 ** (-elo / 400))
    return _constrain(counts, [score - mean for score in SCORES])[0]


def _normalised_fit(counts: Sequence[float], elo: float) -> float:
    """The constraint mean − ½ = lead·sigma is not linear, so each round imposes its tangent at the last answer."""
    lead = elo / NORMALISED_PER_SIGMA
    mean, sigma, previous = 0.5, sqrt(1 / 8), inf  # of the uniform distribution
    for _ in range(100):
        tangent = [score - 0.5 - lead / 2 * (sigma + (score - mean) ** 2 / sigma) for score in SCORES]
        likelihood, weights = _constrain(counts, tangent)
        if not lead or abs(likelihood - previous) < 1e-5:
            break
        previous, total = likelihood, sum(weights)
        mean = sum([weight * score for weight, score in zip(weights, SCORES, strict=True)]) / total
        sigma = sqrt(sum([weight * (score - mean) ** 2 for weight, score in zip(weights, SCORES, strict=True)]) / total)
    return likelihood


def _constrain(counts: Sequence[float], values: Sequence[float]) -> tuple[float, list[float]]:
    """The most likely distribution under which `values` average 0: its log-likelihood against the counts', and weights.

    The weights are count / (1 + θ·value). With lopsided counts θ is a hair from the pole where one divisor is 0, so the
    unknown here is that divisor, x. Scale the values to w, with −1 at the pole, and each divisor is 1 + w − w·x.
    Then Σ count·w·x / divisor is convex in x, and Newton's method falls from x = 1 to its root without overshooting.
    """
    above = sum([count * value for count, value in zip(counts, values, strict=True)]) > 0
    scale = -min(values) if above else -max(values)
    terms = [(count, value / scale) for count, value in zip(counts, values, strict=True)]
    x = 1.0
    for _ in range(100):
        top = bottom = 0.0
        for count, w in terms:
            divisor = 1 + w - w * x
            share = count * w / (divisor * divisor)
            top += share * w
            bottom += share * (1 + w)
        ratio = x * top / bottom
        x *= ratio
        if ratio > 1 - 1e-6:
            break
    likelihood, weights = 0.0, []
    for count, w in terms:
        divisor = 1 + w - w * x
        likelihood -= count * log(divisor)
        weights.append(count / divisor)
    return likelihood, weights
