"""Discs that can never be turned over.

A disc is safe along a line if the line is full, or if beside it on the line is the edge of the board or
a stable disc of its own colour. It is stable if it is safe along all four of its lines.
"""

from typing import Final

from . import discs

SIDE_COLUMNS: Final = 0x8181_8181_8181_8181
END_ROWS: Final = 0xFF00_0000_0000_00FF
RIM: Final = SIDE_COLUMNS | END_ROWS


def _in_line_with(squares: int, step: int, inside: int) -> int:
    """Those of `inside` that share a line with one of `squares`. No line may end in `inside`, or it would wrap."""
    twos = inside & (inside << step)
    fours = twos & (twos << (2 * step))
    up = squares | (inside & (squares << step))
    up |= twos & (up << (2 * step))
    up |= fours & (up << (4 * step))
    down = squares | (inside & (squares >> step))
    down |= (twos >> step) & (down >> (2 * step))
    down |= (fours >> (3 * step)) & (down >> (4 * step))
    return (up | down) & inside


def stable(own: int, other: int) -> int:
    """Stable discs of both colours, though not always all of them."""
    filled = own | other
    if not filled & discs.CORNERS:
        return 0  # hardly any disc is stable before a corner is taken
    empty = discs.BOARD ^ filled
    across = filled & ~_in_line_with(empty, 1, discs.BOARD ^ SIDE_COLUMNS)
    upright = filled & ~_in_line_with(empty, 8, discs.BOARD ^ END_ROWS)
    rising = filled & ~_in_line_with(empty, 7, discs.BOARD ^ RIM)
    falling = filled & ~_in_line_with(empty, 9, discs.BOARD ^ RIM)
    return _spread(own, across, upright, rising, falling) | _spread(other, across, upright, rising, falling)


def _spread(own: int, across: int, upright: int, rising: int, falling: int) -> int:
    """Each direction's argument holds the discs that are safe along it with no help from a neighbour."""
    found = 0
    while True:
        # A shift that wraps lands on the rim, where that direction is safe anyway.
        more = (
            own
            & (across | (found << 1) | (found >> 1))
            & (upright | (found << 8) | (found >> 8))
            & (rising | (found << 7) | (found >> 7))
            & (falling | (found << 9) | (found >> 9))
        )
        if more == found:
            return found
        found = more
