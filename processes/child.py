"""The one way to start a child process. It gets none of our secrets, and is sure to be gone when its parent is."""

import asyncio
import codecs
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
from typing import Any, Self, cast

import psutil

from .memory import hold_more_than
from .sandbox import Confinement, Sandbox
from .sandbox.confinement import OUTPUT_MIB
from .sandbox.transport import ProcessTransport
from .secrets import is_secret

OnOutput = Callable[[str], None]  # is given standard error as it comes

_STDIN, _STDOUT, _STDERR = range(3)
_KEPT_OUTPUT_CHARACTERS = 8_192
_LONGEST_LINE_BYTES = 1 << 16
_UNREAD_LINES = 10_000  # past this the oldest are dropped, so a flood of output costs no memory
_LAST_WORDS_S = 0.2
_STOP_SIGNALS = (1, 2, 9, 15)  # HUP, INT, KILL and TERM, which not every system names
_MEMORY_POLL_S = 0.02
_FIRST_FAMILY_POLL, _FAMILY_POLLS = 20, 100  # finding a process's children costs far more than measuring them

# A child runs apart from the terminal, so Ctrl-C reaches only the command, which then stops things in order.
_SPAWN_OPTIONS: dict[str, Any]
if sys.platform == "win32":
    _SPAWN_OPTIONS = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}
else:
    _SPAWN_OPTIONS = {"start_new_session": True}
if sys.platform == "linux":
    # A child also exits when its input closes, but one that is stuck in C code would never notice.
    _PR_SET_PDEATHSIG = 1
    _SPAWN_OPTIONS["preexec_fn"] = partial(ctypes.CDLL(None).prctl, _PR_SET_PDEATHSIG, signal.SIGKILL)


def python_command(module: str, *arguments: str) -> list[str]:
    """Run a module. `-P` keeps a user's own `random.py` or `chess.py` from replacing the real one."""
    return [sys.executable, "-P", "-u", "-X", "utf8", "-m", module, *arguments]


def start_unconfined(command: Sequence[str], variables: Mapping[str, str]) -> subprocess.Popen[bytes]:
    """Do as `Sandbox.start` does, where there is no sandbox. The thread that calls this must outlive the child."""
    environment = _inherited() | dict(variables)
    pipe = subprocess.PIPE
    return subprocess.Popen(command, bufsize=0, stdin=pipe, stdout=pipe, stderr=pipe, env=environment, **_SPAWN_OPTIONS)


def run_tool(command: Sequence[str], text: str, seconds: float) -> subprocess.CompletedProcess[str]:
    """Give a program of the machine's some input, and wait for its end. Raises `OSError` and `TimeoutExpired`."""
    return subprocess.run(command, input=text, capture_output=True, text=True, timeout=seconds, env=_inherited())


def _inherited() -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if not is_secret(name)}


