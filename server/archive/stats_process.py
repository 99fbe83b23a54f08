"""Keeps the position statistics up to date, in another process, so that counting never holds up a move.

The process is asked with a line on its standard input, and answers with one when it has caught up.
"""

from __future__ import annotations

import asyncio
import json
import logging
import sys
from contextlib import suppress
from functools import partial

from ...games.catalog import added_sources
from ...processes import watchdog
from ...storage.location import Location, full_text
from ...storage.statistics import process as counting

log = logging.getLogger(__name__)

_GATHER_S = 2  # counting many matches at once is cheaper
_RETRY_S = 5  # after a failure that follows another
_STUCK_S = 30  # for counting one match. It doubles with each hang, so that very slow rules are counted in the end
_PATIENCE_S = 10


class StatsProcess:
    """The process starts when there is first something to count, and exits with the server.

    One that dies, hangs or is suspended is replaced.
    """

    def __init__(self, database: Location, eager: bool) -> None:
        """Unless `eager`, it counts only when someone asks, and so takes no time from a ladder's bots."""
        self._eager = eager
        self._setup = {"database": full_text(database), "games": added_sources()}
        self._failure: str | None = None  # of the last process, until the next has caught up
        self._stuck_s = _STUCK_S
        self._watchdog: watchdog.Watchdog | None = None
        self._wanted = asyncio.Event()
        self._urgent = asyncio.Event()
        self._askers: set[asyncio.Future[bool]] = set()  # they go on waiting while a first failure is mended

    @property
    def trouble(self) -> str | None:
        is_late = self._watchdog is not None and self._watchdog.is_late
        return "their process does not answer" if is_late else self._failure

    def nudge(self) -> None:
        """There is something new to count."""
        if self._eager:
            self._wanted.set()

    async def catch_up(self) -> bool:
        """Wait, but not for long, until all that had finished by now is counted. Returns whether it is."""
        self._wanted.set()
        self._urgent.set()
        counted: asyncio.Future[bool] = asyncio.Future()
        self._askers.add(counted)
        try:
            await asyncio.wait([counted], timeout=_PATIENCE_S)
        finally:
            self._askers.discard(counted)
        return counted.done() and counted.result()

    async def run(self) -> None:
        await self._wanted.wait()
        while True:
            failure = await self._run_process()
            log.warning("The position statistics wait: %s", failure)
            is_repeated, self._failure = self._failure is not None, failure
            if is_repeated:
                _tell(self._askers, False)
                await asyncio.sleep(_RETRY_S)
            self._wanted.set()
            self._urgent.set()

    async def _run_process(self) -> str:
        """Until it fails; then says how."""
        pipe = asyncio.subprocess.PIPE
        command = (sys.executable, "-P", "-X", "utf8", "-m", counting.__name__)
        try:
            process = await asyncio.create_subprocess_exec(*command, stdin=pipe, stdout=pipe)
        except OSError as error:
            return f"their process cannot run: {error.strerror}"
        assert process.stdin is not None and process.stdout is not None
        self._watchdog = watchdog.Watchdog(process.pid, partial(_read_line, process.stdout))
        answered = asyncio.Event()
        orders = asyncio.create_task(self._give_orders(process.stdin, answered))
        try:
            while (answer := await self._watchdog.read()) == counting.DONE:
                self._failure = None
                answered.set()
            return answer
        except watchdog.Unresponsive as fate:
            self._stuck_s *= 2
            return f"their process {fate}"
        except EOFError:
            return "their process has died"
        finally:
            self._watchdog = None
            orders.cancel()
            with suppress(ProcessLookupError):
                process.kill()
            await process.wait()

    async def _give_orders(self, orders: asyncio.StreamWriter, answered: asyncio.Event) -> None:
        order = json.dumps(self._setup | {"beat_s": watchdog.BEAT_S, "stuck_s": self._stuck_s})
        while True:
            await self._wanted.wait()
            with suppress(TimeoutError):
                async with asyncio.timeout(_GATHER_S):
                    await self._urgent.wait()
            self._wanted.clear()
            self._urgent.clear()
            answered.clear()
            askers = set(self._askers)
            with suppress(RuntimeError):  # from uvloop, for a pipe that has closed
                orders.write(order.encode() + b"\n")
            await answered.wait()
            _tell(askers, True)


def _tell(askers: set[asyncio.Future[bool]], is_counted: bool) -> None:
    for each in askers:
        if not each.done():
            each.set_result(is_counted)


async def _read_line(stream: asyncio.StreamReader) -> str:
    if not (line := await stream.readline()):
        raise EOFError
    return line.decode(errors="replace").strip()
