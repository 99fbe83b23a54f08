"""The processes of one bot, and which of them plays which match."""

import asyncio
from collections.abc import Callable, Coroutine
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, Self

from ...processes.child import OnOutput
from ..bot_process import BotProcess
from ..engines import make_engine
from ..learned import NOTHING_LEARNED
from ..spec import ENGINES, BotSpec
from ..translating.builds import Builds
from ..turn import Answer, Forfeit, Turn, Whereabouts
from .thinker_handle import ThinkerHandle


def make_process(
    spec: BotSpec, builds: Builds | None, on_output: OnOutput | None = None, engine_log: Path | None = None
) -> BotProcess:
    return make_engine(spec, engine_log) if spec.kind in ENGINES else ThinkerHandle(spec, builds, on_output)


class Slot:
    """One process and its matches. Its turns, and the preparing between them, take place one at a time and in order."""

    def __init__(self, process: BotProcess) -> None:
        self.process = process
        self.matches: set[str] = set()
        self.lock = asyncio.Lock()
        self.waiting: dict[str, float | None] = {}  # by match: when its turn must begin, if its clock runs

    def hurry(self) -> None:
        self.process.hurry(min((at_s for at_s in self.waiting.values() if at_s is not None), default=None))


class ThinkerPool:
    """A match stays with one process, whose table then serves all its moves. Use it with `async with`."""

    def __init__(
        self,
        spec: BotSpec,
        size: int = 1,
        *,
        builds: Builds | None = None,
        on_output: OnOutput | None = None,
        engine_log: Path | None = None,
        may_be_broken: bool = False,
        grows: bool = False,
    ) -> None:
        """A bot that `may_be_broken` plays even if it cannot start, and forfeits each match with the reason.

        A pool that `grows` begins with one process, and starts more as it is offered more matches at once.
        """
        self.learned = builds.learned if builds else NOTHING_LEARNED
        self._spec = spec
        self._make_process = partial(make_process, spec, builds, on_output, engine_log)
        self._slots = [self._new_slot() for _ in range(1 if grows else size)]
        self._size = size
        self._may_be_broken = may_be_broken
        self._never_started: Forfeit | None = None
        self._preparing: set[asyncio.Task[None]] = set()
        self._hosts = 0  # house bots share pools. The first to enter one starts it, and the last to leave ends it

    async def __aenter__(self) -> Self:
        """Raises `Forfeit` if the bot cannot start, unless it may be broken."""
        self._hosts += 1
        try:
            for slot in self._slots if self._hosts == 1 else ():
                await slot.process.start()
        except BaseException as error:
            await self.__aexit__()
            if not (isinstance(error, Forfeit) and self._may_be_broken and slot is self._slots[0]):
                raise
            self._never_started = error
        return self

    async def __aexit__(self, *_: object) -> None:
        self._hosts = max(self._hosts - 1, 0)
        if self._hosts:
            return
        for task in self._preparing:
            task.cancel()
        await asyncio.gather(*self._preparing, return_exceptions=True)
        await asyncio.gather(*(slot.process.close() for slot in self._slots))

    def grow_to(self, matches: int) -> None:
        while len(self._slots) < min(matches, self._size) and self._never_started is None:
            self._slots.append(slot := self._new_slot())
            self._prepare_soon(slot)

    async def ready(self) -> bool:
        """Wait until every process that could be given a new match has started and is clean. False if none can be."""
        await asyncio.sleep(0)  # A task that has only just been made to prepare one gets the lock first.
        for slot in self._slots:
            if not slot.matches:
                async with slot.lock:
                    pass
        return True

    async def think(self, match: str, make_turn: Callable[[int], Turn], patience_ms: float | None = None) -> Answer:
        """The turn is made when a process is free for it, and told how many turns then wait, itself included.

        After `patience_ms`, the turns of other matches that share its process are cut short.
        """
        if self._never_started is not None:  # To try again would only fail again, on its clock.
            raise self._never_started.with_traceback(None)
        slot = self._slot_of(match) or self._slot_for_a_new_match()
        slot.matches.add(match)
        slot.waiting[match] = None if patience_ms is None else asyncio.get_running_loop().time() + patience_ms / 1000
        slot.hurry()
        try:
            async with slot.lock:
                slot.waiting.pop(match)
                slot.hurry()
                if not slot.process.ready:
                    await slot.process.prepare(fresh=False)
                return await slot.process.think(make_turn(1 + len(slot.waiting)))
        finally:
            slot.waiting.pop(match, None)

    def ponder(self, match: str, turn: Turn) -> None:
        """Let the match's process think on an opponent's turn, unless it has a move to make."""

        async def ponder(slot: Slot) -> None:
            async with slot.lock:
                with suppress(Forfeit):  # its next turn meets the same failure, and reports it
                    if not slot.process.ready:
                        await slot.process.prepare(fresh=False)
                    if match in slot.matches and not slot.waiting:
                        await slot.process.ponder(turn)

        if slot := self._slot_of(match):
            self._run_soon(ponder(slot))

    def take_prints(self, match: str, most: int) -> str:
        slot = self._slot_of(match)
        return slot.process.take_prints(most) if slot else ""

    async def whereabouts(self, match: str) -> Whereabouts | None:
        if (slot := self._slot_of(match)) is None:
            return None
        async with slot.lock:
            return await slot.process.whereabouts()

    def after_move(self, match: str) -> None:
        """Get the match's process ready again now, on the opponent's time, if it may use that."""
        if (slot := self._slot_of(match)) and not (slot.process.ready or slot.process.must_wait_for_its_turn):
            self._prepare_soon(slot)

    def after_match(self, match: str) -> None:
        if slot := self._slot_of(match):
            slot.matches.remove(match)
            self._prepare_soon(slot)

    def _prepare_soon(self, slot: Slot) -> None:
        async def prepare() -> None:
            async with slot.lock:
                with suppress(Forfeit):  # its next turn meets the same failure, and reports it
                    await slot.process.prepare(fresh=not slot.matches)

        self._run_soon(prepare())

    def _run_soon(self, work: Coroutine[Any, Any, None]) -> None:
        task = asyncio.create_task(work)
        self._preparing.add(task)
        task.add_done_callback(self._preparing.discard)

    def _new_slot(self) -> Slot:
        return Slot(self._make_process())

    def _slot_for_a_new_match(self) -> Slot:
        return min(self._slots, key=lambda slot: len(slot.matches))

    def _slot_of(self, match: str) -> Slot | None:
        return next((slot for slot in self._slots if match in slot.matches), None)
