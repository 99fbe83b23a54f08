"""How a bot's search has behaved, from the counters that it sent with its moves. They are its own word."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from ..games import GameError, load_game
from ..records import PlyRecord
from ..storage.rows import StoredMatch

PHASES = ("opening", "middle", "ending")  # thirds of each match
STEPS = 10
MATCHES = 200  # the newest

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


def summarise(played: Iterable[tuple[StoredMatch, int]]) -> list[dict[str, Any]]:
    """A report for each game and version, from (match, the bot's seat), newest first."""
    groups: defaultdict[tuple[str, str | None], list[list[tuple[float, dict[str, float]]]]] = defaultdict(list)
    for stored, seat in played:
        if own := _own_reports(stored, seat):
            groups[stored.record.game, stored.seats[seat].version].append(own)
    return [
        {"game": game, "version": version, "matches": len(matches), "all": _split(matches, 1)[0]}
        | {"phases": [{"phase": name} | row for name, row in zip(PHASES, _split(matches, 3), strict=True)]}
        | {"steps": _split(matches, STEPS)}
        for (game, version), matches in groups.items()
    ]


def _split(matches: Sequence[list[tuple[float, dict[str, float]]]], count: int) -> list[dict[str, Any]]:
    sums = [Sums() for _ in range(count)]
    for match in matches:
        for progress, counters in match:
            sums[int(progress * count)].add(counters)
    return [each.figures() for each in sums]


def _own_reports(stored: StoredMatch, seat: int) -> list[tuple[float, dict[str, float]]]:
    """The rules say whose move each was, so there are none where the rules are away."""
    record = stored.record
    try:
        states = load_game(record.game).replay(record.start, record.moves)
    except GameError:
        return []
    plies = enumerate(record.plies)
    found = ((ply / len(record.plies), _counters(how)) for ply, how in plies if states[ply].turn == seat)
    return [(progress, counters) for progress, counters in found if "depth" in counters or "nodes" in counters]


def _counters(ply: PlyRecord) -> dict[str, float]:
    """Any field may be missing, or nonsense."""
    sane = {name: n for name, n in (ply.info or {}).items() if isinstance(n, int | float) and 0 <= n < 1e18}
    return sane | {"moves": 1, "seconds": (ply.think_ms or 0) / 1000}
