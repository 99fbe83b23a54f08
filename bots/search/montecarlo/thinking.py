"""The two ways to choose a move by Monte Carlo tree search: alone, and beside a search that proves results."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from ....games.contract import best_rival
from ..deepening import Report
from ..stopping import Limit, Stopwatch
from .pooling import Pool
from .report import MonteCarloReport, ranking, report_of
from .search import MonteCarlo
from .tree import OPEN

_FIRST_REPORT_NODES = 2000
_MOST_NODES = 1 << 62
_SOFT_TO_FAIR = 1.5  # a soft limit is two thirds of a fair share of the clock, to allow for a depth that runs on

_SURE_DEPTH = 2  # the proving search goes this deep, whatever is then left for simulations
_PROVING_SHARE = 1 / 6
_ROUNDS = (0.45, 0.95, 1)  # the shares of the limit by which each ends
# Where a depth is all the limit there is, the simulations get so many nodes.
_NODES_A_NODE = 2
_NODES_A_DEPTH = 400
_MOST_PAID_DEPTHS = 5

OnReport = Callable[[Report], None]
Interrupted = Callable[[int], bool]
Prover = Callable[..., Report]  # `think` or one of its kind, already given its position and its table


def think_monte_carlo(
    search: MonteCarlo,
    limit: Limit,
    on_report: OnReport | None = None,
    interrupted: Interrupted | None = None,
    pool: Pool | None = None,
) -> MonteCarloReport:
    """Simulate until `limit`, whose depth is ignored, or until the result is proved. It reports as its nodes double."""
    stopwatch = Stopwatch(_without_depths(limit), interrupted, slow_nodes=search.position.may_be_slow)
    while True:
        search.run(max(2 * search.nodes, _FIRST_REPORT_NODES), stopwatch.poll)
        if pool is not None:
            pool.gather()
        is_last = search.stopped or search.is_decided
        report = report_of(search, stopwatch.elapsed_ms(), is_last=is_last)
        if on_report is not None:
            on_report(report)
        if is_last:
            return report


def think_without_evaluation(
    prover: Prover,
    search: MonteCarlo,
    limit: Limit,
    on_report: OnReport | None = None,
    interrupted: Interrupted | None = None,
    pool: Pool | None = None,
) -> Report:
    """Let `prover` look for a proof, and leave to the simulations only what it cannot decide.

    Their favourite move is played unless the prover, as deep as it has searched, sees it lose. The report has the
    prover's depth.
    """
    return _Partnership(prover, search, limit, on_report, interrupted, pool).think()


def _without_depths(limit: Limit) -> Limit:
    """The limit for a search that can stop at any moment, and so takes just its fair share of a clock."""
    times = [ms for ms in (limit.soft_ms and limit.soft_ms * _SOFT_TO_FAIR, limit.hard_ms) if ms is not None]
    return Limit(nodes=limit.nodes, hard_ms=min(times, default=None))


class _Partnership:
    """The two searches take turns under one limit."""

    def __init__(
        self,
        prover: Prover,
        search: MonteCarlo,
        limit: Limit,
        on_report: OnReport | None,
        interrupted: Interrupted | None,
        pool: Pool | None,
    ) -> None:
        self._prover, self._search, self._on_report, self._pool = prover, search, on_report, pool
        self._most_depth, self._limit = limit.depth, _without_depths(limit)
        self._stopwatch = Stopwatch(self._limit, interrupted, slow_nodes=search.position.may_be_slow)
        self._proving_nodes = self._depth = 0
        self._is_out_of_time = False
        self._passed: set[str] = set()  # the moves that the prover has tried alone, and not seen lose

    def think(self) -> Report:
        proof = self._deepen(min(_SURE_DEPTH, self._most_depth or _SURE_DEPTH), 1)
        if not _is_final(proof):
            proof = self._deepen_from(proof, _PROVING_SHARE)
        if self._is_clear(proof):
            return self._with_totals(proof if _is_final(proof) else self._deepen_from(proof, 1))
        if self._search.results.is_shared:
            self._search.try_line(proof.pv)
        return self._simulate_rounds(proof)

    def _simulate_rounds(self, proof: Report) -> Report:
        """After each round the favourite is vetted. The last is short, and changes the choice only to a vetted one."""
        search, choice, nodes = self._search, -1, self._simulation_nodes(proof)
        for share in _ROUNDS:
            if self._is_spent(1) or search.is_decided:
                break
            self._simulate(share, math.ceil(nodes * share))
            # The prover gets more time if simulations never end, or if it may find a quicker win than they have.
            if not search.ended or (search.is_decided and search.results.is_duel):
                proof = self._deepen_from(proof, _ROUNDS[-2])
                if self._is_clear(proof):
                    return self._with_totals(proof)
            if self._vet_favourite(proof) or share < 1 or search.tree.distances[choice] != OPEN:
                choice = ranking(search)[0]
            if share == _ROUNDS[0] and not (self._is_spent(1) or search.is_decided):
                self._tell(self._joint_report(proof, choice, is_last=False))
        if not (search.simulations or search.ended or search.is_decided):
            return self._with_totals(proof)
        self._tell(report := self._joint_report(proof, -1 if search.is_decided else choice, is_last=True))
        return report

    # The limit

    def _nodes(self) -> int:
        return self._proving_nodes + self._search.nodes

    def _nodes_left(self, share: float) -> int | None:
        return None if self._limit.nodes is None else max(math.ceil(self._limit.nodes * share) - self._nodes(), 0)

    def _is_spent(self, share: float) -> bool:
        return self._is_out_of_time or self._nodes_left(share) == 0 or self._stopwatch.has_used(share)

    def _poll(self, nodes: int) -> int:
        more = 0 if self._is_out_of_time else self._stopwatch.poll(nodes)
        self._is_out_of_time = more == 0
        return more

    # Proving

    def _prove(self, prover: Prover, depth: int | None, share: float, on_depth: OnReport | None = None) -> Report:
        """The prover is not told the time, or it would save some by overlooking endings, which are all that it sees."""

        def interrupted(nodes: int) -> bool:
            return self._poll(self._nodes() + nodes) == 0 or self._stopwatch.has_used(share)

        limit = Limit(depth, self._nodes_left(share))
        report = prover(limit, on_depth=on_depth, interrupted=interrupted)
        self._proving_nodes += report.nodes
        return report

    def _deepen(self, depth: int | None, share: float) -> Report:
        def on_depth(report: Report) -> None:
            if report.depth > self._depth or _is_final(report):
                self._depth = report.depth
                self._tell(self._with_totals(report, report.nodes))

        return self._prove(self._prover, depth, share, on_depth)

    def _deepen_from(self, proof: Report, share: float) -> Report:
        """It begins again at depth 1, and the table soon brings it back to where it was."""
        if proof.depth == self._most_depth or self._is_spent(share):
            return proof
        deeper = self._deepen(self._most_depth, share)
        self._passed.clear()
        return deeper if _is_final(deeper) or deeper.depth >= proof.depth else proof

    def _standing(self, report: Report) -> int:
        """1 where the prover has seen the mover win, -1 where it has seen it lose, and otherwise 0.

        Every estimate is 0, so any other value comes from an ending. An average over rolls tells nothing.
        """
        if report.expected:
            return 0
        seat = self._search.seat
        lead = report.values[seat] - best_rival(report.values, seat) if report.values else report.score
        return (lead > 0) - (lead < 0)

    def _is_clear(self, proof: Report) -> bool:
        return proof.proved or self._standing(proof) != 0

    def _vet_favourite(self, proof: Report) -> bool:
        """Ban favourites that the prover sees lose. Returns whether there was time to find one that it does not."""
        search = self._search
        if proof.expected or not proof.depth or search.position.players == 1:
            return True
        while True:
            favourite = ranking(search)[0]
            move = search.position.move_text(search.tree.moves[favourite])
            if move == proof.move or move in self._passed or search.tree.distances[favourite] != OPEN:
                return True
            if self._is_spent(1):
                return False
            check = self._prove(partial(self._prover, only=[move]), proof.depth, 1)
            if self._standing(check) < 0:
                search.ban(favourite)
            elif check.proved or check.depth >= min(proof.depth, _SURE_DEPTH):
                self._passed.add(move)

    # Simulating

    def _simulation_nodes(self, proof: Report) -> int:
        if proof.depth != self._most_depth and (self._limit.nodes or self._limit.hard_ms is not None):
            return _MOST_NODES
        return _NODES_A_NODE * self._proving_nodes + _NODES_A_DEPTH * min(proof.depth, _MOST_PAID_DEPTHS)

    def _simulate(self, share: float, most_nodes: int) -> None:
        search, left = self._search, self._nodes_left(share)

        def poll(nodes: int) -> int:
            if self._stopwatch.has_used(share):
                search.pause()
            return self._poll(self._proving_nodes + nodes)

        search.run(most_nodes if left is None else min(most_nodes, search.nodes + left), poll)
        if self._pool is not None:
            self._pool.gather()

    # Reports

    def _with_totals(self, report: Report, more_nodes: int = 0) -> Report:
        return replace(report, nodes=self._nodes() + more_nodes, ms=round(self._stopwatch.elapsed_ms(), 3))

    def _joint_report(self, proof: Report, choice: int, is_last: bool) -> Report:
        report = report_of(self._search, 0, choice=choice, is_last=is_last)
        table = {name: value for name, value in vars(proof).items() if name.startswith("table_")}
        return self._with_totals(replace(report, depth=proof.depth, **table))

    def _tell(self, report: Report) -> None:
        if self._on_report is not None:
            self._on_report(report)


def _is_final(report: Report) -> bool:
    return report.proved and report.bound is None
