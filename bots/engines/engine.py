"""What every bridge shares: starting, restarting and stopping an engine, and keeping the dialogue."""

from __future__ import annotations

import asyncio
import itertools
from collections import deque
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from ...games.errors import quoted
from ...games.state import list_moves
from ...processes.child import Process
from ..spec import BotSpec
from ..turn import Answer, Forfeit, Turn
from .spelling import legal_spelling

_READY_S = 30
_STOP_S = 1
_QUIT_S = 0.5

_numbers = itertools.count(1)


class Engine:
    """A subclass speaks the protocol, in `greet`, `new_match`, `choose` and `interrupt`."""

    def __init__(self, spec: BotSpec, log_path: Path | None) -> None:
        self.spec = spec
        self._label = f"{spec.name}#{next(_numbers)}"
        self._log_path = log_path
        self._unlogged: list[str] = []
        self._recent: deque[str] = deque(maxlen=40)
        self._process: Process | None = None
        self._in_step = False  # false from a question until its answer has been read

    async def greet(self) -> None:
        raise NotImplementedError

    async def new_match(self) -> None:
        """Return only once the engine has shown that it is ready."""
        raise NotImplementedError

    async def choose(self, turn: Turn) -> Answer | None:
        """None if it resigns."""
        raise NotImplementedError

    async def interrupt(self) -> bool:
        """Bring an engine whose turn was cancelled back in step. False if only a restart can."""
        return False

    @property
    def ready(self) -> bool:
        return self._in_step and self._process is not None and self._process.alive

    async def prepare(self, fresh: bool) -> None:
        if self._process is not None and not self._in_step:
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
        asyncio.get_running_loop().call_later(0.005, self._flush_log)
        if answer is None:
            raise Forfeit("resigned", "it resigned")
        move = legal_spelling(answer.move, turn)
        if move is None:
            detail = f"it played {quoted(answer.move)}, and the legal moves were {list_moves(turn.legal)}"
            raise Forfeit("illegal", detail, self._last_words())
        return replace(answer, move=move)

    def hurry(self, at_s: float | None) -> None:
        """An engine has only one match at a time."""

    async def close(self) -> None:
        if self._process is not None:
            self.send("quit")
            process, self._process = self._process, None
            await process.close(_QUIT_S if self._in_step else 0)
        self._flush_log()

    async def _start(self) -> None:
        await self.close()
        try:
            self._process = await Process.start(
                [str(self.spec.path), *self.spec.arguments],
                folder=self.spec.folder,
                memory_mib=self.spec.memory,
                on_output=lambda data: self._note("!", data.decode(errors="replace").rstrip()),
            )
        except OSError as error:
            raise Forfeit("crashed", f"{self.spec.path} cannot be run: {error.strerror}") from None

    def send(self, line: str) -> None:
        assert self._process is not None
        self._note(">", line)
        self._process.write(line)

    @property
    def has_unread_lines(self) -> bool:
        return self._process is not None and bool(self._process.lines)

    async def read(self) -> str:
        assert self._process is not None
        try:
            line = await self._process.read()
        except EOFError:
            raise self.forfeit(f"its process {self._process.fate()}") from None
        self._note("<", line)
        return line

    def forfeit(self, detail: str) -> Forfeit:
        return Forfeit("crashed", detail, self._last_words())

    def _last_words(self) -> str:
        return "\n".join(self._recent)

    def _note(self, direction: str, line: str) -> None:
        self._recent.append(f"{direction} {line[-500:]}")
        if self._log_path is not None:
            moment = datetime.now().time().isoformat("milliseconds")
            self._unlogged.append(f"{moment} {self._label} {direction} {line}\n")
            if len(self._unlogged) > 1000:
                self._flush_log()

    def _flush_log(self) -> None:
        """Between turns, so that the disk costs the engine no time; in one write, since engines share the file."""
        if self._log_path is not None and self._unlogged:
            with suppress(OSError), self._log_path.open("ab", buffering=0) as file:
                file.write("".join(self._unlogged).encode())
            self._unlogged.clear()
