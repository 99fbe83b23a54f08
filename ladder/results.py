"""A ladder's results, counted one match at a time."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import combinations

from .schedule import Fixture
from .sprt import Sprt

Pairing = tuple[int, int]  # two entrants, seen from the side of the first, which is the earlier in the ladder's list

NO_PAIRS = (0, 0, 0, 0, 0)
MOST_REPEATS_IN_A_ROW = 100  # of pairs, before a sequential test gives up on seeing a new one


@dataclass(frozen=True, slots=True)
class FixtureResult:
    scores: Sequence[float]
    line: str  # a digest of the moves
    forfeit: tuple[int, str] | None = None  # the seat and the reason
    counts: bool = True
    utilities: Sequence[float] | None = None  # of a match that was played to its end


@dataclass
class EntrantTotals:
    games: int = 0
    wins: int = 0
    draws: int = 0
    losses: int = 0
    points: float = 0
    forfeits: Counter[str] = field(default_factory=Counter)


@dataclass
class Totals:
    """All that a report is made from. Entrants are their places in the ladder's list."""

    games: int = 0
    repeats: int = 0  # matches that were, move for move, an earlier one between the same seats
    rows: defaultdict[int, EntrantTotals] = field(default_factory=lambda: defaultdict(EntrantTotals))
    utilities: dict[int, tuple[float, int]] = field(default_factory=dict)  # a sum, and how many went into it
    meetings: dict[Pairing, tuple[int, ...]] = field(default_factory=dict)  # wins, draws and losses
    pentanomials: dict[Pairing, tuple[int, ...]] = field(default_factory=dict)
    twins: dict[Pairing, int] = field(default_factory=dict)  # the ways to pick two of its matches that are the same
    llrs: list[float] = field(default_factory=list)  # after each pair that the sequential test has counted
    verdict: str | None = None
    exhausted: bool = False  # whether the sequential test has run out of new pairs

    def copy(self) -> Totals:
        """One that later matches leave as it is."""
        rows = {entrant: replace(row, forfeits=row.forfeits.copy()) for entrant, row in self.rows.items()}
        return replace(
            self,
            rows=defaultdict(EntrantTotals, rows),
            utilities=self.utilities.copy(),
            meetings=self.meetings.copy(),
            pentanomials=self.pentanomials.copy(),
            twins=self.twins.copy(),
            llrs=self.llrs.copy(),
        )

    def weight(self, pairing: Pairing) -> float:
        """What each of a pairing's matches is worth as evidence: 1 if they all differ, and ⅓ if each came three times.

        Matches that come in sets of m identical ones have Σm² / Σm times the variance of independent ones.
        """
        if pairing not in self.twins:
            return 1
        games = sum(self.meetings[pairing])
        return games / (games + 2 * self.twins[pairing])


def compare(mine: float, theirs: float) -> int:
    """The place of a result in (wins, draws, losses)."""
    return 0 if mine > theirs else 1 if mine == theirs else 2


@lru_cache(1024)
def _one_more(counts: tuple[int, ...], place: int) -> tuple[int, ...]:
    """The cache lets the many pairings of a large ladder share their few different counts."""
    return (*counts[:place], counts[place] + 1, *counts[place + 1 :])


class ResultCounter:
    """The order in which matches are added makes no difference to its `totals`."""

    def __init__(self, sprt: Sprt | None = None) -> None:
        self.totals = Totals()
        self._sprt = sprt
        self._lines: Counter[int] = Counter()  # by a hash of the players and the moves
        self._half_played: dict[int, tuple[float, int]] = {}
        self._early: dict[int, tuple[int, set[int]]] = {}  # whole pairs that wait for an earlier one
        self._next_pair = 0
        self._tested_lines: set[int] = set()
        self._repeats_in_a_row = 0

    def add(self, fixture: Fixture, outcome: FixtureResult) -> None:
        if not outcome.counts:
            return
        totals, line = self.totals, hash((fixture.players, outcome.line))
        twins = self._lines[line]
        self._lines[line] += 1
        totals.games += 1
        totals.repeats += bool(twins)
        for seat, entrant in enumerate(fixture.players):
            self._add_to_row(entrant, seat, outcome)
        results = sorted(zip(fixture.players, outcome.scores, strict=True))
        for (a, mine), (b, theirs) in combinations(results, 2):
            pairing = a, b
            totals.meetings[pairing] = _one_more(totals.meetings.get(pairing, (0, 0, 0)), compare(mine, theirs))
            if twins:
                totals.twins[pairing] = totals.twins.get(pairing, 0) + twins
            if len(results) == 2:
                self._add_to_pair(fixture.pair, pairing, mine, line)

    def _add_to_row(self, entrant: int, seat: int, outcome: FixtureResult) -> None:
        row, score = self.totals.rows[entrant], outcome.scores[seat]
        row.games += 1
        row.points += score
        row.wins += score == 1
        row.draws += score == 0.5
        row.losses += score == 0
        if outcome.utilities is not None:
            total, count = self.totals.utilities.get(entrant, (0, 0))
            self.totals.utilities[entrant] = total + outcome.utilities[seat], count + 1
        if outcome.forfeit is not None and outcome.forfeit[0] == seat and score == 0:
            row.forfeits[outcome.forfeit[1]] += 1

    def _add_to_pair(self, pair: int, pairing: Pairing, score: float, line: int) -> None:
        if pair not in self._half_played:
            self._half_played[pair] = score, line
            return
        other_score, other_line = self._half_played.pop(pair)
        half_points = round(2 * (score + other_score))
        if self._sprt is None:
            return self._count_pair(pairing, half_points)
        # Short matches finish first, and are not a fair sample. So the test takes pairs in the schedule's order.
        self._early[pair] = half_points, {line, other_line}
        while self.totals.verdict is None and not self.totals.exhausted and self._next_pair in self._early:
            self._test(self._sprt, pairing, *self._early.pop(self._next_pair))
            self._next_pair += 1

    def _test(self, sprt: Sprt, pairing: Pairing, half_points: int, lines: set[int]) -> None:
        """A match that the test has counted once is no new evidence, so a pair that repeats one is left out."""
        totals = self.totals
        if lines & self._tested_lines:
            self._repeats_in_a_row += 1
            totals.exhausted = self._repeats_in_a_row >= MOST_REPEATS_IN_A_ROW
            return
        self._repeats_in_a_row = 0
        self._tested_lines |= lines
        self._count_pair(pairing, half_points)
        totals.llrs.append(sprt.llr(totals.pentanomials[pairing]))
        totals.verdict = sprt.verdict(totals.llrs[-1])

    def _count_pair(self, pairing: Pairing, half_points: int) -> None:
        pentanomials = self.totals.pentanomials
        pentanomials[pairing] = _one_more(pentanomials.get(pairing, NO_PAIRS), half_points)
