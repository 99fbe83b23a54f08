"""Minimax, alpha-beta and max^n as a textbook gives them: left to right, keeping the first of equal children."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field
from enum import Enum, StrEnum

from .tree import HIGHEST, LOWEST, MAX, Algorithm, Node, Tree, Value, merit

# A node's children with their indexes, in the order in which to try them.
Ordering = Callable[[Node], Iterable[tuple[int, Node]]]


class Order(StrEnum):
    GIVEN = "given"
    BEST = "best"
    WORST = "worst"


class Bound(Enum):
    EXACT = "="
    LOWER_BOUND = "≥"
    UPPER_BOUND = "≤"


@dataclass(slots=True, eq=False)
class Visit:
    """What the search of one node found, and what that took."""

    value: Value
    bound: Bound = Bound.EXACT
    path: tuple[int, ...] = ()
    leaves: int = 0
    nodes: int = 1
    cutoffs: int = 0
    table_hits: int = 0
    recalled: Visit | None = None  # the earlier visit whose answer the table gave
    below: list[Visit] = field(default_factory=list)  # in the order tried; only in the levels that are kept


def as_given(node: Node) -> Iterable[tuple[int, Node]]:
    return ((index, node.child(index)) for index in range(node.width))


class Walk:
    """One search. It keeps the visits of its top `levels`, for drawing.

    With no table, a subtree's counts depend only on its position and its window. So below those levels each is
    worked out once and added in as often as it comes up, and a search of billions of leaves can be counted exactly.
    `literal` turns that off.
    """

    def __init__(
        self, tree: Tree, ordering: Ordering = as_given, *, table: bool = False, levels: int = 0, literal: bool = False
    ) -> None:
        self._prunes = tree.algorithm is Algorithm.ALPHABETA
        self._ordering = ordering
        self._levels = levels
        self._has_table = table
        self._takes_shortcuts = tree.keys_suffice and not table and not literal
        self._counted: dict[Hashable, Visit] = {}
        self.latest: dict[Hashable, Visit] = {}  # by position; with `table`, this is the table

    def visit(self, node: Node, alpha: Value = LOWEST, beta: Value = HIGHEST, ply: int = 0) -> Visit:
        """A value strictly between `alpha` and `beta` is exact. Any other may be only a bound."""
        if not node.width:
            return Visit(node.worth(), leaves=1)
        key = node.key()
        if self._takes_shortcuts and ply > self._levels:
            if (key, alpha, beta) not in self._counted:
                self._counted[key, alpha, beta] = self._expand(node, alpha, beta, ply)
            return self._counted[key, alpha, beta]
        if self._has_table and (known := self.latest.get(key)) and _decides(known, alpha, beta):
            return Visit(known.value, known.bound, known.path, table_hits=1, recalled=known)
        visit = self.latest[key] = self._expand(node, alpha, beta, ply)
        return visit

    def _expand(self, node: Node, alpha: Value, beta: Value, ply: int) -> Visit:
        visit = Visit(())
        tried = 0
        for index, child in self._ordering(node):
            found = self.visit(child, alpha, beta, ply + 1)
            tried += 1
            visit.leaves += found.leaves
            visit.nodes += found.nodes
            visit.cutoffs += found.cutoffs
            visit.table_hits += found.table_hits
            if ply < self._levels:
                visit.below.append(found)
            if tried == 1 or merit(found.value, node.turn) > merit(visit.value, node.turn):
                visit.value, visit.bound, visit.path = found.value, found.bound, (index, *found.path)
            if self._prunes:
                alpha, beta = narrowed(alpha, beta, found.value, node.turn)
                if alpha >= beta:
                    break
        # With every child seen, the value is as sure as the best child's. Otherwise the rest might have been better.
        if tried < node.width:
            visit.cutoffs += 1
            visit.bound = Bound.LOWER_BOUND if node.turn == MAX else Bound.UPPER_BOUND
        return visit


def narrowed(alpha: Value, beta: Value, value: Value, turn: int) -> tuple[Value, Value]:
    """The window once the side to move knows that it can get `value`."""
    return (max(alpha, value), beta) if turn == MAX else (alpha, min(beta, value))


def _decides(known: Visit, alpha: Value, beta: Value) -> bool:
    if known.bound is Bound.EXACT:
        return True
    return known.value >= beta if known.bound is Bound.LOWER_BOUND else known.value <= alpha


def by_hindsight(tree: Tree, order: Order) -> Ordering:
    """Sorts by true values, which no real search knows beforehand. Equal children keep their order."""
    if order is Order.GIVEN:
        return as_given
    oracle = Walk(tree)

    def ordering(node: Node) -> Iterable[tuple[int, Node]]:
        def true_merit(child: tuple[int, Node]) -> tuple[int, float]:
            return merit(oracle.visit(child[1], ply=1).value, node.turn)

        return sorted(as_given(node), key=true_merit, reverse=order is Order.BEST)

    return ordering


class Census:
    """The size of whole subtrees, which is what minimax would visit."""

    def __init__(self, tree: Tree) -> None:
        self._keys_suffice = tree.keys_suffice
        self._known: dict[Hashable, tuple[int, int]] = {}

    def leaves(self, node: Node) -> int:
        return self._size(node)[0]

    def nodes(self, node: Node) -> int:
        return self._size(node)[1]

    def _size(self, node: Node) -> tuple[int, int]:
        if not node.width:
            return 1, 1
        if node.above_leaves():
            return node.width, node.width + 1
        key = node.key() if self._keys_suffice else node
        if key in self._known:
            return self._known[key]
        leaves, nodes = 0, 1
        for index in range(node.width):
            more_leaves, more_nodes = self._size(node.child(index))
            leaves, nodes = leaves + more_leaves, nodes + more_nodes
        if self._keys_suffice:
            self._known[key] = leaves, nodes
        return leaves, nodes
