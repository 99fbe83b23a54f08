"""How a bot's search has behaved, from the counters that it sent with its moves. They are its own word."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import cast

from ...games import GameError, load_game
from ...protocol.maps.archive import BotStats, SearchFigures
from ...records import PlyRecord
from ...storage.background import give_way
from ...storage.rows import StoredMatch
from ..play.replay import movers

PHASES = ("opening", "middle", "ending")  # thirds of each match
STEPS = 10
MATCHES = 200  # at most so many are read, the newest first
PLIES = 50_000  # and no more once they have so many plies
_LEAST_SUM = 0.001  # dividing by less gives no figure
_LARGEST_COUNTER = 1e18

# Each figure is one sum divided by another, over the moves that report both.
_RATIOS = {
    "depth": ("depth", "moves"),
    "nodes": ("nodes", "moves"),
    "nodes_per_s": ("nodes", "seconds"),
    "hit_rate": ("table_hits", "table_probes"),
    "cutoff_rate": ("table_cutoffs", "table_probes"),
    "fill": ("table_fill", "moves"),
}


Counters = dict[str, float]  # what a bot reported with one move, by name


class _Sums:
    """The numerator and the denominator of each figure, over some moves."""

    def __init__(self) -> None:
        self._moves = 0
        self._above: defaultdict[str, float] = defaultdict(int)
        self._below: defaultdict[str, float] = defaultdict(int)

    def add(self, counters: Counters) -> None:
        self._moves += 1
        for figure, (above, below) in _RATIOS.items():
            if above in counters and below in counters:
                self._above[figure] += counters[above]
                self._below[figure] += counters[below]

    def figures(self, **label: str) -> SearchFigures:
        ratios = {
            figure: round(self._above[figure] / self._below[figure], 6) if self._below[figure] >= _LEAST_SUM else None
            for figure in _RATIOS
        }
        return cast(SearchFigures, {**label, "moves": self._moves, **ratios})


class _VersionSums:
    """The sums of one version of a bot at one game."""

    def __init__(self) -> None:
        self._matches = 0
        self._all = _Sums()
        self._phases = [_Sums() for _ in PHASES]
        self._steps = [_Sums() for _ in range(STEPS)]

    def add_match(self, reports: Iterable[tuple[float, Counters]]) -> None:
        self._matches += 1
        for progress, counters in reports:
            self._all.add(counters)
            self._phases[int(progress * len(PHASES))].add(counters)
            self._steps[int(progress * STEPS)].add(counters)

    def stats(self, game: str, version: str | None) -> BotStats:
        phases = [sums.figures(phase=phase) for phase, sums in zip(PHASES, self._phases, strict=True)]
        steps = [sums.figures() for sums in self._steps]
        whole = self._all.figures()
        return BotStats(game=game, version=version, matches=self._matches, all=whole, phases=phases, steps=steps)


def summarise(played: Iterable[tuple[StoredMatch, int]]) -> tuple[str | None, list[BotStats]]:
    """Return the bot's name and its figures for each game and version, from (match, its seat), newest first."""
    sums: defaultdict[tuple[str, str | None], _VersionSums] = defaultdict(_VersionSums)
    name, plies = None, 0
    for stored, seat in played:
        bot = stored.seats[seat]
        name = name or bot.name
        reports = _own_reports(stored, seat)
        if first := next(reports, None):
            sums[stored.summary.game, bot.version].add_match(chain([first], reports))
        plies += len(stored.plies)
        if plies >= PLIES:
            break
    return name, [each.stats(game, version) for (game, version), each in sums.items()]


def _own_reports(stored: StoredMatch, seat: int) -> Iterator[tuple[float, Counters]]:
    """Yield the seat's counters, each with the share of the match that had been played by then.

    The rules say whose move each was, so there are none where the rules are not loaded.
    """
    record = stored.summary
    try:
        seats = movers(load_game(record.game), record.start, record.moves, give_way)
    except GameError:
        return
    for ply, mover in enumerate(seats):
        if mover == seat:
            counters = _counters(stored.plies[ply])
            if "depth" in counters or "nodes" in counters:
                yield ply / len(seats), counters


def _counters(ply: PlyRecord) -> Counters:
    """Keep the plausible numbers of a report, in which any field may be missing or nonsense."""
    numbers = {name: value for name, value in (ply.info or {}).items() if isinstance(value, int | float)}
    plausible = {name: number for name, number in numbers.items() if 0 <= number < _LARGEST_COUNTER}
    return plausible | {"moves": 1, "seconds": (ply.think_ms or 0) / 1000}
