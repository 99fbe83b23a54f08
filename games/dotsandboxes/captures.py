"""What is worth trying when a box is on offer.

A seat that takes everything must then draw another line, which may cost more than it has gained. The
one other sound plan is the double deal: take all but the last few boxes, and leave those as pairs that
one line completes, so that the other seat has to take them and move on. Only two shapes allow it:

    +---+---+           +---+---+---+---+
    |       :           |       :       |       the dotted line declines
    +---+---+           +---+---+---+---+
    the end of a chain  the end of a loop

So every other box is taken at once, and of several such shapes only the cheapest is kept for last.
"""

from ..fast.position import MoveList
from .sheet import Sheet


def list_captures(sheet: Sheet, out: MoveList) -> None:
    """A move that takes a box and, if the choice has come, the one that declines. A box must be on offer."""
    out.count = 1
    ends = 0  # two for each shape, since a loop's is met from both of its ends
    for index in range(sheet.grid.box_count):
        box = sheet.grid.boxes[index]
        if sheet.undrawn[box] != 1:
            continue
        step = sheet.way_out(box, 0)
        second = box + 2 * step
        onward = sheet.way_out(second, step) if sheet.undrawn[second] == 2 else 0
        third = second + 2 * onward
        if onward and sheet.undrawn[third] > 2 and not _is_shared(sheet, third, onward):
            if not ends:
                out.moves[0], out.moves[1] = box + step, second + onward
            ends += 2
        elif onward and _ends_in_a_pair(sheet, third, onward):
            # Declining here costs four boxes, so this is the shape to take if there is another.
            out.moves[0], out.moves[1] = box + step, second + onward
            ends += 1
        else:
            out.moves[0] = box + step
            return
    if ends == 2:
        out.count = 2


def _ends_in_a_pair(sheet: Sheet, box: int, way_in: int) -> bool:
    """Whether `box` has one way on, and that leads to a box on offer."""
    return sheet.undrawn[box] == 2 and sheet.undrawn[box + 2 * sheet.way_out(box, way_in)] == 1


def _is_shared(sheet: Sheet, junction: int, way_in: int) -> bool:
    """Whether another pair on offer ends at `junction`. Taking one may then spoil the other, so one goes at once."""
    if sheet.undrawn[junction] > 4:  # beyond the edge
        return False
    for side in range(4):
        step = sheet.grid.steps[side]
        if step != -way_in and sheet.undrawn[junction + step] and _ends_in_a_pair(sheet, junction + 2 * step, step):
            return True
    return False
