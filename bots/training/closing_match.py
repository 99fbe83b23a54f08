"""The match in which new weights meet the search as it would play without them."""

import time
from collections.abc import Iterator
from contextlib import closing
from functools import partial

from ...games import Game
from ...games.learning.weights import Weights
from ..analysis.openings import opening_length, seeds
from ..chooser import MoveChooser
from ..selfplay.match import Fixture, Result
from ..selfplay.runner import play_fixtures
from ..spec import parse_bot
from .learner import Spell

WANTED_MATCHES = 200
MOST_MATCHES = 2000
_LEAST_MS = 1


def move_ms(seconds: float, cores: int, self_play: Spell) -> float:
    """The time for each move that lets enough matches be played. Slow rules get fewer, with time to see each move."""
    plies = max(self_play.plies, 1)
    fitting_s = seconds * cores * max(self_play.matches, 1) / (WANTED_MATCHES * plies)
    return round(max(_LEAST_MS, 1000 * fitting_s, 3000 * self_play.seconds / plies), 1)


def pair_scores(
    game: Game, new: Weights, old: Weights | None, ms: float, cores: int, deadline_s: float, seed: int
) -> Iterator[float]:
    """Yield the new weights' score, from 0 to 1, in each pair of matches with one opening and the same luck.

    Among rivals, the two bots change places for the second match. Otherwise each plays it alone, and the better wins.
    """
    plies, times = opening_length(game), (ms,) * game.seats
    fixtures = (
        Fixture(seating, each, plies, ms=times)
        for number, each in zip(range(MOST_MATCHES // 2), seeds(seed), strict=False)
        for seating in _seatings(game, number % game.seats)
    )
    bots = [partial(_chooser, game, each) for each in (new, old)]
    waiting: dict[int, Result] = {}
    with closing(play_fixtures(game, bots, fixtures, cores, max(deadline_s, time.monotonic()))) as results:
        for result in results:
            if (other := waiting.pop(result.fixture.seed, None)) is None:
                waiting[result.fixture.seed] = result
            else:
                yield _score(game, result, other)


def _chooser(game: Game, weights: Weights | None) -> MoveChooser:
    chooser = MoveChooser(parse_bot("search,hash=4,weights=off"))
    if weights is not None:
        chooser.use_weights(game.id, weights)
    chooser.translate(game)
    return chooser


def _seatings(game: Game, seat: int) -> list[tuple[int, ...]]:
    """The new bot is number 0. Among rivals it has this seat and then the next, and the old one has the others."""
    if not game.has_rivals:
        return [(0,) * game.seats, (1,) * game.seats]
    return [tuple(int(each != own % game.seats) for each in range(game.seats)) for own in (seat, seat + 1)]


def _score(game: Game, one: Result, other: Result) -> float:
    if not game.has_rivals:
        new, old = sorted((one, other), key=lambda result: result.fixture.seating)
        if new.is_cut_short != old.is_cut_short:  # its 0 would beat every ending of a game that counts costs
            return float(old.is_cut_short)
        return _against(sum(new.utilities), sum(old.utilities))
    first, second = one.fixture.seating.index(0), other.fixture.seating.index(0)
    return (
        _against(one.utilities[first], one.utilities[second])
        + _against(other.utilities[second], other.utilities[first])
    ) / 2


def _against(own: float, other: float) -> float:
    return 0.5 if own == other else float(own > other)
