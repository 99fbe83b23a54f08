"""How a bot's search has behaved, from the counters that it sent with its moves. They are its own word."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import cast

from ...games import GameError, load_game
from ...protocol.maps import BotStats, SearchFigures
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
Version = tuple[str, str | None]  # a game, and the bot's version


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


def summarise(played: Iterable[tuple[StoredMatch, int]]) -> tuple[str | None, list[BotStats]]:
    """Return the bot's name and its figures for each game and version, from (match, its seat), newest first."""
    # The key (2, 10) has the sums over the third of ten parts of each match.
    sums: defaultdict[Version, defaultdict[tuple[int, int], _Sums]] = defaultdict(lambda: defaultdict(_Sums))
    matches: defaultdict[Version, set[str]] = defaultdict(set)
    name, plies = None, 0
    for stored, seat in played:
        name = name or stored.seats[seat].name
        version = (stored.summary.game, stored.seats[seat].version)
        for progress, counters in _own_reports(stored, seat):
            matches[version].add(stored.summary.match)
            for parts in (1, len(PHASES), STEPS):
                sums[version][int(progress * parts), parts].add(counters)
        plies += len(stored.plies)
        if plies >= PLIES:
            break
    return name, [_stats(*version, len(matches[version]), sums[version]) for version in sums]


def _stats(game: str, version: str | None, matches: int, sums: Mapping[tuple[int, int], _Sums]) -> BotStats:
    phases = [sums[part, len(PHASES)].figures(phase=phase) for part, phase in enumerate(PHASES)]
    steps = [sums[part, STEPS].figures() for part in range(STEPS)]
    return BotStats(game=game, version=version, matches=matches, all=sums[0, 1].figures(), phases=phases, steps=steps)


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
