"""Runs another plyhall command as a child, and starts it again when it dies."""

from __future__ import annotations

import asyncio
from collections.abc import Callable, Sequence
from contextlib import suppress

from ..bots.process import Process, python_command
from .errors import Failure
from .output import note

READY = "ready"  # the line by which a child says that it is connected
_GOODBYE_S = 3
_LONGEST_DELAY_S = 30


class Child:
    def __init__(self, label: str, arguments: Sequence[str], secrets: dict[str, str]) -> None:
        self._label = label
        self._command = python_command(str(__package__), *arguments)
        self._secrets = secrets  # in the environment, since any user can read a command line

    async def keep_running(self, on_ready: Callable[[], object] = lambda: None, failures_allowed: int = 0) -> None:
        """Until cancelled. Raises `Failure` when it fails to start more than `failures_allowed` times in a row."""
        failures = 0
        while True:
            process = await Process.start(self._command, secrets=self._secrets)
            failures += 1
            try:
                with suppress(EOFError):
                    while True:
                        if await process.read() == READY:
                            failures = 0
                            on_ready()
            finally:
                await process.close(_GOODBYE_S)
            last_line = process.last_output().strip().rpartition("\n")[2]
            why = last_line.removeprefix("plyhall: ") if failures and last_line else f"its process {process.fate()}"
            if failures > failures_allowed:
                raise Failure(f"{self._label} did not start: {why.removeprefix('the bot failed: ')}")
            note(f"Starting {self._label} again: {why}")
            await asyncio.sleep(min(0.2 * 2**failures, _LONGEST_DELAY_S))
