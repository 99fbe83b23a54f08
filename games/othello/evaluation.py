"""How good an Othello position looks: a weighted sum of features, the mover's less the other's.

Until late in the game it pays to have moves rather than discs: a seat that runs short of moves must
play beside a corner and give it up.
"""

from typing import Final

from .. import bits
from . import discs, stability

MOVE: Final = 40  # a square that the seat could play on
CORNER_MOVE: Final = 120  # more, if that square is a corner
FRONTIER_DISC: Final = -20  # it touches an empty square, and so may give the other seat a move
CORNER: Final = 300
X_SQUARE: Final = -200  # diagonally next to an empty corner
C_SQUARE: Final = -60  # on the edge next to an empty corner
STABLE_DISC: Final = 50
LATE_DISC: Final = 3  # any disc, once for each square by which the empty ones are fewer than LATE
LAST_MOVE: Final = 40  # being the seat that fills the last square, if nobody passes

LATE: Final = 16


def _side(own: int, moves: int, empty: int, stable: int, lateness: int) -> int:
    c_squares = discs.beside(empty & discs.CORNERS)
    x_squares = discs.around(empty & discs.CORNERS) ^ c_squares
    return (
        MOVE * bits.popcount(moves)
        + CORNER_MOVE * bits.popcount(moves & discs.CORNERS)
        + FRONTIER_DISC * bits.popcount(own & discs.around(empty))
        + CORNER * bits.popcount(own & discs.CORNERS)
        + X_SQUARE * bits.popcount(own & x_squares)
        + C_SQUARE * bits.popcount(own & c_squares)
        + STABLE_DISC * bits.popcount(own & stable)
        + LATE_DISC * lateness * bits.popcount(own)
    )


def evaluate(mover: int, waiter: int, mover_moves: int) -> int:
    empty = discs.BOARD ^ (mover | waiter)
    left = bits.popcount(empty)
    lateness = max(0, LATE - left)
    stable = stability.stable(mover, waiter)
    return (
        (LAST_MOVE if left & 1 else -LAST_MOVE)
        + _side(mover, mover_moves, empty, stable, lateness)
        - _side(waiter, discs.playable(waiter, mover), empty, stable, lateness)
    )
