"""The organiser's two sheets, as CSV: the links to hand out, and the grades."""

from collections.abc import Iterable, Sequence
from urllib.parse import urlencode

from ...ladder.grades import assign_bots
from ...protocol import events
from ...protocol.maps import RosterMember, Standing, entrant_name, score_against
from ...protocol.names import loose_key, name_key
from ...records.match import FORFEITS
from ...records.spreadsheet import to_csv

_FIGURES = ("games", "wins", "draws", "losses", "points", "elo", "elo_error", "versions", "score")


def link_of(member: RosterMember, address: str) -> str:
    return f"{address}/account#{urlencode({'name': member['name'], 'token': member['token']})}"


def link_sheet(members: Sequence[RosterMember], address: str) -> str:
    extra = _extra_headings(members)
    rows = ([each["name"], *map(each["columns"].get, extra), each["token"], link_of(each, address)] for each in members)
    return to_csv(["name", *extra, "token", "link"], rows)


def grade_sheet(report: events.Ladder, members: Sequence[RosterMember]) -> events.Grades:
    """It has a row for each member of the roster, and one for each other entrant."""
    columns, extra = {each["name"]: each["columns"] for each in members}, _extra_headings(members)
    shares = score_against(report.pairings)
    fixed = [row["name"] for row in report.standings if row["fixed"] and row["current"]]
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
    notes = []
    if members and (strays := [bot for member, bot in assigned if bot and member is None]):
        notes.append(f"These bots match nobody on the roster: {', '.join(strays)}")
    if report.scheduled is not None and report.games < report.scheduled and report.status != "finished":
        notes.append(f"The ladder has not finished: {report.games} of {report.scheduled} matches are played.")
    rows = [
        [member if members else bot, *map(columns.get(member or "", {}).get, extra), *results(bot)]
        for member, bot in assigned
    ]
    return events.Grades(csv=to_csv(headings, [row + [None] * (len(headings) - len(row)) for row in rows]), notes=notes)


def graded_version(versions: Sequence[Standing]) -> Standing:
    """The current version is the one to grade, or while that has not played, the one that has played most."""
    return max(versions, key=lambda each: (each["current"] and each["games"] > 0, each["games"]))


def _rounded(figures: Iterable[float | None], digits: int) -> list[float | None]:
    return [None if each is None else round(each, digits) for each in figures]


def _extra_headings(members: Sequence[RosterMember]) -> list[str]:
    return list(dict.fromkeys(heading for member in members for heading in member["columns"]))
