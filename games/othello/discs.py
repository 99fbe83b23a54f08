"""The Othello bitboard: where a disc may go, and what it turns over.

        a  b  c  d  e  f  g  h
    1   0  1  2  3  4  5  6  7
    2   8  9 10 11 12 13 14 15
        ...
    8  56 57 58 59 60 61 62 63

The next square along a line is 1 higher going across, 8 going down, and 7 or 9 on the diagonals.
"""

from typing import Final

from ..fast import bits

BOARD: Final = 0xFFFF_FFFF_FFFF_FFFF
NOT_COLUMN_A: Final = 0xFEFE_FEFE_FEFE_FEFE
NOT_COLUMN_H: Final = 0x7F7F_7F7F_7F7F_7F7F
INNER_COLUMNS: Final = NOT_COLUMN_A & NOT_COLUMN_H
CORNERS: Final = 0x8100_0000_0000_0081


def _rays() -> list[int]:
    """Eight for each square: the four that run to higher squares, then the four that run to lower ones."""
    rays = []
    for square in range(64):
        for down, across in [(0, 1), (1, -1), (1, 0), (1, 1), (0, -1), (-1, 1), (-1, 0), (-1, -1)]:
            ray, row, column = 0, square // 8 + down, square % 8 + across
            while 0 <= row < 8 and 0 <= column < 8:
                ray |= bits.bit(8 * row + column)
                row, column = row + down, column + across
            rays.append(ray)
    return rays


RAYS: Final = _rays()


def _past_runs(own: int, other: int, step: int) -> int:
    """The squares just past each run of `other` that begins beside one of `own`, either way along a line."""
    pairs = other & (other << step)
    up = other & (own << step)
    up |= other & (up << step)
    up |= pairs & (up << (2 * step))
    up |= pairs & (up << (2 * step))
    pairs >>= step
    down = other & (own >> step)
    down |= other & (down >> step)
    down |= pairs & (down >> (2 * step))
    down |= pairs & (down >> (2 * step))
    return (up << step) | (down >> step)


def playable(own: int, other: int) -> int:
    """The squares on which `own` may put a disc."""
    inner = other & INNER_COLUMNS  # so that no run wraps round the side of the board
    return (BOARD ^ (own | other)) & (
        _past_runs(own, inner, 1) | _past_runs(own, inner, 7) | _past_runs(own, other, 8) | _past_runs(own, inner, 9)
    )


def flips(own: int, other: int, square: int) -> int:
    """The discs that `own` turns over by playing on an empty `square`; none if it may not."""
    # On each ray, the nearest square that is not `other`'s closes the run if it is `own`'s. With no
    # closer, each mask below comes to 0, which saves a branch that the processor could not predict.
    flipped = 0
    for index in range(4):
        ray = RAYS[8 * square + index]
        stops = ray & ~other
        closer = stops & ~(stops - 1) & own
        flipped |= ray & (closer - (closer != 0))

        ray = RAYS[8 * square + 4 + index]
        closer = bits.bit(bits.highest((ray & ~other) | 1)) & ray & own
        flipped |= ray & other & ~(closer - 1)
    return flipped


def around(squares: int) -> int:
    """`squares` and all that touch them, at a side or a corner."""
    wide = squares | ((squares << 1) & NOT_COLUMN_A) | ((squares >> 1) & NOT_COLUMN_H)
    return BOARD & (wide | (wide << 8) | (wide >> 8))


def final_margin(own: int, other: int) -> int:
    """The disc difference of a finished game, with the empty squares going to the winner."""
    mine, theirs = bits.popcount(own), bits.popcount(other)
    if mine == theirs:
        return 0
    return 64 - 2 * theirs if mine > theirs else 2 * mine - 64
