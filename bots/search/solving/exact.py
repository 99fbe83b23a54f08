"""Drives the two tree searches until their result is proved, or their lines grow too long to follow."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from ....games.fast.position import Position
from ....games.fast.vector import VectorPosition
from .. import scores
from ..alphabeta import Mode, Search
from ..deepening import is_solved, require_moves, require_searchable, sharpen_if_needed
from ..multiplayer.deepening import is_decided
from ..multiplayer.maxn import MaxN
from ..multiplayer.vector_table import VectorTable
from ..parallel.team import Team
from ..stopping import Limit, Stopwatch
from ..table import TranspositionTable


@dataclass(frozen=True)
class ExactResult:
    """Play ends with `margin` for the seat to move; unless the game is `by_margin`, in `plies`.

    If it is not `proved`, a win is only the least that the seat can get, a loss the most, and 0 says nothing.
    """

    proved: bool
    margin: float  # in the game's own units
    plies: int | None  # None where the end is too far to count
    move: str | None
    nodes: int


@dataclass(frozen=True)
class Variation:
    """The moves from a position to the end, and what they bring each seat."""

    proved: bool  # if not, it is the best of the lines that could be followed to an end
    moves: tuple[str, ...]
    utilities: tuple[float, ...]
    is_endless: bool = False  # whether best play need never end. Then there is only its first move


def search_alphabeta(
    position: Position,
    table: TranspositionTable,
    poll: Callable[[int], int] | None = None,
    on_bound: Callable[[ExactResult], None] = lambda _: None,
    team: Team | None = None,
) -> ExactResult:
    """Solve a zero-sum game for two. `on_bound` is told of a forced win or loss that may yet turn out bigger."""
    require_searchable(position)
    table.clear()
    tree = Search(position, table, Mode.EXACT, poll or Stopwatch(Limit()).poll)
    if team is not None:
        tree.share(team.marks, team)
    if position.plies_left():
        return _result(tree, proved=_narrow(position, tree))
    # With no known end, look ever deeper.
    for depth in range(1, scores.MOST_PLIES + 1):
        tree.run(depth, -scores.INFINITE, scores.INFINITE)
        if tree.stopped:
            break
        margin = scores.margin_of(tree.best_score)
        if is_solved(tree, depth):
            return _result(tree, proved=True)
        if margin and not tree.position.is_blurred(margin):
            on_bound(_result(tree, proved=False))
        sharpen_if_needed(tree)
    return ExactResult(False, 0, None, None, tree.nodes)


def search_maxn(
    position: VectorPosition, table: VectorTable, poll: Callable[[int], int] | None = None
) -> tuple[Variation | None, int]:
    """Return the line, or None if best play does not end soon enough to follow; and the nodes that it took."""
    require_moves(position)
    table.clear()
    current: VectorPosition = position.copy()  # type: ignore[assignment]  # a copy is of the same class
    poll = poll or Stopwatch(Limit()).poll
    moves: list[str] = []
    nodes, proved = 0, True
    # A seat that plays alone may find all that it can get at a lesser depth.
    trials = [1, 2, 4, 8, 16, 32, 64, 128] if position.players == 1 and position.max_utility() < math.inf else []
    # The table may have lost part of the line, so each move is searched for. After the first, that costs little.
    while not (moves and current.finished()):
        tree = MaxN(current, table, Mode.EXACT, poll)
        tree.prefers_endings = True
        deepest = scores.MOST_PLIES - len(moves)
        for depth in [*(each for each in trials if each < deepest), deepest]:
            tree.run(depth)
            if tree.stopped or is_decided(tree):
                break
        nodes += tree.nodes
        if tree.stopped or tree.best_plies is None:
            return None, nodes
        proved = proved and is_decided(tree)
        moves.append(current.move_text(tree.best_move))
        current.push(tree.best_move)
    return Variation(proved, tuple(moves), tuple(current.utility(seat) for seat in range(position.players))), nodes


def _result(tree: Search, proved: bool) -> ExactResult:
    position, score = tree.position, tree.best_score
    margin = position.shown_margin(scores.margin_of(score))
    return ExactResult(proved, margin, scores.known_plies(score), position.move_text(tree.best_move), tree.nodes)


def _narrow(position: Position, tree: Search) -> bool:
    """Close in on the value with null-window searches, each far cheaper than one that asks for the value."""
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
    """Return a score above `low` and at most `high`, to ask "is the value at least this?" about."""
    if position.by_margin:
        # Each answer comes with a bound beyond what was asked, so walk outwards from the draw.
        return low + 1 if low >= 0 else min(high, 1)
    # Whether there is a quick win or loss is cheap to learn, so ask from both ends inwards. A result's
    # rank is how many plies before the last possible one it comes: positive for a win, 0 for a draw.
    top = position.plies_left() + 1

    def rank(score: int) -> int:
        if abs(score) == scores.INFINITE:
            return top if score > 0 else -top
        return scores.margin_of(score) * (top - scores.plies_of(score))

    least, most = rank(low), rank(high)
    asked = (least + most + 1) // 2
    asked = min(asked, least // 2 + 1) if asked <= 0 else max(asked, (most + 1) // 2)
    target = scores.final((asked > 0) - (asked < 0), top - abs(asked))
    return max(low + 1, min(target, high))
