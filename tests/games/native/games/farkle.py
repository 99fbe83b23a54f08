"""Farkle, the way we play it at the cabin.

Roll six dice and set aside some that score, then bank or roll the rest. A roll with nothing that scores loses the
turn's points. Use all six and you get them all back. Ones are 100, fives 50, a triple is 100 x the face (1000 for
ones), doubled for each extra die. A straight or three pairs is 1500. First to the target wins (you bank automatically
when you get there), or else the leader after ten rounds.
"""

import itertools as it
import math
from collections import Counter
from dataclasses import dataclass, replace
from functools import cache

from plyhall.games import State


@cache
def roll_table(n):
    """Each sorted roll of n dice -> number of ways to get it (multinomial coefficient)."""
    return {
        "".join(roll): math.factorial(n) // math.prod(math.factorial(k) for k in Counter(roll).values())
        for roll in it.combinations_with_replacement("123456", n)
    }


def points(dice):
    """Value of the dice set aside, or 0 if any of them is dead weight."""
    tally = Counter(dice)
    if len(tally) == 6 or sorted(tally.values()) == [2, 2, 2]:
        return 1500
    total = 0
    for face, n in tally.items():
        if n >= 3:
            total += (1000 if face == "1" else 100 * int(face)) * 2 ** (n - 3)
        elif face in "15":
            total += n * {"1": 100, "5": 50}[face]
        else:
            return 0
    return total


def keeps(roll):
    subsets = it.chain.from_iterable(it.combinations(roll, k) for k in range(1, len(roll) + 1))
    return sorted({"".join(s) for s in subsets if points(s)}, key=lambda s: (-points(s), s))


@dataclass(frozen=True)
class Farkle(State):
    target: int = 4000
    rounds: int = 10
    banked: tuple = (0, 0)
    pot: int = 0
    in_hand: int = 6
    table: str = ""
    phase: str = "rolling"
    turns_taken: int = 0
    turn: int = 0

    def _finished(self):
        return max(self.banked) >= self.target or self.turns_taken >= 2 * self.rounds

    def _pass_dice(self, gain):
        banked = list(self.banked)
        banked[self.turn] += gain
        return Farkle(self.target, self.rounds, tuple(banked), turns_taken=self.turns_taken + 1, turn=1 - self.turn)

    def chances(self):
        if self.phase == "rolling" and not self._finished():
            return dict(roll_table(self.in_hand))
        return {}

    def moves(self):
        if self._finished():
            return []
        if self.phase == "choosing":
            return ["keep " + dice for dice in keeps(self.table)]
        return ["roll", "bank"]

    def play(self, move):
        match move.split():
            case ["bank"]:
                return self._pass_dice(self.pot)
            case ["roll"]:
                return replace(self, phase="rolling")
            case ["keep", dice]:
                pot = self.pot + points(dice)
                if self.banked[self.turn] + pot >= self.target:
                    return self._pass_dice(pot)
                return replace(self, pot=pot, in_hand=(self.in_hand - len(dice)) or 6, table="", phase="deciding")
            case [roll] if keeps(roll):
                return replace(self, table=roll, phase="choosing")
            case _:  # farkle!
                return self._pass_dice(0)

    def utility(self, seat):
        lead = self.banked[seat] - self.banked[1 - seat]
        return math.copysign(1, lead) if lead else 0

    def evaluate(self, seat):
        lead = self.banked[self.turn] + 0.8 * self.pot - self.banked[1 - self.turn]
        return math.tanh(lead / 2000) * (1 if seat == self.turn else -1)

    def __str__(self):
        return "{:,} - {:,} | pot {} | dice {}".format(*self.banked, self.pot, self.table or "?" * self.in_hand)
