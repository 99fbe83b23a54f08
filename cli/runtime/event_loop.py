"""Runs a command's asynchronous part, and stops it cleanly."""

import asyncio
import gc
import signal
import sys
from collections.abc import AsyncIterator, Callable, Coroutine
from contextlib import asynccontextmanager, suppress
from typing import Any, TypeVar

from ...bots.turn import Forfeit
from ...processes.parent import BEAT_S, Parent
from ...protocol import Refused
from ..errors import Failure

if sys.platform == "win32":
    from asyncio import new_event_loop
else:
    from uvloop import new_event_loop

T = TypeVar("T")


def run(
    work: Coroutine[Any, Any, T], *, parent: Parent | None = None, wind_down: Callable[[], bool] | None = None
) -> T:
    """Run `work` in a new event loop. Ctrl-C or SIGTERM cancels it, and then `KeyboardInterrupt` is raised.

    Ctrl-C first calls `wind_down`, and does no more if that returns true.

    A supervised command stops likewise when its `parent` has gone, and has a heartbeat for as long as its loop turns.
    """
    handlers = {number: signal.getsignal(number) for number in _stop_signals()}

    async def main() -> T:
        loop, task = asyncio.get_running_loop(), asyncio.current_task()
        assert task is not None

        def cancel_once(number: int | None) -> None:
            if task.cancelling():
                return
            winds_down = number == signal.SIGINT and wind_down is not None and wind_down()
            if not winds_down:
                task.cancel()

        def stop(number: int | None = None, _: object = None) -> None:
            with suppress(RuntimeError):  # the loop has closed already
                loop.call_soon_threadsafe(cancel_once, number)

        for number in handlers:
            signal.signal(number, stop)
        if parent is not None:
            parent.on_close = stop
            parent.start_heartbeat(stuck_s=2 * BEAT_S)
            _note_progress(parent)
        gc.freeze()  # a full collection of all that was imported would pause a running clock
        return await work

    try:
        with asyncio.Runner(loop_factory=new_event_loop) as runner:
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


def _stop_signals() -> list[int]:
    if sys.platform == "win32":
        return [signal.SIGINT, signal.SIGTERM, signal.SIGBREAK]
    under_nohup = signal.getsignal(signal.SIGHUP) == signal.SIG_IGN
    return [signal.SIGINT, signal.SIGTERM] if under_nohup else [signal.SIGINT, signal.SIGTERM, signal.SIGHUP]


def _note_progress(parent: Parent) -> None:
    parent.note_progress()
    asyncio.get_running_loop().call_later(BEAT_S / 2, _note_progress, parent)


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
