"""A match's clocks, as a pure value. The time is always passed in."""

from __future__ import annotations

from typing import NamedTuple

from ..protocol.timecontrol import Budget, MoveTime, TimeControl

DEFAULT_MARGIN_MS = 50
MOST_REFUND_MS = 500


class Clock(NamedTuple):
    """A seat is out of time once it has used more than it has left, plus the margin.

    Under a budget, time taken from the margin stays owed, so `left_ms` can be a little below 0.
    Otherwise a seat with nothing left could play on for ever, a margin at a time.
    """

    time: TimeControl
    margin_ms: int
    left_ms: tuple[int, ...]

    @classmethod
    def fresh(cls, time: TimeControl, margin_ms: int, seats: int) -> Clock:
        return cls(time, margin_ms, (time.move_ms if isinstance(time, MoveTime) else time.base_ms,) * seats)

    def refund_ms(self, lag_ms: int) -> int:
        """What a move gets back for a round trip of `lag_ms`."""
        if not lag_ms:
            return 0
        return min(lag_ms, MOST_REFUND_MS, self.time.move_ms // 2 if type(self.time) is MoveTime else lag_ms)

    def allowance_ms(self, seat: int, lag_ms: int) -> int:
        """The longest that `seat`'s turn may take, as the server sees it."""
        return self.left_ms[seat] + self.refund_ms(lag_ms) + self.margin_ms

    def charge(self, seat: int, used_ms: int) -> Clock:
        """Stop `seat`'s clock. The increment is earned only by a move made in time, so only such may come here."""
        if type(self.time) is not Budget:
            return self
        return self.with_left(seat, self.left_ms[seat] - used_ms + self.time.increment_ms)

    def with_left(self, seat: int, left_ms: int) -> Clock:
        return Clock(self.time, self.margin_ms, (*self.left_ms[:seat], left_ms, *self.left_ms[seat + 1 :]))

    def faces_ms(self, running: int | None, elapsed_ms: int) -> list[int]:
        """What each clock shows."""
        faces = list(self.left_ms)
        if running is not None:
            faces[running] -= elapsed_ms
        return faces if min(faces) >= 0 else [max(0, face) for face in faces]
