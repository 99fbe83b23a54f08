"""A ladder's local bots. Each is started when the server asks for it, and exits when the server sends it away."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress

from ..errors import Failure
from ..runtime.supervisor import SupervisedCommand
from .entrants import Entrants

_PAUSE_S = 0.2
_LONGEST_TURN_S = 2  # one that is slow to start keeps the next waiting no longer


class BotPool:
    def __init__(self, entrants: Entrants, flags: Sequence[str], may_change: bool) -> None:
        self.passes: dict[str, str] = {}
        self.server_is_away = False
        self.noticed_a_change = asyncio.Event()
        self._entrants = entrants
        self._flags = flags
        self._may_change = may_change
        self._needed: list[str] = []
        self._running: set[str] = set()
        self._news = asyncio.Event()

    def need(self, names: list[str]) -> None:
        self._needed = names
        self._news.set()

    async def run(self) -> None:
        """Start bots until cancelled. Raises `Failure` for one that cannot start, unless it forfeits for that."""
        try:
            async with asyncio.TaskGroup() as tasks:
                while True:
                    self._news.clear()
                    ready = (self._entrants.specs.keys() & self.passes.keys()) - self._running
                    name = next((each for each in self._needed if each in ready), None)
                    if name is None or self.server_is_away:
                        await self._news.wait()
                        continue
                    # One at a time, since starting takes processor time from the matches being played.
                    started = asyncio.Event()
                    self._running.add(name)
                    tasks.create_task(self._host(name, started))
                    with suppress(TimeoutError):
                        async with asyncio.timeout(_LONGEST_TURN_S):
                            await started.wait()
        except* Failure as failures:
            raise failures.exceptions[0] from None

    async def _host(self, name: str, started: asyncio.Event) -> None:
        def on_ready(version: str) -> None:
            started.set()
            if version != self._entrants.versions.get(name):
                if not self._may_change:
                    raise Failure(
                        f"{name} has changed since the test began; put it back, or start a test with a new name"
                    )
                self.noticed_a_change.set()

        arguments = ["bot", f"--name={name}", *self._flags, "--supervised", "--", self._entrants.specs[name].text]
        try:
            await SupervisedCommand(name, arguments, {"PLYHALL_TOKEN": self.passes[name]}).run_once(on_ready)
        except Failure:
            await asyncio.sleep(_LONGEST_TURN_S if self._may_change else _PAUSE_S)  # the news may be on its way
            if not self.server_is_away and name in self._entrants.specs:
                raise
        await asyncio.sleep(_PAUSE_S)
        self._running.remove(name)
        self._news.set()
