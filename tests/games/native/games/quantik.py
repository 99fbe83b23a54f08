"""Quantik.

Each player owns two each of four shapes, W X Y Z, and in turn places one on a 4x4 grid. A shape may not go in a row,
column or quadrant in which the *opponent* has that shape. Whoever completes a row, column or quadrant of four
different shapes (of any owners) wins. A player with no placement loses.
"""

from dataclasses import dataclass
from functools import cached_property
from itertools import product

from plyhall.games import State

Σ = "WXYZ"
FILES, RANKS = "abcd", "1234"


def block(files, ranks):
    return frozenset(map("".join, product(files, ranks)))


CELLS = block(FILES, RANKS)
ZONES = (
    [block(f, RANKS) for f in FILES]
    + [block(FILES, r) for r in RANKS]
    + [block(f, r) for f, r in product(("ab", "cd"), ("12", "34"))]
)
# N(c) is the union of all zones containing c
N = {c: frozenset().union(*(Z for Z in ZONES if c in Z)) for c in sorted(CELLS)}


@dataclass(frozen=True)
class Quantik(State):
    """A position is a set P of triples (cell, shape, owner)."""

    P: frozenset = frozenset()

    @property
    def turn(self):
        return len(self.P) % 2

    @cached_property
    def shape_at(self):
        return {c: s for c, s, _ in self.P}

    def cells_of(self, shape, owner):
        return {c for c, s, o in self.P if (s, o) == (shape, owner)}

    def complete(self):
        return any({self.shape_at.get(c) for c in Z} == set(Σ) for Z in ZONES)

    def moves(self):
        if self.complete():
            return []
        empty = CELLS.difference(self.shape_at)
        return sorted(
            f"{s}@{c}"
            for s in Σ
            if len(self.cells_of(s, self.turn)) < 2
            for c in empty
            if N[c].isdisjoint(self.cells_of(s, 1 - self.turn))
        )

    def play(self, move):
        s, _, c = move.partition("@")
        return type(self)(self.P | {(c, s, self.turn)})

    def utility(self, seat):
        # in both endings, the last player to place is the winner
        return (1, -1)[seat == self.turn]

    def __str__(self):
        glyph = {c: s.lower() if o else s for c, s, o in self.P}
        rows = [r + " " + " ".join(glyph.get(f + r, "·") for f in FILES) for r in reversed(RANKS)]
        return "\n".join([*rows, "  " + " ".join(FILES)])
