"""What the server stores beyond the match record."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TypedDict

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


class StoredRulings(TypedDict, total=False):
    win_score: float | None
    most_plies: int | None


@dataclass(frozen=True)
class NewMatch:
    id: str
    game: str
    rules_version: str
    time: dict[str, int] | None
    margin_ms: int
    rulings: StoredRulings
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
    rulings: StoredRulings
    public: bool
    ladder_key: str | None
    fixture: int | None
    imported: bool = False
    cut_short: bool = False  # whether some of its opening is not stored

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
