"""SOS, the pencil game from the back of the classroom.

Take turns writing an S or an O in an empty square. Every new S-O-S in a line (across, down or diagonal) is a point
for you, and you go again. When the grid is full, most points wins.
"""

import re
import textwrap
from dataclasses import dataclass, replace

from plyhall.games import State, View

MOVE = re.compile(r"(?P<letter>[SO])(?P<col>[a-z])(?P<row>\d+)")
SOS = re.compile(r"(?=SOS)")  # lookahead, so that SOSOS counts twice


def all_lines(rows):
    """Every row, column and diagonal as a string."""
    n = len(rows)
    leaning_right = [" " * i + row + " " * (n - i) for i, row in enumerate(rows)]
    leaning_left = [(row + " " * i).rjust(2 * n) for i, row in enumerate(rows)]
    yield from rows
    for grid in rows, leaning_right, leaning_left:
        yield from ("".join(column) for column in zip(*grid))


def count_sos(rows):
    return len(SOS.findall("|".join(all_lines(rows))))


@dataclass(frozen=True)
class Sos(State):
    size: int = 5
    paper: str = ""
    points: tuple = (0, 0)
    turn: int = 0

    def __post_init__(self):
        object.__setattr__(self, "paper", self.paper.ljust(self.size * self.size, "."))

    def rows(self):
        return textwrap.wrap(self.paper, self.size)

    def moves(self):
        blanks = [divmod(m.start(), self.size) for m in re.finditer(r"\.", self.paper)]
        return [f"{letter}{chr(97 + col)}{row + 1}" for row, col in blanks for letter in "SO"]

    def play(self, move):
        m = MOVE.fullmatch(move)
        row, col = int(m["row"]) - 1, ord(m["col"]) - 97
        rows = self.rows()
        rows[row] = rows[row][:col] + m["letter"] + rows[row][col + 1 :]

        gained = count_sos(rows) - sum(self.points)
        points = tuple(p + gained * (seat == self.turn) for seat, p in enumerate(self.points))
        return replace(self, paper="".join(rows), points=points, turn=self.turn if gained else 1 - self.turn)

    def utility(self, seat):
        return self.points[seat] - self.points[not seat]

    evaluate = utility

    def view(self):
        return View([[ch.strip(".") or None for ch in row] for row in reversed(self.rows())])
