"""The plain way to play: take every box, and when boxes must be given away, give the fewest."""

from typing import Final

from . import chains
from .chains import Chains
from .sheet import Sheet

LONGEST_MEASURED: Final = 12  # longer chains, and loops, count as this long


def forced_line(sheet: Sheet, scratch: Chains) -> int:
    """Such a player's next line; or 0 if the game is over, or it may choose among safe lines."""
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
        given = chains.gift(sheet, scratch.openings[index], LONGEST_MEASURED)
        if given < fewest:
            line, fewest = scratch.openings[index], given
    return line
