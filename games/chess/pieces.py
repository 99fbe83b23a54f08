"""The kinds of pieces, and the squares that each attacks.

A slider's reach along one line depends on six squares, since a piece on the edge hides nothing. One
multiplication gathers those six into an index. The tables are then small enough to fill at import, and
to stay in the processor's first cache.
"""

from typing import Final

from ..fast import bits
from . import squares

# In order of worth. 0 is an empty square.
PAWN: Final = 1
KNIGHT: Final = 2
BISHOP: Final = 3
ROOK: Final = 4
QUEEN: Final = 5
KING: Final = 6
LETTERS: Final = ".pnbrqk"

PAWN_ATTACKS: Final = [0] * 128  # by `seat << 6 | square`
KNIGHT_ATTACKS: Final = [0] * 64
KING_ATTACKS: Final = [0] * 64
# What a slider would attack on an empty board.
BISHOP_RAYS: Final = [0] * 64
ROOK_RAYS: Final = [0] * 64
RISING: Final = [0] * 64
FALLING: Final = [0] * 64

# Times this, a set with one square to a file has its files b to g in the top six bits.
GATHER_FILES: Final = squares.FILE_A << 1
# Times this, a set on file a has its ranks 2 to 7 there: rank r + 1 is bit 8r, and must move to bit 57 + r.
GATHER_RANKS: Final = sum([bits.bit(57 - 7 * rank) for rank in range(1, 7)])

# By `place on the line << 6 | the six inner squares`.
FILES_REACHED: Final = [0] * 512  # whole files, to be cut down to the line
RANKS_REACHED: Final = [0] * 512  # on file a


def _both_ways(square: int, across: int, up: int, stops: int) -> int:
    return squares.walk(square, across, up, stops) | squares.walk(square, -across, -up, stops)


def _fill_square(square: int) -> None:
    RISING[square] = _both_ways(square, 1, 1, 0)
    FALLING[square] = _both_ways(square, 1, -1, 0)
    BISHOP_RAYS[square] = RISING[square] | FALLING[square]
    ROOK_RAYS[square] = _both_ways(square, 1, 0, 0) | _both_ways(square, 0, 1, 0)
    for other in range(64):
        if squares.DISTANCE[(square << 6) | other] == 1:
            KING_ATTACKS[square] |= bits.bit(other)
        elif squares.DISTANCE[(square << 6) | other] == 2:
            KNIGHT_ATTACKS[square] |= bits.bit(other) & ~(BISHOP_RAYS[square] | ROOK_RAYS[square])
    for seat in range(2):
        PAWN_ATTACKS[(seat << 6) | square] = pawn_attacks(bits.bit(square), seat)


def _fill_line(index: int) -> None:
    reached = _both_ways(index >> 6, 1, 0, (index & 63) << 1)
    FILES_REACHED[index] = reached * squares.FILE_A
    for place in range(8):
        if reached & bits.bit(place):
            RANKS_REACHED[index] |= bits.bit(8 * place)


def _fill_tables() -> None:
    for index in range(64):
        _fill_square(index)
    for index in range(512):
        _fill_line(index)


def pawn_attacks(pawns: int, seat: int) -> int:
    return squares.beside(squares.ahead(pawns, seat))


def _along(line: int, square: int, occupied: int) -> int:
    return line & FILES_REACHED[((square & 7) << 6) | (bits.wrap((occupied & line) * GATHER_FILES) >> 58)]


def bishop_attacks(square: int, occupied: int) -> int:
    return _along(RISING[square], square, occupied) | _along(FALLING[square], square, occupied)


def rook_attacks(square: int, occupied: int) -> int:
    file, rank = square & 7, square >> 3
    on_rank = FILES_REACHED[(file << 6) | ((occupied >> (8 * rank + 1)) & 63)] & 255
    on_file = RANKS_REACHED[(rank << 6) | (bits.wrap(((occupied >> file) & squares.FILE_A) * GATHER_RANKS) >> 58)]
    return (on_rank << (8 * rank)) | (on_file << file)


_fill_tables()
