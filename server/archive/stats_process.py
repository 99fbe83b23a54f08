"""Keeps the position statistics up to date, in another process, so that counting never holds up a move."""

import asyncio
import json
import logging
import os
from contextlib import suppress

from ...games.catalog import added_sources
from ...processes.child import ChildProcess, python_command
from ...processes.supervisor import Exit, Supervisor
from ...storage.location import Location, full_text
from ...storage.statistics import process

log = logging.getLogger(__name__)

_GATHER_S = 2  # counting many matches at once is cheaper
_LONGEST_DELAY_S = 5  # between failures
_STUCK_S = 30  # for counting one match. It doubles with each hang, so that very slow rules are counted in the end
_PATIENCE_S = 10
_GOODBYE_S = 1  # in which it deletes the scratch folders of its rules processes


class StatsProcess:
    """The process starts when the first count is due, is replaced if it fails, and exits with the server."""

    _child: ChildProcess

    def __init__(self, database: Location, eager: bool) -> None:
        """Unless `eager`, it counts only when someone asks, and so takes no time from a ladder's bots."""
        self._eager = eager
        self._setup = process.Setup(database=full_text(database), games=[], stuck_s=_STUCK_S)
        self._supervisor = Supervisor(self._start, _GOODBYE_S if eager or added_sources() else 0)
        self._failure: str | None = None  # of the last process, until the next has caught up
        self._wanted = asyncio.Event()
        self._urgent = asyncio.Event()
        self._idle = asyncio.Event()
        self._askers: set[asyncio.Future[bool]] = set()
        self._earlier_askers: set[asyncio.Future[bool]] = set()  # those who asked before the present count began

    @property
    def trouble(self) -> str | None:
        return "their process does not answer" if self._supervisor.is_late else self._failure

    def nudge(self) -> None:
        """Say that there is something new to count."""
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
        await self._until_due()
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(self._supervisor.keep_running(self._on_caught_up, self._on_exit, _LONGEST_DELAY_S))
            while True:
                await self._idle.wait()
                await self._until_due()
                if self._idle.is_set():  # or else it has failed meanwhile, and the next one counts as it starts
                    self._order_a_count()

    async def _until_due(self) -> None:
        await self._wanted.wait()
        with suppress(TimeoutError):
            async with asyncio.timeout(_GATHER_S):
                await self._urgent.wait()

    async def _start(self) -> ChildProcess:
        password = {name: value for name, value in os.environ.items() if name == "PGPASSWORD"}
        self._child = await ChildProcess.start(python_command(process.__name__), variables=password)
        self._order_a_count()
        return self._child

    def _order_a_count(self) -> None:
        for event in (self._wanted, self._urgent, self._idle):
            event.clear()
        self._earlier_askers = set(self._askers)
        self._setup["games"] = added_sources()  # one may have been uploaded since the last count
        self._child.write(json.dumps(self._setup))

    def _on_caught_up(self, _: str) -> None:
        self._failure = None
        self._idle.set()
        _tell(self._earlier_askers, is_counted=True)

    def _on_exit(self, ended: Exit) -> None:
        if self._failure is not None:  # After a first failure they go on waiting, since the next process may succeed.
            _tell(self._askers, is_counted=False)
        if ended.was_unresponsive:
            self._setup["stuck_s"] *= 2
        self._idle.clear()
        self._failure = ended.complaint or f"their process {ended.fate}"
        log.warning("The position statistics wait: %s", self._failure)


def _tell(askers: set[asyncio.Future[bool]], is_counted: bool) -> None:
    for each in askers:
        if not each.done():
            each.set_result(is_counted)
