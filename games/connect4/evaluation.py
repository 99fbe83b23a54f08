"""How good a Connect Four position looks: a weighted sum of each seat's features, the mover's less the other's.

A threat is an empty cell that would complete four. When the board fills up, Red is left the cells of
the odd rows and Yellow those of the even ones, so a threat on one's own rows is the kind that wins.
"""

from typing import Final

from ..fast import bits
from ..fast.linear import Linear
from . import fitted, lines

# Red's features, and then the same again for Yellow.
TEMPO: Final = 0  # being the seat to move
CENTRE_STONES: Final = 1  # in the middle column
INNER_STONES: Final = 2  # in the columns beside it
OPEN_LINES: Final = 3  # four cells in a row with no opposing stone
OPEN_PAIRS: Final = 4  # such a line, not upright, with two or more own stones
PAIRS_ON_OWN_ROWS: Final = 5  # the level ones among those, above the bottom row
THREATS: Final = 6
THREATS_ON_OWN_ROWS: Final = 7
STACKED_THREATS: Final = 8  # one right above another: blocking the first gives up the second
FEATURES: Final = 9
SIZE: Final = 2 * FEATURES

CENTRE: Final = lines.COLUMN << 21
INNER: Final = (lines.COLUMN << 14) | (lines.COLUMN << 28)


def _open_lines(room: int) -> int:
    return (
        bits.popcount(lines.fours(room, 1))
        + bits.popcount(lines.fours(room, 6))
        + bits.popcount(lines.fours(room, 7))
        + bits.popcount(lines.fours(room, 8))
    )


def _open_pairs(own: int, room: int, step: int) -> int:
    a, b, c, d = own, own >> step, own >> (2 * step), own >> (3 * step)
    return lines.fours(room, step) & ((a & b) | (c & d) | ((a | b) & (c | d)))


def _count(model: Linear, seat: int, sign: int, own: int, other: int, own_threats: int, other_threats: int) -> None:
    first, room, own_rows = FEATURES * seat, lines.BOARD ^ other, (lines.ODD_ROWS << seat) & ~lines.BOTTOM
    live = own_threats & ~(other_threats << 1)  # play never gets past an opposing threat just below
    level = _open_pairs(own, room, 7)
    slanted = bits.popcount(_open_pairs(own, room, 6)) + bits.popcount(_open_pairs(own, room, 8))
    model.features[first + TEMPO] = sign > 0
    model.features[first + CENTRE_STONES] = sign * bits.popcount(own & CENTRE)
    model.features[first + INNER_STONES] = sign * bits.popcount(own & INNER)
    model.features[first + OPEN_LINES] = sign * _open_lines(room)
    model.features[first + OPEN_PAIRS] = sign * (bits.popcount(level) + slanted)
    model.features[first + PAIRS_ON_OWN_ROWS] = sign * bits.popcount(level & own_rows)
    model.features[first + THREATS] = sign * bits.popcount(live)
    model.features[first + THREATS_ON_OWN_ROWS] = sign * bits.popcount(live & own_rows)
    model.features[first + STACKED_THREATS] = sign * bits.popcount(live & (own_threats >> 1))


def evaluate(model: Linear, mover: int, opponent: int, mover_threats: int, opponent_threats: int, turn: int) -> int:
    _count(model, turn, 1, mover, opponent, mover_threats, opponent_threats)
    _count(model, turn ^ 1, -1, opponent, mover, opponent_threats, mover_threats)
    return model.total()


FITTED: Final = Linear(fitted.WEIGHTS)
