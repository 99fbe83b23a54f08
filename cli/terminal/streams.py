"""Standard output that remembers a failed write, and standard input that is read while a command goes on working."""

import io
import os
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any


class CannotWrite(BaseException):
    """Like Ctrl-C it is no `Exception`, so that no command takes it for a fault of a file, a socket or a bot."""


class GuardedOutput(io.FileIO):
    failure: OSError | None = None

    def write(self, data: Any, /) -> int:
        """Only the first failure is raised. What follows is dropped, so that the command can tidy up and exit."""
        if self.failure is not None:
            return len(data)
        try:
            return super().write(data)
        except OSError as error:
            self.failure = error
            raise CannotWrite from error


def guard_stdout() -> GuardedOutput:
    """Send `sys.stdout` through a `GuardedOutput`, unless it is a terminal, which on Windows takes no plain bytes."""
    usual = sys.stdout
    # Python has no stream where the shell has closed it. A file that is open only for reading refuses writes too.
    output = GuardedOutput(usual.fileno() if usual else os.open(os.devnull, os.O_RDONLY), "w", closefd=False)
    if not (usual and usual.isatty()):
        unbuffered = getattr(usual, "write_through", False)
        sys.stdout = io.TextIOWrapper(io.BufferedWriter(output), "utf-8", "replace", line_buffering=unbuffered)
    return output


class _Lines:
    """The one reader of standard input. A second would take some of the lines."""

    def __init__(self) -> None:
        self._on_line: Callable[[str | None], object] | None = None
        self._has_ended = False

    def pass_to(self, on_line: Callable[[str | None], object]) -> None:
        """Pass each further line, then None, to `on_line`, from a thread that does not delay the exit."""
        is_first, self._on_line = self._on_line is None, on_line
        if is_first:
            threading.Thread(target=self._read, daemon=True).start()
        elif self._has_ended:
            on_line(None)

    def _read(self) -> None:
        assert self._on_line is not None
        # Not sys.stdin, which Python closes at exit, when this thread may still hold its lock.
        with suppress(OSError), open(0, "rb", closefd=False) as lines:
            for line in lines:
                self._on_line(line.decode("utf-8-sig", errors="replace").strip())
        self._has_ended = True
        self._on_line(None)


read_lines = _Lines().pass_to
