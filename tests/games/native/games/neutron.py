"""Neutron, on 5x5.

Everything slides in one of eight directions, as far as it can go. A turn is: slide the neutron, then slide
one of your own pieces (the very first turn skips the neutron). If the neutron reaches your home row you
win, whoever put it there. If you can't move you lose. Drawn after 200 slides.
"""

from dataclasses import dataclass, replace
from itertools import count, product, takewhile

from plyhall.games import State, View

# squares are complex numbers, so a direction is just something you add
NAME = {complex(x, y): f + r for (x, f), (y, r) in product(enumerate("abcde"), enumerate("12345"))}
SQUARE = {v: k for k, v in NAME.items()}
DIRS = [d * 1j**k for d in (1, 1 + 1j) for k in range(4)]
HOME = {0: 0, 4: 1}

row = lambda y: frozenset(z for z in NAME if z.imag == y)


@dataclass(frozen=True)
class Neutron(State):
    sides: tuple = (row(0), row(4))
    neutron: complex = 2 + 2j
    ply: int = 1  # even: neutron to move, odd: a piece
    turn: int = 0

    def stops(self, z):
        free = NAME.keys() - self.sides[0] - self.sides[1] - {self.neutron}
        rays = (list(takewhile(free.__contains__, (z + d * n for n in count(1)))) for d in DIRS)
        return [ray[-1] for ray in rays if ray]

    def slides(self):
        movers = self.sides[self.turn] if self.ply % 2 else [self.neutron]
        return sorted(NAME[a] + NAME[b] for a in movers for b in self.stops(a))

    def moves(self):
        return [] if self.neutron.imag in HOME or self.ply > 200 else self.slides()

    def play(self, move):
        a, b = SQUARE[move[:2]], SQUARE[move[2:]]
        if a == self.neutron:
            return replace(self, neutron=b, ply=self.ply + 1)
        sides = tuple(s ^ {a, b} if a in s else s for s in self.sides)
        return replace(self, sides=sides, ply=self.ply + 1, turn=self.turn ^ 1)

    def utility(self, seat):
        winner = HOME.get(self.neutron.imag, None if self.ply > 200 else self.turn ^ 1)
        return {seat: 1, None: 0}.get(winner, -1)

    def evaluate(self, seat):
        threats = [HOME.get(z.imag) for z in self.stops(self.neutron)]
        return threats.count(seat) - threats.count(seat ^ 1) + (2 - self.neutron.imag) * (-1) ** seat / 4

    def view(self):
        what = {**{z: i for i, s in enumerate(self.sides) for z in s}, self.neutron: "N"}
        return View([[what.get(x + y * 1j) for x in range(5)] for y in range(4, -1, -1)])
