"""Everything that is known about one match. docs/reference/records.md describes each field."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from operator import not_
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

Reason = Literal[
    "rules", "resigned", "agreed", "time", "illegal", "crashed", "abandoned", "adjudicated", "aborted", "unknown"
]

# The reasons for which a seat loses by a fault rather than by play or choice.
FORFEITS: tuple[Reason, ...] = ("time", "illegal", "crashed", "abandoned")


@dataclass(frozen=True)
class Result:
    reason: Reason
    detail: str
    scores: tuple[float, ...] | None = None
    utilities: tuple[float, ...] | None = None
    at_fault: int | None = None


def scores_for(utilities: Sequence[float]) -> tuple[float, ...]:
    """A sole highest utility scores 1, a shared highest 0.5, and the rest 0."""
    top = max(utilities)
    share = 1 if utilities.count(top) == 1 else 0.5
    return tuple(share if utility == top else 0 for utility in utilities)


def timestamp(moment: datetime) -> str:
    """Spell a moment as a record does, such as 2025-01-31T12:00:00.000Z."""
    return moment.astimezone(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


class PlyRecord(BaseModel):
    """How one move was made. Nobody made an outcome or a move of the opening, so those have no times or report."""

    model_config = ConfigDict(frozen=True)

    think_ms: int | None = None
    lag_ms: int | None = None
    clock_ms: int | None = None
    comment: str | None = None
    info: dict[str, object] | None = None  # a bot's report, in which any field may be missing or of any type
    chance: bool = Field(default=False, exclude_if=not_)  # whether it is the outcome of a roll


class MatchRecord(BaseModel):
    model_config = ConfigDict(frozen=True)

    format: Literal[1] = 1
    match: str
    game: str
    rules_version: str
    players: list[str]
    versions: list[str | None]
    time: dict[str, int] | None
    times: list[dict[str, int]] | None = Field(default=None, exclude_if=not_)  # by seat, under time odds
    rated: bool
    ladder: str | None
    seed: int | None
    source: str
    tags: dict[str, str]
    started_at: str | None
    ended_at: str | None
    start: str | None
    moves: list[str]
    opening: int
    scores: list[int | float] | None
    utilities: list[int | float] | None
    reason: Reason | None
    detail: str | None
    at_fault: int | None
    voided: bool
    plies: list[PlyRecord]

    def result(self) -> Result | None:
        if self.reason is None:
            return None
        scores = None if self.scores is None else tuple(self.scores)
        utilities = None if self.utilities is None else tuple(self.utilities)
        return Result(self.reason, self.detail or "", scores, utilities, self.at_fault)
