"""The skills from 1 to 30, at which the search plays any game: from nearly at random, to its full strength.

A skill errs in the two ways that a person does. It looks only a little way ahead, and it misjudges each move a little,
so that it often plays the second best and seldom the worst.

A bot of skill S plays each match in a *form* of S - 1, S or S + 1, drawn at random. That bounds the step between two
neighbours in any game, however much one form gains on the last. In 4 matches of 9, both have one of the two forms that
they share, and those matches are even on the whole. So the higher scores at most 7/9, which is 218 Elo.
"""

import random
from collections import deque
from collections.abc import Mapping
from statistics import fmean, median
from typing import NamedTuple

from .levels import TOP_SKILL
from .search.root_scores import MoveScore

# benchmarks/levels.py measures the steps that these make.
_LEAST_NODES, _NODES_GROWTH = 8, 1.5  # in form 0, and by what factor each form has more than the last
_PRECISION, _PRECISION_GROWTH = 0.08, 1.33  # precision is 1 / error. It starts near 0, where play is random
_FIRST_EXACT_FORM = 17  # from here on the error would be too small to matter, and only the horizon is left
_RESULT_WORTH = 4  # how far a win that is seen stands above any estimate, in spreads
_REMEMBERED_SPREADS = 15
_GREATEST_SCORE = 1e100  # an evaluation may be infinite, and a mean must not be


class Form(NamedTuple):
    nodes: float | None  # for a usual move; None at full strength
    error: float  # the standard deviation of its judgement of a move, in spreads

    def nodes_for_a_move(self) -> int | None:
        """From half to twice the usual number, so that the horizon varies and matches do not repeat."""
        return None if self.nodes is None else round(self.nodes * 2 ** random.uniform(-1, 1))


def form_in(match: str, seat: int, skill: int) -> Form:
    """It is the same for all of a match's moves, even if the bot is restarted."""
    form = skill + random.Random(f"{match} {seat} {skill}").choice((-1, 0, 1))
    if form >= TOP_SKILL - 1:
        return Form(None, 0)
    precision = _PRECISION * (_PRECISION_GROWTH**form - 0.9)
    return Form(_LEAST_NODES * _NODES_GROWTH**form, 1 / precision if form < _FIRST_EXACT_FORM else 0)


class Judgement:
    """Picks the move that looks best, after an error has been added to each score.

    An evaluation may have any units. So errors are measured in *spreads*: how far a move's score has usually been from
    the median of its position, over the last few turns. A move with much more at stake than usual is seldom missed.
    """

    def __init__(self) -> None:
        self._spreads: deque[float] = deque(maxlen=_REMEMBERED_SPREADS)

    def pick(self, scored: Mapping[str, MoveScore], favourite: str, error: float) -> str:
        """`favourite` is the search's own choice, which counts as no worse than any other."""
        worths = self._worths(scored)
        worths[favourite] = max(worths.values())
        return max(worths, key=lambda move: random.gauss(worths[move], error))

    def _worths(self, scored: Mapping[str, MoveScore]) -> dict[str, float]:
        """In spreads. The wins lie above all the estimates and the losses below, each in their own order."""
        estimates = {move: _finite(each.score) for move, each in scored.items() if not each.result}
        spread = self._spread(list(estimates.values()))
        worths = {move: score / spread for move, score in estimates.items()}
        top, bottom = max(worths.values(), default=0), min(worths.values(), default=0)
        wins = sorted({each for each in scored.values() if each.result > 0})
        losses = sorted({each for each in scored.values() if each.result < 0}, reverse=True)
        ranked = {each: top + _RESULT_WORTH + rank for rank, each in enumerate(wins)}
        ranked |= {each: bottom - _RESULT_WORTH - rank for rank, each in enumerate(losses)}
        return worths | {move: ranked[each] for move, each in scored.items() if each.result}

    def _spread(self, estimates: list[float]) -> float:
        if len(set(estimates)) > 1:
            middle = median(estimates)
            self._spreads.append(fmean(abs(each - middle) for each in estimates))
        return median(self._spreads or [1]) or 1


def _finite(score: float) -> float:
    return max(-_GREATEST_SCORE, min(score, _GREATEST_SCORE))
