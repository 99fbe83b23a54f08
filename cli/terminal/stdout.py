"""Standard output that remembers a failed write, however and wherever a command was printing."""

import io
import os
import sys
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
