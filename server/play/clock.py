"""A match's clocks, as a pure value. A move's time is charged here, and the time is always passed in."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

DEFAULT_MARGIN_MS = 50
MOST_REFUND_MS = 500


@dataclass(frozen=True)
class ClockSetting:
    """What a seat's clock starts with and earns: a Fischer clock, a moves-to-go clock, or a limit for each move."""

    start_ms: int
    increment_ms: int | None  # None under a limit for each move
    moves: int | None = None  # of a period. After each, the seat gets `start_ms` again

    @classmethod
    def read(cls, time: Mapping[str, int] | None) -> ClockSetting | None:
        """Read the `time` of a match record, where None stands for no clock."""
        return None if time is None else cls.of(time)

    @classmethod
    def of(cls, time: Mapping[str, int]) -> ClockSetting:
        if "move_ms" in time:
            return cls(time["move_ms"], None)
        return cls(time["base_ms"], time["increment_ms"], time.get("moves"))

    def written(self) -> dict[str, int]:
        """Return it as the `time` of a match record."""
        if self.increment_ms is None:
            return {"move_ms": self.start_ms}
        period = {} if self.moves is None else {"moves": self.moves}
        return {"base_ms": self.start_ms, "increment_ms": self.increment_ms, **period}

    @property
    def keeps_time(self) -> bool:
        """Whether what a move leaves over is there for the next."""
        return self.increment_ms is not None

    def moves_to_go(self, moves_made: int) -> int | None:
        """Return how many moves are left of the period, the next included."""
        return None if self.moves is None else self.moves - moves_made % self.moves


class Clock(NamedTuple):
    """A seat is out of time once it has used more than it has left, plus the margin.

    Where time is kept, what is taken from the margin stays owed, so `left_ms` can be a little below 0.
    Otherwise a seat with nothing left could play on for ever, a margin at a time.
    """

    settings: tuple[ClockSetting, ...]  # for each seat, as is `left_ms`
    margin_ms: int
    left_ms: tuple[int, ...]

    @classmethod
    def set_to(cls, settings: tuple[ClockSetting, ...], margin_ms: int) -> Clock:
        return cls(settings, margin_ms, tuple(each.start_ms for each in settings))

    def refund_ms(self, seat: int, lag_ms: int) -> int:
        """Return what a move gets back for a round trip of `lag_ms`."""
        setting = self.settings[seat]
        return min(lag_ms, MOST_REFUND_MS) if setting.keeps_time else min(lag_ms, MOST_REFUND_MS, setting.start_ms // 2)

    def allowance_ms(self, seat: int, lag_ms: int) -> int:
        """Return the longest that `seat`'s turn may take, as the server sees it."""
        return self.left_ms[seat] + self.refund_ms(seat, lag_ms) + self.margin_ms

    def charge(self, seat: int, used_ms: int | None, ends_period: bool = False) -> tuple[Clock, int]:
        """Charge `seat` for a move made in time. Returns the next clock, and the time that the seat has left.

        A move that is free has no `used_ms`, and earns no increment.
        """
        setting, left_ms = self.settings[seat], self.left_ms[seat]
        if used_ms is not None:
            left_ms += (setting.increment_ms or 0) - used_ms
        if ends_period:
            left_ms += setting.start_ms
        return self.with_left(seat, left_ms) if setting.keeps_time else self, max(left_ms, 0)

    def with_left(self, seat: int, left_ms: int) -> Clock:
        each_ms = list(self.left_ms)
        each_ms[seat] = left_ms
        return Clock(self.settings, self.margin_ms, tuple(each_ms))

    def shown_ms(self, running: int | None, elapsed_ms: int) -> list[int]:
        """Return what each seat's clock shows, when that of `running` has run for `elapsed_ms`."""
        shown = list(self.left_ms)
        if running is not None:
            shown[running] -= elapsed_ms
        return shown if min(shown) >= 0 else [max(each, 0) for each in shown]
