"""The result of perfect play. What could not be proved is never given as if it had been."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from ....games import State
from ....games.contract import best_rival, chances_of, is_over, max_utility_of, turn_of, utilities_of
from ....games.fast.builtin_state import BuiltinState
from ....games.fast.position import Position
from ....games.fast.vector import VectorPosition
from ....games.native.positions import NativeRules, best_position, with_fallback
from ....games.random_play import has_rivals
from ....games.state import repetition_of
from ....games.user.adapter import position_of, vector_position_of
from ....games.user.scoring.margins import MarginScale
from ....games.user.scoring.position import UsersPosition
from ..algorithms import best_suited
from ..chance.deepening import values_of
from ..chance.expectiminimax import Expectiminimax
from ..multiplayer.deepening import int_if_whole
from ..multiplayer.maxn import MaxN
from ..multiplayer.vector_table import VectorTable
from ..parallel.team import Team
from ..stopping import Limit, Stopwatch
from ..table import TranspositionTable
from .exact import ExactResult, Variation, search_alphabeta, search_maxn
from .expected import search_expected
from .second_method import SecondMethod

_COST_OF_PYTHON = 50  # in nodes of translated rules, roughly


@dataclass(frozen=True)
class Solution:
    """What perfect play brings the seat to move.

    If it is not `proved`, it may still have a `score`. Between rivals that is a forced win or loss, which may turn out
    bigger. With no rivals it is that of the best ending found.
    """

    proved: bool
    score: float | None = None
    move: str | None = None  # None where the game is over, or a roll is due
    win_in: int | None = None  # plies to a win, negative for a loss; only where that is known exactly
    line: Variation | None = None  # in a game that is not zero-sum for two
    expected: bool = False  # whether the score is an average over the rolls still to come
    endless: bool = False  # whether the score is that of play which never ends
    circular: bool = False  # whether it is known that only play which goes round in circles stands in the way
    listed: bool = False  # whether it was found by listing every position, and not by a tree search
    nodes: int = 0
    ms: float = 0
    native: bool = False  # whether the rules ran as machine code


# Called now and then with the nodes so far, and with what is known so far.
Progress = Callable[[int, Solution], None]
_OnNodes = Callable[[int, Solution], bool]  # likewise, and it stops a tree search by returning true


class Solver:
    """Holds the memory for solving one position after another. Raises `MemoryError` or `OSError` if there is none."""

    def __init__(
        self, start: State, mebibytes: int, native: NativeRules | None = None, team: Team | None = None
    ) -> None:
        """A `team` brings its own table, and helps only alpha-beta."""
        self._native = native
        self._team = team
        self._scale = MarginScale()  # of the latest search
        self._mebibytes = mebibytes
        self._opposed = best_suited(start) == "alphabeta"
        by_alphabeta = self._opposed and not start.has_chance
        self._search = self._by_alphabeta if by_alphabeta else self._by_averages if start.has_chance else self._by_maxn
        self._table = team.table if team else TranspositionTable(mebibytes if by_alphabeta else 0)
        self._vectors = VectorTable(0 if by_alphabeta else mebibytes)
        self._vectors.begin_search(start.players)

    def solve(
        self, state: State, progress: Progress = lambda nodes, known: None, earlier: Sequence[State] = ()
    ) -> Solution:
        """`earlier` has the positions of the match before `state`, which matter in a game with `repetition`."""
        if is_over(state):
            return self._at_the_end(state)
        self._table.clear()  # here, so that it does not count in the time
        started = time.perf_counter()
        if isinstance(state, BuiltinState):
            position = position_of(state) if self._opposed else vector_position_of(state)
            found = self._search(state, position, partial(_only_report, progress))
        else:
            found, _ = with_fallback(self._native, lambda each: self._by_either_method(state, earlier, each, progress))
        return replace(found, ms=round((time.perf_counter() - started) * 1000, 3))

    def _at_the_end(self, state: State) -> Solution:
        if self._opposed and isinstance(state, BuiltinState):
            return Solution(True, state.solved_score(state.position().margin(), 0))
        return self._of_line(state, Variation(True, (), utilities_of(state)))

    def _by_either_method(
        self, state: State, earlier: Sequence[State], native: NativeRules | None, progress: Progress
    ) -> Solution:
        """A user's game may have lines that are too long for a tree search, or that go round in circles."""
        # Translated rules know nothing of a game's own key(), which may be all that keeps its positions few.
        lister = native if type(state).key is State.key else None
        cost = 1 if lister is native else _COST_OF_PYTHON
        second = SecondMethod(_root(state, earlier, lister), self._mebibytes << 20, cost)

        def on_nodes(nodes: int, known: Solution) -> bool:
            progress(nodes + second.size, known)
            second.keep_up(nodes)
            return second.is_complete

        self._scale = MarginScale()
        root = _root(state, earlier, native, self._scale)
        found = replace(self._search(state, root, on_nodes), native=native is not None)
        if found.proved and max_utility_of(state) < 0 and second.look_for_circle():
            found = Solution(False, nodes=found.nodes)  # it stopped at the best ending, but endless play is better
        if found.proved:
            return found
        line = second.best_play(lambda size: progress(found.nodes + size, found))
        if not second.is_complete:
            return found
        solution = Solution(False, circular=True) if line is None else self._of_line(state, line)
        return replace(solution, listed=True, nodes=found.nodes + second.size, native=lister is not None)

    def _by_alphabeta(self, state: State, position: Position, on_nodes: _OnNodes) -> Solution:
        known = Solution(False)

        def on_bound(result: ExactResult) -> None:
            nonlocal known
            known = Solution(False, int_if_whole(result.margin), result.move)

        result = self._search_alphabeta(position, lambda nodes: on_nodes(nodes, known), on_bound)
        if not result.proved:
            return replace(known, nodes=result.nodes)
        score, plies = int_if_whole(result.margin), result.plies or 0
        win_in = (plies if score > 0 else -plies) or None
        if isinstance(state, BuiltinState):
            score = state.solved_score(int(score), plies)
        return Solution(True, score, result.move, win_in, nodes=result.nodes)

    def _search_alphabeta(
        self, position: Position, interrupted: Callable[[int], bool], on_bound: Callable[[ExactResult], None]
    ) -> ExactResult:
        if (team := self._team) is None:
            return search_alphabeta(position, self._table, _poll(interrupted), on_bound)
        self._table.clear()
        with team.solving(position, self._scale):
            poll = _poll(lambda nodes: interrupted(nodes + team.hear()))
            result = search_alphabeta(position, self._table, poll, on_bound, team)
            return replace(result, nodes=result.nodes + team.hear())

    def _by_maxn(self, state: State, position: Position, on_nodes: _OnNodes) -> Solution:
        assert isinstance(position, VectorPosition)
        line, nodes = search_maxn(position, self._vectors, _poll(lambda nodes: on_nodes(nodes, Solution(False))))
        # Between rivals, a line that was left out may be what one of them would choose.
        if line is None or (not line.proved and has_rivals(state)):
            return Solution(False, nodes=nodes)
        return replace(self._of_line(state, line), nodes=nodes)

    def _by_averages(self, state: State, position: Position, on_nodes: _OnNodes) -> Solution:
        assert isinstance(position, VectorPosition)
        poll = _poll(lambda nodes: on_nodes(nodes, Solution(False)))
        tree = search_expected(Expectiminimax if self._opposed else MaxN, position, self._vectors, poll)
        if not tree.settled:
            return Solution(False, nodes=tree.nodes)
        values = values_of(tree)
        if self._opposed:
            values = (values[0], -values[0]) if position.turn == 0 else (-values[0], values[0])
        moves = () if chances_of(state) else (position.move_text(tree.best_move),)
        return replace(self._of_line(state, Variation(True, moves, values)), nodes=tree.nodes)

    def _of_line(self, state: State, line: Variation) -> Solution:
        seat, utilities = turn_of(state), tuple(map(int_if_whole, line.utilities))
        own, rival = utilities[seat], best_rival(utilities, seat)
        expected, win_in = state.has_chance and not is_over(state), None
        if line.moves and own != rival and not expected:
            win_in = len(line.moves) if own > rival else -len(line.moves)
        shown = None if self._opposed else replace(line, utilities=utilities)
        return Solution(line.proved, own, next(iter(line.moves), None), win_in, shown, expected, line.is_endless)


def _root(
    state: State, earlier: Sequence[State], native: NativeRules | None, scale: MarginScale | None = None
) -> UsersPosition:
    position = best_position(state, native, State.evaluate, scale)
    assert isinstance(position, UsersPosition)
    if repetition_of(state):
        position.count_repetitions(map(position.identity_of, earlier))
    return position


def _only_report(progress: Progress, nodes: int, known: Solution) -> bool:
    progress(nodes, known)
    return False


def _poll(interrupted: Callable[[int], bool]) -> Callable[[int], int]:
    return Stopwatch(Limit(), interrupted).poll
