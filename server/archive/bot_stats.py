"""How a bot's search has behaved, from the counters that it sent with its moves. They are its own word."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from ...games import GameError, load_game
from ...records import PlyRecord
from ...storage.rows import StoredMatch
from ..play.replay import movers

PHASES = ("opening", "middle", "ending")  # thirds of each match
STEPS = 10
MATCHES = 200  # the newest
PLIES = 50_000  # no more of them are read once they have so many

# Each figure is one sum divided by another, over the moves that report both.
_RATIOS = {
    "depth": ("depth", "moves"),
    "nodes": ("nodes", "moves"),
    "nodes_per_s": ("nodes", "seconds"),
    "hit_rate": ("table_hits", "table_probes"),
    "cutoff_rate": ("table_cutoffs", "table_probes"),
    "fill": ("table_fill", "moves"),
}


@dataclass
class Sums:
    moves: int = 0
    parts: defaultdict[str, list[float]] = field(default_factory=lambda: defaultdict(lambda: [0, 0]))

    def add(self, counters: dict[str, float]) -> None:
        self.moves += 1
        for figure, (above, below) in _RATIOS.items():
            if above in counters and below in counters:
                self.parts[figure][0] += counters[above]
                self.parts[figure][1] += counters[below]

    def figures(self) -> dict[str, float | None]:
        ratios = {name: round(above / below, 6) for name, (above, below) in self.parts.items() if below >= 0.001}
        return {"moves": self.moves} | dict.fromkeys(_RATIOS) | ratios


@dataclass
class Report:
    """Of one game and version."""

    matches: int = 0
    splits: tuple[list[Sums], ...] = field(
        default_factory=lambda: tuple([Sums() for _ in range(count)] for count in (1, len(PHASES), STEPS))
    )

    def add(self, progress: float, counters: dict[str, float]) -> None:
        for sums in self.splits:
            sums[int(progress * len(sums))].add(counters)

    def figures(self) -> dict[str, Any]:
        (whole,), phases, steps = ([each.figures() for each in sums] for sums in self.splits)
        named = [{"phase": name} | row for name, row in zip(PHASES, phases, strict=True)]
        return {"matches": self.matches, "all": whole, "phases": named, "steps": steps}


def summarise(played: Iterable[tuple[StoredMatch, int]]) -> tuple[str | None, list[dict[str, Any]]]:
    """The bot's name, and a report for each game and version, from (match, the bot's seat), newest first."""
    reports: defaultdict[tuple[str, str | None], Report] = defaultdict(Report)
    name, plies = None, 0
    for stored, seat in played:
        name, group = name or stored.seats[seat].name, (stored.summary.game, stored.seats[seat].version)
        reported = False
        for progress, counters in _own_reports(stored, seat):
            reports[group].add(progress, counters)
            reported = True
        if reported:
            reports[group].matches += 1
        plies += len(stored.plies)
        if plies >= PLIES:
            break
    return name, [{"game": game, "version": version} | each.figures() for (game, version), each in reports.items()]


def _own_reports(stored: StoredMatch, seat: int) -> Iterator[tuple[float, dict[str, float]]]:
    """The rules say whose move each was, so there are none where the rules are away."""
    record = stored.summary
    try:
        seats = movers(load_game(record.game), record.start, record.moves)
    except GameError:
        return
    for ply, mover in enumerate(seats):
        if mover == seat and not (counters := _counters(stored.plies[ply])).keys().isdisjoint(("depth", "nodes")):
            yield ply / len(seats), counters


def _counters(ply: PlyRecord) -> dict[str, float]:
    """Any field may be missing, or nonsense."""
    sane = {name: n for name, n in (ply.info or {}).items() if isinstance(n, int | float) and 0 <= n < 1e18}
    return sane | {"moves": 1, "seconds": (ply.think_ms or 0) / 1000}
