"""Small games as users write them, sound and faulty."""

import textwrap
from pathlib import Path

STICKS = """\
from dataclasses import dataclass, replace
from plyhall.games import State, View

@dataclass(frozen=True)
class Sticks(State):
    left: int = 9
    turn: int = 0

    def moves(self):
        return [str(n) for n in (1, 2, 3) if n <= self.left]

    def play(self, move):
        return replace(self, left=self.left - int(move), turn=(self.turn + 1) % self.players)

    def utility(self, seat):
        return -1 if seat == self.turn else 1
"""

# Each is added to the end of the class, where it replaces a method of the same name.
FAILS_AT_FOUR = """
    def play(self, move):
        left = self.left - int(move)
        1 / (left - 4)
        return replace(self, left=left, turn=1 - self.turn)
"""
ALONE = """
    players = 1
    def utility(self, seat):
        return 7
"""
TOGETHER = """
    zero_sum = False
    def utility(self, seat):
        return 10 + self.turn
"""
SEEDED = """
    seed: int = 0
    def moves(self):
        return [str(n) for n in (1, 2 + self.seed % 5) if n <= self.left]
"""


def write_game(more="", name="sticks"):
    path = Path(f"{name}.py")
    path.write_text(STICKS + textwrap.indent(textwrap.dedent(more), "    "))
    return path
