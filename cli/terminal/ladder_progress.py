"""Shows a ladder as it runs: live tables on a terminal, and a line now and then anywhere else."""

import time
from datetime import timedelta
from typing import Self

from rich.console import Console, Group, RenderableType
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.table import Table
from rich.text import Text

from ...protocol import events
from .ladder_tables import cross_table, sprt_line, standings_table
from .output import note, plain

_LINE_EVERY_S = 5
_OTHER_LINES = 7  # that the screen needs besides the rows of the standings


class LadderProgress:
    def __init__(self) -> None:
        self.latest: events.Ladder | None = None
        self._console = Console(stderr=True)
        self._live = Live(console=self._console, transient=True, auto_refresh=False, redirect_stdout=False)
        self.faults = 0  # matches that the game's own code has aborted
        self._traces: set[str] = set()
        self._absent: list[str] = []
        self._next_line_at_s = 0.0

    def __enter__(self) -> Self:
        if self._console.is_terminal:
            self._live.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._live.stop()

    def show(self, report: events.Ladder) -> None:
        for forfeit in report.forfeits or []:
            note(f"Forfeit in {forfeit}")
        for fault in report.faults or []:
            self.faults += 1
            note(f"Match {fault['match']}. {fault['detail']}" if fault["match"] else fault["detail"])
            if fault["log"] not in self._traces:
                self._traces.add(fault["log"])
                note(fault["log"], end="")
        before, self.latest = self.latest, report
        if self._live.is_started:
            return self._live.update(self._page(report), refresh=True)
        absent = sorted(row["name"] for row in report.standings if row["absent"])
        if absent and absent != self._absent and report.scheduled is not None:
            note(f"Waiting for: {', '.join(absent)}")
        self._absent = absent
        if before is not None and report.games > before.games and self._line_is_due(before, report):
            self._next_line_at_s = time.monotonic() + _LINE_EVERY_S
            news = sprt_line(report.sprt) if report.sprt else f"{plain(report.standings[0]['name'])} leads"
            note(f"{_count(report)}  {news}")

    def _line_is_due(self, before: events.Ladder, report: events.Ladder) -> bool:
        """A line is due every few seconds, and at each tenth of a ladder whose length is known."""
        if time.monotonic() >= self._next_line_at_s:
            return True
        if report.sprt or report.scheduled is None:
            return False
        tenth = max(1, report.scheduled // 10)
        return report.games // tenth > before.games // tenth

    def _page(self, report: events.Ladder) -> RenderableType:
        bar = Table.grid(padding=(0, 2))
        total = None if report.sprt else report.scheduled
        bar.add_row(*([ProgressBar(total, report.games, width=30)] if total else []), Text(_count(report)))
        room = self._console.height - _OTHER_LINES
        parts: list[RenderableType] = [standings_table(report, room)]
        if 2 < len(report.standings) <= room // 2 and (table := cross_table(report, self._console.width)):
            fits = len(report.standings) + len(self._console.render_lines(table)) <= room
            parts += ["", table] if fits and not report.more else []
        return Group(*parts, "", *([Text(sprt_line(report.sprt))] if report.sprt else []), bar)


def _count(report: events.Ladder) -> str:
    if report.sprt or report.scheduled is None:
        return f"{report.games} matches"
    left = "" if report.seconds_left is None else f", {timedelta(seconds=report.seconds_left)} left"
    return f"{report.games}/{report.scheduled}{left}"
