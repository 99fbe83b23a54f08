"""Tells a ladder's organiser and the feed how it is going, but no more often than that is cheap."""

import asyncio
from contextvars import Context

from ...protocol import events
from ..net.connection import Connection
from ..play.services import Services
from .reports import LiveReports

_NEWS_S = 0.25  # the shortest pause between two reports
_PAUSE_BETWEEN_NEWS = 20  # times the processor time that the last report took


class News:
    def __init__(self, services: Services, reports: LiveReports) -> None:
        self.organiser: Connection | None = None
        self._forfeits: list[str] = []  # those that the organiser has yet to hear of, as are the faults
        self._faults: list[dict[str, str]] = []
        self._services = services
        self._reports = reports
        self._publishing = asyncio.Lock()
        self._due: asyncio.TimerHandle | None = None

    @property
    def has_readers(self) -> bool:
        return self.organiser is not None or self._services.feed is not None

    def add_forfeit(self, match_id: str, detail: str) -> None:
        if self.organiser is not None:
            self._forfeits.append(f"match {match_id}: {detail}")

    def add_fault(self, match_id: str, detail: str, traceback: str) -> None:
        if self.organiser is not None:
            self._faults.append({"match": match_id, "detail": detail, "log": traceback})

    def publish_soon(self) -> None:
        if self._due is None:
            self._due = asyncio.get_running_loop().call_later(
                max(_NEWS_S, _PAUSE_BETWEEN_NEWS * self._reports.cost_s),
                lambda: self._services.tasks.start(self.publish()),
                context=Context(),  # or its cost would be charged to whichever entrant brought it on
            )

    def cancel(self) -> None:
        if self._due is not None:
            self._due.cancel()
            self._due = None

    async def publish(self) -> events.Ladder:
        """Send the report's first page, and return it."""
        async with self._publishing:
            self.cancel()
            organiser = self.organiser  # one who comes meanwhile must not be told that the ladder has stopped
            first = await self._reports.page()
            if organiser is not None:
                forfeits, faults, self._forfeits, self._faults = self._forfeits, self._faults, [], []
                await organiser.send_large(first, forfeits=forfeits, faults=faults or None)
            if self._services.feed is not None:
                self._services.feed.ladder_changed(first)
            return first
