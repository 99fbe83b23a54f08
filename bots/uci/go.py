"""One `go` command of UCI: what it asks for, and when its search must end."""

import math
import re
import threading
import time

from .. import timing
from ..search.stopping import Limit

_MATE_SLACK_PLIES = 6  # Pruning can put a mate a few plies deeper than it lies.
_LIMITS = {"depth", "nodes", "mate", "movetime", "wtime", "btime"}


class Go:
    """`stop` and `ponder_hit` are called from the thread that reads the input, and the rest from the one that thinks.

    Every limit that is given holds, so the search ends at whichever it meets first.
    """

    def __init__(self, words: list[str]) -> None:
        numbers = re.findall(r"\b([a-z]+) (-?[0-9]{1,15})(?!\S)", " ".join(words))
        self.only = words[words.index("searchmoves") + 1 :] if "searchmoves" in words else []
        self._given = {name: max(int(number), 0) for name, number in numbers}
        self._endless = "infinite" in words or not self._given.keys() & _LIMITS
        self._pondering = "ponder" in words
        self._stopped = False
        self._may_answer = threading.Event()
        self._started_s = 0.0
        self._soft_ms = self._hard_ms = math.inf
        if not self.waits_for_command:
            self._may_answer.set()

    @property
    def waits_for_command(self) -> bool:
        """Whether only another command can end it."""
        return self._endless or self._pondering

    def stop(self) -> None:
        self._stopped = True
        self._may_answer.set()

    def ponder_hit(self) -> None:
        """The opponent has played the expected move, so the search goes on, and its time counts from here."""
        if self._pondering:
            self._started_s = time.perf_counter()
            self._pondering = False
            if not self._endless:
                self._may_answer.set()

    def begin(self, seat: int, overhead_ms: int) -> Limit:
        """Start the clock. The limit has no times, since a pondering search learns only later when they begin."""
        self._started_s = time.perf_counter()
        if self._endless:
            return Limit()
        given, side = self._given, "wb"[seat]
        if "movetime" in given:
            self._soft_ms = self._hard_ms = max(given["movetime"] - overhead_ms, given["movetime"] / 10)
        if f"{side}time" in given or ("movetime" not in given and given.keys() & {"wtime", "btime"}):
            # The overhead is lost on every move, as an increment is earned on every move.
            budget = timing.from_clock(
                max(given.get(f"{side}time", timing.UNTIMED_MS) - overhead_ms, 0),
                given.get(f"{side}inc", 0) - overhead_ms,
                moves_to_go=given.get("movestogo"),
            ).at_most(self._hard_ms)
            self._soft_ms, self._hard_ms = budget.soft_ms, budget.hard_ms
        mate_depth = 2 * given["mate"] + _MATE_SLACK_PLIES if "mate" in given else None
        return Limit(given.get("depth", mate_depth), given.get("nodes"))

    def finish_depth(self) -> None:
        """Begin no new depth once the soft limit has passed."""
        if self._is_past(self._soft_ms):
            self._stopped = True

    def must_end(self, _nodes: int) -> bool:
        return self._stopped or self._is_past(self._hard_ms)

    def wait_to_answer(self) -> None:
        """A search that is endless, or pondering, keeps its move to itself even when it has nothing left to do."""
        self._may_answer.wait()

    def _is_past(self, ms: float) -> bool:
        return not self._pondering and (time.perf_counter() - self._started_s) * 1000 >= ms
