"""Minimax, alpha-beta and max^n as a textbook gives them: left to right, keeping the first of equal children.

Each takes the average at a chance node, which makes minimax into expectiminimax. Ballard's Star1 and Star2 are
alpha-beta with cutoffs at chance nodes too.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cache
from itertools import chain
from typing import NamedTuple

from .chance import Average, average_of
from .tree import (
    CHANCE,
    HIGHEST,
    LOWEST,
    MAX,
    MIN,
    Algorithm,
    Bound,
    Bounds,
    Node,
    Score,
    Tree,
    Value,
    score_for,
    value_of,
)

# Gives a node's children with their indexes, in the order in which to try them.
Ordering = Callable[[Node], Iterable[tuple[int, Node]]]


class Order(StrEnum):
    GIVEN = "given"
    BEST = "best"
    WORST = "worst"


@dataclass(slots=True, eq=False)
class Visit:
    """What the search of one node found, and what that took."""

    value: Value
    bound: Bound = Bound.EXACT
    path: tuple[int, ...] = ()  # the child indexes along the best line, which ends at a chance node
    leaves: int = 0
    nodes: int = 1
    cutoffs: int = 0
    chance_cutoffs: int = 0  # those of `cutoffs` that are at chance nodes
    table_hits: int = 0
    recalled: "Visit | None" = None  # the earlier visit whose answer the table gave
    children: list["Visit"] = field(default_factory=list)  # in the order tried; only in the levels that are kept
    looks: list["Look"] = field(default_factory=list)  # at a chance node, in place of `children`

    def add_counts(self, below: "Visit") -> None:
        self.leaves += below.leaves
        self.nodes += below.nodes
        self.cutoffs += below.cutoffs
        self.chance_cutoffs += below.chance_cutoffs
        self.table_hits += below.table_hits

    def by_place(self) -> dict[int, "Visit"]:
        """Return the last visit of each child that has one, by the child's place from the left."""
        return dict(enumerate(self.children)) | {look.index: look.found for look in self.looks}

    def decides(self, alpha: Value, beta: Value) -> bool:
        """Say whether this answer also serves in another window."""
        if self.bound is Bound.EXACT:
            return True
        return self.value >= beta if self.bound is Bound.LOWER else self.value <= alpha


@dataclass(frozen=True)
class Look:
    """One search of an outcome. That which follows a probe goes on from it, and includes its counts."""

    index: int
    found: Visit
    is_probe: bool = False


class _Probe(NamedTuple):
    """A node's search, stopped after its first child."""

    first: Visit
    children: Iterator[tuple[int, Node]]  # all of them, the first too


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
        self._prunes = tree.algorithm.prunes
        self._probes = tree.algorithm is Algorithm.STAR2
        self._bounds = tree.bounds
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
        if node.turn != CHANCE:
            return self._choose(node, alpha, beta, ply)
        if self._bounds:
            visit, looks = self._star(node, Average(node.odds, self._bounds), alpha, beta, ply)
        else:  # any one outcome could outweigh all the others, so each needs its exact value
            looks = [Look(index, self.visit(child, ply=ply + 1)) for index, child in as_given(node)]
            visit = Visit(average_of(node.odds, [look.found.value for look in looks]))
        for found in {look.index: look.found for look in looks}.values():
            visit.add_counts(found)
        if ply < self._levels:
            visit.looks = looks
        return visit

    def _choose(self, node: Node, alpha: Value, beta: Value, ply: int, probe: _Probe | None = None) -> Visit:
        visit = Visit(())
        for tried, (index, child) in enumerate(probe.children if probe else self._ordering(node), 1):
            found = probe.first if probe and tried == 1 else self.visit(child, alpha, beta, ply + 1)
            visit.add_counts(found)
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

    def _star(self, node: Node, average: Average, alpha: Value, beta: Value, ply: int) -> tuple[Visit, list[Look]]:
        """Star1 searches the outcomes until the average must lie outside the window. Star2 probes them all first."""
        outcome = cache(node.child)
        looks: list[Look] = []
        probes: dict[int, _Probe] = {}
        unfinished = set(range(node.width))
        for is_probing in (True, False) if self._probes else (False,):
            for index in sorted(unfinished):
                if outside := average.outside(alpha, beta):
                    return Visit(*outside, cutoffs=1, chance_cutoffs=1), looks
                child, window = outcome(index), average.window(index, alpha, beta)
                if is_probing and not _probe_can_cut(child, average.bounds, alpha, beta):
                    continue
                if is_probing and child.width > 1 and not (self._has_table and child.key() in self.latest):
                    found, probes[index] = self._probe(child, average.bounds, *window, ply + 1)
                else:
                    unfinished.remove(index)
                    if index in probes:
                        found = self.latest[child.key()] = self._choose(child, *window, ply + 1, probes[index])
                    else:
                        found = self.visit(child, *window, ply + 1)
                average.learn(index, found.value, found.bound)
                looks.append(Look(index, found, is_probe=index in unfinished))
        outside = average.outside(alpha, beta) if average.low < average.high else None
        return Visit(*outside) if outside else Visit(value_of(average.low)), looks

    def _probe(self, node: Node, bounds: Bounds, alpha: Value, beta: Value, ply: int) -> tuple[Visit, _Probe]:
        """Search only the first child. The side to move can get that much, so it bounds the node."""
        children = iter(self._ordering(node))
        index, child = next(children)
        first = self.visit(child, alpha, beta, ply + 1)
        visit = Visit(first.value, sure_bound(node.turn), children=[first] if ply < self._levels else [])
        if first.bound not in (Bound.EXACT, visit.bound):  # a bound the other way says nothing of the node
            visit.value = value_of(bounds.low if node.turn == MAX else bounds.high)
        visit.add_counts(first)
        return visit, _Probe(first, chain([(index, child)], children))


def _probe_can_cut(outcome: Node, bounds: Bounds, alpha: Value, beta: Value) -> bool:
    """A probe of MAX can only lift the average to beta, and one of MIN only bring it down to alpha."""
    can_cut = {MAX: beta < value_of(bounds.high), MIN: alpha > value_of(bounds.low), CHANCE: False}
    return can_cut[outcome.turn] if outcome.width else any(can_cut.values())


def narrowed(alpha: Value, beta: Value, value: Value, turn: int) -> tuple[Value, Value]:
    """Return the window once the side to move knows that it can get `value`."""
    return (max(alpha, value), beta) if turn == MAX else (alpha, min(beta, value))


def sure_bound(turn: int) -> Bound:
    """Return what the best child so far says of its parent, whose other children can only improve on it."""
    return Bound.LOWER if turn == MAX else Bound.UPPER


def by_true_value(tree: Tree, order: Order) -> Ordering:
    """Order moves by their true values, which no real search knows beforehand. Equal ones keep their order."""
    if order is Order.GIVEN:
        return as_given
    oracle = Search(tree)

    def ordering(node: Node) -> Iterable[tuple[int, Node]]:
        def true_score(child: tuple[int, Node]) -> Score:
            return score_for(node.turn, oracle.visit(child[1], ply=1).value)

        if node.turn == CHANCE:
            return as_given(node)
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
