"""A child process that is spoken to in lines of text, and is sure to be gone when it is closed."""

from __future__ import annotations

import asyncio
import ctypes
import os
import signal
import subprocess
import sys
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from types import ModuleType
from typing import Any, cast

import psutil

_KEPT_OUTPUT_BYTES = 8_192
_LONGEST_LINE_BYTES = 1 << 16
_UNREAD_LINES = 10_000  # past this the oldest are dropped, so a flood of output costs no memory

_APART: dict[str, Any]
if sys.platform == "win32":
    _APART = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}
else:
    _APART = {"start_new_session": True}
if sys.platform == "linux":
    # A child also exits when its input closes, but one that is stuck in C code would never notice.
    _PR_SET_PDEATHSIG = 1
    _APART["preexec_fn"] = partial(ctypes.CDLL(None).prctl, _PR_SET_PDEATHSIG, signal.SIGKILL)


def python_command(module: ModuleType, *arguments: str) -> list[str]:
    """`-P` keeps a user's own `random.py` or `chess.py`, in the current folder, from replacing the real one."""
    return [sys.executable, "-P", "-u", "-X", "utf8", "-m", module.__name__, *arguments]


class Process(asyncio.SubprocessProtocol):
    """It runs apart from the terminal, so Ctrl-C reaches only the command, which then stops things in order."""

    _transport: asyncio.SubprocessTransport

    def __init__(self, on_output: Callable[[bytes], None] | None) -> None:
        self.lines: deque[str] = deque(maxlen=_UNREAD_LINES)
        self._on_output = on_output
        self._partial = b""
        self._tail = b""
        self._news = asyncio.Event()
        self._exited = asyncio.Event()
        self._open_pipes = {1, 2}
        self._killed_for: str | None = None

    @classmethod
    async def start(
        cls,
        command: Sequence[str],
        *,
        folder: Path | None = None,
        secrets: Mapping[str, str] = {},
        on_output: Callable[[bytes], None] | None = None,
        memory_mib: int | None = None,
    ) -> Process:
        """`on_output` gets its standard error. It inherits none of our tokens but `secrets`. Raises `OSError`."""
        inherited = {name: value for name, value in os.environ.items() if not _is_secret(name)}
        process = cls(on_output)
        await asyncio.get_running_loop().subprocess_exec(
            lambda: process, *command, cwd=folder, env=inherited | dict(secrets), **_APART
        )
        if memory_mib is not None:
            with suppress(psutil.Error):
                process._watch_memory([psutil.Process(process._transport.get_pid())], memory_mib, 0)
        return process

    def _watch_memory(self, family: list[psutil.Process], most_mib: int, looks: int) -> None:
        """By looking: a limit on address space fails on some systems, and breaks runtimes that only reserve it."""
        if not self.alive:
            return
        with suppress(psutil.Error):
            if looks % 100 == 20:  # finding its children costs far more than measuring them
                family = [family[0], *family[0].children(recursive=True)]
            if sum(each.memory_info().rss for each in family if each.is_running()) > most_mib << 20:
                self._killed_for = f"was stopped for using more than {most_mib} MiB of memory"
                for each in family:
                    each.kill()
        asyncio.get_running_loop().call_later(0.02, self._watch_memory, family, most_mib, looks + 1)

    @property
    def pid(self) -> int:
        return self._transport.get_pid()

    @property
    def alive(self) -> bool:
        return not self._exited.is_set()

    def write(self, line: str) -> None:
        pipe = self._transport.get_pipe_transport(0)
        if pipe is not None and not pipe.is_closing():
            pipe.write(line.encode() + b"\n")  # type: ignore[attr-defined]

    async def read(self) -> str:
        """The next line of its standard output. Raises `EOFError` once it has exited and all is read."""
        while not self.lines:
            if not self.alive:
                # Its last words may still be on their way, unless a child of its own holds the pipes open.
                with suppress(TimeoutError):
                    async with asyncio.timeout(0.2):
                        while self._open_pipes:
                            await self._wait_for_news()
                if not self.lines:
                    raise EOFError
            else:
                await self._wait_for_news()
        return self.lines.popleft()

    async def _wait_for_news(self) -> None:
        self._news.clear()
        await self._news.wait()

    def last_output(self) -> str:
        return self._tail.decode(errors="replace")

    def forget_output(self) -> None:
        self._tail = b""

    def fate(self) -> str:
        """How it exited, in words."""
        code = self._transport.get_returncode() or 0
        if self._killed_for is not None:
            return self._killed_for
        return f"was killed ({signal.strsignal(-code)})" if code < 0 else f"exited with status {code}"

    async def close(self, patience_s: float = 0) -> None:
        """Close its input, give it `patience_s` to exit, and then kill it with whatever it has started."""
        family = []
        if self.alive:
            with suppress(psutil.Error):
                child = psutil.Process(self._transport.get_pid())
                family = [child, *child.children(recursive=True)]
        try:
            if patience_s and (pipe := self._transport.get_pipe_transport(0)) is not None:
                pipe.close()
                with suppress(TimeoutError):
                    async with asyncio.timeout(patience_s):
                        await self._exited.wait()
        finally:
            for member in family:
                with suppress(psutil.Error):
                    member.kill()
        await self._exited.wait()
        self._transport.close()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.SubprocessTransport, transport)

    def pipe_data_received(self, fd: int, data: bytes) -> None:
        if fd == 2:
            self._tail = (self._tail + data)[-_KEPT_OUTPUT_BYTES:]
            if self._on_output is not None:
                self._on_output(data)
            return
        whole, _, rest = (self._partial + data).rpartition(b"\n")
        self._partial = rest[:_LONGEST_LINE_BYTES]
        if b"\n" in data:
            self.lines.extend(whole.decode(errors="replace").replace("\r", "").split("\n"))
            self._news.set()

    def pipe_connection_lost(self, fd: int, exc: Exception | None) -> None:
        self._open_pipes.discard(fd)
        self._news.set()

    def process_exited(self) -> None:
        if sys.platform != "win32":
            with suppress(OSError):  # what it started and left behind is still in its group
                os.killpg(self._transport.get_pid(), signal.SIGKILL)
        self._exited.set()
        self._news.set()


def _is_secret(variable: str) -> bool:
    return variable == "PGPASSWORD" or (
        variable.startswith("PLYHALL_") and variable.endswith(("TOKEN", "PASSWORD", "_DB", "_MQTT"))
    )
