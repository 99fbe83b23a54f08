"""What a host and its worker say to each other, a line at a time.

The host's first line is JSON with the source of each user's game by its path, since the file may have changed.

    the host sends    the worker answers
    a `Turn`          a `WorkerReport` for each better move, and then one that is `done`
    STOP              nothing, but it ends the present turn early
    FORGET            a `WorkerReport` that is `done`, which also shows that it has started
"""

import json
from dataclasses import dataclass

from ..turn import Answer, BookEntry, Forfeit, Turn

STOP = "stop"
FORGET = "forget"


@dataclass(frozen=True)
class WorkerReport:
    done: bool
    answer: Answer | None = None
    forfeit: Forfeit | None = None


def encode(message: Turn | WorkerReport) -> str:
    return json.dumps(message, default=vars)


def decode_turn(line: str) -> Turn:
    fields = json.loads(line)
    entry = fields.pop("book_entry")
    return Turn(**fields, book_entry=entry and BookEntry(**entry))


def decode_report(line: str) -> WorkerReport:
    fields = json.loads(line)
    answer, forfeit = fields["answer"], fields["forfeit"]
    if answer is not None:
        entry = answer.pop("book_entry")
        answer = Answer(**answer, book_entry=entry and BookEntry(**entry))
    return WorkerReport(fields["done"], answer, forfeit and Forfeit(**forfeit))
