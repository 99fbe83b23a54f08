"""The search of a game with no evaluation: a search by depths proves what it can, and simulations judge the rest."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from ...games.contract import best_rival
from .deepening import Report
from .montecarlo.pooling import Pool
from .montecarlo.report import ranking, report_of
from .montecarlo.search import MonteCarlo
from .montecarlo.thinking import Interrupted, OnReport, without_depths
from .montecarlo.tree import OPEN
from .stopping import Limit, Stopwatch

_SURE_DEPTH = 2  # the prover goes this deep, whatever is then left for simulations

# The shares of the limit by which each step ends.
_FIRST_PROVING = 0.05
_FIRST_PROVING_TO_A_DEPTH = 0.3
_ROUNDS = (0.35, 0.96, 1)  # of simulations
_SECOND_PROVING = 0.6  # after the first round, if a proof seems near

_LOPSIDED = 0.95  # a win rate so high, or as low, suggests that a proof is near

# Where the prover has reached the limit's depth, the simulations get so many nodes.
_NODES_A_NODE = 2
_NODES_A_DEPTH = 400
_MOST_PAID_DEPTHS = 5
_UNLIMITED = 1 << 62

Prover = Callable[..., Report]  # `think` or one of its kind, already given its position and its table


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
        self._most_depth, self._limit = limit.depth, without_depths(limit)
        self._stopwatch = Stopwatch(self._limit, interrupted, slow_nodes=search.position.may_be_slow)
        self._proving_nodes = self._depth = 0
        self._is_out_of_time = False
        self._passed: set[str] = set()  # the moves that the prover has tried alone, and not seen lose

    def think(self) -> Report:
        proof = self._deepen(min(_SURE_DEPTH, self._most_depth or _SURE_DEPTH), 1)
        proof = self._deepen_from(proof, _FIRST_PROVING_TO_A_DEPTH if self._most_depth else _FIRST_PROVING)
        search, choice, nodes = self._search, -1, self._simulation_nodes(proof)
        if search.results.is_shared:
            search.try_line(proof.pv)
        for share in _ROUNDS:
            if proof.proved or self._is_spent(1) or search.is_decided:
                break
            self._simulate(share, math.ceil(nodes * share))
            if share == _ROUNDS[0] and not (self._is_spent(1) or search.is_decided):
                self._vet_favourite(proof)
                self._tell(self._joint_report(proof, -1, is_last=False))
            proof = self._deepen_from(proof, self._share_for_proving(proof))
            # The last round is short, and changes the choice only to a move that there was time to vet.
            if self._vet_favourite(proof) or share < 1 or search.tree.distances[choice] != OPEN:
                choice = ranking(search)[0]
        if proof.proved:
            return self._with_totals(self._deepen_from(proof, 1))
        if self._standing(proof) > 0 or not (search.simulations or search.ended or search.is_decided):
            return self._with_totals(proof)
        self._tell(report := self._joint_report(proof, -1 if search.is_decided else choice, is_last=True))
        return report

    def _share_for_proving(self, proof: Report) -> float:
        """Up to which share of the limit the prover may go on, given what the simulations have met."""
        search = self._search
        # Simulations that never end tell nothing. Those that have proved a result may have missed a quicker way.
        if not search.ended or (search.is_decided and search.results.is_duel):
            return _ROUNDS[-2]
        win_rate = report_of(search, 0, is_last=False).win_rate
        is_lopsided = search.results.is_duel and win_rate is not None and max(win_rate, 1 - win_rate) >= _LOPSIDED
        is_near_the_end = search.nodes <= 2 * proof.depth * search.simulations
        return _SECOND_PROVING if is_lopsided or is_near_the_end else 0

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
        if _is_final(proof) or proof.depth == self._most_depth or self._is_spent(share):
            return proof
        deeper = self._deepen(self._most_depth, share)
        self._passed.clear()
        return deeper if _is_final(deeper) or (deeper.proved, deeper.depth) >= (proof.proved, proof.depth) else proof

    def _standing(self, report: Report) -> int:
        """1 where the prover has seen the mover win, -1 where it has seen it lose, and otherwise 0.

        Every estimate is 0, so any other value comes from an ending. An average over rolls tells nothing.
        """
        if report.expected:
            return 0
        seat = self._search.seat
        lead = report.values[seat] - best_rival(report.values, seat) if report.values else report.score
        return (lead > 0) - (lead < 0)

    def _vet_favourite(self, proof: Report) -> bool:
        """Ban favourites that the prover sees lose. Returns whether there was time to find one that it does not."""
        search = self._search
        if proof.proved or proof.expected or not proof.depth or search.position.players == 1 or self._standing(proof):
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
            return _UNLIMITED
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
