"""A ladder's tables, as plain data. docs/reference/ladders.md describes each field."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any

from .elo import pair_stats
from .ratings import MOST_PLAYERS, Rating, fit
from .results import NO_PAIRS, EntrantTotals, Pairing, Totals
from .schedule import Entrant

_PLOTTED = 300


def label(entrant: Entrant) -> str:
    """No name has an @, so an earlier version cannot be mistaken for another entrant."""
    return entrant.name if entrant.current else f"{entrant.name}@{entrant.version}"


def listed(entrants: Sequence[Entrant], totals: Totals) -> list[int]:
    """Those who have a row in the standings: the current entrants, and then the earlier versions that played."""
    current = [index for index, each in enumerate(entrants) if each.current]
    return current + [index for index, each in enumerate(entrants) if not each.current and index in totals.rows]


def ratings(entrants: Sequence[Entrant], totals: Totals, anchor: tuple[int, float] | None) -> dict[int, Rating]:
    """Where there are too many to fit, the earlier versions that played least are left out."""
    ranked = sorted(totals.rows, key=lambda index: (not entrants[index].current, -totals.rows[index].games))
    rated = set(ranked[:MOST_PLAYERS])
    results: dict[Pairing, Sequence[float]] = {}
    for pairing, counts in totals.meetings.items():
        if rated.issuperset(pairing):
            weight = totals.weight(pairing)
            results[pairing] = counts if weight == 1 else [weight * count for count in counts]
    return fit(results, anchor)


def standing(
    index: int, entrant: Entrant, totals: Totals, ratings: Mapping[int, Rating] | None, absent: Collection[int]
) -> dict[str, Any]:
    """A game with no rivals has no `ratings`, since nobody is beaten. It has the mean utility instead."""
    row, rating = totals.rows.get(index, EntrantTotals()), (ratings or {}).get(index)
    total, count = totals.utilities.get(index, (0, 0))
    return (
        {"name": label(entrant), "version": entrant.version, "fixed": entrant.fixed}
        | {"current": entrant.current, "absent": index in absent}
        | vars(row)
        | {"forfeits": dict(row.forfeits), "time_losses": row.forfeits["time"]}
        | {"elo": rating and _rounded(rating.elo), "elo_error": rating and _rounded(rating.error)}
        | ({"utility": _rounded(total / count) if count else None} if ratings is None else {})
    )


def best_first(standings: Iterable[dict[str, Any]]) -> list[dict[str, Any]]:
    """The highest rating or mean utility first, and those who have none last."""

    def place(row: dict[str, Any]) -> tuple[bool, float]:
        figure = row.get("utility", row["elo"])
        return figure is None, -(figure or 0)

    return sorted(standings, key=place)


def pairing_row(entrants: Sequence[Entrant], totals: Totals, pairing: Pairing) -> dict[str, Any]:
    wins, draws, losses = totals.meetings[pairing]
    pentanomial = totals.pentanomials.get(pairing, NO_PAIRS)
    a, b = (label(entrants[index]) for index in pairing)
    # A sequential test has left its repeated pairs out already.
    figures = _figures(pentanomial, 1 if totals.llrs else totals.weight(pairing))
    return (
        {"a": a, "b": b, "wins": wins, "draws": draws, "losses": losses, "pentanomial": list(pentanomial)}
        | figures
        | {"llr": _rounded(totals.llrs[-1]) if totals.llrs else None, "verdict": totals.verdict}
    )


@lru_cache(1024)
def _figures(pentanomial: tuple[int, ...], weight: float) -> dict[str, float | None]:
    return {name: _rounded(value) for name, value in vars(pair_stats(pentanomial, weight)).items()}


def llr_curve(totals: Totals) -> list[list[float]]:
    """[pairs, LLR] at enough points for a plot, the last among them."""
    counts = range(len(totals.llrs), 0, -(len(totals.llrs) // _PLOTTED + 1))
    return [[count, round(totals.llrs[count - 1], 3)] for count in reversed(counts)]


def _rounded(value: float | None) -> float | None:
    return None if value is None else round(value, 4) + 0.0  # never -0.0
