"""Flood - a puzzle for one.

You own the patch of colour in the top left corner. Each move repaints it in the colour of a neighbouring patch,
which then joins it. Make the whole board one colour before the moves run out. Spare moves are bonus points.

Options: size, colours (2 to 6), limit, seed.
"""

import random
from collections import deque
from dataclasses import dataclass, replace

from plyhall.games import State, View

PALETTE = {
    "red": "🟥",
    "green": "🟩",
    "blue": "🟦",
    "yellow": "🟨",
    "purple": "🟪",
    "orange": "🟧",
}


@dataclass(frozen=True)
class Flood(State):
    size: int = 7
    colours: int = 5
    limit: int = 15
    seed: int = 1
    tiles: tuple = ()
    used: int = 0
    turn: int = 0

    players = 1

    def __post_init__(self):
        if self.tiles:
            return
        rng = random.Random(self.seed)
        tiles = rng.choices(list(PALETTE)[: self.colours], k=self.size**2)
        object.__setattr__(self, "tiles", tuple(tiles))

    def explore(self):
        # plain BFS from the corner, gives back our patch and the tiles that border it
        patch, border = {0}, set()
        queue = deque([0])

        def visit(index):
            if self.tiles[index] != self.tiles[0]:
                border.add(index)
            elif index not in patch:
                patch.add(index)
                queue.append(index)

        while queue:
            here = queue.popleft()
            row, col = divmod(here, self.size)
            if row > 0:
                visit(here - self.size)
            if row < self.size - 1:
                visit(here + self.size)
            if col > 0:
                visit(here - 1)
            if col < self.size - 1:
                visit(here + 1)

        return patch, border

    @property
    def solved(self):
        return len(set(self.tiles)) == 1

    def moves(self):
        if self.used >= self.limit:
            return []
        _, border = self.explore()
        return sorted({self.tiles[i] for i in border})

    def play(self, move):
        patch, _ = self.explore()
        tiles = tuple(move if i in patch else colour for i, colour in enumerate(self.tiles))
        return replace(self, tiles=tiles, used=self.used + 1)

    def percent(self):
        return 100 * len(self.explore()[0]) // len(self.tiles)

    def utility(self, seat):
        bonus = 10 * (self.limit - self.used) if self.solved else 0
        return self.percent() + bonus

    def evaluate(self, seat):
        return self.percent() - 2 * len(set(self.tiles))

    def rows(self):
        emoji = [PALETTE[colour] for colour in self.tiles]
        return [emoji[i : i + self.size] for i in range(0, len(emoji), self.size)]

    def view(self):
        return View(self.rows())

    def __str__(self):
        board = "\n".join("".join(row) for row in self.rows())
        return f"{board}\n{self.used}/{self.limit} moves, {self.percent()}% flooded"
