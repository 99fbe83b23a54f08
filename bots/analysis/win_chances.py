"""Turns a review's scores into chances of winning, which only learned weights can do."""

from typing import TYPE_CHECKING

from ...games import State
from ...games.contract import is_over
from ...protocol.analysis import Assessment, ReviewedPly

if TYPE_CHECKING:
    from ...games.learning.weights import Weights


def win_chance(value: Assessment, weights: "Weights", is_average: bool = False) -> float | None:
    """A draw counts as half a win. A score that `is_average` over rolls is no result, even if it is proved."""
    estimate = weights.chance_of_winning(value.score)
    if estimate is None or is_average or not value.proved or not weights.scale.is_opposed:
        return estimate
    return 0.5 if value.score == 0 else float(value.score > 0)


def with_win_chances(ply: ReviewedPly, weights: "Weights | None", after: State) -> ReviewedPly:
    """`after` is the state that the ply led to."""
    if weights is None:
        return ply
    played = win_chance(ply.played, weights, is_average=after.has_chance and not is_over(after))
    best = win_chance(ply.best, weights, is_average=after.has_chance)
    return ply.model_copy(update={"weights": weights.digest, "win_chance": played, "best_win_chance": best})
