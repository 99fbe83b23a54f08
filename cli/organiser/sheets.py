"""Prints the organiser's two sheets as CSV: the links to hand out, and the grades."""

import sys
from collections.abc import Iterable, Sequence

from ...ladder.grades import BotVersion, Grade, grades
from ...protocol import events
from ...protocol.maps.ladders import RosterMember, entrant_name
from ...protocol.names import loose_key, name_key
from ...records.match import FORFEITS
from ...records.spreadsheet import to_csv
from ..terminal.ladder_tables import score_against
from ..terminal.output import note, print_json
from .admin import Handout

_FIGURES = ("games", "wins", "draws", "losses", "points", "elo", "elo_error", "versions", "score")


def print_links(handout: Handout, as_json: bool) -> None:
    if "//127." in handout.address or "//localhost" in handout.address:
        note("These links work only on this computer. For others, give --public-url, or serve on --host 0.0.0.0.")
    members, extra = handout.members, _extra_headings(handout.members)
    if as_json:
        print_json({"members": [{**each, "link": handout.link(each)} for each in members]})
    else:
        rows = ([each["name"], *map(each["columns"].get, extra), each["token"], handout.link(each)] for each in members)
        _print_csv(["name", *extra, "token", "link"], rows)
    for each in handout.notes:
        note(each)


def print_grades(report: events.Ladder, members: Sequence[RosterMember]) -> None:
    _print_csv(*grade_sheet(report, members))
    if report.scheduled is not None and report.status != "finished":
        note(f"The ladder has not finished: {report.games} of {report.scheduled} matches are played.")


def grade_sheet(report: events.Ladder, members: Sequence[RosterMember]) -> tuple[list[str], list[list[object]]]:
    """Make the headings, a row for each member of the roster, and one for each other entrant."""
    standings, shares = {row["name"]: row for row in report.standings}, score_against(report)
    columns, extra = {each["name"]: each["columns"] for each in members}, _extra_headings(members)
    fixed = [row["name"] for row in report.standings if row["fixed"] and row["current"]]
    graded = [row for row in report.standings if not row["fixed"]]
    versions = [BotVersion(entrant_name(row), row["name"], row["current"], row["games"]) for row in graded]
    headings = ["name", *extra, "status", "bot", "version", *_FIGURES]
    headings += [f"score against {name}" for name in fixed] + [f"forfeits: {reason}" for reason in FORFEITS]

    def results(grade: Grade) -> list[object]:
        if grade.graded is None or not grade.graded.matches:
            return ["absent", grade.graded.label if grade.graded else None, None, 0]
        row = standings[grade.graded.label]
        figures = (row["games"], row["wins"], row["draws"], row["losses"], row["points"], row["elo"], row["elo_error"])
        scores = (row["points"] / row["games"], *(shares.get((row["name"], opponent)) for opponent in fixed))
        cells: list[object] = ["played", row["name"], row["version"], *_rounded(figures, 1), grade.versions]
        return [*cells, *_rounded(scores, 4), *(row["forfeits"].get(reason, 0) for reason in FORFEITS)]

    rows, nobodys = [], []
    for grade in grades(list(columns), versions, name_key, loose_key):
        name = grade.member
        if name is None and grade.graded is not None:
            nobodys.append(grade.graded.bot)
            name = None if members else grade.graded.bot
        cells = [name, *map(columns.get(grade.member or "", {}).get, extra), *results(grade)]
        rows.append(cells + [None] * (len(headings) - len(cells)))
    if members and nobodys:
        note(f"These bots match nobody on the roster: {', '.join(nobodys)}")
    return headings, rows


def _rounded(figures: Iterable[float | None], digits: int) -> list[float | None]:
    return [None if each is None else round(each, digits) for each in figures]


def _extra_headings(members: Sequence[RosterMember]) -> list[str]:
    return list(dict.fromkeys(heading for member in members for heading in member["columns"]))


def _print_csv(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Excel reads UTF-8 only after a byte order mark, which other programs would take for part of a heading."""
    text = to_csv(headings, rows)
    mark = "\ufeff" if not text.isascii() and not sys.stdout.isatty() else ""
    sys.stdout.buffer.write((mark + text).encode())
