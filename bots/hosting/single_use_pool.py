"""A pool whose processes each play one match, so that a bot cannot carry rolls from one match to another."""

import asyncio
from contextlib import suppress
from typing import Self

from ..turn import Forfeit
from .pool import Slot, ThinkerPool


class SingleUsePool(ThinkerPool):
    """A confined process has a scratch folder of its own, which goes with it.

    Each new process reads the bot's files again. So the pool starts none once they are no longer the version with
    which it began, to which the results would go.
    """

    async def __aenter__(self) -> Self:
        self._version = self._spec.version()
        self._used: set[Slot] = set()  # whose processes are not closed yet
        return await super().__aenter__()

    async def __aexit__(self, *_: object) -> None:
        self._slots += self._used
        await super().__aexit__()

    async def ready(self) -> bool:
        """Start a process in place of each that has been used. No clock runs yet."""
        if self._never_started is not None:
            return True
        for slot in [each for each in self._slots if not each.matches]:
            async with slot.lock:
                if not (slot.matches or slot.process.ready):
                    with suppress(Forfeit):  # its first turn meets the same failure, and reports it
                        await slot.process.prepare(fresh=True)
                    if await asyncio.to_thread(self._has_changed):
                        await slot.process.close()
                        return False
        return True

    def _has_changed(self) -> bool:
        try:
            return self._spec.version() != self._version
        except OSError:
            return True

    def _slot_for_a_new_match(self) -> Slot:
        if all(slot.matches for slot in self._slots):
            self._slots.append(self._new_slot())
        free = (slot for slot in self._slots if not slot.matches)
        return min(free, key=lambda slot: slot.lock.locked() or not slot.process.ready)

    def after_match(self, match: str) -> None:
        if used := self._slot_of(match):
            self._slots[self._slots.index(used)] = self._new_slot()
            self._used.add(used)
            self._run_soon(self._close(used))

    async def _close(self, used: Slot) -> None:
        async with used.lock:  # a turn that was cancelled may still hold it
            await used.process.close()
        self._used.remove(used)
