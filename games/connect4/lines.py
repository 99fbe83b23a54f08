"""The Connect Four bitboard, and how lines are found in it.

     .  .  .  .  .  .  .     a spare bit tops each column, so that no line wraps into the next
     5 12 19 26 33 40 47
     4 11 18 25 32 39 46
     3 10 17 24 31 38 45
     2  9 16 23 30 37 44
     1  8 15 22 29 36 43
     0  7 14 21 28 35 42

The next cell along a line is 1 higher going up, 7 going across, and 6 or 8 on the diagonals.
"""

from typing import Final

COLUMN: Final = 0b0111111
BOTTOM: Final = 0b0000001_0000001_0000001_0000001_0000001_0000001_0000001
BOARD: Final = BOTTOM * COLUMN
ODD_ROWS: Final = BOTTOM * 0b010101  # counted from 1 at the bottom
EVEN_ROWS: Final = BOTTOM * 0b101010


def fours(stones: int, step: int) -> int:
    """The first cell of each run of four in one direction."""
    pairs = stones & (stones >> step)
    return pairs & (pairs >> (2 * step))


def has_four(stones: int) -> bool:
    return (fours(stones, 7) | fours(stones, 6) | fours(stones, 8) | fours(stones, 1)) != 0


def _gaps(stones: int, step: int) -> int:
    """Cells that have three of `stones` in line with them. Some may lie off the board."""
    before = (stones << step) & (stones << (2 * step))
    after = (stones >> step) & (stones >> (2 * step))
    before &= (stones << (3 * step)) | (stones >> step)
    after &= (stones >> (3 * step)) | (stones << step)
    return before | after


def threats(stones: int, filled: int) -> int:
    """The empty cells that would give `stones` four in a row, playable yet or not."""
    return (BOARD ^ filled) & (
        ((stones << 1) & (stones << 2) & (stones << 3)) | _gaps(stones, 6) | _gaps(stones, 7) | _gaps(stones, 8)
    )
