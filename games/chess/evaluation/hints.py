"""How promising a move looks before it is searched.

Captures and promotions that lose nothing come first, then quiet moves, then the rest.
"""

from typing import Final

from ...fast import bits
from .. import board as boards
from .. import pieces, squares
from ..board import Board
from .weights import Weights

# In pawns, by kind. No exchange can pay for a king, so it never takes a guarded piece.
WORTH: Final = [0, 1, 3, 3, 5, 9, 1000]

STEP: Final = 4_000  # more than the search adds to a hint
LOSING: Final = -1_000_000
PER_CENTIPAWN: Final = 8
INTO_A_PAWN: Final = -600


def is_quiet(board: Board, move: int) -> bool:
    return not (_victim(board, move) or move >> 12)


def for_quiet(board: Board, worth: Weights, move: int) -> int:
    """By the gain in placement. It is small, so that what the search has learned outweighs it."""
    seat, origin, target = board.turn, move & 63, (move >> 6) & 63
    kind, mirror = board.cells[origin], 56 * seat
    hint = PER_CENTIPAWN * (worth.places[64 * kind + (target ^ mirror)] - worth.places[64 * kind + (origin ^ mirror)])
    guards = pieces.PAWN_ATTACKS[(seat << 6) | target] & board.kinds[pieces.PAWN] & board.sides[seat ^ 1]
    return hint + INTO_A_PAWN if guards and kind != pieces.PAWN else hint


def for_noisy(board: Board, move: int) -> int:
    """By the biggest victim, then the smallest attacker. Negative for a losing move or an underpromotion."""
    origin, target, promotion = move & 63, (move >> 6) & 63, move >> 12
    kind = board.cells[origin]
    gain = taken(board, move)
    hint = STEP * (8 * gain - kind + 1)
    if promotion and promotion != pieces.QUEEN:
        return hint + 2 * LOSING
    stake = WORTH[promotion or kind]
    if gain < stake and kind != pieces.KING:
        occupied = (board.sides[0] | board.sides[1]) ^ bits.bit(origin)
        if gain < _recapture(board, target, board.turn ^ 1, occupied, stake):
            return hint + LOSING
    return hint


def taken(board: Board, move: int) -> int:
    """In pawns, with what a promotion adds."""
    return WORTH[_victim(board, move)] + (WORTH[move >> 12] - 1 if move >> 12 else 0)


def static_exchange(board: Board, move: int) -> int:
    """What `move` nets in pawns, once the captures on its target are played out."""
    origin = move & 63
    if board.cells[origin] == pieces.KING:
        return taken(board, move)
    occupied = (board.sides[0] | board.sides[1]) ^ bits.bit(origin)
    stake = WORTH[move >> 12 or board.cells[origin]]
    return taken(board, move) - _recapture(board, (move >> 6) & 63, board.turn ^ 1, occupied, stake)


def checks(board: Board, move: int) -> bool:
    """Whether `move` gives check. It misses one by the rook in castling, or through a pawn taken en passant."""
    seat, origin, target = board.turn, move & 63, (move >> 6) & 63
    king, kind = board.kings[seat ^ 1], move >> 12 or board.cells[origin]
    occupied = ((board.sides[0] | board.sides[1]) ^ bits.bit(origin)) | bits.bit(target)
    reach = 0
    if kind == pieces.PAWN:
        reach = pieces.PAWN_ATTACKS[(seat << 6) | target]
    elif kind == pieces.KNIGHT:
        reach = pieces.KNIGHT_ATTACKS[target]
    if kind == pieces.BISHOP or kind == pieces.QUEEN:
        reach = pieces.BISHOP_RAYS[target]
    if kind == pieces.ROOK or kind == pieces.QUEEN:
        reach |= pieces.ROOK_RAYS[target]
    if reach & bits.bit(king) and not squares.BETWEEN[(king << 6) | target] & occupied:
        return True
    behind = squares.RAY[(king << 6) | origin] & occupied & board.sides[seat]
    return behind != 0 and boards.attackers(board, king, seat, occupied) != 0


def _victim(board: Board, move: int) -> int:
    target = (move >> 6) & 63
    if target == board.passant and board.passant and board.cells[move & 63] == pieces.PAWN:
        return pieces.PAWN
    return board.cells[target]


def _recapture(board: Board, square: int, seat: int, occupied: int, prize: int) -> int:
    """What `seat` nets on `square` if each side takes with its least piece, and stops when it likes. Pins aside."""
    takers = boards.attackers(board, square, seat, occupied)
    if not takers:
        return 0
    kind = pieces.PAWN
    while not takers & board.kinds[kind]:
        kind += 1
    occupied ^= bits.bit(bits.lowest(takers & board.kinds[kind]))
    return max(0, prize - _recapture(board, square, seat ^ 1, occupied, WORTH[kind]))
