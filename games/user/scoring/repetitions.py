"""Counts how often each position has arisen, in a match and then in the line that is being searched."""

from __future__ import annotations

from array import array
from typing import Final

from ...fast import bits

BUCKETS: Final = 1 << 10


class Repetitions:
    """A stack of positions, from place 1 up. Those whose identities share a bucket are chained, the latest first."""

    def __init__(self, limit: int) -> None:
        self.limit = min(limit, 1 << 30)
        self.top = self.root = 0
        self.match_hash = self.line_hash = 0  # of the positions up to the root, and of all. Order does not matter
        self.identities, self.previous = array("Q", [0]), array("i", [0])
        self.latest = array("i", [0]) * BUCKETS

    def copy(self) -> Repetitions:
        other = Repetitions(self.limit)
        for place in range(1, self.top + 1):
            other.push(self.identities[place])
        other.root, other.match_hash = self.root, self.match_hash
        return other

    def mark_root(self) -> None:
        """The search begins at the position that was pushed last."""
        self.root, self.match_hash = self.top, self.line_hash

    def push(self, identity: int) -> None:
        self.top += 1
        if self.top == len(self.identities):
            self._grow()
        bucket = bits.mix(identity) & (BUCKETS - 1)
        self.identities[self.top], self.previous[self.top] = identity, self.latest[bucket]
        self.latest[bucket] = self.top
        self.line_hash = bits.wrap(self.line_hash + bits.mix(identity))

    def pop(self) -> None:
        identity = self.identities[self.top]
        self.latest[bits.mix(identity) & (BUCKETS - 1)] = self.previous[self.top]
        self.line_hash = bits.wrap(self.line_hash - bits.mix(identity))
        self.top -= 1

    def _grow(self) -> None:
        self.identities, self.previous = array("Q", bytes(self.identities) * 2), array("i", bytes(self.previous) * 2)

    def is_drawn(self) -> bool:
        """Whether the top position has arisen as often as the rule allows."""
        return self._times_since(1) >= self.limit

    def has_come_round(self) -> bool:
        """Whether it has arisen before in the search's own line, the root included."""
        return self._times_since(self.root) > 1

    def _times_since(self, first: int) -> int:
        place, times = self.top, 0
        while place >= first:
            times += self.identities[place] == self.identities[self.top]
            place = self.previous[place]
        return times
