"""Which Othello moves to try first. The more search lies below a move, the more its hint may cost."""

from typing import Final

from ..fast import bits
from . import discs
from .evaluation import Evaluation

# A move that leaves few replies is likely to be good, and is quick to search even when it is not.
REPLY: Final = -4000
CORNER: Final = 4000
ODD_QUARTER: Final = 3000  # where an odd number of squares is empty, the seat that begins may also end
ESTIMATE: Final = 400  # for each quarter of a disc in the evaluation

TOP_LEFT_QUARTER: Final = 0x0F0F_0F0F


def by_square(empty: int, square: int) -> int:
    quarter = TOP_LEFT_QUARTER << (square & 0b100_100)  # the high bit of its row and of its column
    return ODD_QUARTER * (bits.popcount(empty & quarter) & 1) + (CORNER if bits.bit(square) & discs.CORNERS else 0)


def by_replies(model: Evaluation, mover: int, opponent: int, square: int, evaluated: bool) -> int:
    flipped = discs.flips(mover, opponent, square)
    own, other = mover | flipped | bits.bit(square), opponent ^ flipped
    replies = discs.playable(other, own)
    hint = REPLY * (bits.popcount(replies) + bits.popcount(replies & discs.CORNERS))
    if evaluated:
        return hint - ESTIMATE * model.estimate(other, own, replies)
    return hint + by_square(discs.BOARD ^ (mover | opponent), square)
