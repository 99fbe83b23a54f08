"""What a follower does with a job: it makes its leader's alpha-beta runs, or grows a Monte Carlo tree of its own."""

import math
import os
import time
from collections.abc import Mapping, Sequence
from functools import partial
from typing import NamedTuple

from ...games.fast.position import Position, legal_moves
from ...games.user.scoring.margins import MarginScale
from ...processes.followers import Leader
from ..search.alphabeta import Mode, Search
from ..search.montecarlo.pooling import Findings, findings_of
from ..search.montecarlo.search import MonteCarlo
from ..search.stopping import Limit, Stopwatch
from ..search.table import TranspositionTable
from .notice import Notice

_EAGER_S = 0.002  # how long it looks for the next question without a pause
_PAUSE_S = 0.0005

# It sends its findings at this share of its time so far, so the leader misses at most that share of them.
_FINDINGS_SHARE = 0.03
_MOST_GAP_MS = 100
_LEAST_GAP = 20  # times as long as sending them takes
_MOST_NODES = 1 << 62


class NewSize(NamedTuple):
    """A message: a scale has met this size of win."""

    scale: str
    size: float


class NewFindings(NamedTuple):
    """A message, which outdates the follower's earlier ones."""

    job: int
    follower: int
    findings: Findings


class Follower:
    """It is made for one job, of which it may visit `most_nodes`."""

    def __init__(
        self,
        leader: Leader,
        notice: Notice,
        marks: memoryview,
        scales: Mapping[str, MarginScale],
        most_nodes: int | None,
    ) -> None:
        self.number = leader.number
        self._leader, self._notice, self._marks, self._scales = leader, notice, marks, scales
        self._limit = Limit(nodes=most_nodes)

    def search(
        self,
        position: Position,
        table: TranspositionTable,
        mode: Mode = Mode.FULL,
        salt: int = 0,
        only: Sequence[str] = (),
    ) -> None:
        """Answer the leader's questions. The arguments are those that it has given to `think`."""
        for name, scale in self._scales.items():
            scale.on_new_size = partial(self._tell_size, name)
        in_hand = 0  # the number of the question

        def must_stop(nodes: int) -> bool:
            return not self._leader.wants_more(nodes) or self._notice.number != in_hand

        tree = Search(position, table, mode, Stopwatch(self._limit, must_stop).poll, salt)
        tree.share(self._marks)
        if only:
            tree.root_moves = [move for text, move in legal_moves(position).items() if text in only]
        while self._wait_for_another(in_hand, tree.nodes):
            in_hand, question = self._notice.read()
            if question is not None:
                tree.best_move, table.age = question.first_move, question.age
                tree.run(question.depth, question.alpha, question.beta)

    def _tell_size(self, scale: str, size: float) -> None:
        self._leader.tell(NewSize(scale, size))

    def _wait_for_another(self, number: int, nodes: int) -> bool:
        """Returns False if the job ends first."""
        eager_until_s = time.perf_counter() + _EAGER_S
        while self._leader.wants_more(nodes) and nodes < (self._limit.nodes or math.inf):
            if self._notice.number != number:
                return True
            if time.perf_counter() < eager_until_s:
                os.sched_yield()
            else:
                time.sleep(_PAUSE_S)
        return False

    def simulate(self, search: MonteCarlo) -> None:
        stopwatch = Stopwatch(self._limit, lambda nodes: not self._leader.wants_more(nodes))
        due_ms = 0.0  # of the next findings

        def poll(nodes: int) -> int:
            if stopwatch.elapsed_ms() >= due_ms:
                search.pause()
            return stopwatch.poll(nodes)

        while True:
            search.run(_MOST_NODES, poll)
            if not self._leader.wants_more(search.nodes):
                return
            started_s = time.thread_time()
            self._leader.tell(NewFindings(self._leader.job, self.number, findings_of(search)))
            now_ms, sending_ms = stopwatch.elapsed_ms(), (time.thread_time() - started_s) * 1000
            due_ms = now_ms + min(max(now_ms * _FINDINGS_SHARE, _LEAST_GAP * sending_ms), _MOST_GAP_MS)
            if search.stopped or search.is_decided:
                return
