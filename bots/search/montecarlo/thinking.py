"""Chooses a move by Monte Carlo tree search alone."""

from collections.abc import Callable

from ..deepening import Report
from ..stopping import Limit, Stopwatch
from .pooling import Pool
from .report import MonteCarloReport, report_of
from .search import MonteCarlo

_FIRST_REPORT_NODES = 2000
_SOFT_TO_FAIR = 1.5  # a soft limit is two thirds of a fair share of the clock, to allow for a depth that runs on

OnReport = Callable[[Report], None]
Interrupted = Callable[[int], bool]


def think_monte_carlo(
    search: MonteCarlo,
    limit: Limit,
    on_report: OnReport | None = None,
    interrupted: Interrupted | None = None,
    pool: Pool | None = None,
) -> MonteCarloReport:
    """Simulate until `limit`, whose depth is ignored, or until the result is proved. It reports as its nodes double."""
    stopwatch = Stopwatch(without_depths(limit), interrupted, slow_nodes=search.position.may_be_slow)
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


def without_depths(limit: Limit) -> Limit:
    """The limit for a search that can stop at any moment, and so takes just its fair share of a clock."""
    times = [ms for ms in (limit.soft_ms and limit.soft_ms * _SOFT_TO_FAIR, limit.hard_ms) if ms is not None]
    return Limit(nodes=limit.nodes, hard_ms=min(times, default=None))
