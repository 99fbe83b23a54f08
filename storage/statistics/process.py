"""The process in which a server has its matches counted.

The first line of its input is JSON with the `database`, the source of the server's `games`, and `beat_s` and `stuck_s`.
That line, and each later one, is an order to catch up. It answers with `DONE`, or else with what went wrong. It prints
an empty line at every beat unless it is stuck. It exits when its input closes, so it cannot outlive the server.
"""

import gc
import json
import os
import queue
import signal
import sys
import threading
import time

from ...games.catalog import add_sources
from ..errors import StorageError
from ..location import read_location
from ..write.side_writer import open_side_writer
from .counting import catch_up

DONE = "done"


class _Pulse:
    """The beats go on while the process waits for an order, or has made a step in the last `stuck_s`."""

    def __init__(self, output: int, beat_s: float, stuck_s: float) -> None:
        self.is_idle = False
        self._since_step_s = 0.0
        threading.Thread(target=self._beat, args=[output, beat_s, stuck_s], daemon=True).start()

    def step(self) -> None:
        self.is_idle, self._since_step_s = False, 0.0

    def _beat(self, output: int, beat_s: float, stuck_s: float) -> None:
        while True:
            if self.is_idle or self._since_step_s < stuck_s:
                os.write(output, b"\n")
            time.sleep(beat_s)
            self._since_step_s += beat_s


def main() -> None:
    for number in (signal.SIGINT, signal.SIGTERM):  # those are for the server, which then stops this
        signal.signal(number, signal.SIG_IGN)
    answers = os.fdopen(os.dup(1), "w", buffering=1, encoding="utf-8")
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # a user's game may print
    orders: queue.SimpleQueue[str] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=[orders], daemon=True).start()
    setup = json.loads(orders.get())
    pulse = _Pulse(answers.fileno(), setup["beat_s"], setup["stuck_s"])
    add_sources(setup["games"])
    gc.freeze()
    try:
        with open_side_writer(read_location(setup["database"])) as writer:
            writer.on_step = pulse.step
            while True:
                pulse.step()
                catch_up(writer)
                print(DONE, file=answers)
                pulse.is_idle = True
                orders.get()
    except StorageError as error:
        print(error, file=answers)


def _listen(orders: queue.SimpleQueue[str]) -> None:
    for line in os.fdopen(os.dup(sys.stdin.fileno()), encoding="utf-8"):
        orders.put(line)
    os._exit(0)


if __name__ == "__main__":
    main()
