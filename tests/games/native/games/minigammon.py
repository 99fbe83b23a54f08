"""A small backgammon: 12 points, five checkers each, and a home board of four points.

Roll two dice and play them one at a time (doubles four times), using as many as you can, and the higher if only one can
be used. Two checkers block a point; a lone one is hit and must re-enter from the bar. Bear off once all yours are home.
First off wins, doubly if the loser has borne off none. After 150 turns it's a draw.
"""

from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import combinations_with_replacement

from plyhall.games import State

# Each side counts from its own end: 0 is off, 1..12 are points, 13 is the bar. My point p is your 13 - p.
OFF, HOME, BAR = 0, 4, 13
CHECKERS = 5
SETUP = tuple({12: 2, 4: 3}.get(p, 0) for p in range(BAR + 1))


def sources(me, you, die):
    occupied = [p for p in range(BAR, OFF, -1) if me[p]]
    for p in [BAR] if me[BAR] else occupied:
        if p > die:
            if you[BAR - (p - die)] < 2:
                yield p
        elif occupied[0] <= HOME and (p == die or p == occupied[0]):
            yield p


def step(me, you, p, die):
    me, you = list(me), list(you)
    to = max(p - die, OFF)
    me[p] -= 1
    me[to] += 1
    if to != OFF and you[BAR - to] == 1:
        you[BAR - to], you[BAR] = 0, you[BAR] + 1
    return tuple(me), tuple(you)


def without(dice, die):
    i = dice.index(die)
    return dice[:i] + dice[i + 1 :]


@lru_cache(maxsize=4096)
def playable(me, you, dice):
    """How many of these dice can be used."""
    if me[OFF] == CHECKERS:
        return len(dice)
    best = 0
    for die in set(dice):
        for p in sources(me, you, die):
            best = max(best, 1 + playable(*step(me, you, p, die), without(dice, die)))
    return best


def pips(side):
    return sum(p * n for p, n in enumerate(side))


@dataclass(frozen=True)
class MiniGammon(State):
    me: tuple = SETUP
    you: tuple = SETUP
    dice: tuple = ()
    turns: int = 0

    @property
    def turn(self):
        return self.turns % 2

    @property
    def finished(self):
        return self.you[OFF] == CHECKERS or self.turns >= 150

    def chances(self):
        if self.dice or self.finished:
            return {}
        return {f"{b}-{a}": 1 if a == b else 2 for a, b in combinations_with_replacement(range(1, 7), 2)}

    def moves(self):
        if self.finished:
            return []
        most = playable(self.me, self.you, self.dice)
        if most == 0:
            return ["pass"]
        options = [
            (p, die)
            for die in sorted(set(self.dice), reverse=True)
            for p in sources(self.me, self.you, die)
            if 1 + playable(*step(self.me, self.you, p, die), without(self.dice, die)) == most
        ]
        if most == 1:
            options = [option for option in options if option[1] == options[0][1]]
        return [f"{'bar' if p == BAR else p}/{die}" for p, die in options]

    def play(self, move):
        if not self.dice:
            a, b = map(int, move.split("-"))
            return replace(self, dice=(a,) * 4 if a == b else (a, b))
        if move == "pass":
            return MiniGammon(self.you, self.me, (), self.turns + 1)
        p, die = (BAR if part == "bar" else int(part) for part in move.split("/"))
        me, you = step(self.me, self.you, p, die)
        dice = without(self.dice, die)
        if me[OFF] < CHECKERS and playable(me, you, dice):
            return MiniGammon(me, you, dice, self.turns)
        return MiniGammon(you, me, (), self.turns + 1)

    def utility(self, seat):
        if self.you[OFF] < CHECKERS:
            return 0
        stake = 1 if self.me[OFF] else 2
        return -stake if seat == self.turn else stake

    def evaluate(self, seat):
        mine, theirs = pips(self.me), pips(self.you)
        lead = (theirs - mine) / (theirs + mine)
        return lead if seat == self.turn else -lead
