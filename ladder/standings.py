"""A ladder's results, counted one match at a time."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import combinations

from .schedule import Fixture
from .sprt import Sprt


@dataclass(frozen=True)
class Outcome:
    scores: Sequence[float]
    line: str  # a digest of the moves
    forfeit: tuple[int, str] | None = None  # the seat and the reason
    counts: bool = True
    utilities: Sequence[float] | None = None  # of a match that was played to its end


@dataclass
class Row:
    games: int = 0
    wins: int = 0
    draws: int = 0
    losses: int = 0
    points: float = 0
    forfeits: Counter[str] = field(default_factory=Counter)


def compare(mine: float, theirs: float) -> int:
    """The place of a result in (wins, draws, losses)."""
    return 0 if mine > theirs else 1 if mine == theirs else 2


class Tally:
    """Entrants are their places in the ladder's list, and each pairing is seen from the earlier one's side."""

    def __init__(self, sprt: Sprt | None = None) -> None:
        self.games = 0
        self.repeats = 0  # matches that were, move for move, an earlier one between the same seats
        self.rows: defaultdict[int, Row] = defaultdict(Row)
        self.utilities: defaultdict[int, list[float]] = defaultdict(list)
        self.meetings: defaultdict[tuple[int, int], list[int]] = defaultdict(lambda: [0] * 3)
        self.pentanomials: defaultdict[tuple[int, int], list[int]] = defaultdict(lambda: [0] * 5)
        self.llrs: list[float] = []  # after each pair that the sequential test has counted
        self.verdict: str | None = None
        self._sprt = sprt
        self._lines: set[tuple[tuple[int, ...], str]] = set()
        self._half_played: dict[int, float] = {}
        self._early: dict[int, int] = {}  # whole pairs that wait for an earlier one, with their half-points

    def add(self, fixture: Fixture, outcome: Outcome) -> None:
        if not outcome.counts:
            return
        self.games += 1
        for seat, (entrant, score) in enumerate(zip(fixture.players, outcome.scores, strict=True)):
            row = self.rows[entrant]
            row.games += 1
            row.points += score
            row.wins += score == 1
            row.draws += score == 0.5
            row.losses += score == 0
            if outcome.utilities is not None:
                self.utilities[entrant].append(outcome.utilities[seat])
            if outcome.forfeit is not None and outcome.forfeit[0] == seat and score == 0:
                row.forfeits[outcome.forfeit[1]] += 1
        if outcome.forfeit is None:
            self.repeats += (fixture.players, outcome.line) in self._lines
            self._lines.add((fixture.players, outcome.line))
        results = sorted(zip(fixture.players, outcome.scores, strict=True))
        for (a, mine), (b, theirs) in combinations(results, 2):
            self.meetings[a, b][compare(mine, theirs)] += 1
        if len(results) == 2:
            self._add_to_pair(fixture.pair, (results[0][0], results[1][0]), results[0][1])

    def _add_to_pair(self, pair: int, pairing: tuple[int, int], score: float) -> None:
        if pair not in self._half_played:
            self._half_played[pair] = score
            return
        half_points = round(2 * (score + self._half_played.pop(pair)))
        if self._sprt is None:
            self.pentanomials[pairing][half_points] += 1
            return
        # Short matches finish first, and are not a fair sample. So the test takes pairs in the schedule's order.
        self._early[pair] = half_points
        while self.verdict is None and len(self.llrs) in self._early:
            self.pentanomials[pairing][self._early.pop(len(self.llrs))] += 1
            self.llrs.append(self._sprt.llr(self.pentanomials[pairing]))
            self.verdict = self._sprt.verdict(self.llrs[-1])
