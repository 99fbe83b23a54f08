"""Runs the work that grows with a request or with the archive away from the event loop, and counts its cost.

A thread alone would not do, since it holds the GIL, and a move must take that back some forty times on its way to
the disk and out again. So there are few threads, and while one works, Python hands the GIL over far sooner than usual.
It can do that only between two calls, so the work must make many small calls into C, and never one large one.
Even so, moves queue up behind work that goes on and on. So a long loop also calls `give_way`.
Work that waits long for a user's rules gives up its place meanwhile, so that a hang in those holds up no other work.
"""

import asyncio
import math
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from typing import ParamSpec, TypeVar

from ..games.remote.waiting import waiting

P = ParamSpec("P")
T = TypeVar("T")

_WORKING_THREADS = 2
_THREADS = ThreadPoolExecutor(32, "background")  # the rest wait, for a place or for a user's rules
_SWITCH_S = 0.0001
_WORK_S, _REST_S = 0.001, 0.002  # by turns, while there is play
_PLAY_S = 0.05  # how long after a commit there is taken to be play

# It is told the seconds of processor time that each piece of work took, in the task that asked for the work.
on_cost: ContextVar[Callable[[float], None]] = ContextVar("on_cost", default=lambda _: None)


class _QuickSwitching:
    """Python's switch interval is short for as long as any thread is inside."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._inside = 0
        self._usual_s = sys.getswitchinterval()

    def __enter__(self) -> None:
        with self._lock:
            self._inside += 1
            sys.setswitchinterval(_SWITCH_S)

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._inside -= 1
            if not self._inside:
                sys.setswitchinterval(self._usual_s)


_quick_switching = _QuickSwitching()


class _Places:
    """Lets only a few threads work at once, in the order in which they came, which a semaphore would not keep."""

    def __init__(self, count: int) -> None:
        self._lock = threading.Lock()
        self._free = count
        self._queue: deque[threading.Event] = deque()

    def __enter__(self) -> None:
        with self._lock:
            if self._free:
                self._free -= 1
                return
            self._queue.append(called := threading.Event())
        called.wait()

    def __exit__(self, *_: object) -> None:
        with self._lock:
            if self._queue:
                self._queue.popleft().set()
            else:
                self._free += 1


_places = _Places(_WORKING_THREADS)


@contextmanager
def _stepping_aside() -> Iterator[None]:
    _quick_switching.__exit__()
    _places.__exit__()
    try:
        yield
    finally:
        _places.__enter__()
        _quick_switching.__enter__()


class _Pace(threading.local):
    play_until_s = 0.0  # shared by all threads
    rest_at_s = math.inf  # each thread has its own, which is finite only during background work


_pace = _Pace()


def note_play() -> None:
    """A move has just been stored, so more are likely to come."""
    _Pace.play_until_s = time.monotonic() + _PLAY_S


def give_way() -> None:
    """In the background while there is play, rest now and then, so that the event loop can catch up."""
    if _pace.rest_at_s <= time.monotonic() < _Pace.play_until_s:
        time.sleep(_REST_S)
        _pace.rest_at_s = time.monotonic() + _WORK_S


async def in_background(work: Callable[P, T], /, *arguments: P.args, **options: P.kwargs) -> T:
    """Run `work` in a background thread. It must change nothing that the event loop uses."""
    took_s = 0.0

    def run() -> T:
        nonlocal took_s
        waiting.step_aside, waiting.spent_s = _stepping_aside, 0.0
        with _places, _quick_switching:
            began_s, _pace.rest_at_s = time.thread_time(), time.monotonic() + _WORK_S
            try:
                return work(*arguments, **options)
            finally:
                took_s, _pace.rest_at_s = time.thread_time() - began_s + waiting.spent_s, math.inf

    try:
        return await asyncio.get_running_loop().run_in_executor(_THREADS, run)
    finally:
        on_cost.get()(took_s)
