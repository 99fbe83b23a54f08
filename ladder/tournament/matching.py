"""How many pairs can be made at once from those that are allowed: a maximum matching, by Edmonds' algorithm.

A matching grows by one along any path between two unmatched vertices whose edges are in turn outside and inside it.
Such a path is looked for in a tree that grows from an unmatched root. A vertex is *outer* if a path of even length
leads to it. An edge between two outer vertices closes an odd cycle, a *blossom*. One can go round that either way, so
all of it is outer, and from then on it counts as one vertex, its *base*.
"""

from collections import deque
from collections.abc import Mapping, Sequence, Set

Graph = Mapping[int, Set[int]]  # each vertex's neighbours


def most_pairs(graph: Graph, vertices: Sequence[int]) -> int:
    """Return the size of a maximum matching among `vertices`."""
    mates = _greedy_mates(graph, vertices)
    if len(vertices) - len(mates) >= 2:
        among = set(vertices)
        graph = {vertex: among.intersection(graph[vertex]) for vertex in vertices}
        for root in vertices:
            if root not in mates:
                _Tree(graph, mates, root).augment()
    return len(mates) // 2


def _greedy_mates(graph: Graph, vertices: Sequence[int]) -> dict[int, int]:
    """In a large tournament nearly any two may meet, so this leaves few trees to grow, or none."""
    mates: dict[int, int] = {}
    free = set(vertices)
    while free:
        vertex = free.pop()
        if (mate := next(filter(graph[vertex].__contains__, free), None)) is not None:
            free.remove(mate)
            mates[vertex], mates[mate] = mate, vertex
    return mates


class _Tree:
    def __init__(self, graph: Graph, mates: dict[int, int], root: int) -> None:
        self._graph = graph
        self._mates = mates
        self._root = root
        self._base = {vertex: vertex for vertex in graph}
        self._parent: dict[int, int] = {}  # the way back to the root, over an edge that is outside the matching
        self._outer = {root}
        self._unexplored = deque([root])

    def augment(self) -> None:
        """Match the root, if any path allows it."""
        while self._unexplored:
            vertex = self._unexplored.popleft()
            for other in self._graph[vertex]:
                if other in self._outer:
                    if self._base[other] != self._base[vertex]:
                        self._shrink_blossom(vertex, other)
                elif other not in self._parent:
                    self._parent[other] = vertex
                    if other not in self._mates:
                        return self._swap_along_path(other)
                    self._make_outer(self._mates[other])

    def _make_outer(self, vertex: int) -> None:
        if vertex not in self._outer:
            self._outer.add(vertex)
            self._unexplored.append(vertex)

    def _bases_above(self, vertex: int) -> list[int]:
        bases = [self._base[vertex]]
        while bases[-1] != self._root:
            bases.append(self._base[self._parent[self._mates[bases[-1]]]])
        return bases

    def _shrink_blossom(self, a: int, b: int) -> None:
        above_a = set(self._bases_above(a))
        base = next(each for each in self._bases_above(b) if each in above_a)
        swallowed = set()
        for vertex, across in ((a, b), (b, a)):
            while self._base[vertex] != base:
                mate = self._mates[vertex]
                swallowed |= {self._base[vertex], self._base[mate]}
                self._parent[vertex] = across  # the other way round the cycle
                vertex, across = self._parent[mate], mate
        for vertex in self._graph:
            if self._base[vertex] in swallowed:
                self._base[vertex] = base
                self._make_outer(vertex)

    def _swap_along_path(self, end: int | None) -> None:
        while end is not None:
            parent = self._parent[end]
            following = self._mates.get(parent)
            self._mates[end], self._mates[parent] = parent, end
            end = following
