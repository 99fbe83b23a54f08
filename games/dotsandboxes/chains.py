"""Chains: runs of boxes with two undrawn sides each. Any line in one offers all of it to the next seat.

A chain that closes on itself is a loop, and one of three boxes or more is long.
"""

from typing import Final

from .sheet import Sheet

LONGEST_MEASURED: Final = 12  # longer chains, and loops, count as this long in greedy play


class Chains:
    """Room for a survey, made once and filled again and again."""

    def __init__(self) -> None:
        self.count = 0
        self.singles = self.pairs = self.long_chains = self.loops = 0
        # The best line by which to offer each chain. All are alike, except that a pair is cut in the
        # middle, which leaves no double deal.
        self.openings = [0] * 100
        self.seen = [False] * 529

    def survey(self, sheet: Sheet) -> None:
        self.count = self.singles = self.pairs = self.long_chains = self.loops = 0
        for index in range(sheet.grid.box_count):
            self.seen[sheet.grid.boxes[index]] = False
        for index in range(sheet.grid.box_count):
            box = sheet.grid.boxes[index]
            if sheet.undrawn[box] == 2 and not self.seen[box]:
                self._add(sheet, box)

    def _add(self, sheet: Sheet, box: int) -> None:
        self.seen[box] = True
        forward = sheet.way_out(box, 0)
        backward = sheet.way_out(box, -forward)
        ahead = self._follow(sheet, box, forward)
        behind = self._follow(sheet, box, backward)
        self.openings[self.count] = box + (forward if ahead else backward)
        self.count += 1
        if ahead + behind == 0:
            self.singles += 1
        elif ahead + behind == 1:
            self.pairs += 1
        elif not behind and sheet.undrawn[box + 2 * backward] == 2:
            self.loops += 1
        else:
            self.long_chains += 1

    def _follow(self, sheet: Sheet, box: int, step: int) -> int:
        """Mark the rest of the chain in one direction, and count it."""
        length = 0
        box += 2 * step
        while sheet.undrawn[box] == 2 and not self.seen[box]:
            self.seen[box] = True
            length += 1
            step = sheet.way_out(box, step)
            box += 2 * step
        return length


def gift(sheet: Sheet, line: int, most: int) -> int:
    """How many boxes of a chain `line` would offer, counting no further than `most`."""
    length = 0
    for side in range(2):
        step = sheet.grid.across[line] * (1 - 2 * side)
        box = line + step
        while sheet.undrawn[box] == 2 and length < most:
            length += 1
            step = sheet.way_out(box, step)
            box += 2 * step
    return length


def greedy_line(sheet: Sheet, scratch: Chains) -> int:
    """The next line of a player who takes every box, and who gives away the fewest when some must be given.

    It is 0 if the game is over, or if the player may choose among safe lines.
    """
    if sheet.offered:
        for index in range(sheet.grid.box_count):
            box = sheet.grid.boxes[index]
            if sheet.undrawn[box] == 1:
                return box + sheet.way_out(box, 0)
    if sheet.safe_lines:
        return 0
    scratch.survey(sheet)
    line, fewest = 0, LONGEST_MEASURED + 1
    for index in range(scratch.count):
        given = gift(sheet, scratch.openings[index], LONGEST_MEASURED)
        if given < fewest:
            line, fewest = scratch.openings[index], given
    return line
