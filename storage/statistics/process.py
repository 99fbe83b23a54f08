"""The process in which a server has its matches counted.

Each line of its input is a `Setup`, as JSON, and an order to catch up. It says that it is ready each time that it has.
"""

import gc
import json
import os
import signal
import sys
from contextlib import suppress
from typing import TypedDict

from ...games import GameError
from ...games.catalog import add_source
from ...games.remote.game import RemoteFile
from ...games.remote.pool import close_processes
from ...games.user.source import Source, SourceFields
from ...processes.parent import Parent
from ..errors import StorageError
from ..location import read_location
from ..write.side_writer import open_side_writer
from .counting import catch_up


class Setup(TypedDict):
    database: str
    games: list[SourceFields]
    stuck_s: float  # the heartbeat stops when one step has taken this long


def main() -> None:
    signal.signal(signal.SIGTERM, signal.SIG_IGN)  # A service manager sends it to all, and the server then stops this.
    parent = Parent()
    setup: Setup = json.loads(parent.read())
    parent.start_heartbeat(setup["stuck_s"])
    parent.on_close = _leave
    _load(setup["games"])
    gc.freeze()
    try:
        with open_side_writer(read_location(setup["database"])) as writer:
            writer.on_step = parent.note_progress
            while True:
                catch_up(writer)
                parent.say_ready()
                known, setup = setup["games"], json.loads(parent.read())
                _load([each for each in setup["games"] if each not in known])
    except StorageError as error:
        sys.exit(" ".join(str(error).split()))


def _load(games: list[SourceFields]) -> None:
    for fields in games:
        with suppress(GameError):  # its matches stay queued, and those of the other games are counted
            add_source(Source.from_fields(fields), RemoteFile)


def _leave() -> None:
    close_processes()
    os._exit(0)


if __name__ == "__main__":
    main()
