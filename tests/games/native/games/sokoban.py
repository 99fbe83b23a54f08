"""Sokoban, for one player.

Push every crate onto a goal. You can push one crate at a time, and never pull. Walking is free, so a move is just a
push: the crate's square and a direction, like "c3 up". You have 30 pushes, and the fewer you use the better you score.
Pick a warehouse with level=1, 2 or 3.
"""

from collections import deque
from dataclasses import dataclass, replace
from textwrap import dedent

from plyhall.games import State

LEVELS = {
    1: """
        #######
        #     #
        # $ $ #
        #. @ .#
        #######
    """,
    2: """
        #######
        #.    #
        # $#  #
        #  @$ #
        # $  .#
        #.    #
        #######
    """,
    3: """
        ########
        #   #  #
        # $   .#
        # $ # .#
        #@$   .#
        #   #  #
        ########
    """,
}
DIRECTIONS = {"up": (0, 1), "down": (0, -1), "left": (-1, 0), "right": (1, 0)}
MAX_PUSHES = 30


def find(level, symbol):
    lines = dedent(LEVELS[level]).strip().splitlines()
    return frozenset((x, y) for y, line in enumerate(reversed(lines)) for x, ch in enumerate(line) if ch == symbol)


WALLS = {level: find(level, "#") for level in LEVELS}
GOALS = {level: find(level, ".") for level in LEVELS}


@dataclass(frozen=True)
class Sokoban(State):
    level: int = 2
    keeper: tuple = None
    crates: frozenset = None
    pushes: int = 0

    players = 1

    def __post_init__(self):
        if self.level not in LEVELS:
            raise ValueError(f"no such level: {self.level}")
        if self.keeper is None:
            (keeper,) = find(self.level, "@")
            object.__setattr__(self, "keeper", keeper)
            object.__setattr__(self, "crates", find(self.level, "$"))

    def is_free(self, pos):
        return pos not in WALLS[self.level] and pos not in self.crates

    def reachable(self):
        # breadth-first search from the keeper
        seen = {self.keeper}
        queue = deque([self.keeper])
        while queue:
            x, y = queue.popleft()
            for dx, dy in DIRECTIONS.values():
                nxt = (x + dx, y + dy)
                if nxt not in seen and self.is_free(nxt):
                    seen.add(nxt)
                    queue.append(nxt)
        return seen

    def moves(self):
        if self.crates <= GOALS[self.level] or self.pushes >= MAX_PUSHES:
            return []
        area = self.reachable()
        return [
            f"{chr(ord('a') + x)}{y + 1} {word}"
            for x, y in sorted(self.crates)
            for word, (dx, dy) in DIRECTIONS.items()
            if (x - dx, y - dy) in area and self.is_free((x + dx, y + dy))
        ]

    def play(self, move):
        square, word = move.split()
        x, y = ord(square[0]) - ord("a"), int(square[1:]) - 1
        dx, dy = DIRECTIONS[word]
        crates = self.crates - {(x, y)} | {(x + dx, y + dy)}
        return replace(self, keeper=(x, y), crates=crates, pushes=self.pushes + 1)

    def utility(self, seat):
        if self.crates <= GOALS[self.level]:
            return 100 - self.pushes
        return 10 * len(self.crates & GOALS[self.level])

    def evaluate(self, seat):
        goals = GOALS[self.level]
        to_go = sum(min(abs(x - gx) + abs(y - gy) for gx, gy in goals) for x, y in self.crates)
        return 10 * len(self.crates & goals) - to_go

    def __str__(self):
        right, top = max(WALLS[self.level])
        grid = [[" "] * (right + 1) for _ in range(top + 1)]
        goals = GOALS[self.level]
        layers = ("#", WALLS[self.level]), (".", goals), ("$", self.crates), ("*", self.crates & goals)
        for symbol, places in (*layers, ("@", [self.keeper])):
            for x, y in places:
                grid[top - y][x] = symbol
        return "\n".join(map("".join, grid)) + f"\npushes: {self.pushes}/{MAX_PUSHES}"
