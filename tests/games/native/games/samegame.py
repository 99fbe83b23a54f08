"""SameGame, a puzzle for one.

Remove a group of two or more touching tiles of one colour; n tiles score (n - 2) squared. Tiles fall down, and empty
columns close up to the left. It ends when no group is left, with a bonus of 100 for clearing everything. A group is
named by the lowest tile in its leftmost column.
"""

import dataclasses
import itertools as it
import random

from plyhall import games

PALETTE = "RGBYP"


@dataclasses.dataclass(frozen=True)
class SameGame(games.State):
    players = 1
    turn = 0

    width: int = 6
    height: int = 6
    colours: int = 3
    seed: int = 1
    columns: tuple = None  # strings, bottom tile first
    score: int = 0

    def __post_init__(self):
        if self.columns is None:
            rng = random.Random(self.seed)
            dealt = ["".join(rng.choices(PALETTE[: self.colours], k=self.height)) for _ in range(self.width)]
            object.__setattr__(self, "columns", tuple(dealt))

    def groups(self):
        tiles = {(x, y): colour for x, column in enumerate(self.columns) for y, colour in enumerate(column)}
        found = {}
        while tiles:
            first = min(tiles)
            colour = tiles.pop(first)
            group, stack = [first], [first]
            while stack:
                x, y = stack.pop()
                for near in (x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1):
                    if tiles.get(near) == colour:
                        del tiles[near]
                        group.append(near)
                        stack.append(near)
            if len(group) > 1:
                found[chr(ord("a") + first[0]) + str(first[1] + 1)] = group
        return found

    def moves(self):
        return [*self.groups()]

    def play(self, move):
        gone = self.groups()[move]
        columns = (
            "".join(it.compress(column, ((x, y) not in gone for y in it.count())))
            for x, column in enumerate(self.columns)
        )
        return dataclasses.replace(self, columns=tuple(filter(None, columns)), score=self.score + pow(len(gone) - 2, 2))

    def utility(self, seat):
        return self.score + (0 if self.columns else 100)

    def __str__(self):
        rows = [" ".join(row) for row in it.zip_longest(*self.columns, fillvalue=" ")]
        return "\n".join(rows[::-1] + [f"score {self.score}"])
