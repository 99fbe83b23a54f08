"""Means with their 95% intervals."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from math import sqrt
from statistics import NormalDist, fmean, pstdev

_FEWEST_FOR_A_SPREAD = 5


@dataclass(frozen=True)
class Estimate:
    mean: float
    low: float | None  # the ends are None where there are too few samples to give any
    high: float | None

    def is_above(self, value: float | None) -> bool:
        return self.low is not None and value is not None and self.low > value

    def is_below(self, value: float) -> bool:
        return self.high is not None and self.high < value


def effective_size(samples: Iterable[Hashable]) -> float:
    """Kish's effective sample size, where equal samples are one observation with more weight."""
    counts = Counter(samples).values()
    return sum(counts) ** 2 / sum(count**2 for count in counts)


def share(points: Sequence[float], size: float, comparisons: int = 1) -> Estimate:
    """Wilson's interval, for points from 0 to 1 that are worth `size` independent samples.

    Points in between vary less than 0 and 1 do, so for them it errs on the wide side.
    With several `comparisons`, it is widened until all of them hold together, by Bonferroni's rule.
    """
    mean, z = fmean(points), _quantile(comparisons)
    centre = (mean * size + z * z / 2) / (size + z * z)
    margin = z * sqrt(mean * (1 - mean) * size + z * z / 4) / (size + z * z)
    return Estimate(mean, max(0.0, min(mean, centre - margin)), min(1.0, max(mean, centre + margin)))


def average(values: Sequence[float], size: float, comparisons: int = 1) -> Estimate:
    """Student's interval, for values with no known bounds."""
    mean, z, freedom = fmean(values), _quantile(comparisons), size - 1
    if size < _FEWEST_FOR_A_SPREAD:
        return Estimate(mean, None, None)
    t = z + (z**3 + z) / (4 * freedom) + (5 * z**5 + 16 * z**3 + 3 * z) / (96 * freedom**2)  # Fisher's series
    margin = t * pstdev(values) / sqrt(freedom)
    return Estimate(mean, mean - margin, mean + margin)


def exact(values: Sequence[float], size: float, comparisons: int = 1) -> Estimate:
    """For values in which nothing is random."""
    return Estimate(fmean(values), fmean(values), fmean(values))


def _quantile(comparisons: int) -> float:
    return NormalDist().inv_cdf(1 - 0.025 / comparisons)
