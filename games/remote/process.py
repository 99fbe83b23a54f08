"""One rules process, as its parent sees it: how it is started and stopped, and what it was doing when it died."""

import codecs
import io
import os
import re
import signal
import subprocess
import sys
import threading
import time
import traceback
from collections import deque
from contextlib import suppress
from pathlib import Path
from typing import IO, cast

from ...processes.child import python_command, start_unconfined
from ...processes.sandbox import Confinement, Sandbox, why_unavailable
from ...processes.stacks import read_stack
from ..user.source import Source
from . import messages

_SPARE_MIB = 256  # the process sets itself a lower limit than the sandbox's, at which it can still tell the line
_LAST_WORDS_S = 0.3
_STACK_LINES = 120
_PRINTED_BYTES_A_SECOND = 1 << 16
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")  # which a terminal would obey
_CHILD = str(Path(__file__).with_name("child.py"))
_MARKS = {
    messages.ANSWER,
    messages.ERROR,
    messages.LAST_ERROR,
    messages.FORGOTTEN,
    messages.PROGRESS,
    messages.REST_DROPPED,
}
# Each of a library's threads would reserve memory, which counts against the limit.
_VARIABLES = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}


class RulesProcess:
    """One thread sends and receives, and must `close` it. Any thread may `stop` it."""

    def __init__(self, source: Source, module: str = f"{__package__}.child") -> None:
        """It runs `module`, and is confined wherever that is possible. Raises `OSError`."""
        self._source = source
        self._stack: deque[str] = deque(maxlen=_STACK_LINES)
        self._stopped_for: str | None = None
        self._sandbox: Sandbox | None = None
        command = python_command(module)
        if why_unavailable() is not None:
            self._process = start_unconfined(command, _VARIABLES)
        else:
            self._sandbox = Sandbox(Confinement(source.readable, memory_mib=messages.MEMORY_MIB + _SPARE_MIB))
            try:
                self._process = self._sandbox.start(command, variables=_VARIABLES)
            except OSError:
                self._sandbox.close()
                raise
        self._input = io.BufferedWriter(cast(io.RawIOBase, self._process.stdin))
        self._output = io.BufferedReader(cast(io.RawIOBase, self._process.stdout))
        threading.Thread(target=_pass_on, args=[self._process.stderr], name="rules' output", daemon=True).start()

    def pause(self) -> None:
        """Freeze it until the next `send`, so that neither it nor its guard uses the processor."""
        if self._sandbox is not None:
            self._sandbox.pause()

    def send(self, line: str) -> None:
        if self._sandbox is not None:
            self._sandbox.resume()
        with suppress(OSError):  # it has died, as `receive` will find
            self._input.write(line.encode() + b"\n")
            self._input.flush()

    def receive(self) -> str:
        """Wait for the next line that has a mark. Raises `EOFError` once the process has ended."""
        while (data := self._output.readline(messages.LONGEST_LINE_MIB << 20)).endswith(b"\n"):
            line = data.decode(errors="replace").rstrip()
            if line[:1] in _MARKS:
                return line
            self._stack.append(line[:1000])
        if len(data) == messages.LONGEST_LINE_MIB << 20:
            self._stopped_for = f"one answer was longer than {messages.LONGEST_LINE_MIB} MiB"
        else:
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(_LAST_WORDS_S)
        self.kill()
        raise EOFError

    @property
    def was_stopped(self) -> bool:
        return self._stopped_for is not None

    def stop(self, why: str) -> None:
        """Have it say where it is, and then kill it."""
        self._stopped_for = why
        if sys.platform != "win32":
            self._process.send_signal(signal.SIGABRT)
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(_LAST_WORDS_S)
        self.kill()

    def kill(self) -> None:
        """Whatever it has started goes too, or that could hold its pipes open."""
        if sys.platform != "win32":
            with suppress(OSError):
                os.killpg(self._process.pid, signal.SIGKILL)
        self._process.kill()
        self._process.wait()

    def explain_end(self) -> tuple[str, str]:
        """After `EOFError`, one line that says what happened and names the author's line, and a traceback."""
        frames, path = read_stack(self._stack, self._source.texts), self._source.path
        own = [frame for frame in frames if frame.filename == str(path)]
        if not own:
            return self._fate(), ""
        shown = [frame for frame in frames[frames.index(own[0]) :] if frame.filename != _CHILD]
        trace = "".join(["Traceback (most recent call last):\n", *traceback.format_list(shown)])
        return f"{self._fate()} ({path.name}, line {own[-1].lineno})", trace

    def _fate(self) -> str:
        if self._stopped_for is not None:
            return self._stopped_for
        code = self._process.returncode
        ending = f"was killed by the signal {signal.strsignal(-code)!r}" if code < 0 else f"exited with status {code}"
        return f"their process {(self._sandbox and self._sandbox.breach) or ending}"

    def close(self) -> None:
        if self._process.returncode is None:
            self.kill()
        for pipe in (self._input, self._output):
            with suppress(OSError):
                pipe.close()
        if self._sandbox is not None:
            self._sandbox.close()


def _pass_on(printed: IO[bytes]) -> None:
    """Show what the rules print, but no flood of it."""
    decoder = codecs.getincrementaldecoder("utf-8")("replace")
    second = room = 0
    with printed:
        while data := os.read(printed.fileno(), _PRINTED_BYTES_A_SECOND):
            if second != int(time.monotonic()):
                second, room = int(time.monotonic()), _PRINTED_BYTES_A_SECOND
            if room > 0 and sys.stderr is not None:
                with suppress(OSError, ValueError):
                    sys.stderr.write(_CONTROLS.sub("", decoder.decode(data[:room])))
                    sys.stderr.flush()
            room -= len(data)
