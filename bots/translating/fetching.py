"""Gets a build from the cache, or else from a builder. It runs none of the user's code, and loads nothing."""

import asyncio
import json
import os
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path

from ...games.native import cache
from ...games.native.compiling import NO_COMPILER, compiler
from ...games.native.packing import MOST_CHARACTERS, PackedBuild
from ...games.native.setting import why_switched_off
from ...processes.child import ChildProcess, python_command
from ...processes.sandbox import Confinement
from .order import Order

BUILD_S = 20
_QUEUE_S = 30  # after which it builds without its lock
_POLL_S = 0.02


async def fetch(order: Order, confinement: Confinement | None, misfit: PackedBuild | None = None) -> PackedBuild:
    """Whatever goes wrong is the result's `obstacle`. A `misfit` is a build that would not load, and is made anew."""
    if why := why_switched_off():
        return _passing(why)
    if (found := order.cached()) and found != misfit:
        return found
    if compiler() is None:
        return _passing(NO_COMPILER)
    try:
        async with _locked(cache.lock_path(order.key)):
            if (found := order.cached()) and found != misfit:  # another process has built it meanwhile
                return found
            made = await _ask_builder(order, confinement)
            if made.is_lasting:
                cache.write(order.key, made)
            return made
    except OSError as error:
        return _passing(f"the translator cannot be started: {error.strerror}")


async def _ask_builder(order: Order, confinement: Confinement | None) -> PackedBuild:
    variant = cache.read_variant(order.key)
    message = {"source": order.source.fields(), "game": order.game_id, "bot": order.bot and order.bot.text}
    child = await ChildProcess.start(
        python_command(f"{__package__}.builder"), variables={"CC": os.environ.get("CC", "")}, confinement=confinement
    )
    try:
        child.write(json.dumps(message | {"variant": variant and variant.encode()}))
        text = ""
        async with asyncio.timeout(BUILD_S):
            while len(text) <= MOST_CHARACTERS and (line := await child.read()):
                text += line
        return PackedBuild.decode(text)
    except TimeoutError:
        return _passing(f"translating had not finished after {BUILD_S} s")
    except EOFError:
        return _passing(f"translating failed: {child.complaint() or f'its process {child.fate()}'}")
    except ValueError:
        return _passing("translating failed: its process sent something that is not a build, or is too large")
    finally:
        await child.close()


@asynccontextmanager
async def _locked(path: Path | None) -> AsyncIterator[None]:
    """The lock only saves work, so it does without one that it cannot get."""
    from filelock import FileLock  # slow to import

    lock, deadline_s = path and FileLock(path, blocking=False), time.monotonic() + _QUEUE_S
    with suppress(OSError, NotImplementedError):
        while lock and not lock.is_locked and time.monotonic() < deadline_s:
            try:
                lock.acquire()
            except TimeoutError:
                await asyncio.sleep(_POLL_S)
    try:
        yield
    finally:
        if lock:
            lock.release()


def _passing(obstacle: str) -> PackedBuild:
    return PackedBuild(obstacle=obstacle, is_lasting=False)
