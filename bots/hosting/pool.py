"""The thinkers of one bot, and which of them has which match."""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from contextlib import suppress
from typing import Self

from ..turn import Answer, Forfeit, Thinker, Turn


class Slot:
    """One thinker. Its turns, and the tidying up after them, take place one at a time and in order."""

    def __init__(self, thinker: Thinker) -> None:
        self.thinker = thinker
        self.matches: set[str] = set()
        self.turnstile = asyncio.Lock()
        self.queue: dict[str, float | None] = {}  # by match: when its turn must begin, if its clock runs

    def hurry(self) -> None:
        self.thinker.hurry(min((at_s for at_s in self.queue.values() if at_s is not None), default=None))


class WorkerPool:
    """A match stays with one thinker, whose table then serves all its moves. Use it with `async with`."""

    def __init__(self, thinkers: list[Thinker], may_be_broken: bool = False) -> None:
        """A bot that `may_be_broken` plays even if it cannot start, and forfeits each match with the reason."""
        self._may_be_broken = may_be_broken
        self._desks = [Slot(thinker) for thinker in thinkers]
        self._tidying: set[asyncio.Task[None]] = set()

    async def __aenter__(self) -> Self:
        """Raises `Forfeit` if the bot cannot start, unless it may be broken."""
        try:
            for desk in self._desks:
                await desk.thinker.prepare(fresh=True)
        except BaseException as error:
            if isinstance(error, Forfeit) and self._may_be_broken and desk is self._desks[0]:
                self._desks = [desk]
                return self
            await self.__aexit__()
            raise
        return self

    async def __aexit__(self, *_: object) -> None:
        for task in self._tidying:
            task.cancel()
        await asyncio.gather(*self._tidying, return_exceptions=True)
        await asyncio.gather(*(desk.thinker.close() for desk in self._desks))

    async def ready(self) -> None:
        """Wait until every thinker that could be given a new match has started and is clean."""
        await asyncio.sleep(0)  # Tidying that has only just been asked for gets to its turnstile first.
        for desk in self._desks:
            if not desk.matches:
                async with desk.turnstile:
                    pass

    async def think(self, match: str, make_turn: Callable[[int], Turn], patience_ms: float | None = None) -> Answer:
        """The turn is made when a thinker is free for it, and told how many turns then wait, itself included.

        After `patience_ms`, the turns of other matches that share its thinker are cut short.
        """
        desk = self._desk_of(match) or min(self._desks, key=lambda each: len(each.matches))
        desk.matches.add(match)
        desk.queue[match] = None if patience_ms is None else asyncio.get_running_loop().time() + patience_ms / 1000
        desk.hurry()
        try:
            async with desk.turnstile:
                desk.queue.pop(match)
                desk.hurry()
                if not desk.thinker.ready:
                    await desk.thinker.prepare(fresh=False)
                return await desk.thinker.think(make_turn(1 + len(desk.queue)))
        finally:
            desk.queue.pop(match, None)

    def tidy(self, match: str, over: bool) -> None:
        """Get the match's thinker ready again now, on the opponent's time."""
        if (desk := self._desk_of(match)) is not None and (over or not desk.thinker.ready):
            if over:
                desk.matches.remove(match)
            task = asyncio.create_task(self._tidy(desk))
            self._tidying.add(task)
            task.add_done_callback(self._tidying.discard)

    async def _tidy(self, desk: Slot) -> None:
        async with desk.turnstile:
            with suppress(Forfeit):  # its next turn meets the same failure, and reports it
                await desk.thinker.prepare(fresh=not desk.matches)

    def _desk_of(self, match: str) -> Slot | None:
        return next((desk for desk in self._desks if match in desk.matches), None)
