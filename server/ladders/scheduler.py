"""Keeps a running ladder's schedule full, and on disk."""

import asyncio
from collections.abc import Callable

from ...ladder.state import LadderState
from ...protocol.names import name_key
from ..play.services import Services

_PAIRS_AT_ONCE = 200  # that are scheduled in one commit


class Scheduler:
    def __init__(self, state: LadderState, services: Services, on_filled: Callable[[], None]) -> None:
        self._state = state
        self._services = services
        self._on_filled = on_filled
        self._entrants, self._stored_fixtures = list(state.schedule.entrants), len(state.schedule.fixtures)
        self._filling = asyncio.Lock()
        self._filled: tuple[set[int], int] | None = None  # the entrants and the pairs that the schedule is full for
        self._index_entrants()

    def _index_entrants(self) -> None:
        entrants = self._entrants
        self.current = {name_key(each.name): index for index, each in enumerate(entrants) if each.current}  # by key
        self.local = {index for index in self.current.values() if entrants[index].local}
        self.remote = set(self.current.values()) - self.local

    @property
    def is_full(self) -> bool:
        return self._filled == self._goal()

    def _goal(self) -> tuple[set[int], int]:
        return self._state.schedule.current(), self._state.ready_pairs()

    def update(self) -> None:
        """Follow a change in the entrants or the openings."""
        self.store()
        if not self.is_full:
            self._services.tasks.start(self.fill())

    async def fill(self) -> None:
        """Schedule all that the entrants and the openings allow, in parts so small that no commit waits long."""
        async with self._filling:
            while self._filled != (goal := self._goal()):
                for step, _ in enumerate(self._state.schedule.filling(self._state.ready_pairs()), 1):
                    if step % _PAIRS_AT_ONCE == 0:
                        await (self.store() or asyncio.sleep(0))
                await (self.store() or asyncio.sleep(0))
                self._filled = goal
                self._on_filled()

    def store(self, even_if_same: bool = False) -> asyncio.Future[None] | None:
        """Queue whatever is new in the schedule for the disk. Returns its commit, or None if nothing is new."""
        schedule, count = self._state.schedule, self._stored_fixtures
        if schedule.entrants != self._entrants:
            self._entrants = list(schedule.entrants)
            self._index_entrants()
        elif len(schedule.fixtures) == count and not even_if_same:
            return None
        self._stored_fixtures = len(schedule.fixtures)
        self._state.list_unplayed()
        fixtures = (
            {"number": each.number, "pair": each.pair, "players": each.players, "opening": each.opening}
            for each in schedule.fixtures[count:]
        )
        key = name_key(self._state.name)
        return self._services.journal.extend_ladder(key, [vars(each) for each in self._entrants], fixtures)
