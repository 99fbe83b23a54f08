"""Runs another plyhall command as a child, and starts it again when it dies, hangs or is suspended."""

from __future__ import annotations

import asyncio
from collections.abc import Callable, Sequence

from ... import cli
from ...processes.child import Process, python_command
from ...processes.watchdog import Unresponsive, Watchdog
from ..errors import Failure
from ..terminal.output import note

READY = "ready"  # how the line begins by which a child says that it is connected
_GOODBYE_S = 3
_LONGEST_DELAY_S = 30


class Child:
    """The command must `run` as `supervised`."""

    def __init__(self, label: str, arguments: Sequence[str], secrets: dict[str, str]) -> None:
        self._label = label
        self._command = python_command(cli, *arguments)
        self._secrets = secrets  # in the environment, since any user can read a command line
        self._watchdog: Watchdog | None = None  # while it is ready

    @property
    def trouble(self) -> str | None:
        if self._watchdog is None:
            return "the process is being started"
        return "the process does not answer" if self._watchdog.is_late else None

    async def run_once(self, on_ready: Callable[[str], object]) -> str:
        """Until it exits or has to be killed; then says why. Raises `Failure` if it never became ready."""
        process = await Process.start(self._command, secrets=self._secrets)
        watchdog = Watchdog(process.pid, process.read)
        ready, patience_s = False, _GOODBYE_S
        try:
            while True:
                word, _, rest = (await watchdog.read()).partition(" ")
                if word == READY:
                    ready, self._watchdog = True, watchdog
                    on_ready(rest)
        except EOFError:
            fate = f"its process {process.fate()}"
        except Unresponsive as how:
            fate, patience_s = f"its process {how}", 0
        finally:
            self._watchdog = None
            await process.close(patience_s)
        if ready:
            return fate
        why = (
            process.last_output().strip().rpartition("\n")[2].removeprefix("plyhall: ").removeprefix("the bot failed: ")
        )
        raise Failure(f"{self._label} did not start: {why or fate}")

    async def keep_running(self, on_ready: Callable[[str], object], failures_allowed: int) -> None:
        """Until cancelled. Raises `Failure` if it fails more than `failures_allowed` times before it first starts."""
        failures, has_started = 0, False
        while True:
            try:
                why, failures, has_started = await self.run_once(on_ready), 0, True
            except Failure as failure:
                why, failures = str(failure), failures + 1
                if failures > failures_allowed and not has_started:
                    raise
            note(f"Starting {self._label} again: {why}")
            await asyncio.sleep(min(0.2 * 2 ** min(failures, 10), _LONGEST_DELAY_S))
