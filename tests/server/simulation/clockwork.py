"""Time that passes only when there is nothing else to do, so that a day takes no longer than its events."""

import asyncio
import selectors


class _JumpingSelector(selectors.SelectSelector):
    now_s = 0.0

    def select(self, timeout=None):
        assert timeout is not None, "everything is waiting, and nothing will ever happen"
        self.now_s += timeout
        return []


class JumpingLoop(asyncio.SelectorEventLoop):
    def __init__(self):
        self._jumper = _JumpingSelector()
        super().__init__(self._jumper)

    def time(self):
        return self._jumper.now_s

    async def run_in_executor(self, _, work):
        """Background work takes a moment, and no thread."""
        await asyncio.sleep(0.001)
        return work()


class LoopTime:
    """Stands in for the `Timekeeper`."""

    def __init__(self):
        self.stopped = False
        self.alarms = {}
        self._loop = asyncio.get_running_loop()

    def now_ms(self):
        return int(self._loop.time() * 1000)

    def set_alarm(self, owner, at_ms, ring):
        def due():
            del self.alarms[owner]
            ring()

        self.clear_alarm(owner)
        if not self.stopped:
            self.alarms[owner] = self._loop.call_at((at_ms + 0.5) / 1000, due)

    def clear_alarm(self, owner):
        if owner in self.alarms:
            self.alarms.pop(owner).cancel()

    def stop(self):
        self.stopped = True
        for owner in list(self.alarms):
            self.clear_alarm(owner)
