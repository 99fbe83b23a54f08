"""Shares the requests about one file's games among processes, and stops a process whose call takes too long.

All requests go to one process, in batches, since that is fastest. When one of them is slow, those behind it move to the
next process, which is started if need be. So a hang holds up nobody else for long.
"""

import atexit
import json
import threading
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass

from ..errors import BrokenGame, RulesStopped
from ..user.source import Source
from . import messages
from .process import RulesProcess

CALL_S = 3
LOAD_S = 20
MOST_PROCESSES = 8

_BATCH = 256
_PAUSE_AFTER_S, _END_AFTER_S = 1, 600  # with no request
_TICK_S = 0.025
_CLOSING_S = 1


@dataclass(slots=True)
class Request:
    text: str  # as JSON
    calls: int  # about how many calls to the rules it makes, each of which has the whole time limit
    on_reply: Callable[[str, float], None]  # is given the line and the seconds that it took, once, in another thread
    is_repeated: bool = False


class RulesPool:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.lock = threading.Lock()  # for the pool and its lanes
        self.queue: deque[Request] = deque()
        self.lanes: list[Lane] = []

    def submit(self, request: Request) -> None:
        """It never waits for a process, so the event loop may call it."""
        with self.lock:
            self.queue.append(request)
            self.call_a_lane()

    def first_free(self) -> "Lane | None":
        """Only this lane takes requests, so that its process has the states that they name."""
        for lane in self.lanes:
            if not lane.is_slow:
                return lane
        return None

    def call_a_lane(self) -> None:
        """With the lock held, see that the queue is attended to."""
        if not self.queue:
            return
        if (lane := self.first_free()) is not None:
            lane.wanted.notify()
        elif len(self.lanes) < MOST_PROCESSES:
            self.lanes.append(Lane(self))

    def put_back(self, requests: deque[Request]) -> None:
        """With the lock held, move these to the head of the queue."""
        self.queue.extendleft(reversed(requests))
        requests.clear()
        self.call_a_lane()


