"""How good a position looks: the features of each side, times their weights, blended by the material left."""

from typing import Final

from .. import bits
from . import pieces, squares, weights
from .board import Board

# Each side's force at the start, where a minor piece counts 3, a rook 5 and a queen 9.
FULL_FORCE: Final = 31
MINOR_FORCE: Final = 3
# A lead that seldom wins is divided by this.
DRAWISH: Final = 8


def evaluate(board: Board) -> int:
    """In centipawns, for the seat to move."""
    seat = board.turn
    packed = _side(board, seat) - _side(board, seat ^ 1) + weights.TEMPO
    whole = 2 * FULL_FORCE
    phase = min(_force(board, 0) + _force(board, 1), whole)
    blend = weights.opening_of(packed) * phase + weights.ending_of(packed) * (whole - phase)
    # C and Python round a negative quotient differently, so only the leader's score is divided.
    if blend >= 0:
        return blend // (whole * _doubt(board, seat))
    return -(-blend // (whole * _doubt(board, seat ^ 1)))


def _force(board: Board, seat: int) -> int:
    own = board.sides[seat]
    minors = bits.popcount(own & (board.kinds[pieces.KNIGHT] | board.kinds[pieces.BISHOP]))
    rooks, queens = bits.popcount(own & board.kinds[pieces.ROOK]), bits.popcount(own & board.kinds[pieces.QUEEN])
    return MINOR_FORCE * minors + 5 * rooks + 9 * queens


def _doubt(board: Board, leader: int) -> int:
    """With no pawns, it takes more than an extra minor piece to win, and more than two knights."""
    own = board.sides[leader]
    if own & board.kinds[pieces.PAWN]:
        return 1
    if bits.popcount(own) == 3 and bits.popcount(own & board.kinds[pieces.KNIGHT]) == 2:
        return DRAWISH
    return DRAWISH if _force(board, leader) - _force(board, leader ^ 1) <= MINOR_FORCE else 1


def _side(board: Board, seat: int) -> int:
    score = _pieces(board, seat) + _king(board, seat)
    if board.sides[seat] & board.kinds[pieces.PAWN]:
        score += _pawns(board, seat) + _passed_pawns(board, seat)
    elif bits.popcount(board.sides[seat]) == 1 and _force(board, seat ^ 1) > MINOR_FORCE:
        score -= _mop_up(board.kings[seat], board.kings[seat ^ 1])
    return score


def _pieces(board: Board, seat: int) -> int:
    """Material, placement and activity of all but the pawns and the king."""
    own, occupied, pawns = board.sides[seat], board.sides[0] | board.sides[1], board.kinds[pieces.PAWN]
    guarded = pieces.pawn_attacks(pawns & ~own, seat ^ 1)
    around_king = pieces.KING_ATTACKS[board.kings[seat ^ 1]]
    left = own & ~(pawns | board.kinds[pieces.KING])
    score = weights.PIECE_ATTACKED_BY_PAWN * bits.popcount(left & guarded)
    bishops = own & board.kinds[pieces.BISHOP]
    if bishops & squares.DARK and bishops & ~squares.DARK:
        score += weights.BISHOP_PAIR
    while left:
        square = bits.lowest(left)
        left &= left - 1
        kind = board.cells[square]
        if kind == pieces.KNIGHT:
            reach = pieces.KNIGHT_ATTACKS[square]
        elif kind == pieces.BISHOP:
            reach = pieces.bishop_attacks(square, occupied)
        elif kind == pieces.ROOK:
            reach = pieces.rook_attacks(square, occupied)
            on_file = pawns & squares.FILE_A << (square & 7)
            if not on_file & own:
                score += weights.ROOK_ON_HALF_OPEN_FILE if on_file else weights.ROOK_ON_OPEN_FILE
        else:
            reach = pieces.bishop_attacks(square, occupied) | pieces.rook_attacks(square, occupied)
        score += weights.PLACEMENT[kind << 6 | square ^ 56 * seat]
        score += weights.MOBILITY[kind] * (bits.popcount(reach & ~(own | guarded)) - weights.USUAL_MOBILITY[kind])
        score += weights.KING_PRESSURE[kind] * bits.popcount(reach & around_king)
    return score


def _pawns(board: Board, seat: int) -> int:
    """Material, placement and structure."""
    pawns = left = board.sides[seat] & board.kinds[pieces.PAWN]
    front = squares.all_ahead(pawns, seat)
    files = pawns | front | squares.all_ahead(pawns, seat ^ 1)
    score = weights.DOUBLED_PAWN * bits.popcount(pawns & front)
    score += weights.ISOLATED_PAWN * bits.popcount(pawns & ~squares.beside(files))
    score += weights.CONNECTED_PAWN * bits.popcount(pawns & squares.beside(pawns | squares.ahead(pawns, seat)))
    while left:
        score += weights.PLACEMENT[pieces.PAWN << 6 | bits.lowest(left) ^ 56 * seat]
        left &= left - 1
    return score


def _passed_pawns(board: Board, seat: int) -> int:
    pawns, own = board.kinds[pieces.PAWN], board.sides[seat]
    left = pawns & own & ~squares.all_ahead(pawns | squares.beside(pawns & ~own), seat ^ 1)
    score = 0
    while left:
        square = bits.lowest(left)
        left &= left - 1
        gone, stop = ((square ^ 56 * seat) >> 3) - 1, square + 8 - 16 * seat
        nearer = squares.distance(board.kings[seat ^ 1], stop) - squares.distance(board.kings[seat], stop)
        score += gone * (weights.PASSED_PAWN * gone + weights.PASSED_PAWN_ESCORT * nearer)
        if board.cells[stop]:
            score += gone * weights.BLOCKED_PASSED_PAWN
    return score


def _king(board: Board, seat: int) -> int:
    """Placement and shelter."""
    king, pawns = board.kings[seat], board.sides[seat] & board.kinds[pieces.PAWN]
    abreast = bits.bit(king) | squares.beside(bits.bit(king))
    near = squares.ahead(abreast, seat)
    shelter = 2 * bits.popcount(pawns & near) + bits.popcount(pawns & squares.ahead(near, seat))
    open_files = bits.popcount(abreast & ~(pawns | squares.all_ahead(pawns, seat ^ 1)))
    placement = weights.PLACEMENT[pieces.KING << 6 | king ^ 56 * seat]
    return placement + weights.SHELTER_PAWN * shelter + weights.OPEN_FILE_AT_KING * open_files


def _mop_up(bare_king: int, hunter: int) -> int:
    """A mate needs the bare king at the edge, and the other king close by."""
    outwards = 6 - squares.centrality(bare_king & 7) - squares.centrality(bare_king >> 3)
    return weights.MOP_UP_EDGE * outwards + weights.MOP_UP_APPROACH * (7 - squares.distance(bare_king, hunter))
