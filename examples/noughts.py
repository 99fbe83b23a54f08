"""Noughts and crosses, with a board for the browser.

plyhall play examples/noughts.py
"""

from dataclasses import dataclass, replace

from plyhall.games import Piece, State, View

SQUARES = ("a3", "b3", "c3", "a2", "b2", "c2", "a1", "b1", "c1")
LINES = ((0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6))
PIECES = {"X": Piece(0, "cross"), "O": Piece(1, "ring"), ".": None}


@dataclass(frozen=True)
class Noughts(State):
    cells: tuple = (".",) * 9
    turn: int = 0

    def won(self):  # by the seat that has just moved
        return any(self.cells[a] == self.cells[b] == self.cells[c] != "." for a, b, c in LINES)

    def moves(self):
        return [] if self.won() else [name for name, cell in zip(SQUARES, self.cells, strict=True) if cell == "."]

    def play(self, move):
        at = SQUARES.index(move)
        return replace(self, cells=(*self.cells[:at], "XO"[self.turn], *self.cells[at + 1 :]), turn=1 - self.turn)

    def utility(self, seat):
        return 0 if not self.won() else -1 if seat == self.turn else 1

    def view(self):
        return View([[PIECES[cell] for cell in self.cells[row : row + 3]] for row in (0, 3, 6)])

    def __str__(self):
        return "\n".join(" ".join(self.cells[row : row + 3]) for row in (0, 3, 6))
