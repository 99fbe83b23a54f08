"""Standard input, for commands that must go on working while they wait for it."""

import os
import threading
from collections.abc import Callable
from contextlib import suppress


def read_lines(on_line: Callable[[str | None], object]) -> None:
    """Pass each line of standard input, then None, to `on_line`, from a thread that does not delay the exit."""

    def read() -> None:
        partial = b""
        with suppress(OSError):
            while data := os.read(0, 65536):  # not sys.stdin, whose lock a sleeping thread would hold at exit
                *lines, partial = (partial + data).split(b"\n")
                for line in lines:
                    on_line(line.decode("utf-8-sig", errors="replace").strip())
        if partial:
            on_line(partial.decode(errors="replace").strip())
        on_line(None)

    threading.Thread(target=read, daemon=True).start()
