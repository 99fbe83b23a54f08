"""The host's end of a worker process."""

import asyncio
import json
import random
from collections.abc import Callable
from contextlib import suppress

from ...games.catalog import added_sources
from ...processes.child import ChildProcess, python_command
from ..spec import BotSpec
from ..turn import Answer, Forfeit, Turn
from . import worker
from .messages import FORGET, STOP, decode_report, encode

_START_S = 20
_STOP_S = 0.25  # for code that a signal does not stop; a restart is quicker than a longer wait
_SILENCE_S = 10  # how long past its cutoff a built-in bot may say nothing, before it is taken to have hung


class WorkerHandle:
    """The `BotProcess` of `search`, `random` or a user's file."""

    def __init__(self, spec: BotSpec, on_output: Callable[[bytes], None] | None = None) -> None:
        self._spec = spec
        self._on_output = on_output
        self._child: ChildProcess | None = None
        self._busy = False  # whether an order has not been reported done
        self._never_started: Forfeit | None = None
        self._cutoff_s: float | None = None
        self._needed_s: float | None = None  # when another match needs the worker
        self._timer: asyncio.Timeout | None = None  # ends the turn, once there is a move to play

    @property
    def ready(self) -> bool:
        return not self._busy and self._child is not None and self._child.alive

    async def prepare(self, fresh: bool) -> None:
        """A bot that could not start the first time is not tried again: it would only fail again, on its clock."""
        if self._never_started is not None:
            raise self._never_started.with_traceback(None)
        is_first = self._child is None
        try:
            await self._prepare(fresh)
        except Forfeit as forfeit:
            if is_first:
                self._never_started = forfeit
                await self.close()
            raise

    async def think(self, turn: Turn) -> Answer:
        answer = await self._best_in_time(turn)
        if answer is None and turn.fallback_ms is not None:
            return Answer(random.choice(turn.legal))
        if answer is None:
            await self.close()
            await self._prepare(fresh=True)
            answer = await self._best_in_time(turn)
        if answer is None:
            raise Forfeit("crashed", "its process stopped answering")
        return answer

    def hurry(self, at_s: float | None) -> None:
        self._needed_s = at_s
        if self._timer is not None and not self._timer.expired():
            self._timer.reschedule(min((each for each in (at_s, self._cutoff_s) if each is not None), default=None))

    async def close(self) -> None:
        child, self._child, self._busy = self._child, None, False
        if child is not None:
            await child.close()

    async def _prepare(self, fresh: bool) -> None:
        with suppress(TimeoutError, Forfeit):
            await self._wait_until_done(_STOP_S)
        if not self.ready:
            await self.close()
            command = python_command(worker.__name__, self._spec.text)
            self._child = await ChildProcess.start(command, on_output=self._on_output, memory_mib=self._spec.memory)
            self._child.write(json.dumps(added_sources()))
            fresh = True
        if fresh:
            assert self._child is not None
            self._child.forget_output()
            self._order(FORGET)
            try:
                await self._wait_until_done(_START_S)
            except TimeoutError:
                raise Forfeit("crashed", f"it was not ready after {_START_S} s") from None

    async def _best_in_time(self, turn: Turn) -> Answer | None:
        """None if no move at all has come by the end of `_patience_s`."""
        self._order(encode(turn))
        self._cutoff_s = None if turn.cutoff_ms is None else asyncio.get_running_loop().time() + turn.cutoff_ms / 1000
        best = None
        try:
            async with asyncio.timeout(self._patience_s(turn)) as timer:
                while self._busy:
                    best = await self._latest_answer()
                    if self._timer is None:  # The cutoff holds only once there is a move to play.
                        self._timer = timer
                        self.hurry(self._needed_s)
        except TimeoutError:
            pass
        finally:
            self._timer = None
            if self._busy and self._child is not None:
                self._child.write(STOP)
        return best

    def _patience_s(self, turn: Turn) -> float | None:
        """How long to wait for the first move. A user's bot keeps its own time, and is waited for however late."""
        if turn.fallback_ms is not None:
            return turn.fallback_ms / 1000
        if self._spec.kind == "file" or turn.cutoff_ms is None:
            return None
        return turn.cutoff_ms / 1000 + _SILENCE_S

    def _order(self, line: str) -> None:
        assert self._child is not None
        self._child.write(line)
        self._busy = True

    async def _wait_until_done(self, most_s: float) -> None:
        async with asyncio.timeout(most_s):
            while self._busy:
                await self._latest_answer()

    async def _latest_answer(self) -> Answer | None:
        """Each report outdates those before it, so a bot that yields without pause costs no time here."""
        child = self._child
        assert child is not None
        try:
            line = await child.read()
        except EOFError:
            raise Forfeit("crashed", f"its process {child.fate()}", child.last_output()) from None
        if child.lines:
            line = child.lines.pop()
            child.lines.clear()
        report = decode_report(line)
        self._busy = not report.done
        if report.forfeit is not None:
            report.forfeit.log = child.last_output() + report.forfeit.log
            raise report.forfeit
        return report.answer
