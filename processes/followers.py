"""Forks that wait for a job from their leader, and work beside it until it ends that job."""

import mmap
import os
import select
import signal
import sys
import warnings
import weakref
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection, Pipe
from typing import Any, NoReturn

from .sandbox import libc

# A slot is the words that one process writes, in a cache line of their own. The leader's is first.
_SLOT_WORDS = 16
_JOB, _PROGRESS, _TAKEN = range(3)  # the job in hand, the work done on it, and how many jobs it has read

_MOST_UNREAD_JOBS = 4  # so that the leader never waits for room in the pipe of a follower that is stuck


def bytes_needed(followers: int) -> int:
    return 8 * _SLOT_WORDS * (1 + followers)


class Leader:
    """The leader, as one follower sees it."""

    def __init__(self, number: int, words: memoryview, pipe: Connection, pid: int) -> None:
        self.number = number  # of the follower, from 1
        self._words, self._own = words, words[_SLOT_WORDS * number :]
        self._pipe, self._pid = pipe, pid

    @property
    def job(self) -> int:
        """The number of the job in hand."""
        return self._own[_JOB]

    def wants_more(self, progress: int) -> bool:
        """Show how much has been done of the job in hand, and say whether to go on with it."""
        self._own[_PROGRESS] = progress
        return self._words[_JOB] == self._own[_JOB] and os.getppid() == self._pid

    def tell(self, message: object) -> None:
        """Once this has returned, the message will be there when the leader next calls `hear`."""
        self._pipe.send(message)

    def jobs(self) -> Iterator[Any]:
        """Wait for each job that is still wanted when it is read."""
        while os.getppid() == self._pid:
            number, job = self._pipe.recv()
            self._own[_PROGRESS], self._own[_JOB] = 0, number
            self._own[_TAKEN] += 1
            if self.wants_more(0):
                yield job


Work = Callable[[Any, Leader], None]


@dataclass
class _Follower:
    pid: int
    pipe: Connection
    slot: memoryview
    jobs_sent: int = 0


class Followers:
    """The leader never waits for them, so one that is slow, stuck or dead costs it only their help.

    They have all that it had loaded when it started them, and die with the thread that did so.
    """

    def __init__(self, count: int, memory: memoryview) -> None:
        """`memory` is shared, and they keep their own affairs in its last `bytes_needed`."""
        self._count, self._memory = count, memory
        self._words = memory[-bytes_needed(count) :].cast("Q")
        self._running: dict[int, _Follower] = {}  # by the descriptor of its pipe
        self._waiting = select.poll()
        self._owner = os.getpid()
        weakref.finalize(self, _kill, self._running, self._owner)

    @property
    def are_running(self) -> bool:
        return bool(self._running)

    @property
    def job(self) -> int:
        """The number of the job in hand."""
        return self._words[_JOB]

    def start(self, work: Work) -> None:
        """Return once all are ready to call `work` with each job. One that fails at a job gives up only that job."""
        self.close()
        for number in range(1, self._count + 1):
            slot = self._words[_SLOT_WORDS * number :]
            slot[_JOB] = slot[_TAKEN] = 0
            pipe, theirs = Pipe()
            leader = Leader(number, self._words, theirs, os.getpid())
            with _uninterrupted():  # the follower never leaves this block, so Ctrl-C is only ever for its leader
                if not (pid := _fork()):
                    _follow(leader, work, self._memory, pipe)
                self._running[pipe.fileno()] = _Follower(pid, pipe, slot)
            self._waiting.register(pipe, select.POLLIN)
            theirs.close()
        for follower in self._running.values():
            with suppress(EOFError, OSError):
                follower.pipe.recv()

    def begin(self, job: object) -> None:
        self._words[_JOB] += 1
        for follower in self._running.values():
            if follower.jobs_sent - follower.slot[_TAKEN] < _MOST_UNREAD_JOBS:
                with _uninterrupted(), suppress(OSError):
                    follower.jobs_sent += 1
                    follower.pipe.send((self.job, job))

    def end(self) -> None:
        self._words[_JOB] += 1

    def progress(self) -> int:
        """What they have done of the job in hand, together."""
        job = self.job
        return sum(each.slot[_PROGRESS] for each in self._running.values() if each.slot[_JOB] == job)

    def hear(self, take: Callable[[Any], None]) -> None:
        """Give `take` all that they have told it so far, about this job or an earlier one."""
        while ready := self._waiting.poll(0):
            for descriptor, _ in ready:
                with _uninterrupted():
                    try:
                        message = self._running[descriptor].pipe.recv()
                    except (EOFError, OSError):
                        self._waiting.unregister(descriptor)
                        print("One of the search's threads has died, and the rest go on without it.", file=sys.stderr)
                    else:
                        take(message)

    def close(self) -> None:
        _kill(self._running, self._owner)
        self._waiting = select.poll()


@contextmanager
def _uninterrupted() -> Iterator[None]:
    """Hold back SIGINT, which a leader may survive, so that no message is cut in two or lost."""
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [])
    try:
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _fork() -> int:
    """Python warns of locks that other threads may hold. Ours only wait for input, which a follower never reads."""
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        return os.fork()


def _follow(leader: Leader, work: Work, memory: memoryview, leaders_end: Connection) -> NoReturn:
    try:
        leaders_end.close()
        if sys.platform == "linux":
            with suppress(OSError):  # a sandbox refuses, and has a way of its own
                libc.die_with_parent()
        # The leader's streams may be locked, or hold text that it has yet to write.
        sys.stdout = sys.stderr = open(2, "w", buffering=1, errors="replace", closefd=False)  # noqa: SIM115
        memory[:: mmap.PAGESIZE].tobytes()  # touches every page now, and not while a clock runs
        leader.tell(None)
        for job in leader.jobs():
            with suppress(Exception, SystemExit):  # the leader meets the same fault, if it matters to the result
                work(job, leader)
    finally:
        os._exit(0)


def _kill(running: dict[int, _Follower], owner: int) -> None:
    while running and os.getpid() == owner:  # a later fork has a copy of `running`, and must leave them be
        _, follower = running.popitem()
        with suppress(OSError):
            os.kill(follower.pid, signal.SIGKILL)
            os.waitpid(follower.pid, 0)
        follower.pipe.close()
