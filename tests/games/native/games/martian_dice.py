"""Martian Dice: abduct earthlings, and don't get shot!

Roll your dice (faces: tank, ray, ray, human, cow, chicken). Tanks are always set aside. Then you pick one kind and set
aside all of it: rays as often as you like, each kind of earthling only once a turn. Roll the rest again or stop. The
turn also ends if there is nothing to pick. With at least as many rays as tanks you score 1 for each earthling, and
3 extra for having all three kinds. The best total after the last round wins.
"""

import math
from collections import Counter
from dataclasses import dataclass, replace
from enum import Enum, auto

from plyhall.games import State

DIE = Counter(["tank", "ray", "ray", "human", "cow", "chicken"])
EARTHLINGS = {"human", "cow", "chicken"}


class Phase(Enum):
    ROLLING = auto()
    PICKING = auto()
    DECIDING = auto()
    FINISHED = auto()


@dataclass(frozen=True)
class MartianDice(State):
    dice: int = 13
    rounds: int = 3
    phase: Phase = Phase.ROLLING
    table: tuple[str, ...] = ()
    kept: tuple[str, ...] = ()
    scores: tuple[int, int] = (0, 0)
    turns_taken: int = 0
    turn: int = 0

    def chances(self):
        # one die at a time, otherwise there'd be thousands of outcomes
        return dict(DIE) if self.phase is Phase.ROLLING else {}

    def choices(self):
        return sorted(set(self.table) - (EARTHLINGS & set(self.kept)))

    def moves(self):
        match self.phase:
            case Phase.PICKING:
                return [f"keep-{face}" for face in self.choices()]
            case Phase.FINISHED:
                return []
            case _:
                return ["roll", "stop"]

    def play(self, move):
        match move.split("-"):
            case ["roll"]:
                return replace(self, phase=Phase.ROLLING)
            case ["stop"]:
                return self.end_turn()
            case ["keep", face]:
                state = self.set_aside(face)
                state = replace(state, table=(), phase=Phase.DECIDING)
                return state if len(state.kept) < self.dice else state.end_turn()
            case [face] if face in DIE:
                state = replace(self, table=tuple(sorted((*self.table, face))))
                if len(state.table) + len(state.kept) < self.dice:
                    return state
                if (state := state.set_aside("tank")).choices():
                    return replace(state, phase=Phase.PICKING)
                return state.end_turn()
        raise ValueError(f"what is {move!r}?")

    def set_aside(self, face):
        kept = self.kept + (face,) * self.table.count(face)
        return replace(self, kept=tuple(sorted(kept)), table=tuple(d for d in self.table if d != face))

    def haul(self):
        have = Counter(self.kept)
        if have["tank"] > have["ray"]:
            return 0
        bonus = 3 if EARTHLINGS <= have.keys() else 0
        return bonus + sum(n for face, n in have.items() if face in EARTHLINGS)

    def end_turn(self):
        scores = list(self.scores)
        scores[self.turn] += self.haul()
        taken = self.turns_taken + 1
        phase = Phase.FINISHED if taken >= 2 * self.rounds else Phase.ROLLING
        return replace(self, phase=phase, table=(), kept=(), scores=tuple(scores), turns_taken=taken, turn=taken % 2)

    def utility(self, seat):
        lead = self.scores[seat] - self.scores[1 - seat]
        return (lead > 0) - (lead < 0)

    def evaluate(self, seat):
        lead = self.scores[0] - self.scores[1]
        lead += self.haul() if self.turn == 0 else 3 - self.haul()  # a turn is worth about 3
        return math.tanh(lead / 6) * (-1) ** seat

    def __str__(self):
        def show(dice):
            return ", ".join(f"{n} x {face}" for face, n in Counter(dice).most_common()) or "nothing"

        return (
            f"Round {min(self.turns_taken // 2 + 1, self.rounds)}/{self.rounds}, {self.scores[0]}:{self.scores[1]}\n"
            f"{'Rolled':<8}{show(self.table)}\n"
            f"{'Kept':<8}{show(self.kept)}"
        )
