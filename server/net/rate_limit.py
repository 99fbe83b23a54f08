"""Token buckets, and each client's share of the server's time. A request is charged what it really took."""

import asyncio
import time
import types
from collections import OrderedDict
from collections.abc import Awaitable, Callable, Coroutine, Generator, Hashable
from typing import Any, TypeVar

from ...protocol.errors import Refused
from ...storage.background import on_cost
from ..limits import Limits

T = TypeVar("T")

_MOST_WAITING = 16
_BYTES_PER_MS = 20_000  # an answer that is at hand takes no time, but it fills memory until it is read
# Time on the event loop cannot be saved up as the rest can, since the journal's thread starves while the loop is busy.
_LOOP_BURST_MS, _LOOP_MS_PER_S = 8, 120


class TokenBucket:
    """Holds at most `most` tokens, which come back at `per_s`. It may go into debt."""

    def __init__(self, most: float, per_s: float) -> None:
        self._most = self._left = most
        self._per_s = per_s
        self._at_s = time.monotonic()

    def take(self, count: int = 1) -> bool:
        """Take `count` tokens if at least one is left, and say whether they were taken."""
        if self._refill() < 1:
            return False
        self._left -= count
        return True

    def charge(self, count: float) -> None:
        """Take tokens even if none is left."""
        self._left -= count
        self._refill()

    def give(self, count: float) -> None:
        self.charge(-count)

    def owed_s(self) -> float:
        """Return how long it will stay in debt."""
        return max(0, -self._refill() / self._per_s)

    def is_full(self) -> bool:
        return self._refill() >= self._most

    def _refill(self) -> float:
        now_s = time.monotonic()
        self._left = min(self._most, self._left + (now_s - self._at_s) * self._per_s)
        self._at_s = now_s
        return self._left


class Share:
    """One client's requests run one at a time, in order, and the next waits until the last is paid for."""

    def __init__(self, limits: Limits) -> None:
        self.is_resting = False  # whether the next request waits a moment to leave the loop free
        self._per_s = limits.work_ms_per_s
        self._work_ms = TokenBucket(limits.work_burst_ms, limits.work_ms_per_s)
        self._loop_ms = TokenBucket(_LOOP_BURST_MS, _LOOP_MS_PER_S)
        self._lock = asyncio.Lock()
        self._holder: asyncio.Task[object] | None = None  # of the lock
        self._requests = 0  # running or waiting

    async def run(self, work: Callable[[], Coroutine[Any, Any, T]]) -> T:
        """Raises `Refused`, without beginning `work`, if the share is spent and many requests wait for it."""
        if self._requests >= _MOST_WAITING and self._work_ms.owed_s():
            raise Refused("rate_limited", f"one client may use {self._per_s:,} ms of the server's time in a second")
        self._requests += 1
        charging = on_cost.set(self._charge)
        try:
            await self._take_turn()
            return await _timed(work(), self._charge_for_the_loop)
        finally:
            self._end_turn()
            on_cost.reset(charging)
            self._requests -= 1

    async def step_aside(self, waiting: Awaitable[T]) -> T:
        """From inside `run`, let later requests pass during a wait that costs nothing."""
        self._end_turn()
        outcome = await waiting
        await self._take_turn()
        return outcome

    def charge_for_answer(self, size: int) -> None:
        self._work_ms.charge(size / _BYTES_PER_MS)

    def is_unused(self) -> bool:
        return not self._requests and self._work_ms.is_full()

    async def _take_turn(self) -> None:
        """Wait for the requests before this one, and then until their cost has been paid off."""
        await self._lock.acquire()
        self._holder = asyncio.current_task()
        if owed_s := self._work_ms.owed_s():
            await asyncio.sleep(owed_s)
        if owed_s := self._loop_ms.owed_s():
            self.is_resting = True
            await asyncio.sleep(owed_s)
            self.is_resting = False

    def _end_turn(self) -> None:
        if self._holder is asyncio.current_task():  # it is not, if the request failed while it waited
            self._holder = None
            self._lock.release()

    def _charge(self, seconds: float) -> None:
        self._work_ms.charge(1000 * seconds)

    def _charge_for_the_loop(self, seconds: float) -> None:
        self._loop_ms.charge(1000 * seconds)
        self._charge(seconds)


class Shares:
    """A share is kept until it is whole again, so connecting anew gains nothing."""

    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._shares: OrderedDict[Hashable, Share] = OrderedDict()  # the least recently used first

    def of(self, owner: Hashable) -> Share:
        """Use the share at once, and do not keep it."""
        share = self._shares.pop(owner, None) or Share(self._limits)
        for _ in range(2):  # two may be forgotten for each that is made, so that unused ones never pile up
            if self._shares and next(iter(self._shares.values())).is_unused():
                self._shares.popitem(last=False)
        self._shares[owner] = share
        return share


@types.coroutine
def _timed(work: Coroutine[Any, Any, T], charge: Callable[[float], None]) -> Generator[Any, Any, T]:
    """Await `work`, and report the processor time of each stretch between two of its waits.

    Other tasks run during those waits, so one timer around the whole would count their time too. This does by hand
    what `await` does: it resumes `work`, hands what that waits for to the event loop, and brings the outcome back.
    """
    resume: Callable[[Any], Any] = work.send
    outcome: Any = None
    try:
        while True:
            began_s = time.thread_time()
            try:
                awaited = resume(outcome)
            except StopIteration as stop:
                result: T = stop.value
                return result
            finally:
                charge(time.thread_time() - began_s)
            try:
                outcome = yield awaited
                resume = work.send
            except BaseException as error:
                resume, outcome = work.throw, error
    finally:
        # Either may hold the exception whose traceback holds this frame, and with it the whole request.
        awaited = outcome = None
