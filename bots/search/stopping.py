"""When a search must stop."""

import time
from collections.abc import Callable
from dataclasses import dataclass, replace

_POLL_SECONDS = 0.0002
_LONGEST_STRIDE = 1 << 14  # nodes; a caller that polls sooner than it was told to would double it without end


@dataclass(frozen=True)
class Limit:
    """The search stops at whichever of these it meets first."""

    depth: int | None = None
    nodes: int | None = None
    soft_ms: float | None = None  # begin no new depth after this
    hard_ms: float | None = None  # stop at once

    def after(self, spent_ms: float) -> "Limit":
        """What is left of it for a search that begins so much later."""
        soft_ms, hard_ms = (ms and max(ms - spent_ms, 0) for ms in (self.soft_ms, self.hard_ms))
        return replace(self, soft_ms=soft_ms, hard_ms=hard_ms)


class Stopwatch:
    """Holds a search to a `Limit`.

    This module stays interpreted on purpose: `poll` is the moment at which a compiled search lets Python
    deliver Ctrl-C and run other threads.
    """

    def __init__(
        self, limit: Limit, interrupted: Callable[[int], bool] | None = None, slow_nodes: bool = False
    ) -> None:
        """`interrupted` is told the nodes visited so far, and stops the search by returning true.

        With `slow_nodes` it stops early, by the longest wait so far between two polls.
        """
        self._slow_nodes = slow_nodes
        self._limit = limit
        self._interrupted = interrupted
        self._started = self._polled = time.perf_counter()
        self._stride = 1
        self._longest_s = 0.0

    def elapsed_ms(self) -> float:
        return (time.perf_counter() - self._started) * 1000

    def has_used(self, share: float) -> bool:
        """Whether this share has gone of the time after which `poll` stops the search."""
        hard_ms = self._limit.hard_ms
        return hard_ms is not None and self.elapsed_ms() >= share * (hard_ms - self._longest_s * 1000)

    def may_deepen(self, depth: int) -> bool:
        """Whether to begin another iteration after finishing `depth`."""
        limit = self._limit
        if limit.depth is not None and depth >= limit.depth:
            return False
        return limit.soft_ms is None or self.elapsed_ms() < limit.soft_ms

    def poll(self, nodes: int) -> int:
        """How many more nodes to visit before asking again; 0 to stop."""
        limit = self._limit
        now = time.perf_counter()
        if self._slow_nodes and nodes:
            self._longest_s = max(self._longest_s, now - self._polled)
        if limit.hard_ms is not None and (now + self._longest_s - self._started) * 1000 >= limit.hard_ms:
            return 0
        if self._interrupted is not None and self._interrupted(nodes):
            return 0
        # A node takes 50 ns in a built-in game and may take 50 ms in a user's, so the stride adapts.
        quick = now - self._polled < _POLL_SECONDS
        self._stride = min(self._stride * 2, _LONGEST_STRIDE) if quick else max(1, self._stride // 2)
        self._polled = now
        return self._stride if limit.nodes is None else max(0, min(self._stride, limit.nodes - nodes))
