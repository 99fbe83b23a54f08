"""Standard input, for commands that must go on working while they wait for it."""

import threading
from collections.abc import Callable
from contextlib import suppress


def read_lines(on_line: Callable[[str | None], object]) -> None:
    """Pass each line of standard input, then None, to `on_line`, from a thread that does not delay the exit."""

    def read() -> None:
        # Not sys.stdin, which Python closes at exit, when this thread may still hold its lock.
        with suppress(OSError), open(0, "rb", closefd=False) as lines:
            for line in lines:
                on_line(line.decode("utf-8-sig", errors="replace").strip())
        on_line(None)

    threading.Thread(target=read, daemon=True).start()
