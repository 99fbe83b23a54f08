"""The result of perfect play. What could not be proved is never given as if it had been."""

import time
from collections.abc import Callable
from dataclasses import dataclass, replace

from ....games import State
from ....games.contract import best_rival, chances_of, is_over, turn_of, utilities_of
from ....games.fast.builtin_state import BuiltinState
from ....games.native.positions import NativeRules, best_position, best_vector_position, with_fallback
from ....games.random_play import has_rivals
from ..algorithms import best_suited
from ..chance.deepening import values_of
from ..chance.expectiminimax import Expectiminimax
from ..multiplayer.deepening import int_if_whole
from ..multiplayer.maxn import MaxN
from ..multiplayer.vector_table import VectorTable
from ..stopping import Limit, Stopwatch
from ..table import TranspositionTable
from . import retrograde
from .exact import ExactResult, Variation, search_alphabeta, search_maxn
from .expected import search_expected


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
    circular: bool = False  # whether it is known that only play which goes round in circles stands in the way
    nodes: int = 0
    ms: float = 0
    native: bool = False  # whether the rules ran as machine code


# Called now and then with the nodes so far, and with what is known so far.
Progress = Callable[[int, Solution], None]


class Solver:
    """Holds the memory for solving one position after another. Raises `MemoryError` or `OSError` if there is none."""

    def __init__(self, start: State, mebibytes: int, native: NativeRules | None = None) -> None:
        self._native = native
        self._mebibytes = mebibytes
        self._opposed = best_suited(start) == "alphabeta"
        by_alphabeta = self._opposed and not start.has_chance
        self._search = self._by_alphabeta if by_alphabeta else self._by_averages if start.has_chance else self._by_maxn
        self._table = TranspositionTable(mebibytes if by_alphabeta else 0)
        self._vectors = VectorTable(0 if by_alphabeta else mebibytes)
        self._vectors.begin_search(start.players)

    def solve(self, state: State, progress: Progress = lambda nodes, known: None) -> Solution:
        """Solve by a tree search, or else, if a user's game has lines too long for one, by retrograde analysis."""
        if is_over(state):
            return self._at_the_end(state)
        self._table.clear()  # here, so that it does not count in the time
        started = time.perf_counter()
        found, is_native = with_fallback(self._native, lambda native: self._search(state, native, progress))
        found = replace(found, native=is_native)
        if not found.proved and not isinstance(state, BuiltinState):
            found = self._by_retrograde(state, found, progress)
        return replace(found, ms=round((time.perf_counter() - started) * 1000, 3))

    def _at_the_end(self, state: State) -> Solution:
        if self._opposed and isinstance(state, BuiltinState):
            return Solution(True, state.solved_score(state.position().margin(), 0))
        return self._of_line(state, Variation(True, (), utilities_of(state)))

    def _by_alphabeta(self, state: State, native: NativeRules | None, progress: Progress) -> Solution:
        known = Solution(False)

        def on_bound(result: ExactResult) -> None:
            nonlocal known
            known = Solution(False, int_if_whole(result.margin), result.move)

        position = best_position(state, native, None if isinstance(state, BuiltinState) else State.evaluate)
        result = search_alphabeta(position, self._table, _poll(lambda nodes: progress(nodes, known)), on_bound)
        if not result.proved:
            return replace(known, nodes=result.nodes)
        score, plies = int_if_whole(result.margin), result.plies or 0
        win_in = (plies if score > 0 else -plies) or None
        if isinstance(state, BuiltinState):
            score = state.solved_score(int(score), plies)
        return Solution(True, score, result.move, win_in, nodes=result.nodes)

    def _by_maxn(self, state: State, native: NativeRules | None, progress: Progress) -> Solution:
        position = best_vector_position(state, native, None if isinstance(state, BuiltinState) else State.evaluate)
        line, nodes = search_maxn(position, self._vectors, _poll(lambda nodes: progress(nodes, Solution(False))))
        # Between rivals, a line that was left out may be what one of them would choose.
        if line is None or (not line.proved and has_rivals(state)):
            return Solution(False, nodes=nodes)
        return replace(self._of_line(state, line), nodes=nodes)

    def _by_averages(self, state: State, native: NativeRules | None, progress: Progress) -> Solution:
        position = best_vector_position(state, native, State.evaluate)
        poll = _poll(lambda nodes: progress(nodes, Solution(False)))
        tree = search_expected(Expectiminimax if self._opposed else MaxN, position, self._vectors, poll)
        if not tree.settled:
            return Solution(False, nodes=tree.nodes)
        values = values_of(tree)
        if self._opposed:
            values = (values[0], -values[0]) if position.turn == 0 else (-values[0], values[0])
        moves = () if chances_of(state) else (position.move_text(tree.best_move),)
        return replace(self._of_line(state, Variation(True, moves, values)), nodes=tree.nodes)

    def _by_retrograde(self, state: State, known: Solution, progress: Progress) -> Solution:
        graph = retrograde.list_positions(
            state, self._mebibytes << 20, lambda size: progress(known.nodes + size, known)
        )
        if graph is None:
            return known
        line = retrograde.best_play(graph) or self._despite_circles(state, graph)
        found = Solution(False) if line is None else self._of_line(state, line)
        return replace(found, circular=not found.proved, nodes=known.nodes + graph.size)

    def _despite_circles(self, state: State, graph: retrograde.Graph) -> Variation | None:
        """Play that never ends wins nothing. So a seat that can force an ending worth 0 or more will not prefer it."""
        seat = turn_of(state)
        if state.has_chance:
            return None
        if not self._opposed:
            if any(len(set(ending.utilities)) > 1 for ending in graph.endings):  # the seats want different things
                return None
            line = retrograde.best_forced_ending(graph, seat, resisted=False)
            return line and replace(line, proved=line.utilities[seat] >= 0)
        own, other = (retrograde.best_forced_ending(graph, each, resisted=True) for each in (seat, 1 - seat))
        if other and other.utilities[seat] < 0:
            return replace(other, proved=True)
        if own and (own.utilities[seat] > 0 or (other and other.utilities[seat] == own.utilities[seat] == 0)):
            return replace(own, proved=True)
        return None

    def _of_line(self, state: State, line: Variation) -> Solution:
        seat, utilities = turn_of(state), tuple(map(int_if_whole, line.utilities))
        own, rival = utilities[seat], best_rival(utilities, seat)
        expected, win_in = state.has_chance and not is_over(state), None
        if line.moves and own != rival and not expected:
            win_in = len(line.moves) if own > rival else -len(line.moves)
        shown = None if self._opposed else replace(line, utilities=utilities)
        return Solution(line.proved, own, next(iter(line.moves), None), win_in, shown, expected)


def _poll(on_nodes: Callable[[int], None]) -> Callable[[int], int]:
    """Return a search's `poll` that reports, and never stops it."""

    def interrupted(nodes: int) -> bool:
        on_nodes(nodes)
        return False

    return Stopwatch(Limit(), interrupted).poll
