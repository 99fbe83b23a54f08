"""Notices that a child process is stopped or hung. A child that is well prints an empty line at every beat."""

from __future__ import annotations

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress

import psutil

BEAT_S = 0.5
_LATE_BEATS = 6
_HUNG_BEATS = 20
_STARTING_BEATS = 120  # until its first line


class Unresponsive(Exception):
    """The message completes the sentence "Its process ..."."""


class Watchdog:
    """It counts missed beats, not seconds, so a pause of this process or of the machine is not blamed on the child."""

    def __init__(self, pid: int, read_line: Callable[[], Awaitable[str]]) -> None:
        self._pid = pid
        self._read_line = read_line
        self._has_started = False
        self._missed = 0

    @property
    def is_late(self) -> bool:
        return self._has_started and self._missed >= _LATE_BEATS

    async def read(self) -> str:
        """The child's next line that is not empty. Raises `Unresponsive`, or what `read_line` raises."""
        while True:
            try:
                async with asyncio.timeout(BEAT_S):
                    line = await self._read_line()
            except TimeoutError:
                self._miss_a_beat()
                continue
            self._has_started, self._missed = True, 0
            if line:
                return line

    def _miss_a_beat(self) -> None:
        self._missed += 1
        if self._missed >= (_HUNG_BEATS if self._has_started else _STARTING_BEATS):
            raise Unresponsive("stopped answering")
        with suppress(psutil.Error):
            if self._missed > 1 and psutil.Process(self._pid).status() == psutil.STATUS_STOPPED:
                raise Unresponsive("was suspended")
