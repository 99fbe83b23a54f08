"""What `/metrics` tells Prometheus. Play only adds to plain numbers, which are read when it asks."""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import accumulate
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from prometheus_client import Metric

_COMMIT_BOUNDS_S = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1.0, 5.0)


class Metrics:
    """No label holds anything that a client chose, so none can be a secret, and they cannot multiply."""

    def __init__(self) -> None:
        self.moves = 0
        self.endings: Counter[str] = Counter()
        self.refusals: Counter[str] = Counter()
        self._commits = [0] * (len(_COMMIT_BOUNDS_S) + 1)
        self._commit_s = 0.0
        self._readings: list[tuple[str, str, Callable[[], float]]] = []

    def committed(self, took_s: float) -> None:
        self._commits[bisect_left(_COMMIT_BOUNDS_S, took_s)] += 1
        self._commit_s += took_s

    def add_reading(self, name: str, meaning: str, value: Callable[[], float]) -> None:
        """Add a gauge, or a counter if its name ends in `_total`."""
        self._readings.append((f"plyhall_{name}", meaning, value))

    def page(self) -> bytes:
        from prometheus_client import CollectorRegistry, ProcessCollector, generate_latest

        registry = CollectorRegistry()
        registry.register(self)
        ProcessCollector(registry=registry)
        return generate_latest(registry)

    def collect(self) -> Iterator[Metric]:
        from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, HistogramMetricFamily

        yield CounterMetricFamily("plyhall_moves", "Moves stored.", self.moves)
        for name, meaning, label, counts in (
            ("plyhall_matches_ended", "Matches that have ended.", "reason", self.endings),
            ("plyhall_refusals", "Errors sent to clients.", "code", self.refusals),
        ):
            family = CounterMetricFamily(name, meaning, labels=[label])
            for value, count in counts.items():
                family.add_metric([value], count)
            yield family
        buckets = list(zip((*map(str, _COMMIT_BOUNDS_S), "+Inf"), accumulate(self._commits), strict=True))
        yield HistogramMetricFamily("plyhall_commit_seconds", "The time that a commit takes.", buckets, self._commit_s)
        for name, meaning, read in self._readings:
            yield (CounterMetricFamily if name.endswith("_total") else GaugeMetricFamily)(name, meaning, read())
