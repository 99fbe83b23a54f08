"""The geometry of the board. A set of squares is a 64-bit word, with a bit for each:

8 | 56 57 58 59 60 61 62 63
  |          ...
2 |  8  9 10 11 12 13 14 15
1 |  0  1  2  3  4  5  6  7
     a  b  c  d  e  f  g  h
"""

from typing import Final

from ..fast import bits

EVERY: Final = 0xFFFF_FFFF_FFFF_FFFF
FILE_A: Final = 0x0101_0101_0101_0101
FILE_H: Final = 0x8080_8080_8080_8080
DARK: Final = 0xAA55_AA55_AA55_AA55
END_RANKS: Final = 0xFF00_0000_0000_00FF

# These two are indexed by `one << 6 | other`, and are empty for squares that share no line.
BETWEEN: Final = [0] * 4096
RAY: Final = [0] * 4096  # from beside `one`, through `other`, to the edge
DISTANCE: Final = [0] * 4096  # in a king's moves, by `one << 6 | other` too


def walk(square: int, across: int, up: int, stops: int) -> int:
    """The squares met by repeating a step, as far as the edge or the first of `stops`."""
    met = 0
    file, rank = (square & 7) + across, (square >> 3) + up
    while 0 <= file < 8 and 0 <= rank < 8 and not met & stops:
        met |= bits.bit(8 * rank + file)
        file, rank = file + across, rank + up
    return met


def _fill_lines(square: int, across: int, up: int) -> None:
    ray = left = walk(square, across, up, 0)
    while left:
        other = bits.lowest(left)
        left &= left - 1
        RAY[(square << 6) | other] = ray
        BETWEEN[(square << 6) | other] = walk(square, across, up, bits.bit(other)) ^ bits.bit(other)


def _fill_tables() -> None:
    for square in range(64):
        for other in range(64):
            across, up = (square & 7) - (other & 7), (square >> 3) - (other >> 3)
            DISTANCE[(square << 6) | other] = max(across, -across, up, -up)
        for across in range(-1, 2):
            for up in range(-1, 2):
                if across or up:
                    _fill_lines(square, across, up)


def ahead(group: int, seat: int) -> int:
    """Each square moved one rank the way that `seat`'s pawns go."""
    return group >> 8 if seat else bits.wrap(group << 8)


def all_ahead(group: int, seat: int) -> int:
    """Every square in front of one in `group`, as `seat` looks."""
    if seat:
        group |= group >> 8
        group |= group >> 16
        return (group | (group >> 32)) >> 8
    group |= group << 8
    group |= group << 16
    return bits.wrap((group | (group << 32)) << 8)


def beside(group: int) -> int:
    return ((group & ~FILE_A) >> 1) | ((group & ~FILE_H) << 1)


def centrality(line: int) -> int:
    """Of a file or a rank: from 0 at the edge to 3 in the middle."""
    return min(line, 7 - line)


def name(square: int) -> str:
    return "abcdefgh"[square & 7] + "12345678"[square >> 3]


_fill_tables()
