"""Nim: take any number from one heap, and whoever takes the last wins. The move b2 takes two from heap b.

plyhall solve examples/nim.py
plyhall play examples/nim.py,heaps=1/3/5/7
"""

from dataclasses import dataclass, replace
from string import ascii_lowercase as letters

from plyhall.games import State


@dataclass(frozen=True)
class Nim(State):
    heaps: tuple = (3, 4, 5)
    turn: int = 0

    def moves(self):
        return [f"{letters[heap]}{taken}" for heap, size in enumerate(self.heaps) for taken in range(1, size + 1)]

    def play(self, move):
        heaps = list(self.heaps)
        heaps[letters.index(move[0])] -= int(move[1:])
        return replace(self, heaps=tuple(heaps), turn=1 - self.turn)

    def utility(self, seat):
        return -1 if seat == self.turn else 1

    def __str__(self):
        return "\n".join(f"{letters[heap]} {size:>2} {'|' * size}" for heap, size in enumerate(self.heaps))
