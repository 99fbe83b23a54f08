"""The followers of an alpha-beta search. Each makes the leader's latest run too, over the table that they share."""

import os
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from typing import Any

from ...games.fast.position import legal_moves
from ...games.user.scoring.margins import MarginScale
from ...processes.followers import Followers, Leader, bytes_needed
from ...processes.shared_memory import shared_memory
from ..search.alphabeta import Mode, Search
from ..search.parallel.abdada import MARKS
from ..search.parallel.team import Question, Root
from ..search.stopping import Limit, Stopwatch
from ..search.table import TranspositionTable
from .notice import NOTICE_BYTES, Notice

_EAGER_S = 0.002  # how long a follower looks for the next question without a pause
_PAUSE_S = 0.0005


class ForkedTeam:
    """It is a `Team`, which says what each method is for."""

    def __init__(self, threads: int, mebibytes: int) -> None:
        """Raises `OSError` or `MemoryError` if there is no memory for the table."""
        table_end = max(mebibytes, 1) << 20
        marks_end = table_end + 8 * MARKS
        memory = shared_memory(marks_end + NOTICE_BYTES + bytes_needed(threads - 1))
        self.table = TranspositionTable(mebibytes, memory[:table_end])
        self.marks = memory[table_end:marks_end].cast("Q")
        self._notice = Notice(memory[marks_end:])
        self._followers = Followers(threads - 1, memory)
        self._scales: Mapping[str, MarginScale] = {}

    @property
    def is_running(self) -> bool:
        return self._followers.are_running

    def start(self, root_of: Callable[[Any], Root], scales: Mapping[str, MarginScale]) -> None:
        self.close()
        self._scales = scales
        self.marks.cast("B")[:] = bytes(8 * MARKS)  # a follower that was killed has left its own
        self._followers.start(lambda job, leader: self._follow(root_of(job), leader))

    @contextmanager
    def working_on(self, job: object) -> Iterator[None]:
        self._notice.withdraw()
        self._followers.begin(job)
        try:
            yield
        finally:
            self._followers.end()

    def ask(self, question: Question) -> None:
        self._notice.post(question)

    def hear(self) -> int:
        for name, size in self._followers.messages():
            self._scales[name].margin_of(size)
        return self._followers.progress()

    def close(self) -> None:
        self._followers.close()

    def _follow(self, root: Root, leader: Leader) -> None:
        for name, scale in self._scales.items():
            scale.on_new_size = partial(_tell_size, leader, name)
        in_hand = 0  # the number of the question

        def must_stop(nodes: int) -> bool:
            return not leader.wants_more(nodes) or self._notice.number != in_hand

        mode = Mode.EXACT if root.is_exact else Mode.FULL
        tree = Search(root.position, self.table, mode, Stopwatch(Limit(), must_stop).poll, root.salt)
        tree.share(self.marks)
        if root.only:
            tree.root_moves = [move for text, move in legal_moves(root.position).items() if text in root.only]
        while self._wait_for_another(in_hand, partial(leader.wants_more, tree.nodes)):
            in_hand, question = self._notice.read()
            if question is not None:
                tree.best_move, self.table.age = question.first_move, question.age
                tree.run(question.depth, question.alpha, question.beta)

    def _wait_for_another(self, number: int, is_wanted: Callable[[], bool]) -> bool:
        eager_until_s = time.perf_counter() + _EAGER_S
        while is_wanted():
            if self._notice.number != number:
                return True
            if time.perf_counter() < eager_until_s:
                os.sched_yield()
            else:
                time.sleep(_PAUSE_S)
        return False


def _tell_size(leader: Leader, scale_name: str, size: float) -> None:
    leader.tell((scale_name, size))
