"""The organiser's two sheets, as CSV: the links to hand out, and the grades."""

from collections import Counter, defaultdict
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


def grade_sheet(report: events.Ladder, members: Sequence[RosterMember], unchecked: Sequence[str]) -> events.Grades:
    """It has a row for each member of the roster, and one for each other entrant.

    `unchecked` names those who have a submission that is still waiting for its check.
    """
    final = _against_final_versions(report)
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
        row = final.get(row["name"], row)
        figures = (row["games"], row["wins"], row["draws"], row["losses"], row["points"], row["elo"], row["elo_error"])
        tried = sum(each["games"] > 0 for each in versions[bot])
        scores = (row["points"] / row["games"], *(shares.get((row["name"], opponent)) for opponent in fixed))
        forfeits = (row["forfeits"].get(reason, 0) for reason in FORFEITS)
        return ["played", row["name"], row["version"], *_rounded(figures, 1), tried, *_rounded(scores, 4), *forfeits]

    assigned = assign_bots(list(columns), versions, name_key, loose_key)
    notes = []
    if unchecked:
        names = ", ".join(dict.fromkeys(unchecked))
        notes.append(f"These have a bot that is not checked yet, and so not in this sheet: {names}")
    if members and (strays := [bot for member, bot in assigned if bot and member is None]):
        notes.append(f"These bots match nobody on the roster: {', '.join(strays)}")
    if report.scheduled is not None and report.games < report.scheduled and report.status != "finished":
        notes.append(f"The ladder has not finished: {report.games} of {report.scheduled} matches are played.")
    rows = [
        [member if members else bot, *map(columns.get(member or "", {}).get, extra), *results(bot)]
        for member, bot in assigned
    ]
    return events.Grades(csv=to_csv(headings, [row + [None] * (len(headings) - len(row)) for row in rows]), notes=notes)


def _against_final_versions(report: events.Ladder) -> dict[str, Standing]:
    """Count each row anew without its matches against replaced versions, which only those who came early have met.

    That takes a ladder in which all meet equally often, and whose matches each have two seats.
    """
    current = {row["name"] for row in report.standings if row["current"]}
    met: Counter[str] = Counter()
    counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for each in report.pairings:
        wins, draws, losses = each["wins"], each["draws"], each["losses"]
        for name, other, won, lost in ((each["a"], each["b"], wins, losses), (each["b"], each["a"], losses, wins)):
            met[name] += wins + draws + losses
            if other in current:
                counts[name].update(wins=won, draws=draws, losses=lost)
    rows = {}
    for row in report.standings if report.scheduled is not None else []:
        if 0 < (own := counts[row["name"]]).total() < met[row["name"]] == row["games"]:
            recounted = rows[row["name"]] = row.copy()
            recounted["wins"], recounted["draws"], recounted["losses"] = own["wins"], own["draws"], own["losses"]
            recounted["games"], recounted["points"] = own.total(), own["wins"] + own["draws"] / 2
    return rows


def graded_version(versions: Sequence[Standing]) -> Standing:
    """The current version is the one to grade, or while that has not played, the one that has played most."""
    return max(versions, key=lambda each: (each["current"] and each["games"] > 0, each["games"]))


def _rounded(figures: Iterable[float | None], digits: int) -> list[float | None]:
    return [None if each is None else round(each, digits) for each in figures]


def _extra_headings(members: Sequence[RosterMember]) -> list[str]:
    return list(dict.fromkeys(heading for member in members for heading in member["columns"]))
