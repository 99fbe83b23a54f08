"""A ladder's bots on this machine. Each is started when the server asks for it, and exits when it is sent away."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress

from ..errors import Failure

RunBot = Callable[[str, Callable[[], None]], Awaitable[None]]  # is given a name, and what to call once it has started

PAUSE_S = 0.2
LONGEST_TURN_S = 2  # one that is slow to start keeps the next waiting no longer


class BotPool:
    def __init__(self, run_bot: RunBot, at_once: int = 1) -> None:
        """It starts only `at_once` at a time, since starting takes processor time from the matches being played."""
        self._run_bot = run_bot
        self._turns = asyncio.Semaphore(at_once)
        self._needed: list[str] = []
        self._running: set[str] = set()
        self._news = asyncio.Event()

    def need(self, names: list[str]) -> None:
        self._needed = names
        self._news.set()

    async def run(self) -> None:
        """Start bots until cancelled. Raises the `Failure` of any."""
        try:
            async with asyncio.TaskGroup() as tasks:
                while True:
                    await self._turns.acquire()
                    while (name := next((each for each in self._needed if each not in self._running), None)) is None:
                        self._news.clear()
                        await self._news.wait()
                    started = asyncio.Event()
                    self._running.add(name)
                    tasks.create_task(self._host(name, started))
                    tasks.create_task(self._end_turn(started))
        except* Failure as failures:
            raise failures.exceptions[0] from None

    async def _end_turn(self, started: asyncio.Event) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(LONGEST_TURN_S):
                await started.wait()
        self._turns.release()

    async def _host(self, name: str, started: asyncio.Event) -> None:
        await self._run_bot(name, started.set)
        started.set()
        await asyncio.sleep(PAUSE_S)
        self._running.remove(name)
        self._news.set()
