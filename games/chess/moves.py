"""Legal move generation. Checks and pins narrow each piece's targets, so no move is tried and taken back.

One pass both lists and counts: with None for `out`, each set of targets is only counted.
"""

from typing import Final

from ..fast import bits
from ..fast.position import MoveList
from . import board as boards
from . import pieces, squares
from .board import Board

# By seat: where a pawn stands after one step from home.
THIRD_RANKS: Final = [0xFF << 16, 0xFF << 40]


def generate(board: Board, out: MoveList | None, noisy_only: bool) -> int:
    """How many legal moves there are; or, with `noisy_only`, how many captures and promotions."""
    seat = board.turn
    king, own, other = board.kings[seat], board.sides[seat], board.sides[seat ^ 1]
    wanted = other if noisy_only else squares.EVERY ^ own
    count = _add(out, 0, king, _king_targets(board, wanted))
    if board.checkers & (board.checkers - 1):
        return count
    allowed = squares.EVERY
    if board.checkers:
        allowed = board.checkers | squares.BETWEEN[(king << 6) | bits.lowest(board.checkers)]
    count = _piece_moves(board, out, count, allowed & wanted)
    if board.kinds[pieces.PAWN] & own:
        count = _pawn_moves(board, out, count, allowed & (wanted | squares.END_RANKS))
    return count


def exist(board: Board) -> bool:
    """Whether there is a legal move. Out of check, one free piece with room for a step nearly always shows it."""
    if not board.checkers:
        own = board.sides[board.turn]
        free = own & ~board.pinned
        if squares.ahead(free & board.kinds[pieces.PAWN], board.turn) & ~(board.sides[0] | board.sides[1]):
            return True
        if squares.beside(free & (board.kinds[pieces.ROOK] | board.kinds[pieces.QUEEN])) & ~own:
            return True
        if pieces.pawn_attacks(free & board.kinds[pieces.BISHOP], board.turn) & ~own:
            return True
    return generate(board, None, False) > 0


def _add(out: MoveList | None, count: int, origin: int, targets: int) -> int:
    if out is None:
        return count + bits.popcount(targets)
    while targets:
        out.moves[count] = origin | (bits.lowest(targets) << 6)
        targets &= targets - 1
        count += 1
    return count


def _add_pawn_steps(out: MoveList | None, count: int, step: int, targets: int) -> int:
    if out is None:
        return count + bits.popcount(targets) + 3 * bits.popcount(targets & squares.END_RANKS)
    while targets:
        target = bits.lowest(targets)
        targets &= targets - 1
        move = (target - step) | (target << 6)
        if bits.bit(target) & squares.END_RANKS:
            for index in range(4):
                out.moves[count + index] = move | ((pieces.QUEEN - index) << 12)
            count += 4
        else:
            out.moves[count] = move
            count += 1
    return count


def _king_targets(board: Board, wanted: int) -> int:
    seat = board.turn
    king, occupied = board.kings[seat], board.sides[0] | board.sides[1]
    steps = pieces.KING_ATTACKS[king] & wanted
    if not steps:
        return 0
    rooks = 0 if board.checkers else board.castling & board.sides[seat]
    castles = 0
    while rooks:
        rook = bits.lowest(rooks)
        rooks &= rooks - 1
        if not squares.BETWEEN[(king << 6) | rook] & occupied:
            castles |= bits.bit(king + 2 if rook > king else king - 2)
    # The king is lifted, so that it cannot hide from a slider behind itself.
    safe = _unattacked(board, steps | castles, seat ^ 1, occupied ^ bits.bit(king))
    if castles:
        return safe & (steps | squares.beside(safe & steps & squares.END_RANKS))
    return safe


def _unattacked(board: Board, group: int, seat: int, occupied: int) -> int:
    """Those of `group` that `seat` does not attack."""
    own = board.sides[seat]
    group &= ~(pieces.pawn_attacks(own & board.kinds[pieces.PAWN], seat) | pieces.KING_ATTACKS[board.kings[seat]])
    left = own & board.kinds[pieces.KNIGHT]
    while left:
        group &= ~pieces.KNIGHT_ATTACKS[bits.lowest(left)]
        left &= left - 1
    left = own & (board.kinds[pieces.BISHOP] | board.kinds[pieces.QUEEN])
    while left:
        if pieces.BISHOP_RAYS[bits.lowest(left)] & group:
            group &= ~pieces.bishop_attacks(bits.lowest(left), occupied)
        left &= left - 1
    left = own & (board.kinds[pieces.ROOK] | board.kinds[pieces.QUEEN])
    while left:
        if pieces.ROOK_RAYS[bits.lowest(left)] & group:
            group &= ~pieces.rook_attacks(bits.lowest(left), occupied)
        left &= left - 1
    return group


def _pin_ray(board: Board, origin: int) -> int:
    """Where the piece on `origin` can stand and not bare its king."""
    if board.pinned & bits.bit(origin):
        return squares.RAY[(board.kings[board.turn] << 6) | origin]
    return squares.EVERY


def _piece_moves(board: Board, out: MoveList | None, count: int, allowed: int) -> int:
    own, occupied = board.sides[board.turn], board.sides[0] | board.sides[1]
    left = own & board.kinds[pieces.KNIGHT] & ~board.pinned
    while left:
        origin = bits.lowest(left)
        left &= left - 1
        count = _add(out, count, origin, pieces.KNIGHT_ATTACKS[origin] & allowed)
    left = own & (board.kinds[pieces.BISHOP] | board.kinds[pieces.QUEEN])
    while left:
        origin = bits.lowest(left)
        left &= left - 1
        count = _add(out, count, origin, pieces.bishop_attacks(origin, occupied) & allowed & _pin_ray(board, origin))
    left = own & (board.kinds[pieces.ROOK] | board.kinds[pieces.QUEEN])
    while left:
        origin = bits.lowest(left)
        left &= left - 1
        count = _add(out, count, origin, pieces.rook_attacks(origin, occupied) & allowed & _pin_ray(board, origin))
    return count


def _pawn_moves(board: Board, out: MoveList | None, count: int, allowed: int) -> int:
    pawns = board.sides[board.turn] & board.kinds[pieces.PAWN]
    count = _advance(board, out, count, pawns & ~board.pinned, allowed)
    left = pawns & board.pinned
    while left:
        origin = bits.lowest(left)
        left &= left - 1
        count = _advance(board, out, count, bits.bit(origin), allowed & _pin_ray(board, origin))
    left = boards.en_passant_pawns(board, board.passant) if board.passant else 0
    while left:
        count = _add(out, count, bits.lowest(left), bits.bit(board.passant))
        left &= left - 1
    return count


def _advance(board: Board, out: MoveList | None, count: int, pawns: int, allowed: int) -> int:
    """The pushes and plain captures of all of `pawns` at once."""
    seat = board.turn
    step = 8 - 16 * seat
    empty = squares.EVERY ^ board.sides[0] ^ board.sides[1]
    prey = board.sides[seat ^ 1] & allowed
    front = squares.ahead(pawns, seat)
    count = _add_pawn_steps(out, count, step - 1, ((front & ~squares.FILE_A) >> 1) & prey)
    count = _add_pawn_steps(out, count, step + 1, ((front & ~squares.FILE_H) << 1) & prey)
    count = _add_pawn_steps(out, count, step, front & empty & allowed)
    second = squares.ahead(front & empty & THIRD_RANKS[seat], seat)
    return _add_pawn_steps(out, count, 2 * step, second & empty & allowed)
