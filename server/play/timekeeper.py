"""The time that clocks run on. It stands still while the server does, so a stall is charged to nobody."""

import asyncio
import sys
import time
from collections.abc import Callable, Hashable

_TICK_S = 0.004
# How far time may run past the last tick. Windows fires a timer up to 16 ms late.
_LEAD_MS = 40 if sys.platform == "win32" else 10


class Timekeeper:
    """While any alarm is set, a tick proves that the loop is turning, and time cannot run far past the last.

    So it does not matter which the loop meets first after a stall, a late timer or a waiting move.
    """

    def __init__(self) -> None:
        self.excused_ms = 0.0  # the stalls so far
        self._ticked_ms = 0.0
        self._ticker: asyncio.TimerHandle | None = None
        self._alarms: dict[Hashable, tuple[int, Callable[[], None]]] = {}  # by owner: when, and what to call
        self._timers: dict[Hashable, tuple[int, asyncio.TimerHandle]] = {}  # by owner: when it looks at the alarm
        self._stopped = False

    def now_ms(self) -> int:
        real_ms = time.perf_counter() * 1000
        if self._ticker is not None:
            real_ms = min(real_ms, self._ticked_ms + _LEAD_MS)
        return int(real_ms - self.excused_ms)

    def set_alarm(self, owner: Hashable, at_ms: int, ring: Callable[[], None]) -> None:
        """Call `ring` at `at_ms` or later, in place of the owner's earlier alarm.

        Every move sets one, and few ever ring. So a timer that fires sooner is kept, and is set again when it fires.
        """
        self._alarms[owner] = (at_ms, ring)
        timer = self._timers.get(owner)
        if timer is None or timer[0] > at_ms:
            self._start_timer(owner, at_ms)

    def clear_alarm(self, owner: Hashable) -> None:
        self._alarms.pop(owner, None)
        if (timer := self._timers.pop(owner, None)) is not None:
            timer[1].cancel()

    def stop(self) -> None:
        """No alarm rings from now on."""
        self._stopped = True
        for owner in list(self._alarms):
            self.clear_alarm(owner)

    def _start_timer(self, owner: Hashable, at_ms: int) -> None:
        if self._stopped:
            return self.clear_alarm(owner)
        loop = asyncio.get_running_loop()
        if self._ticker is None:
            self._ticked_ms = time.perf_counter() * 1000
            self._ticker = loop.call_later(_TICK_S, self._tick)
        if owner in self._timers:
            self._timers[owner][1].cancel()
        self._timers[owner] = (at_ms, loop.call_later(max(at_ms - self.now_ms(), 1) / 1000, self._due, owner))

    def _due(self, owner: Hashable) -> None:
        at_ms, ring = self._alarms[owner]
        if self.now_ms() < at_ms:
            self._start_timer(owner, at_ms)
        else:
            self.clear_alarm(owner)
            ring()

    def _tick(self) -> None:
        real_ms = time.perf_counter() * 1000
        self.excused_ms += max(0, real_ms - self._ticked_ms - _LEAD_MS)
        self._ticked_ms = real_ms
        self._ticker = asyncio.get_running_loop().call_later(_TICK_S, self._tick) if self._alarms else None
