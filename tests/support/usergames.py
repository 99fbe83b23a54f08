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


def write_game(more="", name="sticks", source=STICKS):
    path = Path(f"{name}.py")
    path.write_text(source + textwrap.indent(textwrap.dedent(more), "    "))
    return path


# Each seat in turn gets `rolls` rolls of a loaded die and then chooses. The highest sum wins.
DICE = """\
from dataclasses import dataclass, replace
from plyhall.games import State

@dataclass(frozen=True)
class Dice(State):
    rolls: int = 2
    turns: int = 4
    sums: tuple = (0, 0)
    rolled: int = 0
    done: int = 0
    turn: int = 0

    def chances(self):
        return {"6": 5, "1": 1, "2": 1, "3": 0.5, "4": 2, "5": 0.5} if self.rolled < self.rolls and self.moves() else {}

    def moves(self):
        return ["on", "ahead"] if self.done < self.turns else []

    def play(self, move):
        if move.isdigit():
            sums = tuple(each + int(move) * (seat == self.turn) for seat, each in enumerate(self.sums))
            return replace(self, sums=sums, rolled=self.rolled + 1)
        return replace(self, rolled=0, done=self.done + 1, turn=1 - self.turn)

    def utility(self, seat):
        return self.sums[seat] - self.sums[1 - seat]
"""


def write_dice(more="", rolls=2):
    path = Path("dice.py")
    rules = DICE.replace("rolls: int = 2", f"rolls: int = {rolls}")
    path.write_text(rules + textwrap.indent(textwrap.dedent(more), "    "))
    return path


# For `write_dice`. Two streams of draws are then all but sure to differ at once.
THOUSAND_FACES = """
    def chances(self):
        return dict.fromkeys(map(str, range(1000)), 1) if self.rolled < self.rolls and self.moves() else {}
"""


def rolls_by_seat(record):
    """In a match of Dice."""
    rolls, seat = ([], []), 0
    for move, ply in zip(record["moves"], record["plies"], strict=True):
        if ply.get("chance"):
            rolls[seat].append(move)
        else:
            seat = 1 - seat
    return rolls


# One move and one roll. The safe bet is worth 0.5 to seat 0, and the risky one -0.5.
WAGER = """\
from dataclasses import dataclass, replace
from plyhall.games import State

@dataclass(frozen=True)
class Wager(State):
    bet: str = ""
    outcome: str = ""
    turn: int = 0

    def chances(self):
        odds = {"safe": {"won": 3, "lost": 1}, "risky": {"won": 1, "lost": 3}}
        return odds[self.bet] if self.bet and not self.outcome else {}

    def moves(self):
        return [] if self.bet else ["safe", "risky"]

    def play(self, move):
        return replace(self, outcome=move) if self.bet else replace(self, bet=move)

    def utility(self, seat):
        return 1 if (self.outcome == "won") == (seat == 0) else -1
"""


def write_wager(more=""):
    return write_game(more, "wager", WAGER)


# A token goes round three places, until a seat gives up. The position is the same after six steps, or two rests.
RING = """\
from dataclasses import dataclass, replace
from plyhall.games import State, View

@dataclass(frozen=True)
class Ring(State):
    place: int = 0
    over: bool = False
    turn: int = 0
    repetition = 3

    def moves(self):
        return [] if self.over else ["step", "rest", "quit"]

    def play(self, move):
        place = (self.place + (move == "step")) % 3
        return replace(self, place=place, over=move == "quit", turn=(self.turn + 1) % self.players)

    def utility(self, seat):
        return self.players - 1 if seat == self.turn else -1

    def view(self):
        return View([[0 if place == self.place else None for place in range(3)]])
"""


def write_ring(more=""):
    return write_game(more, "ring", RING)
