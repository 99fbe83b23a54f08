"""A cooperative game: two pickers take turns to step along an orchard, and share all the fruit that they reach.

Each has four steps. The nearest trees are a trap, and so is going for the same ones.

plyhall solve examples/harvest.py
"""

from dataclasses import dataclass, replace

from plyhall.games import State

STEPS = {"left": -1, "right": 1}


@dataclass(frozen=True)
class Harvest(State):
    trees: tuple = (9, 0, 1, 0, 0, 2, 3, 0, 0, 1, 0, 7)  # the fruit on each
    pickers: tuple = (4, 7)
    steps: int = 8  # left, for both together
    basket: int = 0
    turn: int = 0

    zero_sum = False

    def moves(self):
        here = self.pickers[self.turn]
        return [move for move, step in STEPS.items() if self.steps > 0 and 0 <= here + step < len(self.trees)]

    def play(self, move):
        there = self.pickers[self.turn] + STEPS[move]
        return replace(
            self,
            trees=(*self.trees[:there], 0, *self.trees[there + 1 :]),
            pickers=(there, self.pickers[1]) if self.turn == 0 else (self.pickers[0], there),
            steps=self.steps - 1,
            basket=self.basket + self.trees[there],
            turn=1 - self.turn,
        )

    def utility(self, seat):  # the same for every seat: that is what makes it cooperative
        return self.basket

    def __str__(self):
        trees = " ".join(f"{fruit or '.':>2}" for fruit in self.trees)
        pickers = [f"{'   ' * place} {name}" for name, place in zip("AB", self.pickers, strict=True)]
        return "\n".join([trees, *pickers, f"{self.basket} in the basket, {self.steps} steps left"])
