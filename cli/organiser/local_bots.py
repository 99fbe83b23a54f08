"""The bots that an organiser's command runs for its own ladder, straight from their files."""

import asyncio
from collections.abc import Callable, Sequence

from ..errors import Failure
from ..runtime.bot_pool import LONGEST_TURN_S, PAUSE_S, BotPool
from ..runtime.supervisor import SupervisedCommand
from .entrants import Entrants


class LocalBots:
    """`pool.run` raises `Failure` for one that cannot start, unless it forfeits for that."""

    def __init__(self, entrants: Entrants, flags: Sequence[str], may_change: bool) -> None:
        self.pool = BotPool(self._run)
        self.server_is_away = False
        self.noticed_a_change = asyncio.Event()
        self._entrants = entrants
        self._flags = flags
        self._may_change = may_change
        self._passes: dict[str, str] = {}
        self._needed: list[str] = []

    def need(self, names: list[str]) -> None:
        self._needed = names
        self.pool.need([] if self.server_is_away else [name for name in names if name in self._passes])

    def admit(self, passes: dict[str, str]) -> None:
        """The server has answered, with a pass for each bot."""
        self._passes, self.server_is_away = passes, False
        self.need(self._needed)

    def lose_server(self) -> None:
        self.server_is_away = True
        self.need(self._needed)

    async def _run(self, name: str, on_started: Callable[[], None]) -> None:
        def on_ready(version: str) -> None:
            on_started()
            if version != self._entrants.versions.get(name):
                if not self._may_change:
                    raise Failure(
                        f"{name} has changed since the test began; put it back, or start a test with a new name"
                    )
                self.noticed_a_change.set()

        if name not in self._entrants.specs:  # it has been withdrawn, and the server is about to hear of that
            return
        arguments = ["bot", f"--name={name}", *self._flags, "--supervised", "--", self._entrants.specs[name].text]
        try:
            await SupervisedCommand(name, arguments, {"PLYHALL_TOKEN": self._passes[name]}).run_once(on_ready)
        except Failure:
            await asyncio.sleep(LONGEST_TURN_S if self._may_change else PAUSE_S)  # the news may be on its way
            if not self.server_is_away and name in self._entrants.specs:
                raise
