"""Keeps the position statistics up to date, in another process, so that counting never holds up a move.

The process is asked with a line on its standard input, and answers with one when it has caught up.
"""

from __future__ import annotations

import asyncio
import json
import logging
import sys
from contextlib import suppress

from ..games.catalog import added_sources
from ..storage import counting
from ..storage.location import Location, full_text

log = logging.getLogger(__name__)

_GATHER_S = 2  # counting many matches at once is cheaper
_RETRY_S = 5
_PATIENCE_S = 10


class Statistician:
    """The process starts when there is first something to count, and exits with the server."""

    def __init__(self, database: Location, eager: bool) -> None:
        """Unless `eager`, it counts only when someone asks, and so takes no time from a ladder's bots."""
        self._eager = eager
        self._setup = json.dumps({"database": full_text(database), "games": added_sources()})
        self._process: asyncio.subprocess.Process | None = None
        self._wanted = asyncio.Event()
        self._urgent = asyncio.Event()
        self._next_round: asyncio.Future[bool] = asyncio.Future()

    def nudge(self) -> None:
        """There is something new to count."""
        if self._eager:
            self._wanted.set()

    async def catch_up(self) -> bool:
        """Wait, but not for long, until all that had finished by now is counted. Returns whether it is."""
        self._wanted.set()
        self._urgent.set()
        counted = self._next_round
        await asyncio.wait([counted], timeout=_PATIENCE_S)
        return counted.done() and counted.result()

    async def run(self) -> None:
        try:
            while True:
                await self._wanted.wait()
                with suppress(TimeoutError):
                    async with asyncio.timeout(_GATHER_S):
                        await self._urgent.wait()
                self._wanted.clear()
                self._urgent.clear()
                counted, self._next_round = self._next_round, asyncio.Future()
                trouble = await self._count()
                counted.set_result(not trouble)
                if trouble:
                    log.warning("The position statistics wait: %s", trouble)
                    await self._stop()
                    await asyncio.sleep(_RETRY_S)
                    self.nudge()
        finally:
            await self._stop()

    async def _count(self) -> str:
        """What went wrong, if anything."""
        try:
            if self._process is None or self._process.returncode is not None:
                pipe = asyncio.subprocess.PIPE
                command = (sys.executable, "-P", "-X", "utf8", "-m", counting.__name__)
                self._process = await asyncio.create_subprocess_exec(*command, stdin=pipe, stdout=pipe)
            assert self._process.stdin is not None and self._process.stdout is not None
            self._process.stdin.write(self._setup.encode() + b"\n")
            answer = await self._process.stdout.readline()
        except RuntimeError:  # from uvloop, for a pipe that has closed
            answer = b""
        except OSError as error:
            return f"their process cannot run: {error.strerror}"
        return answer.decode(errors="replace").strip() if answer else "their process has died"

    async def _stop(self) -> None:
        process, self._process = self._process, None
        if process is not None:
            with suppress(ProcessLookupError):
                process.kill()
            await process.wait()
