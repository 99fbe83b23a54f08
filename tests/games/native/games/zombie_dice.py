"""Zombie Dice.

Pull three dice from the cup and roll them. Keep brains and shotguns; runners are rolled again, topped up
to three from the cup, if you go on. Three shotguns end your turn with nothing, or stop to bank your
brains. When somebody has `goal` brains the round is played out, and most brains wins.
House rules: you must stop if the cup can't top you up, and dawn ends the game after 15 rounds.
"""

import math
from dataclasses import dataclass, replace
from enum import Enum, auto

from plyhall.games import State


class Colour(Enum):
    GREEN = "green"
    YELLOW = "yellow"
    RED = "red"


class Phase(Enum):
    ROLLING = auto()
    DECIDING = auto()
    OVER = auto()


FACES = {
    Colour.GREEN: {"brain": 3, "runner": 2, "shotgun": 1},
    Colour.YELLOW: {"brain": 2, "runner": 2, "shotgun": 2},
    Colour.RED: {"brain": 1, "runner": 2, "shotgun": 3},
}
FULL_CUP = (Colour.GREEN,) * 6 + (Colour.YELLOW,) * 4 + (Colour.RED,) * 3
DAWN = 15
MAX_THROWS = 10  # per turn, so that endless runners can't go on all night


@dataclass(frozen=True)
class ZombieDice(State):
    goal: int = 13
    scores: tuple[int, int] = (0, 0)
    round: int = 1
    turn: int = 0
    phase: Phase = Phase.ROLLING
    cup: tuple[Colour, ...] = FULL_CUP
    hand: tuple[Colour, ...] = ()  # old runners waiting to be rolled again
    runners: tuple[Colour, ...] = ()
    rolled: int = 0
    throws: int = 0
    brains: int = 0
    shotguns: int = 0

    def chances(self):
        # The three dice are rolled one after another.
        if self.phase is not Phase.ROLLING:
            return {}
        source = self.hand[:1] or self.cup
        return {
            f"{colour.value}:{face}": sides * n
            for colour in Colour
            if (n := source.count(colour))
            for face, sides in FACES[colour].items()
        }

    def moves(self):
        match self.phase:
            case Phase.OVER:
                return []
            case Phase.DECIDING if len(self.cup) + len(self.hand) < 3 or self.throws >= MAX_THROWS:
                return ["stop"]
            case _:
                return ["roll", "stop"]

    def play(self, move):
        match move.split(":"):
            case ["roll"]:
                return replace(self, phase=Phase.ROLLING)
            case ["stop"]:
                return self.end_turn(self.brains)
            case [colour, face]:
                return self.land(Colour(colour), face)
            case _:
                raise ValueError(f"unknown move {move!r}")

    def land(self, colour, face):
        if self.hand:
            state = replace(self, hand=self.hand[1:])
        else:
            cup = list(self.cup)
            cup.remove(colour)
            state = replace(self, cup=tuple(cup))

        match face:
            case "brain":
                state = replace(state, brains=state.brains + 1)
            case "shotgun":
                state = replace(state, shotguns=state.shotguns + 1)
            case "runner":
                state = replace(state, runners=(*state.runners, colour))

        if state.shotguns >= 3:
            return state.end_turn(0)
        if (rolled := state.rolled + 1) < 3:
            return replace(state, rolled=rolled)
        return replace(state, phase=Phase.DECIDING, hand=state.runners, runners=(), rolled=0, throws=state.throws + 1)

    def end_turn(self, eaten):
        scores = tuple(score + eaten if seat == self.turn else score for seat, score in enumerate(self.scores))
        over = self.turn == 1 and (max(scores) >= self.goal or self.round >= DAWN)
        return ZombieDice(
            goal=self.goal,
            scores=scores,
            round=self.round + self.turn,
            turn=1 - self.turn,
            phase=Phase.OVER if over else Phase.ROLLING,
        )

    def utility(self, seat):
        lead = self.scores[seat] - self.scores[1 - seat]
        return math.copysign(1, lead) if lead else 0

    def evaluate(self, seat):
        expected = list(self.scores)
        expected[self.turn] += self.brains * (1.0, 0.9, 0.7)[self.shotguns]
        return math.tanh((expected[seat] - expected[1 - seat]) / 6)

    def __str__(self):
        runners = ", ".join(die.name.lower() for die in self.hand + self.runners) or "none"
        return (
            f"Round {self.round}, score {self.scores[0]}-{self.scores[1]}\n"
            f"{'🧠' * self.brains} {'💥' * self.shotguns} runners: {runners}"
        )
