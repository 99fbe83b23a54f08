"""A ladder's results as a sheet to grade from."""

from __future__ import annotations

from collections import Counter, defaultdict
from typing import Any

from ...protocol import events
from ...protocol.names import loose_key, name_key
from ...records.match import FORFEITS
from ...records.spreadsheet import to_csv
from ..terminal.ladder_tables import score_against
from ..terminal.output import note

_FIGURES = ("games", "wins", "draws", "losses", "points", "elo", "elo_error", "versions")


def grade_sheet(report: events.Ladder, members: list[dict[str, Any]]) -> str:
    """A row for each member of the roster, with a bot or not, and then one for each other entrant."""
    fixed = [row["name"] for row in report.standings if row["fixed"] and row["current"]]
    versions: defaultdict[str, list[dict[str, Any]]] = defaultdict(list)
    for row in report.standings:
        if not row["fixed"]:
            versions[row["name"].partition("@")[0]].append(row)
    # The present version is the one to grade, unless it has not played.
    unclaimed = {
        name: max(rows, key=lambda row: (bool(row["current"] and row["games"]), row["games"]))
        | {"versions": sum(bool(row["games"]) for row in rows)}
        for name, rows in versions.items()
    }
    shares = score_against(report)
    extra = list(dict.fromkeys(heading for member in members for heading in member["columns"]))
    alike = Counter(loose_key(member["name"]) for member in members)

    def claim(name: str) -> dict[str, Any] | None:
        """A file is named after its author only loosely. Where that could mean two, nobody is given the marks."""
        exact = [each for each in unclaimed if name_key(each) == name_key(name)]
        loose = [each for each in unclaimed if loose_key(each) == loose_key(name) and alike[loose_key(name)] == 1]
        return unclaimed.pop((exact or loose)[0]) if len(exact or loose) == 1 else None

    def cells(row: dict[str, Any] | None) -> list[object]:
        if row is None or not row["games"]:
            return ["absent", row and row["name"], None, 0, *[None] * (len(_FIGURES) + len(fixed) + len(FORFEITS))]
        against = [shares.get((row["name"], opponent)) for opponent in fixed]
        return [
            *("played", row["name"], row["version"]),
            *(round(row[figure], 1) if row[figure] is not None else None for figure in _FIGURES),
            *(None if share is None else round(share, 4) for share in (row["points"] / row["games"], *against)),
            *(row["forfeits"].get(reason, 0) for reason in FORFEITS),
        ]

    rows = [[each["name"], *map(each["columns"].get, extra), *cells(claim(each["name"]))] for each in members]
    if members and unclaimed:
        note(f"These bots match nobody on the roster: {', '.join(unclaimed)}")
    rows += [[None if members else name, *[None] * len(extra), *cells(row)] for name, row in unclaimed.items()]
    headings = [
        *("name", *extra, "status", "bot", "version", *_FIGURES, "score"),
        *(f"score against {name}" for name in fixed),
        *(f"forfeits: {reason}" for reason in FORFEITS),
    ]
    return to_csv(headings, rows)
