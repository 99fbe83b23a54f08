"""The two kinds of time control. None stands for no clock."""

from collections.abc import Sequence
from operator import not_
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Discriminator, Field, Tag

from .constants import LONGEST_TIME_MS, MOVES


class MoveTime(BaseModel):
    """A limit for each move. Time left over is not kept."""

    model_config = ConfigDict(strict=True, frozen=True)

    move_ms: int = Field(gt=0, le=LONGEST_TIME_MS)

    def __str__(self) -> str:
        return f"{duration_text(self.move_ms)} a move"


class Budget(BaseModel):
    """Time for the whole match, or for each period of so many `moves`, and more earned by each move."""

    model_config = ConfigDict(strict=True, frozen=True)

    base_ms: int = Field(gt=0, le=LONGEST_TIME_MS)
    increment_ms: int = Field(ge=0, le=LONGEST_TIME_MS)
    moves: int | None = Field(default=None, gt=0, le=MOVES, exclude_if=not_)

    def __str__(self) -> str:
        base, increment = duration_text(self.base_ms), f"+{duration_text(self.increment_ms)}"
        return (
            base + increment if self.moves is None else f"{self.moves}/{base}{increment if self.increment_ms else ''}"
        )


def _kind(value: Any) -> str | None:
    if isinstance(value, dict):
        if "move_ms" not in value:
            return "budget"
        return None if "base_ms" in value or "increment_ms" in value else "move"
    return "move" if isinstance(value, MoveTime) else "budget" if isinstance(value, Budget) else None


TimeControl = Annotated[
    Annotated[MoveTime, Tag("move")] | Annotated[Budget, Tag("budget")],
    Discriminator(
        _kind,
        custom_error_type="time",
        custom_error_message="must be {move_ms}, {base_ms, increment_ms, moves?} or null",
    ),
]


def read_time(stored: dict[str, int] | None) -> TimeControl | None:
    """The time control of a match record."""
    if stored is None:
        return None
    return MoveTime(**stored) if "move_ms" in stored else Budget(**stored)


def time_text(time: TimeControl | None, times: Sequence[TimeControl | None] | None = None) -> str:
    """Say how a match is timed. Under time odds, that is each seat's clock."""
    return " v ".join(str(each or "no clock") for each in times or [time])


def duration_text(ms: int) -> str:
    for unit, size in (("d", 86_400_000), ("h", 3_600_000), ("m", 60_000), ("s", 1000)):
        if ms and ms % size == 0:
            return f"{ms // size}{unit}"
    return f"{ms}ms" if ms else "0s"
