"""What is known about endings, and cannot be put as a sum of weights."""

from typing import Final

from ...fast import bits
from .. import pieces, squares
from ..board import Board

MINOR_FORCE: Final = 3
# Against a bare king, in centipawns: for each step that it is from the middle, and each by which the kings are closer.
MOP_UP_EDGE: Final = 30
MOP_UP_APPROACH: Final = 24


def force(board: Board, seat: int) -> int:
    """A minor piece counts 3, a rook 5 and a queen 9."""
    own = board.sides[seat]
    minors = bits.popcount(own & (board.kinds[pieces.KNIGHT] | board.kinds[pieces.BISHOP]))
    rooks, queens = bits.popcount(own & board.kinds[pieces.ROOK]), bits.popcount(own & board.kinds[pieces.QUEEN])
    return MINOR_FORCE * minors + 5 * rooks + 9 * queens


def scale_factor(board: Board, leader: int) -> int:
    """How much of a lead is likely to tell, in sixteenths."""
    own, bishops = board.sides[leader], board.kinds[pieces.BISHOP]
    pawns = bits.popcount(own & board.kinds[pieces.PAWN])
    if pawns <= 2:
        extra = force(board, leader) - force(board, leader ^ 1)
        if not pawns:
            # It takes more than an extra minor piece to win, and more than two knights.
            two_knights = bits.popcount(own) == 3 and bits.popcount(own & board.kinds[pieces.KNIGHT]) == 2
            return 2 if two_knights or extra <= MINOR_FORCE else 16
        if extra < MINOR_FORCE and board.sides[leader ^ 1] & ~(board.kinds[pieces.PAWN] | board.kinds[pieces.KING]):
            return 8 if _opposite_bishops(board, bishops) else 10 + 2 * pawns  # the last pawns can be traded off
    return 9 if _opposite_bishops(board, bishops) else 16


def _opposite_bishops(board: Board, bishops: int) -> bool:
    """Whether each side has one bishop and no other piece, and the two can never meet."""
    officers = (board.sides[0] | board.sides[1]) ^ board.kinds[pieces.PAWN] ^ board.kinds[pieces.KING]
    if officers != bishops or bits.popcount(bishops) != 2:
        return False
    return bits.popcount(bishops & board.sides[0]) == 1 and bits.popcount(bishops & squares.DARK) == 1


def mop_up(board: Board, leader: int) -> int:
    """A mate needs the bare king at the edge, and the other king close by."""
    if bits.popcount(board.sides[leader ^ 1]) > 1 or force(board, leader) <= MINOR_FORCE:
        return 0
    bare = board.kings[leader ^ 1]
    outwards = 6 - squares.centrality(bare & 7) - squares.centrality(bare >> 3)
    return MOP_UP_EDGE * outwards + MOP_UP_APPROACH * (7 - squares.DISTANCE[(bare << 6) | board.kings[leader]])
