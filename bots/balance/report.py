"""The figures of a report, worked out from its matches. Its fields are the keys of the JSON."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from math import comb
from statistics import fmean, median

from ...games import Game
from ..selfplay.match import Result
from .estimates import Estimate, average, effective_size, exact, share
from .plan import PLAIN, Plan, is_plain
from .worth import RANK, Proof


@dataclass(frozen=True)
class Seat:
    name: str
    wins: Estimate  # the share of matches that it won alone
    shared_wins: int  # with some of the others, but not with all
    points: Estimate
    utility: Estimate
    is_favoured: bool  # whether its points are above an even share by more than luck explains
    is_handicapped: bool


@dataclass(frozen=True)
class FirstMove:
    move: str
    text: str
    matches: int
    score: Estimate | None  # the mover's points, or without rivals its utility
    proof: Proof | None


@dataclass(frozen=True)
class Duel:
    nodes: int
    against_nodes: int
    matches: int
    score: Estimate  # the deeper bot's points, or without rivals the utility that it gains


@dataclass(frozen=True)
class Report:
    game: str
    title: str
    bot: str
    weights: str | None  # the digest of those that it used
    native: bool
    nodes: int
    random_plies: int
    has_rivals: bool
    is_repeatable: bool
    has_margins: bool  # whether its utilities say more than who won
    all_matches: int
    matches: int  # the plain ones, which the fields down to `branching_by_ply` describe
    independent_matches: float
    wins: list[int]
    draws: int  # the matches that no seat won alone
    draw_share: Estimate
    cut_short: int
    seats: list[Seat]
    mean_plies: float
    median_plies: float
    lengths: dict[int, int]  # how many matches had each number of plies
    mean_branching: float
    most_branching: int
    branching_by_ply: list[float]  # 0 where there were only rolls
    first_seat: int | None
    proof: Proof | None  # for that seat
    first_moves: list[FirstMove]  # the best first
    first_moves_differ: bool
    duels: list[Duel]
    deeper_thought: Estimate | None  # the score of all duels together
    is_shallow: bool


def line_of(result: Result) -> Hashable:
    """What is equal for two matches if one repeats the other, even with its opening in another order."""
    return tuple(sorted(result.moves[: result.opening])), result.moves[result.opening :]


def points_of(result: Result, seat: int) -> float:
    """One point is shared among the seats with the highest utility."""
    top = max(result.utilities)
    return 1 / result.utilities.count(top) if result.utilities[seat] == top else 0


class Tally:
    def __init__(self, game: Game, plan: Plan, results: Sequence[Result]) -> None:
        """There must be a plain match among the `results`."""
        self._game, self._plan, self._results = game, plan, results
        self._plain = [each for each in results if is_plain(each.fixture)]
        self._average = exact if plan.survey.is_repeatable else average
        self._estimate = share if plan.survey.has_rivals else self._average

    def report(self, bot: str, weights: str | None = None) -> Report:
        game, plan, plain, first = self._game, self._plan, self._plain, self._plan.survey.first_choice
        wins = [sum(points_of(each, seat) == 1 for each in plain) for seat in range(game.seats)]
        draws, size = len(plain) - sum(wins), self._size(plain)
        lengths = [len(each.moves) for each in plain]
        by_ply = [list(filter(None, counts)) for counts in zip_longest(*(each.branching for each in plain))]
        branching = [count for counts in by_ply for count in counts] or [0]
        first_moves, first_moves_differ = self._first_moves()
        duels, deeper_thought = self._duels()
        return Report(
            game=game.id,
            title=game.title,
            bot=bot,
            weights=weights,
            native=game.file is None or plan.survey.native,
            nodes=plan.nodes,
            random_plies=plan.random_plies,
            has_rivals=plan.survey.has_rivals,
            is_repeatable=plan.survey.is_repeatable,
            has_margins=len({utility for each in plain for utility in each.utilities}) > 3,
            all_matches=len(self._results),
            matches=len(plain),
            independent_matches=size,
            wins=wins,
            draws=draws,
            draw_share=share([draws / len(plain)], size),
            cut_short=sum(each.is_cut_short for each in plain),
            seats=[self._seat(seat, size) for seat in range(game.seats)],
            mean_plies=fmean(lengths),
            median_plies=median(lengths),
            lengths=dict(sorted(Counter(lengths).items())),
            mean_branching=fmean(branching),
            most_branching=max(branching),
            branching_by_ply=[round(fmean(counts or [0]), 2) for counts in by_ply],
            first_seat=first.seat if first else None,
            proof=first.proof if first else None,
            first_moves=first_moves,
            first_moves_differ=first_moves_differ,
            duels=duels,
            deeper_thought=deeper_thought,
            is_shallow=plan.is_shallow,
        )

    def _size(self, results: Sequence[Result]) -> float:
        """A repeated match tells nothing new, unless rolls decide how often it comes."""
        return len(results) if self._game.initial.has_chance else effective_size(map(line_of, results))

    def _seat(self, seat: int, size: float) -> Seat:
        seats = self._game.seats
        points = [points_of(each, seat) for each in self._plain]
        strict = share(points, size, comparisons=seats if seats > 2 else 1)  # of two seats, one decides the other
        return Seat(
            name=self._plan.survey.seat_names[seat],
            wins=share([each == 1 for each in points], size),
            shared_wins=sum(1 / seats < each < 1 for each in points),
            points=share(points, size),
            utility=self._average([each.utilities[seat] for each in self._plain], size),
            is_favoured=strict.is_above(1 / seats),
            is_handicapped=strict.is_below(1 / seats),
        )

    def _first_moves(self) -> tuple[list[FirstMove], bool]:
        """Also return whether any two differ by more than luck explains, given how many there are to compare."""
        first = self._plan.survey.first_choice
        if first is None:
            return [], False
        by_move = defaultdict(list)
        for result in self._results:
            if result.fixture.seating[0] == PLAIN and len(result.moves) > first.ply:
                by_move[result.moves[first.ply]].append(result)
        scores = {move: [self._score(each, first.seat) for each in results] for move, results in by_move.items()}
        sizes = {move: self._size(results) for move, results in by_move.items()}
        usual = fmean([fmean(each) for each in scores.values()] or [0])

        def rank(move: str) -> tuple[int, float]:
            """Two imagined matches with the usual score keep one lucky match from making a move the best."""
            size, mean = sizes.get(move, 0), fmean(scores.get(move, [usual]))
            return RANK[first.proofs.get(move)], (mean * size + 2 * usual) / (size + 2)

        moves = []
        for move in sorted(first.moves, key=rank, reverse=True):
            score = self._estimate(scores[move], sizes[move]) if move in scores else None
            moves.append(FirstMove(move, first.moves[move], len(scores.get(move, [])), score, first.proofs.get(move)))
        is_proved = len(set(filter(None, first.proofs.values()))) > 1
        return moves, is_proved or self._any_differ([(scores[move], sizes[move]) for move in scores])

    def _any_differ(self, samples: list[tuple[list[float], float]]) -> bool:
        """Each sample is its scores and its effective size."""
        pairs = max(1, comb(len(samples), 2))
        # A test of a difference needs intervals only 1/√2 as wide. Student's are left wide, as few samples need.
        factor = 2 if self._plan.survey.has_rivals else 1
        estimates = [self._estimate(scores, factor * size, pairs) for scores, size in samples]
        lowest_end = min((each.high for each in estimates if each.high is not None), default=None)
        return any(each.is_above(lowest_end) for each in estimates)

    def _score(self, result: Result, seat: int) -> float:
        return points_of(result, seat) if self._plan.survey.has_rivals else result.utilities[seat]

    def _duels(self) -> tuple[list[Duel], Estimate | None]:
        """A duel counts only when it has been played in every seating, so that no seat's advantage is in its score."""
        by_seed: defaultdict[int, dict[tuple[int, ...], Result]] = defaultdict(dict)
        for result in self._results:
            by_seed[result.fixture.seed][result.fixture.seating] = result
        all_scores: list[float] = []
        duels, levels, all_size = [], self._plan.levels, 0.0
        for level in range(1, len(levels)):
            seatings = self._plan.seatings(level)
            whole = [[each[seats] for seats in seatings] for each in by_seed.values() if each.keys() >= {*seatings}]
            if whole:
                scores = list(map(self._score_of_deeper, whole))
                size = len(whole) if self._game.initial.has_chance else effective_size(map(_lines_of, whole))
                size *= len(seatings) if self._plan.survey.has_rivals else 1
                matches = len(whole) * len(seatings)
                duels.append(Duel(levels[level], levels[level - 1], matches, self._estimate(scores, size)))
                all_scores, all_size = all_scores + scores, all_size + size
        return duels, self._estimate(all_scores, all_size) if duels else None

    def _score_of_deeper(self, duel: list[Result]) -> float:
        if self._plan.survey.has_rivals:
            return fmean(points_of(result, seat) for seat, result in enumerate(duel))
        return duel[0].utilities[0] - duel[1].utilities[0]


def _lines_of(duel: list[Result]) -> Hashable:
    return tuple(map(line_of, duel))
