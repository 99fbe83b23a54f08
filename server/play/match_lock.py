"""A lock that can also be taken without waiting, so that the usual move needs no task."""

import asyncio
from collections import deque


class MatchLock:
    """First come, first served."""

    __slots__ = ("_waiting", "taken")

    def __init__(self) -> None:
        self.taken = False
        self._waiting: deque[asyncio.Future[None]] | None = None

    async def enter(self) -> None:
        if self.taken:
            turn: asyncio.Future[None] = asyncio.Future()
            self._waiting = self._waiting or deque()
            self._waiting.append(turn)
            try:
                await turn
            except asyncio.CancelledError:
                if not turn.cancelled():
                    self.leave()
                raise
        self.taken = True

    def leave(self) -> None:
        while self._waiting:
            if not (turn := self._waiting.popleft()).cancelled():
                return turn.set_result(None)
        self.taken = False

    __aenter__ = enter

    async def __aexit__(self, *_: object) -> None:
        self.leave()
