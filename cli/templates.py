"""The files that `plyhall new` writes, to start a game or a bot from."""

import re
from pathlib import Path

_GAME = '''"""Take turns to claim a square. Three in a row wins."""

from dataclasses import dataclass, replace

from plyhall.games import State, View, in_a_row

SIZE = 4
SQUARES = [column + str(row) for row in range(SIZE, 0, -1) for column in "abcdefgh"[:SIZE]]  # from the top left


@dataclass(frozen=True)  # A state never changes, so its fields are tuples, not lists.
class CLASS(State):
    cells: tuple = (None,) * SIZE**2  # the seat that holds each square
    length: int = 3  # a field can be an option: FILE,length=4
    turn: int = 0  # the seat to move

    def moves(self):
        """The legal moves, as texts. None are left when the game is over."""
        if in_a_row(self.rows(), self.length):
            return []
        return [square for square, cell in zip(SQUARES, self.cells) if cell is None]

    def play(self, move):
        """The next state. Only legal moves arrive."""
        cells = list(self.cells)
        cells[SQUARES.index(move)] = self.turn
        return replace(self, cells=tuple(cells), turn=1 - self.turn)

    def utility(self, seat):
        """What the finished game is worth to a seat. The two must add up to 0."""
        if not in_a_row(self.rows(), self.length):
            return 0
        return -1 if seat == self.turn else 1  # whoever moved last made the row

    def view(self):
        """Optional: the board, for the browser and the terminal."""
        return View(self.rows(), marks=in_a_row(self.rows(), self.length))

    def rows(self):
        return [self.cells[start : start + SIZE] for start in range(0, SIZE**2, SIZE)]
'''

BOT_SOURCE = '''"""Plays each move out at random, again and again, and keeps the one that does best. It fits any game.

To use the built-in search instead, delete `choose`, and write only this:

    def evaluate(state, seat):
        return ...  # any number; higher is better for seat
"""

import random


def choose(state, clock):
    """Return a move, or yield better and better ones: the last before the deadline is played."""
    moves = state.moves()
    yield moves[0]
    totals = dict.fromkeys(moves, 0)
    while clock.remaining_ms() > 0:
        for move in moves:
            totals[move] += play_out(state.play(move), state.turn)
        yield max(moves, key=totals.get)


def play_out(state, seat):
    while not state.is_over():
        state = state.play(random.choice(state.moves()))
    return state.utility(seat)
'''


def game_source(path: Path) -> str:
    """Return the game for a file, with its class named after that."""
    name = "".join(word.capitalize() for word in re.findall("[A-Za-z][A-Za-z0-9]*", path.stem))
    if name in ("", "State", "View", "None", "True", "False"):  # no name, or one that the file needs
        name = "MyGame"
    return _GAME.replace("CLASS", name).replace("FILE", path.name)
