"""Counts a ladder's results one match at a time, and rates its entrants from the totals."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from copy import copy
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import combinations

from .ratings import MOST_PLAYERS, Rating, fit
from .schedule import Entrant, Fixture
from .sprt import Sprt

Pairing = tuple[int, int]  # two entrants, seen from the side of the first, which is the earlier in the ladder's list

NO_PAIRS = (0, 0, 0, 0, 0)
MOST_REPEATS_IN_A_ROW = 100  # of pairs, before a sequential test gives up on seeing a new one
_PLOTTED = 300  # points of a sequential test's curve


@dataclass(frozen=True, slots=True)
class FixtureResult:
    scores: Sequence[float]  # by seat
    moves_digest: str
    forfeit: tuple[int, str] | None = None  # the seat and the reason
    counts: bool = True
    utilities: Sequence[float] | None = None  # of a match that was played to its end


@dataclass
class EntrantTotals:
    matches: int = 0
    wins: int = 0
    draws: int = 0
    losses: int = 0
    points: float = 0
    forfeits: Counter[str] = field(default_factory=Counter)  # by reason
    utility: float = 0  # the sum over the matches that were played to their end
    played_out: int = 0  # how many those are


@dataclass
class Totals:
    """All that a report is made from. Entrants are their places in the ladder's list."""

    matches: int = 0
    repeats: int = 0  # matches that were, move for move, an earlier one between the same seats
    entrants: defaultdict[int, EntrantTotals] = field(default_factory=lambda: defaultdict(EntrantTotals))
    meetings: dict[Pairing, tuple[int, ...]] = field(default_factory=dict)  # wins, draws and losses
    pentanomials: dict[Pairing, tuple[int, ...]] = field(default_factory=dict)
    twins: dict[Pairing, int] = field(default_factory=dict)  # the ways to pick two of its matches that are the same
    llrs: list[float] = field(default_factory=list)  # after each pair that the sequential test has counted
    verdict: str | None = None
    exhausted: bool = False  # whether the sequential test has run out of new pairs

    def copy(self) -> "Totals":
        """Make a copy that later matches leave as it is."""
        entrants = {index: replace(each, forfeits=each.forfeits.copy()) for index, each in self.entrants.items()}
        fields = {name: copy(value) for name, value in vars(self).items()}
        return Totals(**{**fields, "entrants": defaultdict(EntrantTotals, entrants)})

    def weight(self, pairing: Pairing) -> float:
        """What each of a pairing's matches is worth as evidence: 1 if they all differ, and ⅓ if each came three times.

        Matches that come in sets of m identical ones have Σm² / Σm times the variance of independent ones.
        """
        if pairing not in self.twins:
            return 1
        matches = sum(self.meetings[pairing])
        return matches / (matches + 2 * self.twins[pairing])


def compare(mine: float, theirs: float) -> int:
    """The place of a result in (wins, draws, losses)."""
    return 0 if mine > theirs else 1 if mine == theirs else 2


@lru_cache(1024)
def _one_more(counts: tuple[int, ...], place: int) -> tuple[int, ...]:
    """Add 1 at a place. The cache lets the many pairings of a large ladder share their few different counts."""
    return (*counts[:place], counts[place] + 1, *counts[place + 1 :])


