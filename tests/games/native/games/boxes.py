"""Dots and Boxes.

Players take turns joining two neighbouring dots, e.g. ``a1-b1``. Drawing the fourth side of a box claims it, and
you must then draw again. When all the lines are ruled, whoever has more boxes wins.

Options:
    width, height: size of the grid, in boxes.
"""

import dataclasses
import functools
from collections import namedtuple

from plyhall.games import State


class Dot(namedtuple("Dot", "x y")):
    __slots__ = ()

    def __str__(self):
        return "{}{}".format(chr(ord("a") + self.x), self.y + 1)

    def right(self):
        return self._replace(x=self.x + 1)

    def up(self):
        return self._replace(y=self.y + 1)


class Grid:
    """The geometry of one board size. A box is known by its lower left dot."""

    def __init__(self, width, height):
        self.sides = {}
        self.boxes_beside = {}
        for y in range(height):
            for x in range(width):
                self._add_box(Dot(x, y))

    def _add_box(self, corner):
        far = corner.right().up()
        self.sides[corner] = {
            self.line(corner, corner.right()),
            self.line(corner, corner.up()),
            self.line(corner.right(), far),
            self.line(corner.up(), far),
        }
        for line in self.sides[corner]:
            self.boxes_beside.setdefault(line, []).append(corner)

    @staticmethod
    def line(start, end):
        return "{}-{}".format(start, end)

    @property
    def lines(self):
        return set(self.boxes_beside)


@functools.lru_cache(maxsize=None)
def get_grid(width, height):
    return Grid(width, height)


@dataclasses.dataclass(frozen=True)
class DotsAndBoxes(State):
    width: int = 3
    height: int = 3
    ruled: frozenset = frozenset()
    claimed: tuple = (frozenset(), frozenset())
    turn: int = 0

    def __post_init__(self):
        if not (1 <= self.width <= 8 and 1 <= self.height <= 8):
            raise ValueError("width and height must be between 1 and 8")

    @property
    def grid(self):
        return get_grid(self.width, self.height)

    def margin(self, seat):
        return len(self.claimed[seat]) - len(self.claimed[1 - seat])

    def moves(self):
        return sorted(self.grid.lines - self.ruled)

    def play(self, move):
        ruled = self.ruled.union([move])
        closed = {box for box in self.grid.boxes_beside[move] if self.grid.sides[box].issubset(ruled)}
        if not closed:
            return dataclasses.replace(self, ruled=ruled, turn=1 - self.turn)
        claimed = list(self.claimed)
        claimed[self.turn] |= closed
        return dataclasses.replace(self, ruled=ruled, claimed=tuple(claimed))

    def utility(self, seat):
        return self.margin(seat)

    def evaluate(self, seat):
        """Boxes with three sides are as good as taken by the player to move."""
        ripe = sum(len(sides - self.ruled) == 1 for sides in self.grid.sides.values())
        return self.margin(seat) + (ripe if seat == self.turn else -ripe)

    def __str__(self):
        owners = {box: mark for mark, boxes in zip("AB", self.claimed) for box in boxes}
        out = []
        for y in range(self.height, -1, -1):
            walls, floor = "  ", "{} ".format(y + 1)
            for dot in (Dot(x, y) for x in range(self.width + 1)):
                walls += "|" if Grid.line(dot, dot.up()) in self.ruled else " "
                walls += owners.get(dot, "").center(3)
                floor += "+---" if Grid.line(dot, dot.right()) in self.ruled else "+   "
            out.extend([walls.rstrip(), floor.rstrip()])
        out.append("  " + "   ".join("abcdefghi"[: self.width + 1]))
        return "\n".join(out[1:])
