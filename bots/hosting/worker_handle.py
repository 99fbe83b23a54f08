"""The host's end of a worker process."""

from __future__ import annotations

import asyncio
import json
import random
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from ...games.catalog import added_sources
from ...processes.child import Process, python_command
from ..spec import BotSpec
from ..turn import Answer, Forfeit, Turn
from . import worker

_START_S = 20
_STOP_S = 0.25  # for code that a signal does not stop; a restart is quicker than a longer wait
_SILENCE_S = 10  # how long past its cutoff a built-in bot may say nothing, before it is taken to have hung


class WorkerHandle:
    """A `Thinker`."""

    def __init__(self, spec: BotSpec, on_output: Callable[[bytes], None] | None = None) -> None:
        self._spec = spec
        self._on_output = on_output
        self._process: Process | None = None
        self._busy = False  # whether an order has not been reported done
        self._never_started: Forfeit | None = None
        self._cutoff_s: float | None = None
        self._needed_s: float | None = None
        self._timer: asyncio.Timeout | None = None

    @property
    def ready(self) -> bool:
        return not self._busy and self._process is not None and self._process.alive

    async def prepare(self, fresh: bool) -> None:
        """A bot that could not start the first time is not tried again: it would only fail again, on its clock."""
        if self._never_started is not None:
            raise self._never_started.with_traceback(None)
        first = self._process is None
        try:
            await self._prepare(fresh)
        except Forfeit as forfeit:
            if first:
                self._never_started = forfeit
                await self.close()
            raise

    async def _prepare(self, fresh: bool) -> None:
        if self._busy:
            with suppress(TimeoutError, Forfeit):
                async with asyncio.timeout(_STOP_S):
                    await self._finish()
        if not self.ready:
            await self.close()
            command = python_command(worker, self._spec.text)
            self._process = await Process.start(command, on_output=self._on_output, memory_mib=self._spec.memory)
            self._process.write(json.dumps({"games": added_sources()}))
            fresh = True
        if fresh:
            assert self._process is not None
            self._process.forget_output()
            self._order(forget=True)
            try:
                async with asyncio.timeout(_START_S):
                    await self._finish()
            except TimeoutError:
                raise Forfeit("crashed", f"it was not ready after {_START_S} s") from None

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

    async def _best_in_time(self, turn: Turn) -> Answer | None:
        """None if no move at all has come by the end of `_patience_s`."""
        self._order(turn=vars(turn))
        self._cutoff_s = None if turn.cutoff_ms is None else asyncio.get_running_loop().time() + turn.cutoff_ms / 1000
        best = None
        try:
            async with asyncio.timeout(self._patience_s(turn)) as timer:
                while self._busy:
                    report = await self._latest_report()
                    if best is None:  # The cutoff holds only once there is a move to play.
                        self._timer = timer
                        self.hurry(self._needed_s)
                    best = Answer(report["move"], report["info"], report["finding"])
        except TimeoutError:
            pass
        finally:
            self._timer = None
            if self._busy and self._process is not None:
                self._process.write(json.dumps({"stop": True}))
        return best

    def _patience_s(self, turn: Turn) -> float | None:
        """How long to wait for the first move. A user's bot keeps its own time, and is waited for however late."""
        if turn.fallback_ms is not None:
            return turn.fallback_ms / 1000
        if self._spec.kind == "file" or turn.cutoff_ms is None:
            return None
        return turn.cutoff_ms / 1000 + _SILENCE_S

    def hurry(self, at_s: float | None) -> None:
        self._needed_s = at_s
        if self._timer is not None and not self._timer.expired():
            self._timer.reschedule(min((each for each in (at_s, self._cutoff_s) if each is not None), default=None))

    async def close(self) -> None:
        process, self._process, self._busy = self._process, None, False
        if process is not None:
            await process.close()

    def _order(self, **order: object) -> None:
        assert self._process is not None
        self._process.write(json.dumps(order))
        self._busy = True

    async def _finish(self) -> None:
        while self._busy:
            await self._latest_report()

    async def _latest_report(self) -> dict[str, Any]:
        """Each report outdates those before it, so a bot that yields without pause costs no time here."""
        process = self._process
        assert process is not None
        try:
            line = await process.read()
        except EOFError:
            raise Forfeit("crashed", f"its process {process.fate()}", process.last_output()) from None
        if process.lines:
            line = process.lines.pop()
            process.lines.clear()
        report: dict[str, Any] = json.loads(line)
        self._busy = "done" not in report
        if "forfeit" in report:
            raise Forfeit(report["forfeit"], report["detail"], process.last_output() + report["log"])
        return report
