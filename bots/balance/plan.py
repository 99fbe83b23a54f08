"""Which matches are played, and how long the bot thinks in them.

There are three kinds. In a *plain* match the bot plays itself. A *trial* is the same but for its first move, which is
given. A *duel* has bots of two neighbouring levels, and each duel is played in several seatings with one seed.
"""

import math
import random
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import cycle, islice

from ..analysis.openings import seeds
from ..selfplay.match import Fixture
from ..selfplay.runner import rotations
from .survey import Survey

STEP = 4  # each level has this many times the nodes of the one before
PLAIN = 0  # the number of the bot that plays plain matches and trials. The levels follow it

_MATCHES_IN_A_MINUTE = 1000  # on one core. More time goes half to more matches, and half to more thought
_FEWEST_MATCHES = 200
_USEFUL_NODES = 1000  # with fewer, a bot plays so badly that it is better to have fewer matches
_OPENINGS_WANTED = 2000
_MOST_PLIES = 1000
_MOST_PLIES_ALONE = 10_000  # with no rival to end it, good play may go on for long


@dataclass(frozen=True)
class Plan:
    survey: Survey
    nodes: int  # for a move in plain matches and trials
    levels: list[int]  # their nodes, from the fewest
    random_plies: int
    most_plies: int

    @property
    def is_shallow(self) -> bool:
        """Whether the bot has too few nodes to be trusted."""
        return self.nodes < min(_USEFUL_NODES, self.survey.nodes_to_solve or math.inf)

    def fixtures(self, seed: int, plain_matches: int | None) -> Iterator[Fixture]:
        """Mix the three kinds, so that each has its share whenever the time ends."""
        first, seats = self.survey.first_choice, len(self.survey.seat_names)
        first_moves = cycle(random.Random(seed).sample(sorted(first.moves), len(first.moves)) if first else [None])
        duels, others = self._duels(seeds(seed + 2**32)), seeds(seed + 2**33)
        for number, each in enumerate(islice(seeds(seed), plain_matches)):
            yield self._fixture((PLAIN,) * seats, each)
            yield next(duels)
            if first and number % 2 == 0:
                yield self._fixture((PLAIN,) * seats, next(others), next(first_moves))

    def _duels(self, series: Iterator[int]) -> Iterator[Fixture]:
        for seed, level in zip(series, cycle(range(1, len(self.levels)))):
            yield from (self._fixture(seating, seed) for seating in self.seatings(level))

    def seatings(self, level: int) -> list[tuple[int, ...]]:
        """Of a duel between this level and the one below. Without rivals, each level has a match to itself."""
        lower, higher, seats = PLAIN + level, PLAIN + level + 1, len(self.survey.seat_names)
        if self.survey.has_rivals:
            return rotations([higher, *[lower] * (seats - 1)])
        return [(higher,) * seats, (lower,) * seats]

    def _fixture(self, seating: tuple[int, ...], seed: int, first_move: str | None = None) -> Fixture:
        return Fixture(seating, seed, self.random_plies, first_move, most_plies=self.most_plies)


def is_plain(fixture: Fixture) -> bool:
    return fixture.seating[0] == PLAIN and fixture.first_move is None


def make_plan(survey: Survey, core_s: float, nodes: int | None, most_plies: int | None) -> Plan:
    """`core_s` is the time that is left, on all cores together."""
    random_plies = _random_plies(survey)
    fewest_nodes = math.ceil(2 * survey.branching)
    if nodes is None:
        searches = survey.choices + 2 * random_plies  # a random move takes three
        for_one_match = core_s * 1000 * survey.nodes_per_ms / searches
        wanted = _MATCHES_IN_A_MINUTE * math.sqrt(core_s / 60)
        useful = max(_USEFUL_NODES, 2 * (survey.nodes_to_solve or 0))
        exact = max(for_one_match / wanted, min(useful, for_one_match / _FEWEST_MATCHES), fewest_nodes)
        nodes = int(float(f"{exact:.2g}"))
    lower = [each for each in (nodes // STEP**2, nodes // STEP) if each >= fewest_nodes]
    most_plies = most_plies or (_MOST_PLIES if survey.has_rivals else _MOST_PLIES_ALONE)
    return Plan(survey, nodes, [*lower, nodes, nodes * STEP], random_plies, most_plies)


def _random_plies(survey: Survey) -> int:
    """Enough whole rounds for the matches to differ, but not so many that they decide a short game."""
    if survey.has_luck or not survey.has_rivals:
        return 0
    seats = len(survey.seat_names)
    rounds = math.ceil(math.log(_OPENINGS_WANTED, survey.branching) / seats - 0.5)
    return seats * max(1, min(rounds, round(survey.choices / 4 / seats)))
