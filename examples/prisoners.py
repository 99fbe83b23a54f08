"""The prisoner's dilemma, played in turns. Each does best to confess, and both would do better in silence.

plyhall solve examples/prisoners.py
"""

from dataclasses import dataclass, replace

from plyhall.games import State

YEARS = {
    ("silent", "silent"): (0.5, 0.5),
    ("silent", "confess"): (10, 0),
    ("confess", "silent"): (0, 10),
    ("confess", "confess"): (5, 5),
}


@dataclass(frozen=True)
class Prisoners(State):
    said: tuple = ()
    turn: int = 0

    zero_sum = False  # so the search is max^n: alpha-beta would take one's loss for the other's gain

    def moves(self):
        return ["silent", "confess"] if len(self.said) < 2 else []

    def play(self, move):
        return replace(self, said=(*self.said, move), turn=1 - self.turn)

    def utility(self, seat):
        return -YEARS[self.said][seat]

    def seat_name(self, seat):
        return f"Prisoner {'AB'[seat]}"

    def __str__(self):
        return (
            "\n".join(f"{self.seat_name(seat)}: {word}" for seat, word in enumerate(self.said)) or "Nobody has spoken."
        )
