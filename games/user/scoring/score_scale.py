"""A user's numbers, of any size, as the integers that alpha-beta compares.

Each is put in a small floating-point form, whose order is that of the integers. An estimate has 7 bits of exponent
above 23 of fraction, which keeps seven digits of anything from 1e-12 to 1e26. A margin has 11 bits of fraction, which
tells apart every whole number up to 4,096; `margins` deals with the rest.
"""

import math
from typing import Final

from ...fast.position import ESTIMATE_LIMIT, MARGIN_LIMIT

FRACTION_BITS: Final = 23
LEAST_EXPONENT: Final = -40
_ESTIMATES_IN_A_MARGIN: Final = (ESTIMATE_LIMIT + 1) // MARGIN_LIMIT


def to_estimate(number: float) -> int:
    """An integer in the same order as `number`, and strictly between a proven loss and a proven win."""
    fraction, exponent = math.frexp(min(abs(number), 1e30))
    if fraction == 0 or exponent < LEAST_EXPONENT:
        return 0
    size = ((exponent - LEAST_EXPONENT) << FRACTION_BITS) + round((2 * fraction - 1) * (1 << FRACTION_BITS))
    return min(size, ESTIMATE_LIMIT) * (1 if number > 0 else -1)


def from_estimate(estimate: int) -> float:
    if estimate == 0:
        return 0
    exponent, fraction = divmod(abs(estimate), 1 << FRACTION_BITS)
    size = math.ldexp(1 + fraction / (1 << FRACTION_BITS), exponent + LEAST_EXPONENT - 1)
    return float(f"{math.copysign(size, estimate):.7g}")


def to_margin(lead: float) -> int:
    """An integer in the same order as `lead`, which is 0 only for a draw."""
    if lead == 0:
        return 0
    return (1 + to_estimate(abs(lead)) // _ESTIMATES_IN_A_MARGIN) * (1 if lead > 0 else -1)
