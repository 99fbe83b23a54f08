"""Retrograde analysis: lists every position that can be reached, and works back from the endings.

Unlike a tree search it follows lines of any length, and is not led round in circles. But it prunes nothing, so it is
only for a game whose positions fit in memory.
"""

from __future__ import annotations

import heapq
import statistics
from collections import deque
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from hashlib import blake2b

from ....games import State
from ....games.contract import chances_of, open_moves, played, position_key, turn_of, utilities_of
from .exact import Variation

# Rough sizes, with the states that wait to be expanded.
_POSITION_BYTES, _MOVE_BYTES = 1000, 100
# The states of an endless game often grow with every move, so the bound on memory alone would be met too slowly.
LONGEST_LINE = 10_000


@dataclass(eq=False, slots=True)
class Node:
    turn: int
    chances: Mapping[str, float]  # empty unless a roll is due
    children: dict[str, Node] = field(default_factory=dict)  # by move
    parents: list[tuple[Node, str]] = field(default_factory=list)
    utilities: tuple[float, ...] = ()  # of an ending


@dataclass(frozen=True, slots=True)
class _Value:
    utilities: tuple[float, ...]
    plies: int = 0
    move: str | None = None

    def after(self, move: str) -> _Value:
        return _Value(self.utilities, self.plies + 1, move)


@dataclass(frozen=True)
class Graph:
    root: Node
    endings: list[Node]
    size: int


def list_positions(start: State, most_bytes: int, on_position: Callable[[int], object]) -> Graph | None:
    """Return None if they do not fit in `most_bytes`. `on_position` is told how many have been found so far."""
    nodes: dict[bytes, Node] = {}
    waiting: deque[tuple[Node, State, int]] = deque()
    endings: list[Node] = []
    moves = 0

    def node_of(state: State, ply: int) -> Node:
        key = blake2b(position_key(state, start), digest_size=16).digest()
        if key not in nodes:
            nodes[key] = Node(turn_of(state), chances_of(state))
            waiting.append((nodes[key], state, ply))
        return nodes[key]

    root = node_of(start, 0)
    while waiting:
        node, state, ply = waiting.popleft()
        if ply > LONGEST_LINE or len(nodes) * _POSITION_BYTES + moves * _MOVE_BYTES > most_bytes:
            return None
        on_position(len(nodes))
        for move in open_moves(state):
            node.children[move] = node_of(played(state, move), ply + 1)
        for move, child in node.children.items():
            child.parents.append((node, move))
        moves += len(node.children)
        if not node.children:
            node.utilities = utilities_of(state)
            endings.append(node)
    return Graph(root, endings, len(nodes))


def best_play(graph: Graph) -> Variation | None:
    """The line of max^n, in which each seat makes its own utility the highest. None if play can go in a circle.

    The line stops at a roll, and its utilities are then the expected ones.
    """
    values = {node: _Value(node.utilities) for node in graph.endings}
    unknown: dict[Node, int] = {}  # how many of a node's children have no value yet
    ready = list(graph.endings)
    while ready:
        for parent, _ in ready.pop().parents:
            unknown[parent] = unknown.get(parent, len(parent.children)) - 1
            if not unknown[parent]:
                values[parent] = _average(parent, values) if parent.chances else _choice(parent, values)
                ready.append(parent)
    return _line(graph.root, values, proved=True)


def best_forced_ending(graph: Graph, seat: int, resisted: bool) -> Variation | None:
    """The best ending that `seat` can make sure of, by the shortest way. None if it can make sure of none.

    If it is `resisted`, the other seats do their worst, and otherwise they help. Values spread back from the best
    endings first. So the first that reaches a position is the best there, and the last is the worst.
    """
    values: dict[Node, _Value] = {}
    unknown: dict[Node, int] = {}
    heap: list[tuple[float, int, int, Node]] = []

    def settle(node: Node, value: _Value) -> None:
        values[node] = value
        heapq.heappush(heap, (-value.utilities[seat], value.plies, len(values), node))

    for node in graph.endings:
        settle(node, _Value(node.utilities))
    while heap:
        child = heapq.heappop(heap)[-1]
        for parent, move in child.parents:
            unknown[parent] = unknown.get(parent, len(parent.children)) - 1
            if parent not in values and (parent.turn == seat or not resisted or not unknown[parent]):
                settle(parent, values[child].after(move))
    return _line(graph.root, values, proved=False)


def _average(node: Node, values: dict[Node, _Value]) -> _Value:
    weights = node.chances.values()
    by_seat = zip(*(values[node.children[outcome]].utilities for outcome in node.chances), strict=True)
    return _Value(tuple(statistics.fmean(utilities, weights) for utilities in by_seat))


def _choice(node: Node, values: dict[Node, _Value]) -> _Value:
    """Take the first of the mover's best moves, as `MaxN` does. It hastens an ending unless it loses there."""
    options = [values[child].after(move) for move, child in node.children.items()]
    utilities = max(options, key=lambda each: each.utilities[node.turn]).utilities
    slowest_or_quickest = max if max(utilities) > utilities[node.turn] else min
    return slowest_or_quickest((each for each in options if each.utilities == utilities), key=lambda each: each.plies)


def _line(root: Node, values: dict[Node, _Value], proved: bool) -> Variation | None:
    if root not in values:
        return None
    node, moves = root, []
    while (move := values[node].move) is not None:
        moves.append(move)
        node = node.children[move]
    return Variation(proved, tuple(moves), values[root].utilities)
