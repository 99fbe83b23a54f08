"""Reviews a match of a game with chance, and tells bad luck from bad play.

At each ply, all that could have come next is valued at one depth, without regard to what did come. A move is then
compared with the best move, before any roll that follows it. An outcome is compared with the average of the outcomes,
so luck averages to zero however poor the values are.
"""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from ...games import Game, State
from ...games.contract import chances_of, is_over, max_utility_of, moves_and_end, played, utilities_of
from ...games.lines import History
from ...games.native.positions import best_vector_position, learned_position
from ...games.state import formatted
from ...protocol.analysis import MOVE_CHARACTERS, Assessment, ReviewedPly, Verdict
from .. import timing
from ..chooser import MoveChooser
from ..learned import NOTHING_LEARNED, Learned
from ..search.deepening import Report
from ..spec import parse_bot
from ..turn import Turn
from .win_chances import with_win_chances

_BOT = "search,nodes=150000,hash=4"
_LEAST_SHARES = 4  # of a position's time, so that a forced move is searched no deeper than its neighbours
_LEAST_SEARCH_MS = 2  # with less, it would take longer to begin a search than to run it

# The least that a move must lose, as a share of the range of the match's values.
_VERDICTS: dict[Verdict, float] = {"blunder": 0.1, "mistake": 0.05, "inaccuracy": 0.025}


@dataclass(frozen=True)
class _Branches:
    """What each move or outcome of a position is worth to its seat, `depth` plies on from that position."""

    depth: int
    values: Mapping[str, Assessment]


class ChanceReviewer:
    def __init__(
        self,
        game: Game,
        start: str | None,
        states: Sequence[State],
        position_ms: float,
        builds: Mapping[str, str],
        learned: Learned = NOTHING_LEARNED,
    ) -> None:
        self._game, self._start, self._states = game, start, states
        self._position_ms = position_ms
        self._chooser = learned.given_to(MoveChooser(parse_bot(_BOT)))
        self._weights = learned.of(game.id)
        self._chooser.load_builds(builds)
        self._range = _range_of_values(states, self._estimate)

    def review(self, moves: list[str]) -> Iterator[ReviewedPly]:
        history = History.beginning_at(self._states[0])
        for ply, move in enumerate(moves):
            state = self._states[ply]
            branches = self._value_branches(state, moves[:ply], history)
            if chances := chances_of(state):
                reviewed = _review_roll(state, move, chances, branches)
            else:
                is_evaluated = self._weights is not None or type(state).evaluate is not State.evaluate
                reviewed = _review_move(state, move, branches, self._range, is_evaluated)
            yield with_win_chances(reviewed, self._weights, self._states[ply + 1])
            history = history.adding(self._states[ply + 1])[0]

    def _value_branches(self, state: State, line: list[str], history: History) -> _Branches:
        moves = moves_and_end(state)[0]
        share_ms = self._position_ms / max(len(moves), _LEAST_SHARES)
        by_depth = {
            move: self._values_by_depth(history.adding(played(state, move))[1], [*line, move], state.turn, share_ms)
            for move in moves
        }
        unproved = [len(values) for values in by_depth.values() if not values[-1].proved]
        depth = min(unproved, default=max(map(len, by_depth.values())))
        return _Branches(depth, {move: values[:depth][-1] for move, values in by_depth.items()})

    def _values_by_depth(self, state: State, line: list[str], seat: int, ms: float) -> list[Assessment]:
        """What `state` is worth to `seat` at each depth that there is time for, from 0 on."""
        legal, over = moves_and_end(state)
        if over:
            return [Assessment(score=utilities_of(state)[seat], proved=True)]
        values = [Assessment(score=self._estimate(state, seat))]

        def keep(report: Report) -> None:
            side = 1 if state.turn == seat else -1
            score = report.values[seat] if report.values else side * report.score
            del values[max(report.depth, 1) :]  # with no evaluation, simulations go on to refine the last depth
            values.append(Assessment(score=score or 0, proved=report.proved))  # never -0.0

        if ms >= _LEAST_SEARCH_MS:
            self._chooser.forget()  # or else another branch's deeper values would get into this one's shallow ones
            turn = Turn("", self._game.id, self._start, line, list(legal), state.turn)
            self._chooser.search(state, turn.within(timing.fixed(ms)), keep)
        return values

    def _estimate(self, state: State, seat: int) -> float:
        if self._weights is None:
            return float(state.evaluate(seat))
        return learned_position(best_vector_position(state, None), self._weights).estimated_value(seat)


def _range_of_values(states: Sequence[State], estimate: Callable[[State, int], float]) -> tuple[float, float]:
    """The lowest and the highest of the match's estimates and utilities, and of the game's `max_utility`."""
    last = states[-1]
    values = list(utilities_of(last)) if is_over(last) else []
    values += [estimate(state, seat) for state in states[:-1] for seat in range(state.players)]
    most = max_utility_of(states[0])
    values += [most, -most] if last.zero_sum and last.players == 2 else [most]
    finite = list(filter(math.isfinite, values))
    return min(finite, default=0), max(finite, default=0)


def _review_roll(state: State, outcome: str, chances: Mapping[str, float], branches: _Branches) -> ReviewedPly:
    values, total = branches.values, math.fsum(chances.values())
    after = values[outcome]
    # Differences are averaged, so that a roll whose outcomes are all worth the same has a luck of exactly 0.
    luck = math.fsum(weight / total * (after.score - values[each].score) for each, weight in chances.items())
    before = Assessment(score=after.score - luck, proved=all(value.proved for value in values.values()))
    return ReviewedPly(seat=state.turn, depth=branches.depth, played=after, best=before, pv=[], written=[], luck=luck)


def _review_move(
    state: State, move: str, branches: _Branches, known_range: tuple[float, float], is_evaluated: bool
) -> ReviewedPly:
    values = branches.values
    # With no evaluation, a value that is not exact comes from a few playouts, and is too noisy to judge a move by.
    rivals = [each for each, value in values.items() if is_evaluated or (value.proved and values[move].proved)]
    best = max([move, *rivals], key=lambda each: values[each].score)
    loss = values[best].score - values[move].score
    width = max(known_range[1], values[best].score) - min(known_range[0], values[move].score)
    verdict = next((verdict for verdict, least in _VERDICTS.items() if loss and loss >= least * width), None)
    written = formatted(state, best)[:MOVE_CHARACTERS]
    return ReviewedPly(
        seat=state.turn,
        depth=branches.depth,
        played=values[move],
        best=values[best],
        pv=[best],
        written=[written],
        verdict=verdict,
        note=f"{written} was better." if verdict else "",
        loss=loss,
    )
