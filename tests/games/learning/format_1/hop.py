"""hop.weights was trained on this very text, so it must never change."""

from dataclasses import dataclass, replace

from plyhall.games import State


@dataclass(frozen=True)
class Hop(State):
    kings: tuple = ((0, 0), (3, 3))
    used: frozenset = frozenset({(0, 0), (3, 3)})
    columns: int = 0  # a bit for each that was visited, in each fourth ply
    lead: int = 0
    turn: int = 0

    def moves(self):
        x, y = self.kings[self.turn]
        near = [(x + a, y + b) for a in (-1, 0, 1) for b in (-1, 0, 1)]
        return [f"{x}{y}" for x, y in near if 0 <= x < 4 and 0 <= y < 4 and (x, y) not in self.used]

    def play(self, move):
        square = int(move[0]), int(move[1])
        return replace(
            self,
            kings=(self.kings[0], square) if self.turn else (square, self.kings[1]),
            used=self.used | {square},
            columns=self.columns | 1 << (square[0] + 6 * (len(self.used) % 4)),
            lead=self.lead + 30 * square[1] * (1 - 2 * self.turn),
            turn=1 - self.turn,
        )

    def utility(self, seat):
        return -1 if seat == self.turn else 1
