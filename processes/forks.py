"""Spreads jobs over forked copies of this process, which have all that it has loaded."""

import multiprocessing
import os
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable, Generator, Iterable
from contextlib import ExitStack, suppress
from itertools import islice
from multiprocessing.connection import Connection, wait
from typing import Generic, TypeVar

Job = TypeVar("Job")
Result = TypeVar("Result")


class ForkDied(Exception):
    """The message is fit to show a user."""


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def in_forks(
    work: Callable[[Job], Result], jobs: Iterable[Job], cores: int, deadline_s: float | None = None
) -> Generator[Result, None, None]:
    """Yield `work(job)` for each job as it ends. Jobs, results and errors must be picklable, and `work` need not be.

    A job is taken only when a core is free, so it may depend on the results so far. `deadline_s` is a time of
    `time.monotonic`, at which unfinished jobs are dropped. The forks are killed then, on an error, and on `close`.
    Where there is no `fork`, the jobs are done in this process, and the last may pass the deadline.
    """

    def left_s() -> float | None:
        return None if deadline_s is None else max(0.0, deadline_s - time.monotonic())

    waiting = iter(jobs)
    if not hasattr(os, "fork"):
        while left_s() != 0 and (taken := list(islice(waiting, 1))):
            yield work(taken[0])
        return
    with ExitStack() as stack:
        busy: dict[object, _Fork[Job, Result]] = {}
        for job in islice(waiting, cores):
            fork = _Fork(work)
            stack.callback(fork.kill)
            fork.pipe.send(job)
            busy[fork.pipe] = fork
        while busy and left_s() != 0:
            for pipe in wait([each.pipe for each in busy.values()], left_s()):
                fork = busy.pop(pipe)
                yield fork.result()
                for job in islice(waiting, 1):
                    fork.pipe.send(job)
                    busy[pipe] = fork


class _Fork(Generic[Job, Result]):
    """It leads a process group, so that Ctrl-C does not reach it, and whatever it starts is killed with it."""

    def __init__(self, work: Callable[[Job], Result]) -> None:
        self.pipe, theirs = multiprocessing.Pipe()
        self._process = multiprocessing.get_context("fork").Process(target=_serve, args=[work, theirs], daemon=True)
        self._process.start()
        theirs.close()

    def result(self) -> Result:
        try:
            result: Result
            result, error = self.pipe.recv()
        except (EOFError, ConnectionError):
            self._process.join(1)
            code = self._process.exitcode or 0
            fate = f"was killed ({signal.strsignal(-code)})" if code < 0 else f"exited with code {code}"
            raise ForkDied(f"a forked process {fate}") from None
        if error is not None:
            raise error
        return result

    def kill(self) -> None:
        assert self._process.pid is not None
        self._process.kill()
        with suppress(OSError):
            os.killpg(self._process.pid, signal.SIGKILL)
        self._process.join()
        self.pipe.close()


def _serve(work: Callable[[Job], Result], pipe: Connection) -> None:
    signal.signal(signal.SIGINT, lambda *_: None)
    os.setpgid(0, 0)
    os.dup2(2, 1)  # the parent's output may be JSON, which a user's print() would spoil
    sys.stdout = sys.stderr
    threading.Thread(target=_die_with_parent, daemon=True).start()
    with suppress(EOFError, ConnectionError):
        while True:
            pipe.send(_outcome(work, pipe.recv()))


def _outcome(work: Callable[[Job], Result], job: Job) -> tuple[Result | None, Exception | None]:
    try:
        return work(job), None
    except Exception as error:
        error.add_note(f"In a forked process:\n{traceback.format_exc()}")
        return None, error


def _die_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os.killpg(0, signal.SIGKILL)
