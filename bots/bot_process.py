"""What thinkers and engines share: each plays one turn at a time, and is restarted if it dies or does not stop."""

import asyncio
from abc import ABC, abstractmethod
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Self

from ..games.errors import quoted
from ..games.state import list_moves
from ..processes.child import ChildProcess, OnOutput
from .confinement import confinement_of
from .spec import BotSpec
from .turn import Answer, Forfeit, Turn, Whereabouts


class BotProcess(ABC):
    """Use it with `async with`. A subclass speaks the protocol. Whatever waits for it may raise `Forfeit`."""

    ready_s: float  # how long it may take to start
    stop_s: float  # how long it may take to stop thinking
    advice = ""  # for the user, if it does not start in time

    def __init__(self, spec: BotSpec, command: list[str], folder: Path | None, on_output: OnOutput | None) -> None:
        self.spec = spec
        self._start = partial(ChildProcess.start, command, folder=folder, on_output=on_output, memory_mib=spec.memory)
        self._is_confined = False
        self._child: ChildProcess | None = None
        self._busy = False  # from a question until its answer has been read
        self._is_pondering = False  # it is ready all the same, since `play` ends that

    async def __aenter__(self) -> Self:
        try:
            await self.start()
        except BaseException:
            await self.close()
            raise
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def start(self) -> None:
        """Prepare it for the first time. No clock is running."""
        await self.prepare(fresh=True)

    @abstractmethod
    async def greet(self) -> None:
        """Tell a process that has just started what it needs to know only once."""

    @abstractmethod
    async def new_match(self) -> None:
        """Make it forget its last match. Return only once it has shown that it is ready."""

    @abstractmethod
    async def play(self, turn: Turn) -> Answer:
        """Do the work of `think`."""

    async def think(self, turn: Turn) -> Answer:
        """Play the turn. If this is cancelled, it stays busy until it is prepared again."""
        self.child.resume()
        try:
            return await self.play(turn)
        finally:
            self._pause(in_match=True)

    async def ponder(self, turn: Turn) -> None:  # noqa: B027
        """Begin to think on an opponent's turn, if it can and has not begun. It must be ready."""

    @property
    def must_wait_for_its_turn(self) -> bool:
        """A user's bot must not be prepared on its opponent's time, or it could think while it seemed to stop."""
        return self._is_confined and self.spec.path is not None and not self.spec.ponder

    def _pause(self, in_match: bool) -> None:
        """A confined bot gets no processor time while nothing is asked of it, unless it may ponder."""
        if self._child is not None and not (in_match and self.spec.ponder):
            self._child.pause()

    async def interrupt(self) -> bool:
        """Bring a cancelled turn, or its pondering, to an end. False if only a restart can."""
        return False

    def hurry(self, at_s: float | None) -> None:  # noqa: B027
        """End the turn with the best move so far, if it can, at this time of the loop's: another match needs it."""

    @property
    def ready(self) -> bool:
        return not self._busy and self._child is not None and self._child.alive

    async def prepare(self, fresh: bool) -> None:
        """Return once it can think at once, restarting it if need be. If `fresh`, it forgets its last match."""
        try:
            await self._end_turn()
            await self._get_ready(fresh)
        finally:
            self._pause(in_match=not fresh)

    async def _end_turn(self) -> None:
        self._busy, self._is_pondering = self._busy or self._is_pondering, False
        if self._busy and self._child is not None:
            self._child.resume()
            with suppress(TimeoutError, Forfeit):
                async with asyncio.timeout(self.stop_s):
                    self._busy = not await self.interrupt()

    async def _get_ready(self, fresh: bool) -> None:
        must_restart = not self.ready
        self._busy = True  # so that it is not taken to be ready, should this be cancelled
        try:
            async with asyncio.timeout(self.ready_s):
                if must_restart:
                    await self.close()
                    confinement = confinement_of(self.spec)
                    self._child, self._is_confined = await self._start(confinement=confinement), bool(confinement)
                    await self.greet()
                if must_restart or fresh:
                    self.child.resume()
                    await self.new_match()
        except TimeoutError:
            raise self.forfeit(f"it was not ready after {self.ready_s} s{self.advice}") from None
        self._busy = False

    async def close(self, patience_s: float = 0) -> None:
        child, self._child, self._is_pondering = self._child, None, False
        if child is not None:
            await child.close(patience_s)

    @property
    def child(self) -> ChildProcess:
        assert self._child is not None
        return self._child

    async def read(self) -> str:
        try:
            return await self.child.read()
        except EOFError:
            forfeit = self.forfeit(f"its process {self.child.fate()}")
            forfeit.was_killed = self.child.was_killed_from_outside
            raise forfeit from None

    def forfeit(self, detail: str) -> Forfeit:
        return Forfeit("crashed", detail, self.last_words())

    def illegal(self, move: str, turn: Turn, log: str = "") -> Forfeit:
        return Forfeit("illegal", f"it played {quoted(move)}, and the legal moves were {list_moves(turn.legal)}", log)

    async def whereabouts(self) -> Whereabouts | None:
        """After a turn was cancelled, find the line of its author's at which it is. That may end the process."""
        return None

    def take_prints(self, most: int) -> str:
        return self._child.take_output(most) if self._child else ""

    def last_words(self) -> str:
        return self._child.last_output if self._child else ""
