"""A match's clocks, as a pure value. A move's time is charged here, and the time is always passed in."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

DEFAULT_MARGIN_MS = 50
MOST_REFUND_MS = 500


@dataclass(frozen=True)
class ClockSetting:
    """What each seat's clock starts with: a Fischer clock, or a limit for each move."""

    start_ms: int
    increment_ms: int | None  # None under a limit for each move

    @classmethod
    def read(cls, time: Mapping[str, int] | None) -> ClockSetting | None:
        """Read the `time` of a match record, where None stands for no clock."""
        if time is None:
            return None
        return cls(time["move_ms"], None) if "move_ms" in time else cls(time["base_ms"], time["increment_ms"])

    def written(self) -> dict[str, int]:
        """Return it as the `time` of a match record."""
        if self.increment_ms is None:
            return {"move_ms": self.start_ms}
        return {"base_ms": self.start_ms, "increment_ms": self.increment_ms}


class Clock(NamedTuple):
    """A seat is out of time once it has used more than it has left, plus the margin.

    On a Fischer clock, time taken from the margin stays owed, so `left_ms` can be a little below 0.
    Otherwise a seat with nothing left could play on for ever, a margin at a time.
    """

    setting: ClockSetting
    margin_ms: int
    left_ms: tuple[int, ...]  # for each seat

    def refund_ms(self, lag_ms: int) -> int:
        """Return what a move gets back for a round trip of `lag_ms`."""
        if self.setting.increment_ms is None:
            return min(lag_ms, MOST_REFUND_MS, self.setting.start_ms // 2)
        return min(lag_ms, MOST_REFUND_MS)

    def allowance_ms(self, seat: int, lag_ms: int) -> int:
        """Return the longest that `seat`'s turn may take, as the server sees it."""
        return self.left_ms[seat] + self.refund_ms(lag_ms) + self.margin_ms

    def charge(self, seat: int, used_ms: int) -> tuple[Clock, int]:
        """Charge `seat` for a move made in time. Returns the next clock, and the time that the seat has left."""
        left_ms = self.left_ms[seat] - used_ms + (self.setting.increment_ms or 0)
        if self.setting.increment_ms is None:
            return self, max(left_ms, 0)  # the next move has the whole limit again
        return self.with_left(seat, left_ms), max(left_ms, 0)

    def with_left(self, seat: int, left_ms: int) -> Clock:
        each_ms = list(self.left_ms)
        each_ms[seat] = left_ms
        return Clock(self.setting, self.margin_ms, tuple(each_ms))

    def shown_ms(self, running: int | None, elapsed_ms: int) -> list[int]:
        """Return what each seat's clock shows, when that of `running` has run for `elapsed_ms`."""
        shown = list(self.left_ms)
        if running is not None:
            shown[running] -= elapsed_ms
        return shown if min(shown) >= 0 else [max(each, 0) for each in shown]
