"""How one entrant's rating has moved, match by match."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from .elo import ELO_PER_LOGIT
from .ratings import PRIOR_ELO

Result = tuple[float, float]  # an opponent's rating, and the points from 0 to 1 that were taken from it

_RANGE_ELO = 5 * PRIOR_ELO
_HALVINGS = 20


def rating_history(matches: Sequence[Iterable[Result]], mean_elo: float, most: int) -> Iterator[tuple[int, float]]:
    """Yield a count of matches and the rating that those had earned, at about `most` places, the last among them.

    Each opponent is held at its present rating. So the line moves only with this entrant's own results.
    """
    stride = len(matches) // most + 1
    met: Counter[float] = Counter()
    points = 0.0
    for count, results in enumerate(matches, 1):
        for elo, score in results:
            met[elo] += 1
            points += score
        if (len(matches) - count) % stride == 0:
            yield count, _most_likely(met, points, mean_elo)


def _most_likely(met: Counter[float], points: float, mean_elo: float) -> float:
    """Find by bisection where the points are as expected, under the same prior as in `ratings.fit`."""
    low, high = mean_elo - _RANGE_ELO, mean_elo + _RANGE_ELO
    for _ in range(_HALVINGS):
        elo = (low + high) / 2
        expected = sum(count / (1 + 10 ** ((other - elo) / 400)) for other, count in met.items())
        if points - expected > (elo - mean_elo) * ELO_PER_LOGIT / PRIOR_ELO**2:
            low = elo
        else:
            high = elo
    return (low + high) / 2
