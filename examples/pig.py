"""Pig: roll a die as often as you dare, and hold to bank the points. A 1 loses all that you have not banked.

plyhall play examples/pig.py,goal=50
"""

import math
from dataclasses import dataclass, field, replace

from plyhall.games import State, View

DIE = {"1": 1, "2": 1, "3": 1, "4": 1, "5": 1, "6": 1}


@dataclass(frozen=True)
class Pig(State):
    goal: int = 100
    banked: tuple = (0, 0)
    at_stake: int = 0  # the points of this turn
    rolling: bool = False
    die: int = field(default=0, compare=False)  # only to be shown, so it tells no position from another
    turn: int = 0

    def chances(self):
        return DIE if self.rolling else {}

    def moves(self):
        if max(self.banked) >= self.goal:
            return []
        return ["hold"] if self.banked[self.turn] + self.at_stake >= self.goal else ["roll", "hold"]

    def play(self, move):  # a move, or an outcome of the die
        if move == "roll":
            return replace(self, rolling=True)
        if move == "hold":
            return replace(self, banked=(self.points(0), self.points(1)), at_stake=0, turn=1 - self.turn)
        if move == "1":
            return replace(self, at_stake=0, rolling=False, die=1, turn=1 - self.turn)
        return replace(self, at_stake=self.at_stake + int(move), rolling=False, die=int(move))

    def points(self, seat):
        return self.banked[seat] + (self.at_stake if seat == self.turn else 0)

    def utility(self, seat):
        return 1 if self.banked[seat] >= self.goal else -1

    def evaluate(self, seat):  # between -1 and 1, as the utilities are, since the search averages the two together
        lead = self.points(seat) - self.points(1 - seat) + (4 if seat == self.turn else -4)
        return math.tanh(lead / 50)

    def view(self):  # it has no board, so the text below is shown
        return View(dice=[self.die] if self.die else [], captions=[f"{points} banked" for points in self.banked])

    def __str__(self):
        return f"Banked: {self.banked[0]} and {self.banked[1]}, of {self.goal}. At stake: {self.at_stake}."
