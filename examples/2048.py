"""2048, for one seat: slide all the tiles one way. Equal tiles merge, and a new one appears at random.

The match ends at the goal, or when nothing can slide. It is worth its highest tile.

plyhall play examples/2048.py
"""

from dataclasses import dataclass
from functools import cache
from itertools import pairwise

from plyhall.games import State, View

PLACES = [[f"{file}{rank}" for file in "abcd"] for rank in "4321"]
WAYS = ("left", "right", "up", "down")


@dataclass(frozen=True)
class Tiles(State):
    goal: int = 2048
    rows: tuple = ((0,) * 4,) * 4
    due: int = 2  # how many new tiles are still to appear

    players = 1

    @property
    def max_utility(self):
        return self.goal

    def chances(self):  # an outcome such as "c3=4" puts a 4 on c3
        if not self.due:
            return {}
        empty = [PLACES[y][x] for y, row in enumerate(self.rows) for x, tile in enumerate(row) if not tile]
        return {f"{place}={tile}": weight for place in empty for tile, weight in ((2, 9), (4, 1))}

    def moves(self):
        return [way for way in WAYS if slid(self.rows, way) != self.rows] if highest(self.rows) < self.goal else []

    def play(self, move):
        if move in WAYS:
            rows = slid(self.rows, move)
            return Tiles(self.goal, rows, due=1 if highest(rows) < self.goal else 0)
        x, y = "abcd".index(move[0]), "4321".index(move[1])
        row = (*self.rows[y][:x], int(move[3:]), *self.rows[y][x + 1 :])
        return Tiles(self.goal, (*self.rows[:y], row, *self.rows[y + 1 :]), self.due - 1)

    def utility(self, seat):
        return min(highest(self.rows), self.goal)

    def evaluate(self, seat):  # below the goal, but above what it would be worth to get stuck
        progress = min(sum(map(sum, self.rows)) / self.goal, 1)
        disorder = sum(map(line_disorder, self.rows)) + sum(map(line_disorder, zip(*self.rows, strict=True)))
        return self.goal * (0.5 + 0.49 * progress - disorder / 50_000)

    def view(self):
        return View([[str(tile or "") for tile in row] for row in self.rows], style="tiles")


def highest(rows):
    return max(map(max, rows))


def slid(rows, way):
    if way in ("up", "down"):
        columns = slid(zip(*rows, strict=True), "left" if way == "up" else "right")
        return tuple(zip(*columns, strict=True))
    return tuple([packed(row) if way == "left" else packed(row[::-1])[::-1] for row in rows])


@cache
def packed(line):
    """The line after its tiles have slid to its start."""
    tiles, merged = [tile for tile in line if tile], []
    while tiles:
        tile = tiles.pop(0)
        merged.append(tile + tiles.pop(0) if tiles and tiles[0] == tile else tile)
    return (*merged, *[0] * (4 - len(merged)))


@cache
def line_disorder(line):
    """A line is easy to merge if it has few tiles, and they grow towards one end."""
    sizes = [tile.bit_length() ** 3 for tile in line]
    rises = sum(max(second - first, 0) for first, second in pairwise(sizes))
    falls = sum(max(first - second, 0) for first, second in pairwise(sizes))
    return min(rises, falls) + sum(sizes) / 4 + 10 * sum(tile > 0 for tile in packed(line))
