"""Each client's share of the server's time. A request is charged what it really took, whatever its type."""

from __future__ import annotations

import asyncio
import time
import types
from collections import OrderedDict
from collections.abc import Awaitable, Callable, Coroutine, Generator, Hashable
from typing import Any, TypeVar

from ...protocol.errors import Refused
from ...storage.background import on_cost
from ..limits import Limits, TokenBucket
from ..play.match_lock import MatchLock

T = TypeVar("T")

_MOST_WAITING = 16
_BYTES_A_MS = 20_000  # an answer that is at hand takes no time, but it fills memory until it is read
# Time on the event loop cannot be saved up as the rest can, since the journal's thread starves while the loop is busy.
_LOOP_BURST_MS, _LOOP_MS_PER_S = 8, 120


class Share:
    """Requests run one at a time, in order, and the next waits until the last is paid for."""

    __slots__ = ("_allowance", "_asked", "_loop_allowance", "_per_s", "_turnstile", "is_resting")

    def __init__(self, limits: Limits) -> None:
        self._per_s = limits.work_ms_per_s
        self._allowance = TokenBucket(limits.work_burst_ms, limits.work_ms_per_s)
        self._loop_allowance = TokenBucket(_LOOP_BURST_MS, _LOOP_MS_PER_S)
        self.is_resting = False  # whether the next request waits a moment to leave the loop free
        self._turnstile = MatchLock()
        self._asked = 0

    async def run(self, work: Callable[[], Coroutine[Any, Any, T]]) -> T:
        """Raises `Refused`, without beginning `work`, if the share is spent and many requests wait for it."""
        if self._asked >= _MOST_WAITING and self._allowance.owed_s():
            raise Refused("rate_limited", f"one client may use {self._per_s:,} ms of the server's time in a second")
        self._asked += 1
        charging = on_cost.set(self._charge)
        try:
            async with self._turnstile:
                await self._pay()
                return await _timed(work(), self._charge_for_the_loop)
        finally:
            on_cost.reset(charging)
            self._asked -= 1

    async def step_aside(self, waiting: Awaitable[T]) -> T:
        """From inside `run`: let later requests pass during a wait that costs nothing."""
        self._turnstile.leave()
        try:
            return await waiting
        finally:
            await self._turnstile.enter()
            await self._pay()

    def charge_for_answer(self, size: int) -> None:
        self._allowance.give(-size / _BYTES_A_MS)

    def is_unused(self) -> bool:
        return not self._asked and self._allowance.is_full()

    async def _pay(self) -> None:
        if owed_s := self._allowance.owed_s():
            await asyncio.sleep(owed_s)
        if owed_s := self._loop_allowance.owed_s():
            self.is_resting = True
            await asyncio.sleep(owed_s)
            self.is_resting = False

    def _charge(self, seconds: float) -> None:
        self._allowance.give(-1000 * seconds)

    def _charge_for_the_loop(self, seconds: float) -> None:
        self._loop_allowance.give(-1000 * seconds)
        self._charge(seconds)


class Shares:
    """A share is kept until it is whole again, so connecting anew gains nothing."""

    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._shares: OrderedDict[Hashable, Share] = OrderedDict()

    def of(self, owner: Hashable) -> Share:
        """Use it at once, and do not keep it."""
        share = self._shares.pop(owner, None) or Share(self._limits)
        for _ in range(2):  # so that they go faster than they come
            if self._shares and next(iter(self._shares.values())).is_unused():
                self._shares.popitem(last=False)
        self._shares[owner] = share
        return share


@types.coroutine
def _timed(work: Coroutine[Any, Any, T], charge: Callable[[float], None]) -> Generator[Any, Any, T]:
    """Await `work`, and report the processor time of each stretch between two of its waits."""
    step: Callable[[Any], Any] = work.send
    value: Any = None
    try:
        while True:
            began_s = time.thread_time()
            try:
                awaited = step(value)
            except StopIteration as stop:
                result: T = stop.value
                return result
            finally:
                charge(time.thread_time() - began_s)
            try:
                step, value = work.send, (yield awaited)
            except BaseException as error:
                step, value = work.throw, error
    finally:
        # Either may hold the exception whose traceback holds this frame, and with it the whole request.
        awaited = value = None
