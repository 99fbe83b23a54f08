"""The rules that draw a match while moves remain."""

from ..fast import bits
from . import board as boards
from . import pieces, squares
from .board import Board


def is_repetition(board: Board, times: int) -> bool:
    """Whether the position has stood at least `times` times already."""
    back = 4  # each side needs two moves to return
    while back <= board.repeatable:
        if board.zobrist_keys[board.height - back] == board.zobrist:
            times -= 1
            if times == 0:
                return True
        back += 2
    return False


def has_mating_material(board: Board, seat: int) -> bool:
    """Whether the pieces on the board could form a mate by `seat`, with all the help that the other side can give."""
    own, other = board.sides[seat], board.sides[seat ^ 1]
    pawns, knights, bishops = board.kinds[pieces.PAWN], board.kinds[pieces.KNIGHT], board.kinds[pieces.BISHOP]
    if own & (pawns | board.kinds[pieces.ROOK] | board.kinds[pieces.QUEEN]):
        return True
    if own & knights:
        # A lone knight needs the king hemmed in by a piece of its own. A queen there would take the knight.
        return bits.popcount(own) > 2 or (other & ~(board.kinds[pieces.KING] | board.kinds[pieces.QUEEN])) != 0
    if own & bishops:
        # Bishops of one colour need a blocker on the other. A rook or a queen there would step into the check.
        return (pawns | knights) != 0 or ((bishops & squares.DARK) != 0 and (bishops & ~squares.DARK) != 0)
    return False


def lacks_material(board: Board) -> bool:
    return not has_mating_material(board, 0) and not has_mating_material(board, 1)


def fifty_moves_passed(board: Board) -> bool:
    return board.clock >= boards.FIFTY_MOVES


def any_applies(board: Board) -> bool:
    return fifty_moves_passed(board) or lacks_material(board) or is_repetition(board, 2)
