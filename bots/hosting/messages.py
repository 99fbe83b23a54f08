"""What a host and its thinker say to each other, a line at a time.

The host's first line is JSON. It has the users' games, since their files may have changed, with their builds and
weights. It also says whether the thinker is confined. reports.py checks what the thinker sends.

    the host sends    the thinker answers
    a `Turn`          a `ThinkerReport` for each better move, and then one that is `done`
    one to `ponder`   only the one that is `done`, with no move
    STOP              nothing, but it ends the present turn early
    FORGET            a `ThinkerReport` that is `done`, which shows that it has started, and has its `misfits`
"""

import json
import signal
from collections.abc import Sequence
from dataclasses import dataclass

from ..turn import Answer, BookEntry, Forfeit, Turn

STOP = "stop"
FORGET = "forget"
STACK_SIGNAL = getattr(signal, "SIGUSR2", 0)  # on which it writes its stack and dies. Windows has none


@dataclass(frozen=True)
class ThinkerReport:
    done: bool
    answer: Answer | None = None
    forfeit: Forfeit | None = None
    misfits: Sequence[str] = ()  # the games whose builds would not load


def encode(message: Turn | ThinkerReport) -> str:
    """Half a surrogate pair, which an exception's text may hold, becomes a question mark."""
    return json.dumps(message, default=vars, ensure_ascii=False).encode(errors="replace").decode()


def decode_turn(line: str) -> Turn:
    fields = json.loads(line)
    entry = fields.pop("book_entry")
    return Turn(**fields, book_entry=entry and BookEntry(**entry))
