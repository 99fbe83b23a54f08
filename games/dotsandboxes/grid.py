"""The shape of a dots-and-boxes board. Dots, lines and boxes are all cells of one grid, numbered upwards.

        o   o            o  beyond the edge
      + - + - +          +  a dot
    o | # | # | o        #  a box
      + - + - +
        o   o

So a box's sides are one step away from it, and its neighbours two. No step needs a check for the edge.
"""

from functools import cache
from typing import Final

# What a cell beyond the edge has for undrawn sides: more than any box, even once its line is drawn.
OUTSIDE: Final = 9


class Grid:
    """Never changed once made. The arrays have room for 10 × 10 boxes: 23 × 23 cells."""

    def __init__(self, rows: int, columns: int) -> None:
        self.rows = rows
        self.columns = columns
        self.stride = 2 * columns + 3
        self.steps = [1, -1, self.stride, -self.stride]
        self.box_count = self.line_count = 0
        self.boxes = [0] * 100
        self.lines = [0] * 220
        self.across = [0] * 529  # for a line, the step to the box on either side
        self.twin = [0] * 529  # for a line on the edge, an earlier one of the same box; or 0, which is no line
        self.blank = [0] * 529  # `Sheet.undrawn` before the first move
        self.names: dict[int, str] = {}
        for y in range(2 * rows + 1):
            for x in range(2 * columns + 1):
                if x % 2 != y % 2:
                    self._add_line(x, y)
        for row in range(rows):
            for column in range(columns):
                self._add_box(self.cell(2 * column + 1, 2 * row + 1))
        for index in range(self.box_count):
            self._pair_edges(self.boxes[index])

    def cell(self, x: int, y: int) -> int:
        """The cell that is `x` to the right of the dot a1 and `y` above it."""
        return (y + 1) * self.stride + x + 1

    def _add_line(self, x: int, y: int) -> None:
        line = self.cell(x, y)
        self.lines[self.line_count] = line
        self.line_count += 1
        self.names[line] = f"{dot_name(x // 2, y // 2)}-{dot_name((x + 1) // 2, (y + 1) // 2)}"
        self.across[line] = 1 if y % 2 else self.stride
        self.blank[line] = 1
        self.blank[line - self.across[line]] = self.blank[line + self.across[line]] = OUTSIDE

    def _add_box(self, box: int) -> None:
        self.boxes[self.box_count] = box
        self.box_count += 1
        self.blank[box] = 4

    def _pair_edges(self, box: int) -> None:
        earlier = 0
        for side in range(4):
            if self.blank[box + 2 * self.steps[side]] == OUTSIDE:
                self.twin[box + self.steps[side]] = earlier
                earlier = box + self.steps[side]


def dot_name(column: int, row: int) -> str:
    return f"{chr(ord('a') + column)}{row + 1}"


@cache
def grid_of(rows: int, columns: int) -> Grid:
    return Grid(rows, columns)