class ResultCounter:
    """Keeps a ladder's `totals`, to which the order in which matches are added makes no difference."""

    def __init__(self, sprt: Sprt | None = None) -> None:
        self.totals = Totals()
        self._sprt = sprt
        self._seen: Counter[int] = Counter()  # matches, by their signature: a hash of the players and the moves
        self._half_played: dict[int, tuple[float, int]] = {}  # by pair, a score and a signature
        self._early: dict[int, tuple[int, set[int]]] = {}  # whole pairs that wait for an earlier one
        self._next_pair = 0
        self._tested: set[int] = set()
        self._repeats_in_a_row = 0

    def add(self, fixture: Fixture, result: FixtureResult) -> None:
        if not result.counts:
            return
        totals, signature = self.totals, hash((fixture.players, result.moves_digest))
        twins = self._seen[signature]
        self._seen[signature] += 1
        totals.matches += 1
        totals.repeats += bool(twins)
        for seat, entrant in enumerate(fixture.players):
            self._add_to_entrant(entrant, seat, result)
        sides = sorted(zip(fixture.players, result.scores, strict=True))
        for (a, mine), (b, theirs) in combinations(sides, 2):
            pairing = a, b
            totals.meetings[pairing] = _one_more(totals.meetings.get(pairing, (0, 0, 0)), compare(mine, theirs))
            if twins:
                totals.twins[pairing] = totals.twins.get(pairing, 0) + twins
            if len(sides) == 2:
                self._add_to_pair(fixture.pair, pairing, mine, signature)

    def _add_to_entrant(self, entrant: int, seat: int, result: FixtureResult) -> None:
        row, score = self.totals.entrants[entrant], result.scores[seat]
        row.matches += 1
        row.points += score
        row.wins += score == 1
        row.draws += score == 0.5
        row.losses += score == 0
        if result.utilities is not None:
            row.utility += result.utilities[seat]
            row.played_out += 1
        if result.forfeit is not None and result.forfeit[0] == seat and score == 0:
            row.forfeits[result.forfeit[1]] += 1

    def _add_to_pair(self, pair: int, pairing: Pairing, score: float, signature: int) -> None:
        if pair not in self._half_played:
            self._half_played[pair] = score, signature
            return
        other_score, other_signature = self._half_played.pop(pair)
        half_points = round(2 * (score + other_score))
        if self._sprt is None:
            self._count_pair(pairing, half_points)
            return
        # Short matches finish first, and are not a fair sample. So the test takes pairs in the schedule's order.
        self._early[pair] = half_points, {signature, other_signature}
        while self.totals.verdict is None and not self.totals.exhausted and self._next_pair in self._early:
            self._test(self._sprt, pairing, *self._early.pop(self._next_pair))
            self._next_pair += 1

    def _test(self, sprt: Sprt, pairing: Pairing, half_points: int, signatures: set[int]) -> None:
        """A match that the test has counted once is no new evidence, so a pair that repeats one is left out."""
        totals = self.totals
        if signatures & self._tested:
            self._repeats_in_a_row += 1
            totals.exhausted = self._repeats_in_a_row >= MOST_REPEATS_IN_A_ROW
            return
        self._repeats_in_a_row = 0
        self._tested |= signatures
        self._count_pair(pairing, half_points)
        totals.llrs.append(sprt.llr(totals.pentanomials[pairing]))
        totals.verdict = sprt.verdict(totals.llrs[-1])

    def _count_pair(self, pairing: Pairing, half_points: int) -> None:
        pentanomials = self.totals.pentanomials
        pentanomials[pairing] = _one_more(pentanomials.get(pairing, NO_PAIRS), half_points)


@dataclass(frozen=True)
class Anchor:
    """The entrant whose rating is fixed, and from which the others' are measured."""

    name: str
    elo: float


def listed(entrants: Sequence[Entrant], totals: Totals) -> list[int]:
    """Those who have a row in the standings: the current entrants, and then the earlier versions that played."""
    current = [index for index, each in enumerate(entrants) if each.current]
    return current + [index for index, each in enumerate(entrants) if not each.current and index in totals.entrants]


def rate(
    entrants: Sequence[Entrant], totals: Totals, anchor: Anchor | None, name_key: Callable[[str], str]
) -> dict[int, Rating]:
    """Fit the ratings. Where there are too many entrants for that, the earlier versions that played least have none."""
    ranked = sorted(totals.entrants, key=lambda index: (not entrants[index].current, -totals.entrants[index].matches))
    rated = set(ranked[:MOST_PLAYERS])
    results: dict[Pairing, Sequence[float]] = {}
    for pairing, counts in totals.meetings.items():
        if rated.issuperset(pairing):
            weight = totals.weight(pairing)
            results[pairing] = counts if weight == 1 else [weight * count for count in counts]
    versions = [index for index in ranked if anchor and name_key(entrants[index].name) == name_key(anchor.name)]
    if anchor is None or not versions:
        return fit(results)
    # The anchor is its current version, or while that has not played, its latest that has.
    return fit(results, (max(versions, key=lambda index: (entrants[index].current, index)), anchor.elo))


def llr_curve(totals: Totals) -> list[list[float]]:
    """A sequential test's [pairs, LLR] at enough points for a plot, the last among them."""
    stride = len(totals.llrs) // _PLOTTED + 1
    return [[count, round(totals.llrs[count - 1], 3)] for count in reversed(range(len(totals.llrs), 0, -stride))]
