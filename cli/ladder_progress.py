"""Shows a ladder's progress and its results."""

from __future__ import annotations

from typing import Self

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn
from rich.text import Text

from ..protocol import events
from .output import note, plain, print_json
from .tables import new_table

# The JSON has a place for ratings, which are not computed.
_NO_RATING = dict.fromkeys(("elo", "elo_error"))
_NO_TEST = dict.fromkeys(("los", "llr", "verdict"))


class LadderProgress:
    """A bar on a terminal; anywhere else, a line for each tenth of the way."""

    def __init__(self) -> None:
        self.latest: events.Ladder | None = None
        console = Console(stderr=True)
        leader = TextColumn("{task.description}", markup=False)
        self._bar = Progress(
            *(BarColumn(), MofNCompleteColumn(), TimeRemainingColumn(), leader),
            console=console,
            transient=True,
            refresh_per_second=2,
            redirect_stdout=False,
            disable=not console.is_terminal,
        )
        self._task = self._bar.add_task("starting the bots", total=None)

    def __enter__(self) -> Self:
        self._bar.start()
        return self

    def __exit__(self, *_: object) -> None:
        if not self._bar.disable:
            self._bar.stop()

    @property
    def done(self) -> bool:
        return self.latest is not None and self.latest.games == self.latest.scheduled

    def show(self, report: events.Ladder) -> None:
        if report.forfeit:
            note(f"Forfeit in {report.forfeit}")
        before = self.latest.games if self.latest else report.games
        if report.games < before:  # news that was overtaken by an answer
            return
        self.latest = report
        top = report.standings[0]
        leader = plain(f"{top['name']} has {top['points']:g} of {top['games']}") if report.games else ""
        self._bar.update(self._task, completed=report.games, total=report.scheduled, description=leader)
        if self._bar.disable and 10 * report.games // report.scheduled > 10 * before // report.scheduled:
            note(f"{report.games}/{report.scheduled}  {leader}")


def print_results(report: events.Ladder, as_json: bool) -> None:
    if as_json:
        return print_json(
            report.model_dump(include={"name", "game", "games", "scheduled"})
            | {"standings": [_NO_RATING | row for row in report.standings]}
            | {"pairings": [row | _NO_RATING | _NO_TEST for row in report.pairings]}
        )
    table = new_table("Bot", ">Matches", ">Won", ">Drawn", ">Lost", ">On time", ">Score")
    for row in report.standings:
        counts = (str(row[field]) for field in ("games", "wins", "draws", "losses", "time_losses"))
        share = f"{row['points'] / row['games']:.1%}" if row["games"] else ""
        table.add_row(Text(plain(row["name"])), *counts, share)
    Console().print(table)
    note(f"To see the matches: plyhall matches --ladder {report.name!r}")
