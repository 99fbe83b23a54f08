"""A match's clocks, as a pure value. The time is always passed in."""

from __future__ import annotations

from dataclasses import dataclass

from ...protocol.timecontrol import MoveTime, TimeControl

DEFAULT_MARGIN_MS = 50
MOST_REFUND_MS = 500


@dataclass(slots=True)
class Clock:
    """A seat is out of time once it has used more than it has left, plus the margin.

    Under a budget, time taken from the margin stays owed, so `left_ms` can be a little below 0.
    Otherwise a seat with nothing left could play on for ever, a margin at a time.
    """

    increment_ms: int | None  # None under a limit for each move
    margin_ms: int
    most_refund_ms: int
    left_ms: tuple[int, ...]

    @classmethod
    def fresh(cls, time: TimeControl, margin_ms: int, seats: int) -> Clock:
        if isinstance(time, MoveTime):
            return cls(None, margin_ms, min(MOST_REFUND_MS, time.move_ms // 2), (time.move_ms,) * seats)
        return cls(time.increment_ms, margin_ms, MOST_REFUND_MS, (time.base_ms,) * seats)

    def refund_ms(self, lag_ms: int) -> int:
        """What a move gets back for a round trip of `lag_ms`."""
        return lag_ms if lag_ms < self.most_refund_ms else self.most_refund_ms

    def allowance_ms(self, seat: int, lag_ms: int) -> int:
        """The longest that `seat`'s turn may take, as the server sees it."""
        return self.left_ms[seat] + self.refund_ms(lag_ms) + self.margin_ms

    def charge(self, seat: int, used_ms: int) -> tuple[Clock, int]:
        """Stop `seat`'s clock, and say what it then shows.

        The increment is earned only by a move made in time, so only such may come here.
        """
        left_ms = self.left_ms[seat] - used_ms + (self.increment_ms or 0)
        return self if self.increment_ms is None else self.with_left(seat, left_ms), left_ms if left_ms > 0 else 0

    def with_left(self, seat: int, left_ms: int) -> Clock:
        each_ms = list(self.left_ms)
        each_ms[seat] = left_ms
        return Clock(self.increment_ms, self.margin_ms, self.most_refund_ms, tuple(each_ms))

    def faces_ms(self, running: int | None, elapsed_ms: int) -> list[int]:
        """What each clock shows."""
        faces = list(self.left_ms)
        if running is not None and elapsed_ms > 0:
            faces[running] -= elapsed_ms
        return faces if min(faces) >= 0 else [max(0, face) for face in faces]
