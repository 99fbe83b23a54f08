"""What each feature of a position is worth, in centipawns.

A weight is a `pair`: its worth in the opening and in the ending, packed so that one addition sums both.
"""

from typing import Final

from . import pieces, squares


def pair(opening: int, ending: int) -> int:
    return opening * 65536 + ending


def opening_of(packed: int) -> int:
    return packed + 32768 >> 16


def ending_of(packed: int) -> int:
    return packed - opening_of(packed) * 65536


# By kind: none, pawn, knight, bishop, rook, queen, king.
MATERIAL: Final = [0, pair(85, 110), pair(325, 310), pair(335, 325), pair(470, 540), pair(970, 980), 0]
# For each step from the edge towards the middle, by file and again by rank.
CENTRE: Final = [0, 0, pair(8, 6), pair(3, 3), 0, pair(1, 4), pair(0, 10)]
# For each square attacked that no friend stands on and no enemy pawn guards, beyond the usual number.
MOBILITY: Final = [0, 0, pair(5, 4), pair(5, 4), pair(2, 4), pair(1, 3), 0]
USUAL_MOBILITY: Final = [0, 0, 4, 6, 6, 12, 0]
# For each square attacked beside the other king.
KING_PRESSURE: Final = [0, 0, pair(9, 0), pair(7, 0), pair(8, 0), pair(10, 2), 0]

PAWN_ADVANCE: Final = pair(1, 4)  # for each rank
CENTRAL_PAWN_ADVANCE: Final = pair(11, 0)  # for each of the first two ranks on files d and e
UNDEVELOPED_MINOR: Final = pair(-12, 0)
ROOK_ON_CENTRAL_FILE: Final = pair(3, 0)  # for each file from the edge
ROOK_ON_SEVENTH: Final = pair(15, 20)
KING_ADVANCE: Final = pair(-22, 0)  # for each of the first four ranks
KING_ON_A_WING: Final = pair(28, 0)  # on files a to c, g or h

DOUBLED_PAWN: Final = pair(-10, -18)
ISOLATED_PAWN: Final = pair(-11, -12)
CONNECTED_PAWN: Final = pair(6, 6)  # guarded by a pawn, or abreast of one
PASSED_PAWN: Final = pair(2, 4)  # times the square of the ranks that it has gone
BLOCKED_PASSED_PAWN: Final = pair(-2, -7)  # for each rank that it has gone
PASSED_PAWN_ESCORT: Final = pair(0, 3)  # for each rank gone, and each step by which its own king is the nearer

SHELTER_PAWN: Final = pair(9, 0)  # in the two ranks before the king; twice in the first
OPEN_FILE_AT_KING: Final = pair(-14, 0)  # the king's or a neighbouring file, with no pawn of its own
ROOK_ON_HALF_OPEN_FILE: Final = pair(12, 6)
ROOK_ON_OPEN_FILE: Final = pair(26, 10)
BISHOP_PAIR: Final = pair(28, 48)
PIECE_ATTACKED_BY_PAWN: Final = pair(-32, -26)
TEMPO: Final = pair(12, 6)

# Against a bare king: for each step that it is from the middle, and each by which the kings are closer.
MOP_UP_EDGE: Final = pair(18, 18)
MOP_UP_APPROACH: Final = pair(14, 14)

# Material and placement together, by `kind << 6 | square` for White. `square ^ 56` turns the board round for Black.
PLACEMENT: Final = [0] * 448


def _placement(kind: int, file: int, rank: int) -> int:
    worth = MATERIAL[kind] + CENTRE[kind] * (squares.centrality(file) + squares.centrality(rank) - 3)
    if kind == pieces.PAWN and rank > 0:
        worth += PAWN_ADVANCE * (rank - 1)
        if squares.centrality(file) == 3:
            worth += CENTRAL_PAWN_ADVANCE * min(rank - 1, 2)
    elif kind == pieces.ROOK:
        worth += ROOK_ON_CENTRAL_FILE * squares.centrality(file) + (ROOK_ON_SEVENTH if rank == 6 else 0)
    elif kind == pieces.KING:
        worth += KING_ADVANCE * min(rank, 4) + (KING_ON_A_WING if file <= 2 or file >= 6 else 0)
    elif pieces.KNIGHT <= kind <= pieces.BISHOP and rank == 0:
        worth += UNDEVELOPED_MINOR
    return worth


def _fill_placement() -> None:
    for index in range(64, 448):
        PLACEMENT[index] = _placement(index >> 6, index & 7, index >> 3 & 7)


_fill_placement()
