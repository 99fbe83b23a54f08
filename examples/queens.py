"""Eight queens, a puzzle for one: put a queen on each row, so that none attacks another.

plyhall solve examples/queens.py
"""

from dataclasses import dataclass, replace
from string import ascii_lowercase as letters

from plyhall.games import Piece, State, View


@dataclass(frozen=True)
class Queens(State):
    size: int = 8
    columns: tuple = ()  # of the queens so far, from row 1 up

    players = 1

    def is_safe(self, column):
        row = len(self.columns)
        return all(abs(column - x) not in (0, row - y) for y, x in enumerate(self.columns))

    def moves(self):  # once every row has its queen, no column is safe
        return [f"{letters[column]}{len(self.columns) + 1}" for column in range(self.size) if self.is_safe(column)]

    def play(self, move):
        return replace(self, columns=(*self.columns, letters.index(move[0])))

    def utility(self, seat):
        return len(self.columns)

    def rows(self, queen, free):
        placed = set(enumerate(self.columns))
        return [[queen if (y, x) in placed else free for x in range(self.size)] for y in reversed(range(self.size))]

    def view(self):
        return View(self.rows(Piece(0, "queen"), None), style="checks")

    def __str__(self):
        return "\n".join(" ".join(row) for row in self.rows("Q", "."))
