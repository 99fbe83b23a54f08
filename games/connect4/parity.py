"""What the seat that is not to move can secure by only ever answering, as in Victor Allis's claimeven rules.

It pairs off the empty cells, and whenever the mover fills one of a pair it fills the other. A cell on an odd row is
paired with the one above it. That leaves the playable cells on even rows, the *bases*, which pair with each other.
So the mover gets the odd rows and some bases. If those cannot give it four in a row, it cannot win.

The pairs come out even only when Red is to move. With Yellow to move, Red needs a threat on an odd row: the cells above
it are then never filled, and in that column Red takes the odd rows.
"""

from typing import Final

from ..fast import bits
from . import lines

OPEN: Final = -1  # the mover may yet win
DRAW: Final = 0  # the mover can at best draw. A greater verdict is the most plies in which it loses


def verdict(mover: int, filled: int, opponent_threats: int, turn: int) -> int:
    empty = lines.BOARD ^ filled
    playable = (filled + lines.BOTTOM) & lines.BOARD
    # The mover loses by filling the cell under one of these, so play never gets above them.
    reached = empty & ~_above(opponent_threats & lines.EVEN_ROWS & ~playable)
    if turn == 0:
        bases = playable & lines.EVEN_ROWS
        if _may_win(mover | (reached & lines.ODD_ROWS), bases):
            return OPEN
        return bits.popcount(reached) if lines.has_four((mover ^ filled) | (empty & lines.EVEN_ROWS & ~bases)) else DRAW
    left = opponent_threats & lines.ODD_ROWS & ~playable
    while left:
        cell = bits.lowest(left)
        left &= left - 1
        column = lines.COLUMN << (cell // 7 * 7)
        under, rest = column & empty & (bits.bit(cell) - 1), reached & ~column
        bases = playable & ((rest & lines.EVEN_ROWS) | (under & lines.ODD_ROWS))
        if not _may_win(mover | (rest & lines.ODD_ROWS) | (under & lines.EVEN_ROWS), bases):
            return bits.popcount(rest | under) + 1
    return OPEN


def _above(cells: int) -> int:
    """In each column, all that lies above the lowest of `cells`."""
    stops = cells | (lines.BOTTOM << 6)
    return lines.BOARD & ~(stops ^ (stops - lines.BOTTOM))


def _may_win(cells: int, bases: int) -> bool:
    if not lines.has_four(cells | bases):
        return False
    if bits.popcount(bases) != 2:
        return True
    last = bases & (bases - 1)  # of a single pair, the mover gets only one
    return lines.has_four(cells | last) or lines.has_four(cells | (bases ^ last))
