"""A ladder's tables, as plain data. docs/ladders.md describes each field."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from statistics import fmean
from typing import Any

from .elo import pair_stats
from .ratings import Rating
from .schedule import Entrant
from .standings import Row, Tally

_PLOTTED = 300


def label(entrant: Entrant) -> str:
    """No name has an @, so an earlier version cannot be mistaken for another entrant."""
    return entrant.name if entrant.current else f"{entrant.name}@{entrant.version}"


def standings(
    entrants: Sequence[Entrant], tally: Tally, ratings: Mapping[int, Rating], absent: Collection[int]
) -> list[dict[str, Any]]:
    """The highest rating first, and those who have not played last."""
    rows = []
    for index, entrant in enumerate(entrants):
        row, rating = tally.rows.get(index, Row()), ratings.get(index)
        if entrant.current or row.games:
            rows.append(
                {"name": label(entrant), "version": entrant.version, "fixed": entrant.fixed}
                | {"current": entrant.current, "absent": index in absent}
                | vars(row)
                | {"forfeits": dict(row.forfeits), "time_losses": row.forfeits["time"]}
                | {"elo": rating and _rounded(rating.elo), "elo_error": rating and _rounded(rating.error)}
            )
    return sorted(rows, key=lambda row: (row["elo"] is None, -(row["elo"] or 0)))


def by_utility(rows: list[dict[str, Any]], entrants: Sequence[Entrant], tally: Tally) -> list[dict[str, Any]]:
    """`standings` for a game with no rivals, where nobody is beaten: the highest mean utility first."""
    means = {label(entrants[index]): _rounded(fmean(each)) for index, each in tally.utilities.items()}
    rows = [row | {"utility": means.get(row["name"])} for row in rows]
    return sorted(rows, key=lambda row: (row["utility"] is None, -(row["utility"] or 0)))


def pairings(entrants: Sequence[Entrant], tally: Tally) -> list[dict[str, Any]]:
    rows = []
    for (a, b), (wins, draws, losses) in sorted(tally.meetings.items()):
        pentanomial = list(tally.pentanomials.get((a, b), [0] * 5))
        rows.append(
            {"a": label(entrants[a]), "b": label(entrants[b]), "wins": wins, "draws": draws, "losses": losses}
            | {"pentanomial": pentanomial}
            | {name: _rounded(value) for name, value in vars(pair_stats(pentanomial)).items()}
            | {"llr": _rounded(tally.llrs[-1]) if tally.llrs else None, "verdict": tally.verdict}
        )
    return rows


def llr_curve(tally: Tally) -> list[list[float]]:
    """[pairs, LLR] at enough points for a plot, the last among them."""
    counts = range(len(tally.llrs), 0, -(len(tally.llrs) // _PLOTTED + 1))
    return [[count, round(tally.llrs[count - 1], 3)] for count in reversed(counts)]


def _rounded(value: float | None) -> float | None:
    return None if value is None else round(value, 4) + 0.0  # never -0.0
