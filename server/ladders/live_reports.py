"""Makes a running ladder's reports, for whoever asks and for its organiser, in a bounded share of the server's time."""

from __future__ import annotations

import asyncio
import time
from collections.abc import Awaitable, Callable
from contextvars import Context

from ...protocol import events
from ...protocol.codec import encode_in_parts
from ...storage.background import in_background
from ..net.connection import Connection
from ..services import Services
from .reports import LadderReport, Snapshot

_NEWS_S = 0.25
# Pauses, as multiples of the processor time that the last report took.
_PAUSE_BETWEEN_REPORTS = 4
_PAUSE_BETWEEN_NEWS = 20


class LiveReports:
    def __init__(
        self,
        services: Services,
        take_snapshot: Callable[[], Awaitable[Snapshot]],
        organiser: Callable[[], Connection | None],
    ) -> None:
        self.forfeits: list[str] = []  # those that the organiser has yet to hear of, as are the faults
        self.faults: list[dict[str, str]] = []
        self.elo: dict[int, float] = {}  # by entrant, as of the last report
        self._services = services
        self._take_snapshot = take_snapshot
        self._organiser = organiser
        self._making = asyncio.Lock()
        self._publishing = asyncio.Lock()
        self._begun = 0  # reports
        self._latest: tuple[int, LadderReport, events.Ladder] | None = None  # which it was, and its first page
        self._cost_s = 0.0
        self._made_at_s = 0.0
        self._due: asyncio.TimerHandle | None = None

    async def page(self, number: int = 0) -> events.Ladder:
        """The first page is never older than the call. The others go on from the last first page."""
        if number and self._latest is not None:
            return await in_background(self._latest[1].page, number)
        begun_before = self._begun
        async with self._making:  # all who wait here share the next report
            if self._latest is None or self._latest[0] <= begun_before:
                self._latest = await self._make()
            first = self._latest[2]
        return await self.page(number) if number else first

    async def _make(self) -> tuple[int, LadderReport, events.Ladder]:
        await asyncio.sleep(self._made_at_s + _PAUSE_BETWEEN_REPORTS * self._cost_s - time.monotonic())
        self._begun += 1
        report, first, self._cost_s = await in_background(_timed_report, await self._take_snapshot())
        self._made_at_s = time.monotonic()
        self.elo = {index: rating.elo for index, rating in (report.ratings or {}).items()}
        return self._begun, report, first

    def publish_soon(self) -> None:
        if self._due is None:
            self._due = asyncio.get_running_loop().call_later(
                max(_NEWS_S, _PAUSE_BETWEEN_NEWS * self._cost_s),
                lambda: self._services.tasks.start(self.publish()),
                context=Context(),  # or its cost would be charged to whichever entrant brought it on
            )

    def cancel(self) -> None:
        """Drop the news that `publish_soon` promised."""
        if self._due is not None:
            self._due.cancel()
            self._due = None

    async def publish(self) -> events.Ladder:
        """Send the first page to the organiser and the feed."""
        async with self._publishing:
            self.cancel()
            organiser = self._organiser()  # one who comes meanwhile must not be told that the ladder has stopped
            first = await self.page()
            if organiser is not None:
                forfeits, faults, self.forfeits, self.faults = self.forfeits, self.faults, [], []
                news = await in_background(encode_in_parts, first, forfeits=forfeits, faults=faults or None)
                organiser.peer.write_one(news)
            if self._services.feed is not None:
                self._services.feed.ladder_changed(first)
            return first


def _timed_report(snapshot: Snapshot) -> tuple[LadderReport, events.Ladder, float]:
    began_s = time.thread_time()
    report = LadderReport(snapshot)
    return report, report.page(0), time.thread_time() - began_s
