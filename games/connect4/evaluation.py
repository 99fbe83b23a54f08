"""How good a Connect Four position looks: a weighted sum of features, the mover's less the other's.

A threat is an empty cell that would complete four. When the board fills up, Red is left the cells of
the odd rows and Yellow those of the even ones, so a threat on one's own rows is the kind that wins.
"""

from typing import Final

from .. import bits
from . import lines

CENTRE_STONE: Final = 8  # in the middle column
OPEN_LINE: Final = 5  # four cells in a row with no opposing stone
OPEN_PAIR: Final = 6  # such a line, not upright, with two or more own stones
THREAT: Final = 20
THREAT_ON_OWN_ROW: Final = 70
STACKED_THREAT: Final = 150  # one right above another: blocking the first gives up the second
TEMPO: Final = 15  # being the seat to move

CENTRE: Final = lines.COLUMN << 21


def _open_lines(room: int) -> int:
    return (
        bits.popcount(lines.fours(room, 1))
        + bits.popcount(lines.fours(room, 6))
        + bits.popcount(lines.fours(room, 7))
        + bits.popcount(lines.fours(room, 8))
    )


def _open_pairs(own: int, room: int, step: int) -> int:
    a, b, c, d = own, own >> step, own >> 2 * step, own >> 3 * step
    return bits.popcount(lines.fours(room, step) & (a & b | c & d | (a | b) & (c | d)))


def _side(own: int, other: int, own_threats: int, other_threats: int, own_rows: int) -> int:
    room = lines.BOARD ^ other
    live = own_threats & ~(other_threats << 1)  # play never gets past an opposing threat just below
    return (
        CENTRE_STONE * bits.popcount(own & CENTRE)
        + OPEN_LINE * _open_lines(room)
        + OPEN_PAIR * (_open_pairs(own, room, 6) + _open_pairs(own, room, 7) + _open_pairs(own, room, 8))
        + THREAT * bits.popcount(live)
        + THREAT_ON_OWN_ROW * bits.popcount(live & own_rows)
        + STACKED_THREAT * bits.popcount(live & own_threats >> 1)
    )


def evaluate(mover: int, waiter: int, mover_threats: int, waiter_threats: int, turn: int) -> int:
    return (
        TEMPO
        + _side(mover, waiter, mover_threats, waiter_threats, lines.EVEN_ROWS if turn else lines.ODD_ROWS)
        - _side(waiter, mover, waiter_threats, mover_threats, lines.ODD_ROWS if turn else lines.EVEN_ROWS)
    )
