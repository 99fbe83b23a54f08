"""How the moves of a stored match were made."""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from typing import overload

from ..records import PlyRecord
from .background import give_way

# think_ms, lag_ms, clock_ms, comment, and info as JSON
PlyRow = tuple[int | None, int | None, int | None, str | None, str | None]

_PACKED_BYTES = 56  # of a ply's field names and numbers


class Plies(Sequence[PlyRecord]):
    """Parses each ply when it is asked for, since a parsed report can take twenty times the memory of its text."""

    def __init__(self, rows: list[PlyRow]) -> None:
        self._rows = rows

    def __len__(self) -> int:
        return len(self._rows)

    def __iter__(self) -> Iterator[PlyRecord]:
        return map(_parse, self._rows)

    @overload
    def __getitem__(self, index: int) -> PlyRecord: ...

    @overload
    def __getitem__(self, index: slice) -> Plies: ...

    def __getitem__(self, index: int | slice) -> PlyRecord | Plies:
        return Plies(self._rows[index]) if isinstance(index, slice) else _parse(self._rows[index])

    def size(self) -> int:
        """Estimate how many bytes the plies take in a message."""
        return sum(_PACKED_BYTES + len((comment or "").encode()) + len(info or "") for *_, comment, info in self._rows)


def _parse(row: PlyRow) -> PlyRecord:
    give_way()
    think_ms, lag_ms, clock_ms, comment, info = row
    report = None if info is None else json.loads(info)
    return PlyRecord(think_ms=think_ms, lag_ms=lag_ms, clock_ms=clock_ms, comment=comment, info=report)
