"""What a child process of ours knows of its parent: lines come on standard input, and go on standard output."""

import faulthandler
import os
import queue
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import BinaryIO

READY = "ready"
BEAT_S = 0.5


class Parent:
    """Takes both pipes for itself, so a user's print() goes to standard error, and their input() finds nothing.

    The process exits as soon as its input closes, which is how it learns that its parent has gone, even by `kill -9`.
    """

    def __init__(self, on_line: Callable[[str], None] = lambda _: None) -> None:
        """`on_line` sees each line the moment that it comes, in another thread, however busy this one is."""
        self.on_close: Callable[[], None] = lambda: os._exit(0)  # replace it to tidy up first
        self._lines: queue.SimpleQueue[str] = queue.SimpleQueue()
        self._is_waiting = False
        self._since_progress_s = 0.0
        incoming, self._outgoing = os.fdopen(os.dup(0), "rb"), os.dup(1)
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        threading.Thread(target=self._listen, args=[incoming, on_line], daemon=True).start()

    def read(self) -> str:
        self._is_waiting = True
        line = self._lines.get()
        self.note_progress()
        return line

    def write(self, line: str) -> None:
        data = line.encode() + b"\n"
        with suppress(OSError):  # the parent has gone
            while data:
                data = data[os.write(self._outgoing, data) :]

    def answer_with_stack(self, number: int) -> None:
        """On this signal, write out where each thread is, even from inside C code, and then die of it."""
        faulthandler.register(number, self._outgoing, all_threads=True, chain=True)

    def say_ready(self, text: str = "") -> None:
        """Tell a `Supervisor` that this process is doing its job."""
        self.write(f"{READY} {text}")

    def start_heartbeat(self, stuck_s: float) -> None:
        """Write an empty line at each beat while this process waits in `read`, or has made progress in `stuck_s`."""
        threading.Thread(target=self._beat, args=[stuck_s], daemon=True).start()

    def note_progress(self) -> None:
        self._since_progress_s = 0.0
        self._is_waiting = False

    def _listen(self, incoming: BinaryIO, on_line: Callable[[str], None]) -> None:
        for data in incoming:
            line = data.decode().rstrip("\n")
            on_line(line)
            self._lines.put(line)
        self.on_close()

    def _beat(self, stuck_s: float) -> None:
        while True:
            if self._is_waiting or self._since_progress_s < stuck_s:
                self.write("")
            time.sleep(BEAT_S)
            self._since_progress_s += BEAT_S
