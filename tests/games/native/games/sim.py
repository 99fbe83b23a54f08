"""The game of Sim, from graph theory.

Two players take turns colouring an edge of the complete graph on six vertices, A to F. Whoever completes a
triangle in their own colour loses. Since R(3,3) = 6 there are no draws, unless the option `vertices` is below 6.
"""

import itertools as it
import operator as op
import string
from dataclasses import dataclass
from functools import partial, reduce

from plyhall.games import State

COLOURS = ("red", "blue")


def edges_on(vertices):
    return map("".join, it.combinations(vertices, 2))


def neighbours(graph, vertex):
    incident = filter(lambda edge: vertex in edge, graph)
    return reduce(op.or_, map(set, incident), set()) - {vertex}


def in_triangle(graph, edge):
    """An edge lies in a triangle iff its ends have a common neighbour.

    >>> in_triangle({"AB", "BC", "AC"}, "AB")
    True
    """
    left, right = map(partial(neighbours, graph), edge)
    return not left.isdisjoint(right)


@dataclass(frozen=True)
class Sim(State):
    vertices: int = 6
    mine: frozenset = frozenset()  # edges of the player to move
    theirs: frozenset = frozenset()
    turn: int = 0

    def they_lost(self):
        return any(map(partial(in_triangle, self.theirs), self.theirs))

    def moves(self):
        if self.they_lost():
            return []
        coloured = self.mine | self.theirs
        return list(it.filterfalse(coloured.__contains__, edges_on(string.ascii_uppercase[: self.vertices])))

    def play(self, move):
        return self.__class__(self.vertices, self.theirs, self.mine | {move}, (self.turn + 1) % 2)

    def utility(self, seat):
        return (-1) ** (seat != self.turn) if self.they_lost() else 0

    def __str__(self):
        graphs = {self.turn: self.mine, 1 - self.turn: self.theirs}
        return "\n".join(f"{name}: {' '.join(sorted(graphs[i]))}" for i, name in enumerate(COLOURS))


if __name__ == "__main__":
    import doctest

    doctest.testmod()
