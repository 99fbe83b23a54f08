"""Corners, a pocket Blokus for three.

Everybody has the nine polyominoes of up to four squares. Your first piece covers your home square. Each later
piece must touch one of yours at a corner, but never along an edge. Whoever cannot place is skipped. When nobody
can, your score is the number of squares you cover. A move lists the squares of the piece, like a1-a2-b2.
"""

from dataclasses import dataclass, replace
from functools import cache

from plyhall.games import State, View

# Squares are Gaussian integers, so a quarter turn is just multiplication by i.
UNITS = [1j**k for k in range(4)]
DIAGONALS = [u * (1 + 1j) for u in UNITS]

PICTURES = dict(I1="#", I2="##", I3="###", V3="##/#.", I4="####", O4="##/##", T4="###/.#.", L4="###/#..", S4="##./.##")


def xy(z):
    return int(z.real), int(z.imag)


def normal(shape):
    origin = min(shape, key=xy)
    return frozenset(z - origin for z in shape)


def orbit(shape):
    """All images of a shape under the dihedral group, up to translation."""
    return {normal([u * f(z) for z in shape]) for u in UNITS for f in (complex, complex.conjugate)}


def parse(picture):
    return [complex(x, y) for y, row in enumerate(picture.split("/")) for x, c in enumerate(row) if c == "#"]


SHAPES = {name: orbit(parse(picture)) for name, picture in PICTURES.items()}
NAME_OF = {shape: name for name, shapes in SHAPES.items() for shape in shapes}


@cache
def squares(n):
    return frozenset(complex(x, y) for x in range(n) for y in range(n))


def plus(A, B):
    """Minkowski sum."""
    return {a + b for a in A for b in B}


def encode(cells):
    return "-".join(f"{chr(97 + x)}{y + 1}" for x, y in sorted(map(xy, cells)))


def decode(move):
    return frozenset(complex(ord(s[0]) - 97, int(s[1:]) - 1) for s in move.split("-"))


@dataclass(frozen=True)
class Corners(State):
    n: int = 9
    land: tuple = (frozenset(),) * 3
    hands: tuple = (frozenset(SHAPES),) * 3
    turn: int = 0

    players = 3

    def room(self, p):
        """The squares p may cover, and those among them of which a new piece must cover one."""
        free = squares(self.n).difference(*self.land) - plus(self.land[p], UNITS)
        home = (0j, complex(self.n - 1, 0), complex(self.n // 2, self.n - 1))[p]
        return free, free & (plus(self.land[p], DIAGONALS) or {home})

    def placements(self, p):
        free, anchors = self.room(p)
        for name in self.hands[p]:
            for shape in SHAPES[name]:
                for t in {a - z for a in anchors for z in shape}:
                    cells = plus(shape, [t])
                    if cells <= free:
                        yield cells

    def moves(self):
        return sorted(map(encode, self.placements(self.turn)), key=lambda m: (-m.count("-"), m))

    def play(self, move):
        p, cells = self.turn, decode(move)
        s = replace(
            self,
            land=tuple(L | cells if q == p else L for q, L in enumerate(self.land)),
            hands=tuple(H - {NAME_OF[normal(cells)]} if q == p else H for q, H in enumerate(self.hands)),
        )
        order = ((p + k) % 3 for k in (1, 2, 3))
        return replace(s, turn=next((q for q in order if any(s.placements(q))), p))

    def utility(self, seat):
        return len(self.land[seat])

    def evaluate(self, seat):
        _, anchors = self.room(seat)
        return len(self.land[seat]) + 0.4 * min(len(anchors), 2 * len(self.hands[seat]))

    def view(self):
        owner = {xy(z): p for p, L in enumerate(self.land) for z in L}
        return View([[owner.get((x, y)) for x in range(self.n)] for y in range(self.n)][::-1])
