"""Vegas: a dice majority game.

Six casinos, numbered 1-6, each offer two banknotes. Roll all your remaining dice, choose a number, and put
every die showing it on that casino. When all the dice are placed, each casino pays its big note to
whoever has most dice there and its small note to the runner-up, but tied players get nothing.
The richer player wins.
"""

from collections import Counter
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import combinations_with_replacement
from math import factorial, prod
from random import Random

from plyhall.games import State

NOTES = Counter({10: 6, 20: 8, 30: 8, 40: 6, 50: 6, 60: 5, 70: 5, 80: 5, 90: 5})  # in $1000s


@lru_cache(maxsize=None)
def casinos(seed):
    notes = list(NOTES.elements())
    Random(seed).shuffle(notes)
    return [sorted(notes[2 * k : 2 * k + 2], reverse=True) for k in range(6)]


@lru_cache(maxsize=None)
def distribution(n):
    """Unordered throws of n dice, weighted by the multinomial coefficient n! / (k_1! ... k_6!)."""
    weights = {}
    for throw in combinations_with_replacement("123456", n):
        weights["".join(throw)] = factorial(n) // prod(factorial(k) for k in Counter(throw).values())
    assert sum(weights.values()) == 6**n
    return weights


@dataclass(frozen=True)
class Vegas(State):
    dice: int = 6
    seed: int = 0
    bets: tuple = ("", "")  # the faces each player has placed, e.g. '2255'
    throw: str = ""
    turn: int = 0

    def in_hand(self, p):
        return self.dice - len(self.bets[p])

    def chances(self):
        n = self.in_hand(self.turn)
        return dict(distribution(n)) if n and not self.throw else {}

    def moves(self):
        if not self.in_hand(self.turn):
            return []
        return ["bet" + face for face in sorted(set(self.throw or "123456"))]

    def play(self, move):
        if not move.startswith("bet"):
            return replace(self, throw=move)
        face = move.removeprefix("bet")
        p, q = self.turn, 1 - self.turn
        bets = list(self.bets)
        bets[p] = "".join(sorted(bets[p] + face * self.throw.count(face)))
        return replace(self, bets=tuple(bets), throw="", turn=q if self.in_hand(q) else p)

    def winnings(self):
        money = Counter()
        for face, notes in enumerate(casinos(self.seed), start=1):
            stakes = Counter(p for p, placed in enumerate(self.bets) for die in placed if int(die) == face)
            multiplicity = Counter(stakes.values())
            ranking = [p for p, k in stakes.most_common() if multiplicity[k] == 1]
            money.update(dict(zip(ranking, notes)))
        return money

    def utility(self, seat):
        money = self.winnings()
        return money[seat] - money[1 - seat]

    def evaluate(self, seat):
        # a die still in the hand is worth roughly $20k
        return self.utility(seat) + 20 * (self.in_hand(seat) - self.in_hand(1 - seat))

    def __str__(self):
        out = ""
        for face, (big, small) in zip("123456", casinos(self.seed)):
            a, b = (placed.count(face) for placed in self.bets)
            out += f"[{face}] ${big}k ${small}k  {'x' * a:<8}{'o' * b}\n"
        return out + "throw: " + " ".join(self.throw)
