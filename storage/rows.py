"""What the server stores beyond the match record."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from ..records import MatchRecord
from ..records.playing import Seat
from .plies import Plies

Document = Mapping[str, object]  # JSON that storage keeps unread, for its owner to check


@dataclass(frozen=True)
class Account:
    key: str
    name: str
    token_digest: str
    roster: dict[str, str] | None = None


@dataclass(frozen=True)
class NewMatch:
    id: str
    game: str
    rules_version: str
    time: dict[str, int] | None
    margin_ms: int
    rulings: dict[str, Any]
    rated: bool
    public: bool
    ladder_key: str | None
    fixture: int | None
    seed: int | None
    start: str | None


@dataclass(frozen=True)
class StoredMatch:
    summary: MatchRecord  # its record, with an empty list of `plies`
    plies: Plies
    seats: tuple[Seat, ...]
    margin_ms: int
    rulings: dict[str, Any]
    public: bool
    ladder_key: str | None
    fixture: int | None
    imported: bool = False
    cut_short: bool = False  # whether some of its opening is not stored

    @property
    def record(self) -> MatchRecord:
        """The whole record. It can take many times the memory of the rest, so a server goes through `plies`."""
        return self.summary.model_copy(update={"plies": list(self.plies)})


@dataclass(frozen=True)
class StoredInvitation:
    id: str
    terms: dict[str, Any]
    seats: list[dict[str, Any] | None]  # the fields of a `Seat`, for each that is taken
    match_id: str | None
    expires_at_ms: int


@dataclass(frozen=True)
class StoredLadder:
    name: str
    settings: Document
    entrants: list[Document]
    anchor: Document | None
