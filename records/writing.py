"""Writes matches in the formats of docs/reference/files.md: a `header`, and then `write_match` for each."""

from collections.abc import Callable, Sequence

from ..games.text import escape_controls
from .match import MatchRecord
from .pgn.tags import occasion, write_time_control
from .pgn.writing import write_pgn
from .spreadsheet import csv_row

_SEAT_COLUMNS = 4
_COLUMNS = (
    *("match", "game", "source", "event", "site", "date", "round", "started_at", "ended_at", "time", "rated", "ladder"),
    *(f"{name}_{seat + 1}" for name in ("player", "score") for seat in range(_SEAT_COLUMNS)),
    *("reason", "detail", "voided", "plies", "start", "moves"),
)


def _write_json(record: MatchRecord) -> str:
    """The plies are written one at a time, so that a server's other threads can run between them."""
    head = escape_controls(record.model_dump_json(exclude={"plies"}))
    plies = ",".join(escape_controls(ply.model_dump_json()) for ply in record.plies)
    return f'{head[:-1]},"plies":[{plies}]}}\n'


def _write_csv(record: MatchRecord) -> str:
    time = record.time and " | ".join(map(write_time_control, record.times or [record.time]))
    return csv_row(
        [
            *(record.match, record.game, record.source, *occasion(record).values()),
            *(record.started_at, record.ended_at, time, int(record.rated), record.ladder),
            *_by_seat(record.players),
            *_by_seat(record.scores or ()),
            *(record.reason, record.detail, int(record.voided), len(record.moves), record.start),
            " ".join(record.moves),
        ]
    )


def _by_seat(values: Sequence[object]) -> list[object]:
    """Fit the values to the seats' columns. If there are more seats than columns, the last column has the rest."""
    if len(values) > _SEAT_COLUMNS:
        return [*values[: _SEAT_COLUMNS - 1], " | ".join(map(str, values[_SEAT_COLUMNS - 1 :]))]
    return [*values, *[None] * (_SEAT_COLUMNS - len(values))]


_WRITERS: dict[str, Callable[[MatchRecord], str]] = {"pgn": write_pgn, "jsonl": _write_json, "csv": _write_csv}
FORMATS = tuple(_WRITERS)


def header(format: str) -> str:
    return csv_row(_COLUMNS) if format == "csv" else ""


def write_match(record: MatchRecord, format: str) -> str:
    """Write a match as whole lines, each ending in `\\n`."""
    return _WRITERS[format](record)
