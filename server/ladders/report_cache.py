"""Shares each ladder's report among all who ask for it, so that reports take a bounded part of the server's time."""

import asyncio
import time
from collections.abc import Awaitable, Callable

from ...protocol import events
from ...storage.background import in_background
from ...storage.read.archive import Archive
from .reports import LadderReport, read_report

_PAUSE_BETWEEN_REPORTS = 4  # times the processor time that the last one took
_KEPT_ROWS = 100_000
_KEPT_REPORTS = 32


class LiveReports:
    """The reports of one running ladder."""

    def __init__(self, begin_report: Callable[[], Awaitable[LadderReport]]) -> None:
        self.elo: dict[int, float] = {}  # by entrant, as of the last report
        self.cost_s = 0.0  # of the last report
        self._begin_report = begin_report
        self._making = asyncio.Lock()
        self._begun = 0  # how many reports have been
        self._latest: tuple[int, LadderReport, events.Ladder] | None = None  # which it was, and its first page
        self._made_at_s = 0.0

    async def page(self, number: int = 0) -> events.Ladder:
        """Get a page. The first is never older than the call, and the others go on from the last first page."""
        begun_before = self._begun
        if number == 0 or self._latest is None:
            async with self._making:  # all who wait here share the next report
                if self._latest is None or self._latest[0] <= begun_before:
                    self._latest = await self._make()
        _, report, first = self._latest
        return first if number == 0 else await in_background(report.page, number)

    async def _make(self) -> tuple[int, LadderReport, events.Ladder]:
        await asyncio.sleep(self._made_at_s + _PAUSE_BETWEEN_REPORTS * self.cost_s - time.monotonic())
        self._begun += 1
        report = await self._begin_report()
        first, self.cost_s = await in_background(_timed_first_page, report)
        self._made_at_s = time.monotonic()
        self.elo = {index: rating.elo for index, rating in report.ratings.items()}
        return self._begun, report, first


def _timed_first_page(report: LadderReport) -> tuple[events.Ladder, float]:
    began_s = time.thread_time()
    report.prepare()
    return report.page(0), time.thread_time() - began_s


class StoppedReports:
    """The reports of the stopped ladders that were last asked for. One is read at a time, which bounds memory."""

    def __init__(self, archive: Archive) -> None:
        self._archive = archive
        self._kept: dict[str, LadderReport] = {}  # the most recently used last
        self._reading = asyncio.Lock()
        self._being_read: str | None = None

    async def page(self, key: str, number: int) -> events.Ladder:
        """Get a page. Raises `Refused` if there is no such ladder."""
        if key not in self._kept:
            async with self._reading:
                while key not in self._kept:
                    await self._read(key)
        self._kept[key] = report = self._kept.pop(key)
        return await in_background(report.page, number)

    async def _read(self, key: str) -> None:
        self._being_read = key
        report = await self._archive.read(read_report, key)
        if self._being_read == key:
            kept, room = self._kept, _KEPT_ROWS - report.rows
            while kept and (len(kept) >= _KEPT_REPORTS or sum(each.rows for each in kept.values()) > room):
                del kept[next(iter(kept))]
            kept[key] = report

    def forget(self, key: str) -> None:
        """Drop a report, since what is stored of its ladder has changed. A reading that is under way begins again."""
        self._kept.pop(key, None)
        if self._being_read == key:
            self._being_read = None
