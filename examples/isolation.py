"""Isolation: each seat moves its knight to a square that nobody has stood on. The first that cannot move loses.

The knights begin where the seed puts them, and a ladder gives each pair of matches another seed.

plyhall play examples/isolation.py,size=5,seed=3
"""

import random
from dataclasses import dataclass, replace
from string import ascii_lowercase as letters

from plyhall.games import Piece, State, View

JUMPS = ((1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2))


@dataclass(frozen=True)
class Isolation(State):
    size: int = 7
    seed: int = 0
    knights: tuple = ()  # each seat's (column, row)
    used: frozenset = frozenset()
    turn: int = 0

    def __post_init__(self):
        if not self.knights:  # the start
            if not 4 <= self.size <= 26:
                raise ValueError("size must be from 4 to 26")
            squares = [(x, y) for x in range(self.size) for y in range(self.size)]
            knights = tuple(random.Random(self.seed).sample(squares, 2))
            object.__setattr__(self, "knights", knights)  # the way to set a field of a frozen dataclass
            object.__setattr__(self, "used", frozenset(knights))

    def reach(self, seat):
        column, row = self.knights[seat]
        squares = [(column + across, row + up) for across, up in JUMPS]
        return [(x, y) for x, y in squares if 0 <= x < self.size and 0 <= y < self.size and (x, y) not in self.used]

    def moves(self):
        return [f"{letters[x]}{y + 1}" for x, y in self.reach(self.turn)]

    def play(self, move):
        square = (letters.index(move[0]), int(move[1:]) - 1)
        knights = (square, self.knights[1]) if self.turn == 0 else (self.knights[0], square)
        return replace(self, knights=knights, used=self.used | {square}, turn=1 - self.turn)

    def utility(self, seat):
        return -1 if seat == self.turn else 1

    def evaluate(self, seat):
        return len(self.reach(seat)) - len(self.reach(1 - seat))

    def rows(self, first, second, used, free):
        shown = dict.fromkeys(self.used, used) | {self.knights[0]: first, self.knights[1]: second}
        return [[shown.get((x, y), free) for x in range(self.size)] for y in reversed(range(self.size))]

    def view(self):
        return View(self.rows(Piece(0, "knight"), Piece(1, "knight"), "×", None), style="checks")

    def __str__(self):
        lines = [f"{self.size - y:>2} {' '.join(row)}" for y, row in enumerate(self.rows("1", "2", "#", "."))]
        return "\n".join([*lines, f"   {' '.join(letters[: self.size])}"])
