"""The leader's end of a search with several threads: the memory that they share, and the jobs that it gives them."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import replace
from typing import Any

from ...games.fast.position import Position
from ...games.user.scoring.margins import MarginScale
from ...processes.followers import Followers, Leader, bytes_needed
from ...processes.shared_memory import shared_memory
from ..search.alphabeta import Mode
from ..search.deepening import Report
from ..search.montecarlo.pooling import Findings
from ..search.parallel.abdada import MARKS
from ..search.parallel.team import Question
from ..search.stopping import Limit
from ..search.table import TranspositionTable
from .follower import Follower, NewFindings, NewSize
from .notice import NOTICE_BYTES, Notice

OnDepth = Callable[[Report], None]
Interrupted = Callable[[int], bool]


class ForkedTeam:
    """A `Team` whose followers are forks of this process."""

    def __init__(self, threads: int, mebibytes: int) -> None:
        """Raises `OSError` or `MemoryError` if there is no memory for the table."""
        table_end = max(mebibytes, 1) << 20
        marks_end = table_end + 8 * MARKS
        memory = shared_memory(marks_end + NOTICE_BYTES + bytes_needed(threads - 1))
        self.threads = threads
        self.table = TranspositionTable(mebibytes, memory[:table_end])
        self.marks = memory[table_end:marks_end].cast("Q")
        self._notice = Notice(memory[marks_end:])
        self._followers = Followers(threads - 1, memory)
        self._scales: Mapping[str, MarginScale] = {}
        self._findings: dict[int, Findings] = {}

    def start(self, work: Callable[[Any, Follower], None], scales: Mapping[str, MarginScale]) -> None:
        """Start the followers, unless they are running. `scales` is to have all those of the table's entries."""

        def follow(order: tuple[object, int | None], leader: Leader) -> None:
            job, most_nodes = order
            work(job, Follower(leader, self._notice, self.marks, scales, most_nodes))

        if not self._followers.are_running:
            self._scales = scales
            self.marks.cast("B")[:] = bytes(8 * MARKS)  # a follower that was killed has left its own
            self._followers.start(follow)

    def close(self) -> None:
        """End the followers. Do so before the table or the scales are cleared, or the work is changed."""
        self._followers.close()

    def lead(
        self,
        job: object,
        search: Callable[[Limit, OnDepth, Interrupted], Report],
        limit: Limit,
        on_depth: OnDepth,
        interrupted: Interrupted | None,
    ) -> Report:
        """Run `search` while the followers work on `job`. They share the limit's nodes, and reports count them all."""
        share = limit.nodes and max(limit.nodes // self.threads, 1)

        def with_all_nodes(report: Report) -> Report:
            return replace(report, nodes=report.nodes + self.hear())

        def must_stop(nodes: int) -> bool:
            nodes += self.hear()  # also so that no follower waits for room in its pipe
            return interrupted is not None and interrupted(nodes)

        with self.working_on(job, share):
            own_limit = replace(limit, nodes=share)
            return with_all_nodes(search(own_limit, lambda report: on_depth(with_all_nodes(report)), must_stop))

    @contextmanager
    def solving(self, position: Position, scale: MarginScale) -> Iterator[None]:
        with closing(self):
            self.start(lambda _, follower: follower.search(position, self.table, Mode.EXACT), {"": scale})
            with self.working_on(None):
                yield

    @contextmanager
    def working_on(self, job: object, most_nodes: int | None = None) -> Iterator[None]:
        self._notice.withdraw()
        self._findings.clear()
        self._followers.begin((job, most_nodes))
        try:
            yield
        finally:
            self._followers.end()

    def ask(self, question: Question) -> None:
        self._notice.post(question)

    def hear(self) -> int:
        self._followers.hear(self._take)
        return self._followers.progress()

    def _take(self, message: NewSize | NewFindings) -> None:
        match message:
            case NewSize(scale, size):
                self._scales[scale].margin_of(size)
            case NewFindings(job, follower, findings) if job == self._followers.job:
                self._findings[follower] = findings

    def findings(self) -> Mapping[int, Findings]:
        """The latest of each follower that simulates."""
        self.hear()
        return self._findings
