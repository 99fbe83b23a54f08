"""Minimax, alpha-beta and max^n as a textbook gives them: left to right, keeping the first of equal children."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field
from enum import Enum, StrEnum
from typing import NamedTuple

from .tree import HIGHEST, LOWEST, MAX, Algorithm, Node, Score, Tree, Value, score_for

# Gives a node's children with their indexes, in the order in which to try them.
Ordering = Callable[[Node], Iterable[tuple[int, Node]]]


class Order(StrEnum):
    GIVEN = "given"
    BEST = "best"
    WORST = "worst"


class Bound(Enum):
    EXACT = "="
    LOWER = "≥"
    UPPER = "≤"


@dataclass(slots=True, eq=False)
class Visit:
    """What the search of one node found, and what that took."""

    value: Value
    bound: Bound = Bound.EXACT
    path: tuple[int, ...] = ()  # the child indexes along the best line
    leaves: int = 0
    nodes: int = 1
    cutoffs: int = 0
    table_hits: int = 0
    recalled: "Visit | None" = None  # the earlier visit whose answer the table gave
    children: list["Visit"] = field(default_factory=list)  # in the order tried; only in the levels that are kept

    def decides(self, alpha: Value, beta: Value) -> bool:
        """Say whether this answer also serves in another window."""
        if self.bound is Bound.EXACT:
            return True
        return self.value >= beta if self.bound is Bound.LOWER else self.value <= alpha


def as_given(node: Node) -> Iterable[tuple[int, Node]]:
    return ((index, node.child(index)) for index in range(node.width))


class Search:
    """One search of a tree. It keeps the visits of its top `levels`, for drawing.

    With no table, a subtree's counts depend only on its position and its window. So with `memo`, each subtree below
    those levels is searched once and counted as often as it comes up, and billions of leaves are counted exactly.
    """

    def __init__(
        self, tree: Tree, ordering: Ordering = as_given, *, table: bool = False, levels: int = 0, memo: bool = True
    ) -> None:
        self._prunes = tree.algorithm is Algorithm.ALPHABETA
        self._ordering = ordering
        self._levels = levels
        self._has_table = table
        self._has_memo = memo and tree.keys_suffice and not table
        self._memo: dict[Hashable, Visit] = {}
        self.latest: dict[Hashable, Visit] = {}  # by position; with `table`, this is the table

    def visit(self, node: Node, alpha: Value = LOWEST, beta: Value = HIGHEST, ply: int = 0) -> Visit:
        """Search `node`. A value strictly between `alpha` and `beta` is exact, and any other may be only a bound."""
        if not node.width:
            return Visit(node.value(), leaves=1)
        key = node.key()
        if self._has_memo and ply > self._levels:
            if (key, alpha, beta) not in self._memo:
                self._memo[key, alpha, beta] = self._expand(node, alpha, beta, ply)
            return self._memo[key, alpha, beta]
        if self._has_table and (known := self.latest.get(key)) and known.decides(alpha, beta):
            return Visit(known.value, known.bound, known.path, table_hits=1, recalled=known)
        visit = self.latest[key] = self._expand(node, alpha, beta, ply)
        return visit

    def _expand(self, node: Node, alpha: Value, beta: Value, ply: int) -> Visit:
        visit = Visit(())
        for tried, (index, child) in enumerate(self._ordering(node), 1):
            found = self.visit(child, alpha, beta, ply + 1)
            visit.leaves += found.leaves
            visit.nodes += found.nodes
            visit.cutoffs += found.cutoffs
            visit.table_hits += found.table_hits
            if ply < self._levels:
                visit.children.append(found)
            if tried == 1 or score_for(node.turn, found.value) > score_for(node.turn, visit.value):
                visit.value, visit.bound, visit.path = found.value, found.bound, (index, *found.path)
            if self._prunes:
                alpha, beta = narrowed(alpha, beta, found.value, node.turn)
                if alpha >= beta:
                    if tried < node.width:  # the rest might have been better still, so the value is only a bound
                        visit.cutoffs += 1
                        visit.bound = sure_bound(node.turn)
                    break
        return visit


def narrowed(alpha: Value, beta: Value, value: Value, turn: int) -> tuple[Value, Value]:
    """Return the window once the side to move knows that it can get `value`."""
    return (max(alpha, value), beta) if turn == MAX else (alpha, min(beta, value))


def sure_bound(turn: int) -> Bound:
    """Return what the best child so far says of its parent, whose other children can only improve on it."""
    return Bound.LOWER if turn == MAX else Bound.UPPER


def by_true_value(tree: Tree, order: Order) -> Ordering:
    """Order children by their true values, which no real search knows beforehand. Equal ones keep their order."""
    if order is Order.GIVEN:
        return as_given
    oracle = Search(tree)

    def ordering(node: Node) -> Iterable[tuple[int, Node]]:
        def true_score(child: tuple[int, Node]) -> Score:
            return score_for(node.turn, oracle.visit(child[1], ply=1).value)

        return sorted(as_given(node), key=true_score, reverse=order is Order.BEST)

    return ordering


class Size(NamedTuple):
    leaves: int
    nodes: int


def size_of(tree: Tree, node: Node, known: dict[Hashable, Size]) -> Size:
    """Count the whole subtree of `node`, which is what minimax would visit. `known` keeps sizes between calls."""
    if not node.width:
        return Size(leaves=1, nodes=1)
    if node.is_above_leaves:
        return Size(leaves=node.width, nodes=node.width + 1)
    key = node.key() if tree.keys_suffice else None
    if key in known:
        return known[key]
    sizes = [size_of(tree, child, known) for _, child in as_given(node)]
    size = Size(leaves=sum(each.leaves for each in sizes), nodes=1 + sum(each.nodes for each in sizes))
    if key is not None:
        known[key] = size
    return size
