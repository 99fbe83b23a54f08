"""What the server stores beyond the match record."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, TypedDict, overload

from ..records import MatchRecord, PlyRecord
from ..records.playing import Seat
from .background import give_way

Document = Mapping[str, object]  # JSON that storage keeps unread, for its owner to check
StoredTime = dict[str, int] | list[dict[str, int]] | None  # under time odds, one for each seat
PlyRow = tuple[bool, int | None, int | None, int | None, str | None, str | None]  # a `PlyRecord`, its info as JSON

_PACKED_BYTES = 56  # of a ply's field names and numbers


@dataclass(frozen=True)
class Account:
    key: str
    name: str
    token_digest: str
    roster: dict[str, str] | None = None


def stored_time(time: dict[str, int] | None, times: list[dict[str, int]] | None) -> StoredTime:
    """A record's `time` and `times` share a column, since the one is the first of the other."""
    return times or time


def time_fields(stored: StoredTime) -> dict[str, object]:
    return {"time": stored[0], "times": stored} if isinstance(stored, list) else {"time": stored}


@dataclass(frozen=True)
class NewMatch:
    id: str
    game: str
    rules_version: str
    time: StoredTime
    margin_ms: int
    rulings: dict[str, object]
    rated: bool
    public: bool
    ladder_key: str | None
    fixture: int | None
    seed: int | None
    start: str | None
    secret: bytes | None = field(default=None, repr=False)
    tournament: str | None = None


class Plies(Sequence[PlyRecord]):
    """How a match's moves were made. Each is parsed on demand, since a report then takes twenty times the memory."""

    def __init__(self, rows: list[PlyRow]) -> None:
        self._rows = rows

    def __len__(self) -> int:
        return len(self._rows)

    def __iter__(self) -> Iterator[PlyRecord]:
        return map(_parse, self._rows)

    @overload
    def __getitem__(self, index: int) -> PlyRecord: ...

    @overload
    def __getitem__(self, index: slice) -> "Plies": ...

    def __getitem__(self, index: int | slice) -> "PlyRecord | Plies":
        return Plies(self._rows[index]) if isinstance(index, slice) else _parse(self._rows[index])

    def rolls(self) -> list[int]:
        """Return the indexes of the outcomes."""
        return [ply for ply, (chance, *_) in enumerate(self._rows) if chance]

    def size(self) -> int:
        """Estimate how many bytes the plies take in a message."""
        return sum(_PACKED_BYTES + len((comment or "").encode()) + len(info or "") for *_, comment, info in self._rows)


def _parse(row: PlyRow) -> PlyRecord:
    give_way()
    chance, think_ms, lag_ms, clock_ms, comment, info = row
    report = None if info is None else json.loads(info)
    return PlyRecord(think_ms=think_ms, lag_ms=lag_ms, clock_ms=clock_ms, comment=comment, info=report, chance=chance)


@dataclass(frozen=True)
class StoredMatch:
    summary: MatchRecord  # its record, with an empty list of `plies`
    plies: Plies
    seats: tuple[Seat, ...]
    margin_ms: int
    rulings: dict[str, object]
    public: bool
    ladder_key: str | None
    fixture: int | None
    imported: bool = False
    cut_short: bool = False  # whether some of its opening is not stored
    secret: bytes | None = field(default=None, repr=False)
    tournament: str | None = None
    takebacks: int = 0

    @property
    def record(self) -> MatchRecord:
        """The whole record. It can take many times the memory of the rest, so a server goes through `plies`."""
        return self.summary.model_copy(update={"plies": list(self.plies)})


class InvitationTerms(TypedDict):
    game: str
    time: dict[str, int] | None
    rated: bool
    start: str | None
    opening: list[str]
    by: str  # its maker's name
    owner: str  # and key
    reserved: list[str | None]  # for each seat, the key of the player who is asked by name


@dataclass(frozen=True)
class StoredInvitation:
    id: str
    terms: InvitationTerms
    seats: list[Seat | None]  # None for one that is free
    match_id: str | None
    expires_at_ms: int


@dataclass(frozen=True)
class StoredLadder:
    name: str
    settings: Document
    entrants: list[Document]
    anchor: Document | None
    secret: bytes | None = field(repr=False)  # None in one that is older than games with chance
    plan: Document | None


@dataclass(frozen=True)
class StoredGame:
    key: str
    files: str
    path: str
    options: list[str]


@dataclass(frozen=True)
class StoredSubmission:
    ladder_key: str
    author_key: str
    number: int
    author: str
    files: str
    size: int
    at_ms: int
    by_organiser: bool
    status: Literal["checking", "accepted", "failed"]
    version: str | None = None
    fault: str | None = None
    log: str | None = None
