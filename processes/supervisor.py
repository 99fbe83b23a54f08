"""Listens to a child's heartbeat, and replaces the child when it dies, hangs or is suspended."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import NoReturn

import psutil

from .child import ChildProcess
from .parent import BEAT_S, READY

_LATE_BEATS = 6
_HUNG_BEATS = 20
_STARTING_BEATS = 120  # until its first line
_FIRST_DELAY_S = 0.2


@dataclass(frozen=True)
class Exit:
    fate: str  # completes the sentence "Its process ..."
    complaint: str = ""  # see `ChildProcess.complaint`
    was_ready: bool = False
    was_unresponsive: bool = False


class Supervisor:
    """It counts missed beats, not seconds, so a pause of this process or of the machine is not blamed on the child."""

    def __init__(self, start: Callable[[], Awaitable[ChildProcess]], patience_s: float = 0) -> None:
        """When the supervisor is cancelled, a child has `patience_s` to exit by itself."""
        self.is_ready = False
        self._start = start
        self._patience_s = patience_s
        self._has_spoken = False
        self._missed_beats = 0

    @property
    def is_late(self) -> bool:
        return self._has_spoken and self._missed_beats >= _LATE_BEATS

    async def keep_running(
        self, on_ready: Callable[[str], object], on_exit: Callable[[Exit], None], longest_delay_s: float
    ) -> NoReturn:
        """Run one child after another, until `on_exit` raises. The delay doubles while none becomes ready."""
        delay_s = _FIRST_DELAY_S
        while True:
            ended = await self.run_once(on_ready)
            on_exit(ended)
            delay_s = _FIRST_DELAY_S if ended.was_ready else min(2 * delay_s, longest_delay_s)
            await asyncio.sleep(delay_s)

    async def run_once(self, on_ready: Callable[[str], object]) -> Exit:
        """Run a child until it exits or has to be killed. `on_ready` gets the text of each `Parent.say_ready`."""
        try:
            child = await self._start()
        except OSError as error:
            return Exit(f"cannot run: {error.strerror}")
        fate = None
        try:
            fate = await self._listen(child, on_ready)
            return Exit(fate, was_ready=self.is_ready, was_unresponsive=True)
        except EOFError:
            return Exit(child.fate(), child.complaint(), self.is_ready)
        finally:
            self.is_ready, self._has_spoken, self._missed_beats = False, False, 0
            await child.close(0 if fate else self._patience_s)

    async def _listen(self, child: ChildProcess, on_ready: Callable[[str], object]) -> str:
        """Return the child's fate once it is unresponsive. Raises `EOFError` if it exits."""
        while self._missed_beats < (_HUNG_BEATS if self._has_spoken else _STARTING_BEATS):
            try:
                async with asyncio.timeout(BEAT_S):
                    word, _, text = (await child.read()).partition(" ")
            except TimeoutError:
                self._missed_beats += 1
                with suppress(psutil.Error):
                    if self._missed_beats > 1 and psutil.Process(child.pid).status() == psutil.STATUS_STOPPED:
                        return "was suspended"
                continue
            self._has_spoken, self._missed_beats = True, 0
            if word == READY:
                self.is_ready = True
                on_ready(text)
        return "stopped answering"
