"""How much stronger one player is than another, from pairs of matches with swapped seats.

A pair scores 0, ¼, ½, ¾ or 1, and the pentanomial is the five counts in that order.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from math import erfc, exp, expm1, log, log1p, sqrt

SCORES = (0.0, 0.25, 0.5, 0.75, 1.0)
ELO_PER_LOGIT = 400 / log(10)
NORMALISED_PER_SIGMA = 800 / log(10) / sqrt(2)  # for each standard deviation of a pair's score that the mean is above ½
Z95 = 1.959964
_TAIL = 0.025  # the chance that one end of a 95% interval is wrong
_CUSTOMARY_WITHIN = 0.04  # so small a change in an error moves the coverage of its interval by less than a point


@dataclass(frozen=True)
class PairStats:
    """Errors are 95% half-widths, and whatever the results leave undefined is None.

    The two bounds stand in for an undefined `elo_error`. They are the ends of a 95% interval that assumes nothing
    about the spread of the scores. If every pair was won it has no upper end, and if every pair was lost no lower.
    """

    elo: float | None = None
    elo_error: float | None = None
    normalised_elo: float | None = None
    normalised_error: float | None = None
    los: float | None = None  # the likelihood of superiority, from 0 to 1
    elo_at_least: float | None = None
    elo_at_most: float | None = None


def pair_stats(pentanomial: Sequence[int], weight: float = 1) -> PairStats:
    """Measure a lead. `weight` is what each pair is worth as evidence: less than 1 where some repeat others."""
    pairs = sum(pentanomial)
    if not pairs:
        return PairStats()
    # Both sides' shares come from whole quarters, so that neither is rounded to 0 when the other is nearly 1.
    quarters = sum(index * count for index, count in enumerate(pentanomial))
    won, lost = quarters / (4 * pairs), (4 * pairs - quarters) / (4 * pairs)
    independent = max(1, weight * pairs)
    if max(pentanomial) == pairs:
        return PairStats(
            elo=_elo(won, lost) if won and lost else None,
            elo_at_least=_least_if_unvaried(won, lost, independent) if won else None,
            elo_at_most=-_least_if_unvaried(lost, won, independent) if lost else None,
        )
    shares = [(count / pairs, score - won) for score, count in zip(SCORES, pentanomial, strict=True)]
    sigma = sqrt(sum(share * deviation**2 for share, deviation in shares))
    lead = (won - 0.5) / sigma
    margin = Z95 * sigma / sqrt(independent)
    inside = margin < min(won, lost)
    spread = _spread_of_lead(lead, [(share, deviation / sigma) for share, deviation in shares])
    return PairStats(
        elo=_elo(won, lost),
        elo_error=(_elo(won + margin, lost - margin) - _elo(won - margin, lost + margin)) / 2 if inside else None,
        normalised_elo=NORMALISED_PER_SIGMA * lead,
        normalised_error=NORMALISED_PER_SIGMA * Z95 * spread / sqrt(independent),
        los=erfc(-lead * sqrt(independent / 2)) / 2,
        elo_at_least=None if inside else _least(won, lost, independent),
        elo_at_most=None if inside else -_least(lost, won, independent),
    )


def _spread_of_lead(lead: float, shares: Sequence[tuple[float, float]]) -> float:
    """The standard deviation, for one pair, of a lead that is measured in sigmas, since sigma is an estimate too.

    `shares` has the frequency of each score, and its distance z from the mean in sigmas. A pair moves the lead by
    z − lead·(z² − 1) / 2, which is the delta method. Between equals the answer is 1, and fastchess always takes it
    to be 1. That is kept where it is nearly true, so that the two programs' figures can be compared.
    """
    spread = sqrt(sum(share * (z - lead * (z * z - 1) / 2) ** 2 for share, z in shares))
    return 1 if abs(spread - 1) < _CUSTOMARY_WITHIN else spread


def _elo(won: float, lost: float) -> float:
    return ELO_PER_LOGIT * log(won / lost)


def _least_if_unvaried(won: float, lost: float, pairs: float) -> float:
    """Suppose that other scores are as common as they could be without having been seen, and that all of them are 0."""
    unseen = -expm1(log(_TAIL) / pairs)
    return _elo(won * (1 - unseen), lost + won * unseen)


def _least(won: float, lost: float, pairs: float) -> float:
    """Hoeffding's bound for scores between 0 and 1: the mean s below `won` at which exp(−pairs·KL(won, s)) is the tail.

    The divergence is convex in the logit of s, so Newton's method converges from anywhere on the right side.
    """
    divergence = -log(_TAIL) / pairs
    drop = sqrt(2 * divergence / (won * lost))  # of the logit
    for _ in range(50):
        # Two forms of one expression, each of which keeps its precision when its share is the small one.
        if won < lost:
            excess = won * drop + log1p(won * expm1(-drop)) - divergence
        else:
            excess = log1p(lost * expm1(drop)) - lost * drop - divergence
        step = excess * (lost + won * exp(-drop)) / (won * lost * -expm1(-drop))
        drop -= step
        if abs(step) < 1e-6:
            break
    return _elo(won, lost) - ELO_PER_LOGIT * drop
