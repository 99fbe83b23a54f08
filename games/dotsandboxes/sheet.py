"""The lines drawn so far, and the running counts that spare the search a look at the whole board."""

from __future__ import annotations

from .grid import Grid


class Sheet:
    def __init__(self, grid: Grid) -> None:
        self.grid = grid
        # By cell: for a line, 1 until it is drawn; for a box, how many of its sides are still to draw.
        self.undrawn = self.grid.blank[:]
        self.boxes_left = grid.box_count
        self.offered = 0  # boxes that lack one side
        self.safe_lines = grid.line_count

    def copy(self) -> Sheet:
        other = Sheet(self.grid)
        other.undrawn[:] = self.undrawn
        other.boxes_left = self.boxes_left
        other.offered = self.offered
        other.safe_lines = self.safe_lines
        return other

    def tightest(self, line: int) -> int:
        """The fewer undrawn sides of the boxes beside an undrawn line.

        At 1 the line takes a box, at 2 it offers one, and at more it is safe.
        """
        step = self.grid.across[line]
        return min(self.undrawn[line - step], self.undrawn[line + step])

    def way_out(self, box: int, way_in: int) -> int:
        """The step through an undrawn side of `box` that does not go back on the step `way_in`; 0 if none."""
        for side in range(4):
            step = self.grid.steps[side]
            if self.undrawn[box + step] and step != -way_in:
                return step
        return 0

    def _safe_sides(self, box: int) -> int:
        """How many undrawn sides of `box` are safe as far as its neighbours go."""
        count = 0
        for side in range(4):
            step = self.grid.steps[side]
            count += self.undrawn[box + step] & (self.undrawn[box + 2 * step] > 2)
        return count

    def draw(self, line: int) -> int:
        """Returns how many boxes the line completes."""
        step = self.grid.across[line]
        self.safe_lines -= self.tightest(line) > 2
        self.undrawn[line] = 0
        taken = self._add_side(line - step) + self._add_side(line + step)
        self.boxes_left -= taken
        return taken

    def erase(self, line: int) -> int:
        """The inverse of `draw`."""
        step = self.grid.across[line]
        taken = self._remove_side(line - step) + self._remove_side(line + step)
        self.boxes_left += taken
        self.undrawn[line] = 1
        self.safe_lines += self.tightest(line) > 2
        return taken

    def _add_side(self, box: int) -> int:
        self.undrawn[box] -= 1
        left = self.undrawn[box]
        if left == 2:
            self.safe_lines -= self._safe_sides(box)
        self.offered += (left == 1) - (left == 0)
        return left == 0

    def _remove_side(self, box: int) -> int:
        left = self.undrawn[box]
        self.undrawn[box] += 1
        if left == 2:
            self.safe_lines += self._safe_sides(box)
        self.offered -= (left == 1) - (left == 0)
        return left == 0