class Lane:
    """One process, with a thread that talks to it and a thread that times it. All three end together."""

    def __init__(self, pool: RulesPool) -> None:
        self.is_slow = False
        self.wanted = threading.Condition(pool.lock)
        self._pool = pool
        self._process: RulesProcess | None = None
        self._current: Request | None = None
        self._behind: deque[Request] = deque()  # the rest of the batch, unless it has been put back
        self._lines = 0  # that have shown progress
        self._has_answered = self._has_ended = False
        self._limit_s: float = LOAD_S
        self._busy = threading.Event()
        self._thread = threading.Thread(target=self._run, name="rules", daemon=True)
        _lanes.add(self)
        self._thread.start()

    def abandon(self) -> None:
        """End the process, and leave its requests unanswered: a failure would be taken for the game's."""
        with self._pool.lock:
            self._has_ended, self._current = True, None
            self._behind.clear()
            self._pool.queue.clear()
            self.wanted.notify()
        if self._process is not None and self._busy.is_set():
            self._process.kill()
        self._thread.join(_CLOSING_S)

    def _run(self) -> None:
        try:
            if (failure := self._load()) is None:
                self._serve()
            else:
                with self._pool.lock:
                    refused, self._pool.queue = self._pool.queue, deque()
                for request in refused:
                    request.on_reply(failure, 0)
        finally:
            with self._pool.lock:
                self._has_ended = True
                self._pool.lanes.remove(self)
                self._pool.put_back(self._behind)
            self._busy.set()
            if self._process is not None:
                self._process.close()
            _lanes.discard(self)

    def _load(self) -> str | None:
        """Start the process. If it cannot load the game, return the line that says why."""
        source = self._pool.source
        try:
            process = self._process = RulesProcess(source)
        except OSError as error:
            return messages.error_line(BrokenGame(f"no process could be started for {source.path.name}: {error}"))
        self._busy.set()
        threading.Thread(target=self._watch, args=[process], name="rules' timer", daemon=True).start()
        process.send(json.dumps(source.fields()))
        try:
            line = process.receive()
        except EOFError:
            summary, trace = process.explain_end()
            return messages.error_line(BrokenGame(f"{source.path.name} does not load: {summary}", trace))
        self._lines += 1
        self._limit_s = CALL_S
        return None if line == messages.ANSWER else messages.ERROR + line[1:]

    def _serve(self) -> None:
        process = self._process
        assert process is not None
        try:
            while batch := self._take_batch(process):
                process.send(f"[{','.join([request.text for request in batch])}]")
                for _ in batch:
                    began_s = time.monotonic()
                    line = self._next_reply(process)
                    if line == messages.REST_DROPPED:
                        break
                    if line[0] == messages.LAST_ERROR:
                        return self._fail(messages.ERROR + line[1:], time.monotonic() - began_s)
                    self._reply(line, time.monotonic() - began_s)
        except EOFError:
            summary, trace = process.explain_end()
            fault = RulesStopped(f"the rules of {self._pool.source.name} failed: {summary}", trace)
            self._fail(messages.error_line(fault), time.monotonic() - began_s)

    def _take_batch(self, process: RulesProcess) -> list[Request]:
        """Wait for requests. There are none if the lane is to end."""
        pool = self._pool
        with pool.lock:
            if self._current is not None:
                self._behind.appendleft(self._current)
            self._current, self.is_slow = None, False
            pool.put_back(self._behind)
            self._busy.clear()
            if not self.wanted.wait_for(self._is_wanted, _PAUSE_AFTER_S):
                process.pause()
            if not self.wanted.wait_for(self._is_wanted, _END_AFTER_S) or self._has_ended:
                return []
            batch = [pool.queue.popleft() for _ in range(min(len(pool.queue), _BATCH))]
            self._current = batch[0]
            self._behind.extend(batch[1:])
            self._lines += 1
        self._busy.set()
        return batch

    def _is_wanted(self) -> bool:
        return self._has_ended or (bool(self._pool.queue) and self._pool.first_free() is self)

    def _next_reply(self, process: RulesProcess) -> str:
        calls = self._current.calls if self._current else 0
        while (line := process.receive()) == messages.PROGRESS:
            calls -= 1
            self._lines += calls >= 0  # or it could go on for ever
        self._lines += 1
        return line

    def _reply(self, line: str, took_s: float) -> None:
        """A reply to a request that has been put back is not used, since another lane may have taken that."""
        with self._pool.lock:
            request, self._current = self._current, self._behind.popleft() if self._behind else None
        if request is not None:
            self._has_answered = True
            request.on_reply(line, took_s)

    def _fail(self, line: str, took_s: float) -> None:
        """The process has died. Its earlier work may be to blame, or someone else, so a request gets a second try."""
        was_stopped = self._process is not None and self._process.was_stopped
        with self._pool.lock:
            request, self._current = self._current, None
            if request is not None and self._has_answered and not (request.is_repeated or was_stopped):
                request.is_repeated = True
                return self._behind.appendleft(request)
        if request is not None:
            request.on_reply(line, took_s)

    def _watch(self, process: RulesProcess) -> None:
        """Time is counted in ticks, so that none passes while this process is suspended or stalled."""
        request, lines, request_s, silent_s = None, -1, 0.0, 0.0
        while self._busy.wait() and not self._has_ended:
            began_s = time.monotonic()
            time.sleep(_TICK_S)
            tick_s = min(time.monotonic() - began_s, 3 * _TICK_S)
            with self._pool.lock:
                request_s = request_s + tick_s if request is self._current else 0
                silent_s = silent_s + tick_s if lines == self._lines and self._busy.is_set() else 0
                request, lines = self._current, self._lines
                if request is not None and request_s >= messages.SLOW_S and not self.is_slow:
                    self.is_slow = True
                    self._pool.put_back(self._behind)
            if silent_s >= self._limit_s and not self._has_ended:
                return process.stop(f"there was no answer within {self._limit_s:g} s")


_lanes: set[Lane] = set()


@atexit.register
def close_processes() -> None:
    """End every rules process, and delete its scratch folder, since this process is about to exit."""
    for lane in list(_lanes):
        lane.abandon()
