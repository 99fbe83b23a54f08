"""Prints the organiser's two sheets as CSV: the links to hand out, and the grades."""

import sys
from collections.abc import Iterable, Sequence

from ...ladder.grades import assign_bots
from ...protocol import events
from ...protocol.maps import RosterMember, Standing, entrant_name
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
    columns, extra = {each["name"]: each["columns"] for each in members}, _extra_headings(members)
    shares, fixed = score_against(report), [row["name"] for row in report.standings if row["fixed"] and row["current"]]
    versions: dict[str, list[Standing]] = {}
    for row in report.standings:
        if not row["fixed"]:
            versions.setdefault(entrant_name(row), []).append(row)
    headings = ["name", *extra, "status", "bot", "version", *_FIGURES]
    headings += [f"score against {name}" for name in fixed] + [f"forfeits: {reason}" for reason in FORFEITS]

    def results(bot: str | None) -> list[object]:
        if bot is None or not (row := graded_version(versions[bot]))["games"]:
            return ["absent", None if bot is None else row["name"], None, 0]
        figures = (row["games"], row["wins"], row["draws"], row["losses"], row["points"], row["elo"], row["elo_error"])
        tried = sum(each["games"] > 0 for each in versions[bot])
        scores = (row["points"] / row["games"], *(shares.get((row["name"], opponent)) for opponent in fixed))
        forfeits = (row["forfeits"].get(reason, 0) for reason in FORFEITS)
        return ["played", row["name"], row["version"], *_rounded(figures, 1), tried, *_rounded(scores, 4), *forfeits]

    assigned = assign_bots(list(columns), versions, name_key, loose_key)
    if members and (strays := [bot for member, bot in assigned if bot and member is None]):
        note(f"These bots match nobody on the roster: {', '.join(strays)}")
    rows = [
        [member if members else bot, *map(columns.get(member or "", {}).get, extra), *results(bot)]
        for member, bot in assigned
    ]
    return headings, [row + [None] * (len(headings) - len(row)) for row in rows]


def graded_version(versions: Sequence[Standing]) -> Standing:
    """The current version is the one to grade, or while that has not played, the one that has played most."""
    return max(versions, key=lambda each: (each["current"] and each["games"] > 0, each["games"]))


def _rounded(figures: Iterable[float | None], digits: int) -> list[float | None]:
    return [None if each is None else round(each, digits) for each in figures]


def _extra_headings(members: Sequence[RosterMember]) -> list[str]:
    return list(dict.fromkeys(heading for member in members for heading in member["columns"]))


def _print_csv(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Excel reads UTF-8 only after a byte order mark, which other programs would take for part of a heading."""
    text = to_csv(headings, rows)
    mark = "\ufeff" if not text.isascii() and not sys.stdout.isatty() else ""
    sys.stdout.buffer.write((mark + text).encode())
