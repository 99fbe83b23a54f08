"""The exact value of a position."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass

from ..games.position import Position
from ..games.vector import VectorPosition
from . import scores
from .deepening import is_solved, require_moves, require_searchable
from .limits import Limit, Stopwatch
from .maxn import MaxN
from .search import Mode, Search
from .table import Table
from .vector_table import VectorTable


@dataclass(frozen=True)
class Solution:
    """Perfect play ends with `margin` for the seat to move; unless the game is `by_margin`, in `plies`."""

    margin: int
    plies: int
    move: str
    nodes: int
    ms: float


@dataclass(frozen=True)
class Line:
    """The moves that max^n plays from a position to the end, and what they bring each seat."""

    moves: tuple[str, ...]
    utilities: tuple[float, ...]
    proved: bool  # if not, it is the best of the lines that are short enough to follow
    nodes: int
    ms: float


def solve_maxn(
    position: VectorPosition, table: VectorTable, interrupted: Callable[[int], bool] | None = None
) -> Line | None:
    """None if the search was interrupted, or best play does not end soon enough to follow."""
    require_moves(position)
    table.clear()
    stopwatch = Stopwatch(Limit(), interrupted)
    walker: VectorPosition = position.copy()  # type: ignore[assignment]  # a copy is of the same class
    moves: list[str] = []
    nodes, proved = 0, True
    # The table may have lost part of the line, so each move is searched for. After the first, that costs little.
    while not (moves and walker.finished()):
        tree = MaxN(walker, table, Mode.EXACT, stopwatch.poll)
        tree.set_par([-math.inf] * position.players)
        tree.run(scores.MOST_PLIES - len(moves))
        if tree.stopped or tree.best_plies is None:
            return None
        nodes, proved = nodes + tree.nodes, proved and tree.settled
        moves.append(walker.move_text(tree.best_move))
        walker.push(tree.best_move)
    utilities = tuple(walker.utility(seat) for seat in range(position.players))
    return Line(tuple(moves), utilities, proved, nodes, stopwatch.elapsed_ms())


def solve(position: Position, table: Table, interrupted: Callable[[int], bool] | None = None) -> Solution | None:
    """None if the search was interrupted, or met lines too long to follow to their end."""
    require_searchable(position)
    table.clear()
    stopwatch = Stopwatch(Limit(), interrupted)
    tree = Search(position, table, Mode.EXACT, stopwatch.poll)
    if not (_narrow(position, tree) if position.plies_left() else _deepen(position, tree)):
        return None
    score = tree.best_score
    move = position.move_text(tree.best_move)
    return Solution(scores.margin_of(score), scores.plies_of(score), move, tree.nodes, stopwatch.elapsed_ms())


def _deepen(position: Position, tree: Search) -> bool:
    """For a game with no known end: look ever deeper until the result is forced."""
    for depth in range(1, scores.MOST_PLIES + 1):
        tree.run(depth, -scores.INFINITE, scores.INFINITE)
        if tree.stopped:
            return False
        if is_solved(position, tree, depth):
            return True
    return scores.is_decisive(tree.best_score)


def _narrow(position: Position, tree: Search) -> bool:
    """Close in on the value with yes-or-no questions, each far cheaper than asking for the value."""
    low, high = -scores.INFINITE, scores.INFINITE
    while low < high:
        target = _question(position, low, high)
        score = tree.run(scores.MOST_PLIES, target - 1, target)
        if not tree.settled:
            return False
        if score >= target:
            low = score
        else:
            high = score
    return True


def _question(position: Position, low: int, high: int) -> int:
    """A score above `low` and at most `high`, to ask "is the value at least this?" about."""
    if position.by_margin:
        # Each answer comes with a bound beyond what was asked, so walk outwards from the draw.
        return low + 1 if low >= 0 else min(high, 1)
    # Whether there is a quick win or loss is cheap to learn, so ask from both ends inwards. A result's
    # rung is how many plies before the last possible one it comes: positive for a win, 0 for a draw.
    top = position.plies_left() + 1

    def rung(score: int) -> int:
        if abs(score) == scores.INFINITE:
            return top if score > 0 else -top
        return scores.margin_of(score) * (top - scores.plies_of(score))

    least, most = rung(low), rung(high)
    asked = (least + most + 1) // 2
    asked = min(asked, least // 2 + 1) if asked <= 0 else max(asked, (most + 1) // 2)
    target = scores.final((asked > 0) - (asked < 0), top - abs(asked))
    return max(low + 1, min(target, high))
