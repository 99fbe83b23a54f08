"""Runs another plyhall command as a child, and starts it again when it dies."""

from __future__ import annotations

import asyncio
from collections.abc import Callable, Sequence
from contextlib import suppress

from ..bots.process import Process, python_command
from .errors import Failure
from .output import note

READY = "ready"  # how the line begins by which a child says that it is connected
_GOODBYE_S = 3
_LONGEST_DELAY_S = 30


class Child:
    def __init__(self, label: str, arguments: Sequence[str], secrets: dict[str, str]) -> None:
        self._label = label
        self._command = python_command(str(__package__), *arguments)
        self._secrets = secrets  # in the environment, since any user can read a command line

    async def run_once(self, on_ready: Callable[[str], object]) -> str:
        """Until it exits; then says how. Raises `Failure` if it never became ready."""
        process = await Process.start(self._command, secrets=self._secrets)
        ready = False
        try:
            with suppress(EOFError):
                while True:
                    word, _, rest = (await process.read()).partition(" ")
                    if word == READY:
                        ready = True
                        on_ready(rest)
        finally:
            await process.close(_GOODBYE_S)
        fate = f"its process {process.fate()}"
        if ready:
            return fate
        why = (
            process.last_output().strip().rpartition("\n")[2].removeprefix("plyhall: ").removeprefix("the bot failed: ")
        )
        raise Failure(f"{self._label} did not start: {why or fate}")

    async def keep_running(self, on_ready: Callable[[str], object], failures_allowed: int) -> None:
        """Until cancelled. Raises `Failure` when it fails to start more than `failures_allowed` times in a row."""
        failures = 0
        while True:
            try:
                why, failures = await self.run_once(on_ready), 0
            except Failure as failure:
                why, failures = str(failure), failures + 1
                if failures > failures_allowed:
                    raise
            note(f"Starting {self._label} again: {why}")
            await asyncio.sleep(min(0.2 * 2**failures, _LONGEST_DELAY_S))
