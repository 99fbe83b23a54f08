"""What every bridge shares: starting, restarting and stopping an engine, and keeping the dialogue."""

import asyncio
import itertools
from abc import ABC, abstractmethod
from collections import deque
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from ...games.errors import quoted
from ...games.state import list_moves
from ...processes.child import ChildProcess
from ..spec import BotSpec
from ..turn import Answer, Forfeit, Turn
from .spelling import legal_spelling

_READY_S = 30
_STOP_S = 1
_QUIT_S = 0.5
_LOG_DELAY_S = 0.005  # so that the move is sent first
_UNLOGGED_LINES = 1000

_numbers = itertools.count(1)


class Engine(ABC):
    """A subclass speaks the protocol, in `greet`, `new_match`, `choose` and `interrupt`."""

    def __init__(self, spec: BotSpec, log_path: Path | None) -> None:
        self.spec = spec
        self._label = f"{spec.name}#{next(_numbers)}"
        self._log_path = log_path
        self._unlogged: list[str] = []
        self._recent: deque[str] = deque(maxlen=40)  # the end of the dialogue, for a forfeit's log
        self._child: ChildProcess | None = None
        self._in_step = False  # false from a question until its answer has been read

    @abstractmethod
    async def greet(self) -> None: ...

    @abstractmethod
    async def new_match(self) -> None:
        """Return only once the engine has shown that it is ready."""

    @abstractmethod
    async def choose(self, turn: Turn) -> Answer | None:
        """Ask for a move. The answer is None if the engine resigns."""

    async def interrupt(self) -> bool:
        """Bring an engine whose turn was cancelled back in step. False if only a restart can."""
        return False

    @property
    def ready(self) -> bool:
        return self._in_step and self._child is not None and self._child.alive

    async def prepare(self, fresh: bool) -> None:
        if self._child is not None and not self._in_step:
            with suppress(TimeoutError, Forfeit):
                async with asyncio.timeout(_STOP_S):
                    self._in_step = await self.interrupt()
        restart = not self.ready
        self._in_step = False
        try:
            async with asyncio.timeout(_READY_S):
                if restart:
                    await self._start()
                    await self.greet()
                if restart or fresh:
                    await self.new_match()
        except TimeoutError:
            why = f"it was not ready after {_READY_S} s; does it speak {self.spec.kind.upper()}?"
            raise self.forfeit(why) from None
        finally:
            self._flush_log()
        self._in_step = True

    async def think(self, turn: Turn) -> Answer:
        self._in_step = False
        answer = await self.choose(turn)
        self._in_step = True
        asyncio.get_running_loop().call_later(_LOG_DELAY_S, self._flush_log)
        if answer is None:
            raise Forfeit("resigned", "it resigned")
        move = legal_spelling(answer.move, turn)
        if move is None:
            detail = f"it played {quoted(answer.move)}, and the legal moves were {list_moves(turn.legal)}"
            raise Forfeit("illegal", detail, "\n".join(self._recent))
        return replace(answer, move=move)

    def hurry(self, at_s: float | None) -> None:  # noqa: B027
        """An engine has only one match at a time."""

    async def close(self) -> None:
        if self._child is not None:
            self.send("quit")
            child, self._child = self._child, None
            await child.close(_QUIT_S if self._in_step else 0)
        self._flush_log()

    async def _start(self) -> None:
        await self.close()
        try:
            self._child = await ChildProcess.start(
                [str(self.spec.path), *self.spec.arguments],
                folder=self.spec.folder,
                memory_mib=self.spec.memory,
                on_output=lambda data: self._note("!", data.decode(errors="replace").rstrip()),
            )
        except OSError as error:
            raise Forfeit("crashed", f"{self.spec.path} cannot be run: {error.strerror}") from None

    def send(self, line: str) -> None:
        assert self._child is not None
        self._note(">", line)
        self._child.write(line)

    @property
    def has_unread_lines(self) -> bool:
        return self._child is not None and bool(self._child.lines)

    async def read(self) -> str:
        assert self._child is not None
        try:
            line = await self._child.read()
        except EOFError:
            raise self.forfeit(f"its process {self._child.fate()}") from None
        self._note("<", line)
        return line

    def forfeit(self, detail: str) -> Forfeit:
        return Forfeit("crashed", detail, "\n".join(self._recent))

    def _note(self, direction: str, line: str) -> None:
        self._recent.append(f"{direction} {line[-500:]}")
        if self._log_path is not None:
            moment = datetime.now().time().isoformat("milliseconds")
            self._unlogged.append(f"{moment} {self._label} {direction} {line}\n")
            if len(self._unlogged) > _UNLOGGED_LINES:
                self._flush_log()

    def _flush_log(self) -> None:
        """Write between turns, so that the disk costs the engine no time, and at one go, since engines share a file."""
        if self._log_path is not None and self._unlogged:
            with suppress(OSError), self._log_path.open("ab", buffering=0) as file:
                file.write("".join(self._unlogged).encode())
            self._unlogged.clear()
