"""Who is listed in a ladder's standings, and how each is rated."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from .ratings import MOST_PLAYERS, Rating, fit
from .results import Pairing, Totals
from .schedule import Entrant

_PLOTTED = 300  # points of a sequential test's curve


@dataclass(frozen=True)
class Anchor:
    """The entrant whose rating is fixed, and from which the others' are measured."""

    name: str
    elo: float


def listed(entrants: Sequence[Entrant], totals: Totals) -> list[int]:
    """Those who have a row in the standings: the current entrants, and then the earlier versions that played."""
    current = [index for index, each in enumerate(entrants) if each.current]
    return current + [index for index, each in enumerate(entrants) if not each.current and index in totals.entrants]


def rate(
    entrants: Sequence[Entrant], totals: Totals, anchor: Anchor | None, name_key: Callable[[str], str]
) -> dict[int, Rating]:
    """Fit the ratings. Where there are too many entrants for that, the earlier versions that played least have none."""
    ranked = sorted(totals.entrants, key=lambda index: (not entrants[index].current, -totals.entrants[index].matches))
    rated = set(ranked[:MOST_PLAYERS])
    results: dict[Pairing, Sequence[float]] = {}
    for pairing, counts in totals.meetings.items():
        if rated.issuperset(pairing):
            weight = totals.weight(pairing)
            results[pairing] = counts if weight == 1 else [weight * count for count in counts]
    versions = [index for index in ranked if anchor and name_key(entrants[index].name) == name_key(anchor.name)]
    if anchor is None or not versions:
        return fit(results)
    # The anchor is its current version, or while that has not played, its latest that has.
    return fit(results, (max(versions, key=lambda index: (entrants[index].current, index)), anchor.elo))


def llr_curve(totals: Totals) -> list[list[float]]:
    """A sequential test's [pairs, LLR] at enough points for a plot, the last among them."""
    stride = len(totals.llrs) // _PLOTTED + 1
    return [[count, round(totals.llrs[count - 1], 3)] for count in reversed(range(len(totals.llrs), 0, -stride))]
