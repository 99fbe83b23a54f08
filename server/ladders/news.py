"""Tells a running ladder's organiser, and the MQTT feed, how it is going."""

import asyncio
from collections.abc import Callable
from contextvars import Context

from ...protocol import events
from ...protocol.codec import encode_in_parts
from ...storage.background import in_background
from ..net.connection import Connection
from ..services import Services
from .report_cache import LiveReports

_SHORTEST_PAUSE_S = 0.25
_PAUSE_BETWEEN_NEWS = 20  # times the processor time that the last report took


class LadderNews:
    def __init__(self, services: Services, reports: LiveReports, organiser: Callable[[], Connection | None]) -> None:
        self.forfeits: list[str] = []  # those that the organiser has yet to hear of, as are the faults
        self.faults: list[dict[str, str]] = []
        self._services = services
        self._reports = reports
        self._organiser = organiser
        self._publishing = asyncio.Lock()
        self._due: asyncio.TimerHandle | None = None

    def publish_soon(self) -> None:
        if self._due is None:
            self._due = asyncio.get_running_loop().call_later(
                max(_SHORTEST_PAUSE_S, _PAUSE_BETWEEN_NEWS * self._reports.cost_s),
                lambda: self._services.tasks.start(self.publish()),
                context=Context(),  # or its cost would be charged to whichever entrant brought it on
            )

    def cancel(self) -> None:
        """Drop the news that `publish_soon` promised."""
        if self._due is not None:
            self._due.cancel()
            self._due = None

    async def publish(self) -> events.Ladder:
        """Send the report's first page to the organiser and the feed, and return it."""
        async with self._publishing:
            self.cancel()
            organiser = self._organiser()  # one who comes meanwhile must not be told that the ladder has stopped
            first = await self._reports.page()
            if organiser is not None:
                forfeits, faults, self.forfeits, self.faults = self.forfeits, self.faults, [], []
                news = await in_background(encode_in_parts, first, forfeits=forfeits, faults=faults or None)
                organiser.peer.write_one(news)
            if self._services.feed is not None:
                self._services.feed.ladder_changed(first)
            return first
