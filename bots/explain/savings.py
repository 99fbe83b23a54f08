"""The same position searched again and again, with one more technique each time, to count what each saves."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace

from ...games import State
from ...games.contract import open_moves
from ...games.user.adapter import position_of
from ..search.alphabeta import Mode
from ..search.deepening import think
from ..search.stopping import Limit
from ..search.table import TranspositionTable
from .position import Effort, estimate_nodes, game_tree
from .searches import Census, Ordering, Visit, Walk, as_given
from .tree import DEEPEST, Algorithm, Node, TooBig, Tree, Value, merit

_WORTH_COUNTING = 10**7  # a tree that is estimated at more nodes than this is not counted
_TABLE_MIB = 16
_COMPILED_FACTOR = 20  # how many more nodes the bots' own search is allowed, being far faster


@dataclass(frozen=True)
class Saving:
    step: str
    label: str
    positions: int | None  # None if there were too many to search
    estimated: bool = False
    value: Value | None = None
    move: str | None = None


class Savings:
    """`most` is how many positions any one search may make."""

    def __init__(self, state: State, depth: int, most: int) -> None:
        self._state, self._depth, self._most = state, depth, most
        self.tree = self._tree(depth)

    def measure(self) -> Iterator[Saving]:
        yield self._minimax("minimax", "Minimax to the end of the game", None)
        yield self._minimax("depth", f"Stop at depth {self._depth} and evaluate", self._depth)
        steps: list[tuple[str, str, Callable[[], tuple[int, Visit]]]] = [
            ("alphabeta", "+ alpha-beta pruning", self._prune),
            ("ordering", "+ moves ordered by evaluation", lambda: self._order([self._depth], table=False)),
            ("deepening", "+ iterative deepening", lambda: self._order(range(1, self._depth + 1), table=False)),
            ("table", "+ transposition table", lambda: self._order(range(1, self._depth + 1), table=True)),
        ]
        for step, label, search in steps:
            try:
                positions, visit = search()
            except TooBig:
                yield Saving(step, label, None)
            else:
                yield Saving(step, label, positions, False, visit.value, self._move(visit))
        yield self._bots_search()

    def _tree(self, depth: int | None, effort: Effort | None = None) -> Tree:
        return game_tree(self._state, depth, Algorithm.ALPHABETA, effort=effort or Effort(self._most))

    def _move(self, visit: Visit) -> str:
        return open_moves(self._state)[visit.path[0]]

    def _minimax(self, step: str, label: str, depth: int | None) -> Saving:
        estimate = estimate_nodes(self._state, depth or DEEPEST)
        if estimate <= _WORTH_COUNTING:
            try:
                tree = replace(self._tree(depth), algorithm=Algorithm.MINIMAX)
                if depth is None:  # its values are results, which the other rows' estimates cannot be compared with
                    return Saving(step, label, Census(tree).nodes(tree.root))
                visit = Walk(tree).visit(tree.root)
                return Saving(step, label, visit.nodes, False, visit.value, self._move(visit))
            except TooBig:
                pass
        return Saving(step, label, estimate, estimated=True)

    def _prune(self) -> tuple[int, Visit]:
        tree = self._tree(self._depth)
        visit = Walk(tree).visit(tree.root)
        return visit.nodes, visit

    def _order(self, depths: Iterable[int], table: bool) -> tuple[int, Visit]:
        """Every position that is made counts: those made only to be sorted, and those of the earlier depths."""
        effort = Effort(self._most)
        earlier: Walk | None = None
        for depth in depths:
            tree = self._tree(depth, effort)
            effort.spent += 1  # the root
            walk = Walk(tree, _by_evaluation(earlier), table=table, literal=True)
            visit, earlier = walk.visit(tree.root), walk
        return effort.spent, visit

    def _bots_search(self) -> Saving:
        step, label = "search", "The bots' own search"
        limit = Limit(depth=self._depth, nodes=self._most * _COMPILED_FACTOR)
        report = think(position_of(self._state), limit, TranspositionTable(_TABLE_MIB), mode=Mode.PLAIN)
        if report.depth < self._depth and not report.proved:
            return Saving(step, label, None)
        if report.win_in is None:
            return Saving(step, label, report.nodes, False, ((0, report.score),), report.move)
        sign = 1 if report.win_in > 0 else -1
        return Saving(step, label, report.nodes, False, ((sign, report.margin or sign),), report.move)


def _by_evaluation(earlier: Walk | None) -> Ordering:
    """First the move that `earlier`, one ply shallower, found best. Only if that brings no cutoff are the rest made."""

    def ordering(node: Node) -> Iterator[tuple[int, Node]]:
        known = earlier.latest.get(node.key()) if earlier else None
        if known:
            yield known.path[0], node.child(known.path[0])
        if node.above_leaves():  # sorting these would evaluate every leaf that a cutoff could spare
            yield from as_given(node)
            return
        rest = [(index, node.child(index)) for index in range(node.width) if not known or index != known.path[0]]
        yield from sorted(rest, key=lambda child: merit(child[1].worth(), node.turn), reverse=True)

    return ordering
