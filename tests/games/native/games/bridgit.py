"""Bridg-It (Gale's game).

Two grids of posts are interleaved. On your turn, build a bridge between two neighbouring posts of your own. Bridges
may not cross. The first player has to link the bottom to the top, the second the left to the right. There is always
exactly one winner.
"""

import heapq
from collections import defaultdict
from dataclasses import dataclass, field, replace

from plyhall.games import State, View

INFINITY = float("inf")


class Graph:
    """An undirected weighted graph, stored as adjacency lists."""

    def __init__(self):
        self._edges = defaultdict(list)

    def add_edge(self, u, v, weight=1):
        self._edges[u].append((v, weight))
        self._edges[v].append((u, weight))

    def shortest_path(self, sources, is_goal):
        """Run Dijkstra's algorithm.

        Args:
            sources: The vertices to start from.
            is_goal: A predicate on vertices.

        Returns:
            The distance to the nearest goal, or INFINITY if there is no path.
        """
        distance = {source: 0 for source in sources}
        queue = [(0, source) for source in sources]
        heapq.heapify(queue)
        while queue:
            cost, u = heapq.heappop(queue)
            if is_goal(u):
                return cost
            if cost > distance[u]:
                continue
            for v, weight in self._edges[u]:
                if cost + weight < distance.get(v, INFINITY):
                    distance[v] = cost + weight
                    heapq.heappush(queue, (distance[v], v))
        return INFINITY


@dataclass(frozen=True)
class BridgIt(State):
    """The board is a (2n+1) x (2n+1) grid. Posts are where x + y is odd, and gaps are where it is even."""

    n: int = 4
    bridges: tuple = field(default_factory=lambda: (frozenset(), frozenset()))
    turn: int = 0

    @staticmethod
    def _encode(x, y):
        return "{0}{1}".format(chr(ord("a") + x), y + 1)

    @staticmethod
    def _decode(move):
        return ord(move[0]) - ord("a"), int(move[1:]) - 1

    def _gaps(self):
        inner = range(1, 2 * self.n)
        return [(x, y) for y in inner for x in inner if (x + y) % 2 == 0]

    def _bridges_needed(self, player):
        """Returns how many more bridges the player has to build."""
        graph = Graph()
        for x, y in self._gaps():
            if (x, y) in self.bridges[1 - player]:
                continue
            weight = int((x, y) not in self.bridges[player])
            if player == 1:
                x, y = y, x  # By symmetry, both players can be treated as going upwards.
            if x % 2 == 1:
                graph.add_edge((x, y - 1), (x, y + 1), weight=weight)
            else:
                graph.add_edge((x - 1, y), (x + 1, y), weight=weight)
        bottom = [(x, 0) for x in range(1, 2 * self.n, 2)]
        return graph.shortest_path(bottom, is_goal=lambda post: post[1] == 2 * self.n)

    def moves(self):
        if self._bridges_needed(1 - self.turn) == 0:
            return []
        built = frozenset.union(*self.bridges)
        return [self._encode(*gap) for gap in self._gaps() if gap not in built]

    def play(self, move):
        bridges = list(self.bridges)
        bridges[self.turn] |= {self._decode(move)}
        return replace(self, bridges=tuple(bridges), turn=1 - self.turn)

    def utility(self, seat):
        return 1 if self._bridges_needed(seat) == 0 else -1

    def evaluate(self, seat):
        mine, theirs = (min(self._bridges_needed(player), self.n**2) for player in (seat, 1 - seat))
        return theirs - mine

    def view(self):
        width = 2 * self.n + 1
        grid = [[x % 2 ^ 1 if (x + y) % 2 else None for x in range(width)] for y in range(width)]
        for player, bridges in enumerate(self.bridges):
            for x, y in bridges:
                grid[y][x] = "|" if x % 2 != player else "-"
        grid.reverse()
        return View(grid)
