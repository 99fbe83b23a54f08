"""Prints what a class has handed in, one student's progress, and a server's workers."""

from collections.abc import Iterable, Sequence

from rich.console import Console
from rich.text import Text

from ...ladder.plan import moment_text
from ...protocol import events
from ...protocol.maps import Author, SubmittedVersion
from .output import note, plain
from .tables import new_table

_LISTED_MATCHES = 10


def _print_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    table = new_table(*headings)
    for row in rows:
        table.add_row(*(Text(plain("" if cell is None else str(cell))) for cell in row))
    Console().print(table)


def _verdict(submission: SubmittedVersion) -> str:
    return f"failed: {submission['fault']}" if submission["status"] == "failed" else submission["status"]


def print_authors(authors: Sequence[Author]) -> None:
    def row(author: Author) -> list[object]:
        latest, extension_ms = author["latest"], author["extension_ms"]
        last = [moment_text(latest["at_ms"]), _verdict(latest)] if latest else [None, "nothing"]
        return [
            author["name"],
            author["versions"],
            author["playing"],
            *last,
            extension_ms and moment_text(extension_ms),
        ]

    _print_table(["Name", ">Versions", ">Playing", "Last handed in", "Its check", "Extension"], map(row, authors))


def print_progress(progress: events.Progress) -> None:
    standings = {row["version"]: row for row in progress.standings}

    def row(submission: SubmittedVersion) -> list[object]:
        played = standings.get(submission["version"]) if submission["status"] == "accepted" else None
        elo = None if played is None or played["elo"] is None else f"{played['elo']:+.0f}"
        verdict = "playing" if submission["number"] == progress.playing else _verdict(submission)
        return [submission["number"], moment_text(submission["at_ms"]), played and played["games"], elo, verdict]

    _print_table([">Number", "Handed in", ">Matches", ">Elo", "Status"], map(row, progress.submissions))
    if progress.matches:
        print()
        met = ([each["name"], each["wins"], each["draws"], each["losses"]] for each in progress.opponents)
        _print_table(["Opponent", ">Won", ">Drawn", ">Lost"], met)
        print()
        worst = progress.matches[:_LISTED_MATCHES]
        played = ([each["match"], ", ".join(each["opponents"]), each["score"], each["detail"]] for each in worst)
        _print_table(["Match", "Against", ">Score", "Ending"], played)
    if progress.deadline_ms is not None:
        note(f"The deadline for {progress.name} is {moment_text(progress.deadline_ms)}.")


def print_workers(listing: events.Workers) -> None:
    if not listing.workers:
        return print("No worker is connected.")
    rows = ([each["name"], each["slots"], each["busy"], each["trouble"]] for each in listing.workers)
    _print_table(["Worker", ">Slots", ">Busy", "Last trouble"], rows)