class ChildProcess(asyncio.SubprocessProtocol):
    """A process that is spoken to in lines of text. Make one with `start`, and always `close` it."""

    _transport: asyncio.SubprocessTransport

    def __init__(self, on_output: OnOutput | None, sandbox: Sandbox | None = None) -> None:
        self.lines: deque[str] = deque(maxlen=_UNREAD_LINES)
        self.last_output = ""  # the end of its standard error
        self._untaken = 0  # characters of standard error
        self._on_output = on_output
        self._sandbox = sandbox
        self._output_bytes = 0  # since it was last resumed
        self._decoder = codecs.getincrementaldecoder("utf-8")("replace")  # a character may come in two reads
        self._partial_line = b""
        self._changed = asyncio.Event()
        self._exited = asyncio.Event()
        self._open_pipes = {_STDOUT, _STDERR}
        self._killed_for: str | None = None

    @classmethod
    async def start(
        cls,
        command: Sequence[str],
        *,
        folder: Path | None = None,
        variables: Mapping[str, str] = {},
        on_output: OnOutput | None = None,
        memory_mib: int | None = None,
        confinement: Confinement | None = None,
    ) -> Self:
        """It has our environment, less secrets, and `variables`. Raises `OSError`.

        With a `confinement` it runs in a sandbox, which must be available. `memory_mib` is for one that does not.
        """
        sandbox = None if confinement is None else Sandbox(confinement)
        child = cls(on_output, sandbox)
        if sandbox is not None:
            try:
                await ProcessTransport(sandbox.start(command, folder, variables), child).connect()
            except BaseException:
                sandbox.close()
                raise
            return child
        await asyncio.get_running_loop().subprocess_exec(
            lambda: child, *command, cwd=folder, env=_inherited() | dict(variables), **_SPAWN_OPTIONS
        )
        if memory_mib is not None:
            with suppress(psutil.Error):
                child._watch_memory([psutil.Process(child.pid)], memory_mib, 0)
        return child

    @property
    def pid(self) -> int:
        return self._transport.get_pid()

    @property
    def alive(self) -> bool:
        return not self._exited.is_set()

    def pause(self) -> None:
        """If it is confined, freeze it and all that it has started."""
        if self._sandbox is not None and self.alive:
            self._sandbox.pause()

    def resume(self) -> None:
        self._output_bytes = 0
        if self._sandbox is not None and self.alive:
            self._sandbox.resume()

    def write(self, line: str) -> None:
        pipe = self._transport.get_pipe_transport(_STDIN)
        if pipe is not None and not pipe.is_closing():
            cast(asyncio.WriteTransport, pipe).write(line.encode() + b"\n")

    async def read(self) -> str:
        """The next line of its standard output. Raises `EOFError` once it has exited and all is read."""
        while self.alive and not self.lines:
            await self._wait_for_change()
        if not self.lines:
            # Its last words may still be on their way, unless a child of its own holds the pipes open.
            with suppress(TimeoutError):
                async with asyncio.timeout(_LAST_WORDS_S):
                    while self._open_pipes:
                        await self._wait_for_change()
        if not self.lines:
            raise EOFError
        return self.lines.popleft()

    def take_output(self, most: int) -> str:
        """The end of what has come on its standard error since this was last called."""
        count, self._untaken = self._untaken, 0
        return ("…" if count > most else "") + self.last_output[-min(count, most) :] if count else ""

    def send_signal(self, number: int) -> None:
        with suppress(OSError):
            os.kill(self.pid, number)

    @property
    def was_killed_from_outside(self) -> bool:
        """Whether it died of a signal that is used to stop programs, and not for breaking a limit."""
        is_ours = self._killed_for or (self._sandbox and self._sandbox.breach)
        return not is_ours and -(self._transport.get_returncode() or 0) in _STOP_SIGNALS

    def fate(self) -> str:
        """How it exited, as the end of the sentence "Its process ..."."""
        code = self._transport.get_returncode() or 0
        if killed_for := self._killed_for or (self._sandbox and self._sandbox.breach):
            return killed_for
        return f"was killed ({signal.strsignal(-code)})" if code < 0 else f"exited with status {code}"

    def complaint(self) -> str:
        """The last line of its standard error if it exited with a failure, and otherwise nothing."""
        has_failed = (self._transport.get_returncode() or 0) > 0
        return self.last_output.strip().rpartition("\n")[2] if has_failed else ""

    async def close(self, patience_s: float = 0) -> None:
        """Close its input, give it `patience_s` to exit, and then kill it with whatever it has started."""
        family = []
        if self.alive:
            with suppress(psutil.Error, OSError):
                family = _family_of(psutil.Process(self.pid))
        try:
            if patience_s and (pipe := self._transport.get_pipe_transport(_STDIN)) is not None:
                self.resume()
                pipe.close()
                with suppress(TimeoutError):
                    async with asyncio.timeout(patience_s):
                        await self._exited.wait()
        finally:
            _kill(family)
            if self.alive and not family:  # inside a sandbox, none can be found
                with suppress(OSError):
                    self._transport.kill()
        try:
            await self._exited.wait()
        finally:
            if self._sandbox is not None:
                self._sandbox.close()
        self._transport.close()

    async def _wait_for_change(self) -> None:
        self._changed.clear()
        await self._changed.wait()

    def _watch_memory(self, family: list[psutil.Process], most_mib: int, polls: int) -> None:
        """It polls, since a limit on address space fails on some systems, and breaks runtimes that only reserve it."""
        if not self.alive:
            return
        with suppress(psutil.Error):
            if polls % _FAMILY_POLLS == _FIRST_FAMILY_POLL:
                family = _family_of(family[0])
            if hold_more_than([each.pid for each in family if each.is_running()], most_mib << 20):
                self._killed_for = f"was stopped for using more than {most_mib} MiB of memory"
                _kill(family)
        asyncio.get_running_loop().call_later(_MEMORY_POLL_S, self._watch_memory, family, most_mib, polls + 1)

    # The event loop calls the rest.

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.SubprocessTransport, transport)

    def pipe_data_received(self, fd: int, data: bytes) -> None:
        self._output_bytes += len(data)
        if self._sandbox is not None and self._output_bytes > OUTPUT_MIB << 20:
            self._sandbox.stop_for(f"printing more than {OUTPUT_MIB} MiB")
        if fd == _STDERR:
            text = self._decoder.decode(data)
            self.last_output = (self.last_output + text)[-_KEPT_OUTPUT_CHARACTERS:]
            self._untaken += len(text)
            if self._on_output is not None:
                self._on_output(text)
            return
        whole_lines, _, rest = (self._partial_line + data).rpartition(b"\n")
        self._partial_line = rest[:_LONGEST_LINE_BYTES]
        if b"\n" in data:
            self.lines.extend(whole_lines.decode(errors="replace").replace("\r", "").split("\n"))
            self._changed.set()

    def pipe_connection_lost(self, fd: int, exc: Exception | None) -> None:
        self._open_pipes.discard(fd)
        self._changed.set()

    def process_exited(self) -> None:
        if sys.platform != "win32":
            with suppress(OSError):  # what it started and left behind is still in its group
                os.killpg(self.pid, signal.SIGKILL)
        self._exited.set()
        self._changed.set()


def _family_of(process: psutil.Process) -> list[psutil.Process]:
    return [process, *process.children(recursive=True)]


def _kill(family: list[psutil.Process]) -> None:
    for member in family:
        with suppress(psutil.Error):
            member.kill()
