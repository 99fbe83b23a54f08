"""Runs a command's asynchronous part, and stops it cleanly."""

from __future__ import annotations

import asyncio
import gc
import os
import signal
import sys
from collections.abc import AsyncIterator, Callable, Coroutine
from contextlib import asynccontextmanager, suppress
from typing import Any, TypeVar

from ...bots.turn import Forfeit
from ...processes.watchdog import BEAT_S
from ...protocol import Refused
from ..errors import Failure
from ..terminal.stdin import read_lines

T = TypeVar("T")


def run(work: Coroutine[Any, Any, T], *, supervised: bool = False, wind_down: Callable[[], bool] | None = None) -> T:
    """Ctrl-C or SIGTERM cancels `work`, and raises `KeyboardInterrupt` once it has tidied up.

    Ctrl-C first calls `wind_down`, and does no more if that returns true.

    A supervised command stops likewise when its standard input closes, which is how it learns that its
    parent has gone, even by `kill -9`. It prints the beats that its parent's `Watchdog` listens for.
    """

    numbers = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK") if hasattr(signal, name)]
    handlers = {number: signal.getsignal(number) for number in numbers}
    if handlers.get(hangup := getattr(signal, "SIGHUP", None)) == signal.SIG_IGN:  # under nohup
        del handlers[hangup]

    async def main() -> T:
        loop, task = asyncio.get_running_loop(), asyncio.current_task()
        assert task is not None

        def cancel_once(number: int | None) -> None:
            if not (task.cancelling() or (number == signal.SIGINT and wind_down and wind_down())):
                task.cancel()

        def stop(number: int | None = None, _: object = None) -> None:
            with suppress(RuntimeError):  # the loop has closed already
                loop.call_soon_threadsafe(cancel_once, number)

        for number in handlers:
            signal.signal(number, stop)
        if supervised:
            read_lines(lambda line: stop() if line is None else None)
            _beat()
        gc.freeze()  # a full collection of all that was imported would pause a running clock
        return await work

    try:
        with asyncio.Runner(loop_factory=_loop_factory()) as runner:
            return runner.run(main())
    except asyncio.CancelledError:
        raise KeyboardInterrupt from None
    except Forfeit as error:
        raise Failure(f"the bot failed: {error}") from None
    except (Refused, ConnectionError) as error:
        raise Failure(str(error)) from None
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)


def _beat() -> None:
    with suppress(OSError):  # the parent has gone
        os.write(1, b"\n")
    asyncio.get_running_loop().call_later(BEAT_S, _beat)


def _loop_factory() -> Callable[[], asyncio.AbstractEventLoop] | None:
    if sys.platform == "win32":
        return None
    import uvloop

    return uvloop.new_event_loop


async def first_of(*works: Coroutine[Any, Any, T]) -> T:
    """The outcome of whichever ends first. The others are cancelled, and waited for."""
    tasks = [asyncio.create_task(work) for work in works]
    try:
        done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        return next(task for task in tasks if task in done).result()
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)


@asynccontextmanager
async def alongside(work: Coroutine[Any, Any, None]) -> AsyncIterator[None]:
    """Run `work` for as long as the body. If it fails, the body is cancelled, and its error is raised."""
    try:
        async with asyncio.TaskGroup() as tasks:
            task = tasks.create_task(work)
            try:
                yield
            finally:
                task.cancel()
    except BaseExceptionGroup as errors:
        first = errors.exceptions[0]
        raise first from first.__cause__
