"""The process in which a server has its matches counted.

Each line of its input is an order to catch up: JSON with the `database`, and the source of the server's `games`.
It answers with an empty line, or else with what went wrong. It exits when its input closes, so it cannot outlive
the server.
"""

import gc
import json
import os
import queue
import signal
import sys
import threading

from ..games.catalog import add_sources
from .errors import StorageError
from .location import read_location
from .side_writer import open_side_writer
from .statistics import catch_up


def main() -> None:
    for number in (signal.SIGINT, signal.SIGTERM):  # those are for the server, which then stops this
        signal.signal(number, signal.SIG_IGN)
    answers = os.fdopen(os.dup(1), "w", buffering=1, encoding="utf-8")
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # a user's game may print
    orders: queue.SimpleQueue[str] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=[orders], daemon=True).start()
    setup = json.loads(orders.get())
    add_sources(setup["games"])
    gc.freeze()
    try:
        with open_side_writer(read_location(setup["database"])) as writer:
            while True:
                catch_up(writer)
                print(file=answers)
                orders.get()
    except StorageError as error:
        print(error, file=answers)


def _listen(orders: queue.SimpleQueue[str]) -> None:
    for line in os.fdopen(os.dup(sys.stdin.fileno()), encoding="utf-8"):
        orders.put(line)
    os._exit(0)


if __name__ == "__main__":
    main()
