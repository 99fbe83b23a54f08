"""The same position searched again and again, with one more technique each time, to count what each saves."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from ...games import State
from ...games.contract import open_moves
from ...games.user.adapter import position_of
from ..search.alphabeta import Mode
from ..search.deepening import think
from ..search.stopping import Limit
from ..search.table import TranspositionTable
from .position import PositionLimit, TooBig, estimate_nodes, game_tree
from .searches import Ordering, Search, Visit, as_given, size_of
from .tree import DEEPEST, Algorithm, Bounds, Node, Tree, Value, score_for

_WORTH_COUNTING = 10**7  # a tree that is estimated at more nodes than this is not counted
_TABLE_MIB = 16
_COMPILED_FACTOR = 20  # how many more nodes the bots' own search is allowed, being far faster


@dataclass(frozen=True)
class Cost:
    positions: int | None  # None if there were too many to search
    value: Value | None = None
    move: str | None = None
    estimated: bool = False


Step = tuple[str, str, Cost]  # its name, its label and its cost


@dataclass(frozen=True)
class _Pruning:
    algorithm: Algorithm = Algorithm.ALPHABETA
    bounds: Bounds | None = None

    def tree(self, state: State, depth: int | None, limit: PositionLimit) -> Tree:
        """Take the bounds on trust, so that checking them counts towards no step."""
        tree = game_tree(state, depth, Algorithm.ALPHABETA, limit=limit)
        return replace(tree, algorithm=self.algorithm, bounds=self.bounds)


def measure_savings(state: State, depth: int, most: int) -> Iterator[Step]:
    """Search a game without chance. No one search may make more than `most` positions."""
    pruning, depths = _Pruning(), range(1, depth + 1)
    yield "minimax", "Minimax to the end of the game", _minimax(state, None, most)
    yield "depth", f"Stop at depth {depth} and evaluate", _minimax(state, depth, most)
    yield "alphabeta", "+ alpha-beta pruning", _unordered(state, depth, pruning, most) or Cost(None)
    yield "ordering", "+ moves ordered by evaluation", _ordered(state, [depth], pruning, most, table=False)
    yield "deepening", "+ iterative deepening", _ordered(state, depths, pruning, most, table=False)
    yield "table", "+ transposition table", _ordered(state, depths, pruning, most, table=True)
    yield "search", "The bots' own search", _bots_search(state, depth, most)


def measure_savings_with_chance(state: State, depth: int, most: int, note: Callable[[str], None]) -> Iterator[Step]:
    """Do the same for a game with chance. If Star1 and Star2 have no bounds, they are left out, and `note` is told why.

    The bots' own search has no step. It reuses deeper results from its table, which would give it another value.
    """
    pruning, depths = _Pruning(), range(1, depth + 1)
    yield "depth", f"Expectiminimax to depth {depth}", _minimax(state, depth, most)
    yield "alphabeta", "+ alpha-beta between rolls", _unordered(state, depth, pruning, most) or Cost(None)
    try:
        checked = game_tree(state, depth, Algorithm.STAR1, limit=PositionLimit(most))
    except TooBig:  # the bounds could not be held against every leaf
        yield "star1", "+ Star1", Cost(None)
        return
    if checked.bounds:
        pruning = _Pruning(Algorithm.STAR1, checked.bounds)
        yield "star1", "+ Star1", _unordered(state, depth, pruning, most) or Cost(None)
    yield "ordering", "+ moves ordered by evaluation", _ordered(state, [depth], pruning, most, table=False)
    if checked.bounds:
        pruning = _Pruning(Algorithm.STAR2, checked.bounds)
        yield "star2", "+ Star2", _ordered(state, [depth], pruning, most, table=False)
    yield "deepening", "+ iterative deepening", _ordered(state, depths, pruning, most, table=False)
    yield "table", "+ transposition table", _ordered(state, depths, pruning, most, table=True)
    if not checked.bounds:
        note(checked.about_bounds)


def _minimax(state: State, depth: int | None, most: int) -> Cost:
    estimate = estimate_nodes(state, depth or DEEPEST)
    cost = _unordered(state, depth, _Pruning(Algorithm.MINIMAX), most) if estimate <= _WORTH_COUNTING else None
    return cost or Cost(estimate, estimated=True)


def _unordered(state: State, depth: int | None, pruning: _Pruning, most: int) -> Cost | None:
    tree = pruning.tree(state, depth, PositionLimit(most))
    with suppress(TooBig):
        if depth is None:  # its values are results, which the other rows' estimates cannot be compared with
            return Cost(size_of(tree, tree.root, {}).nodes)
        visit = Search(tree).visit(tree.root)
        return Cost(visit.nodes, visit.value, _best_move(state, visit))
    return None


def _ordered(state: State, depths: Sequence[int], pruning: _Pruning, most: int, *, table: bool) -> Cost:
    """Count every position that is made: those made only to be sorted, and those of the earlier depths too."""
    limit = PositionLimit(most)
    search = None
    with suppress(TooBig):
        for depth in depths:
            tree = pruning.tree(state, depth, limit)
            limit.made += 1  # the root
            search = Search(tree, _by_evaluation(search), table=table, memo=False)
            visit = search.visit(tree.root)
        return Cost(limit.made, visit.value, _best_move(state, visit))
    return Cost(None)


def _best_move(state: State, visit: Visit) -> str | None:
    """There is none where a roll is due."""
    return open_moves(state)[visit.path[0]] if visit.path else None


def _bots_search(state: State, depth: int, most: int) -> Cost:
    limit = Limit(depth=depth, nodes=most * _COMPILED_FACTOR)
    report = think(position_of(state), limit, TranspositionTable(_TABLE_MIB), mode=Mode.PLAIN)
    if report.depth < depth and not report.proved:
        return Cost(None)
    if report.win_in is None:
        return Cost(report.nodes, ((0, report.score),), report.move)
    rank = 1 if report.win_in > 0 else -1
    return Cost(report.nodes, ((rank, report.margin or rank),), report.move)


def _by_evaluation(earlier: Search | None) -> Ordering:
    """Try first the move that `earlier`, one ply shallower, found best. The rest are made only if it cuts nothing."""

    def ordering(node: Node) -> Iterator[tuple[int, Node]]:
        known = earlier.latest.get(node.key()) if earlier else None
        first = known.path[0] if known else None
        if first is not None:
            yield first, node.child(first)
        if node.is_above_leaves:  # sorting these would evaluate every leaf that a cutoff could spare
            yield from as_given(node)
            return
        rest = [(index, node.child(index)) for index in range(node.width) if index != first]
        yield from sorted(rest, key=lambda child: score_for(node.turn, child[1].value()), reverse=True)

    return ordering
