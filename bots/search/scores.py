"""The search's scale of scores, always for the seat to move.

    -INFINITE  <  losses  <  -WON  <  estimates, with a draw at 0  <  WON  <  wins  <  INFINITE

A win is `WON + margin * STEP - plies`: a bigger margin is better, and of equal ones the quicker.
Games that are played for the margin alone pass 0 for the plies. The table can chain short lines into one of any length,
so the plies stop growing at `STEP - 1`, where they would begin to eat into the margin.
"""

from typing import Final

from ...games.fast.position import ESTIMATE_LIMIT, MARGIN_LIMIT

MOST_PLIES: Final = 250  # the longest line that the search follows
STEP: Final = 1024
WON: Final = ESTIMATE_LIMIT + 1
INFINITE: Final = WON + (MARGIN_LIMIT + 1) * STEP


def final(margin: int, plies: int) -> int:
    """The score of a game that ends `plies` from now."""
    if margin > 0:
        return WON + margin * STEP - plies
    if margin < 0:
        return -WON + margin * STEP + plies
    return 0


def add_distance(score: int, plies: int) -> int:
    """The same result seen from `plies` earlier in the line."""
    if score > WON:
        return max(score - plies, (score - 1) // STEP * STEP + 1)
    if score < -WON:
        return min(score + plies, -((-score - 1) // STEP * STEP + 1))
    return score


def is_decisive(score: int) -> bool:
    return score > WON or score < -WON


def margin_of(score: int) -> int:
    """The margin of a final score."""
    if score > WON:
        return (score - WON + STEP - 1) // STEP
    if score < -WON:
        return -((-score - WON + STEP - 1) // STEP)
    return 0


def plies_of(score: int) -> int:
    """How far away a decisive score is."""
    shortfall = final(margin_of(score), 0) - score
    return max(shortfall, -shortfall)


def known_plies(score: int) -> int | None:
    """Return `plies_of`, or None for an end so far away that the count may have stopped growing on the way."""
    plies = plies_of(score)
    return plies if plies < STEP - 1 - MOST_PLIES else None
