"""Draws the outcome of a roll.

A *stream* is all the draws that one secret gives. Each seat has its own part of it, so a seat's luck does not depend on
how often the others roll. The same secret always gives the same draws, and without it nobody can tell the next one.
"""

import hmac
import secrets
from bisect import bisect_right
from collections.abc import Mapping
from itertools import accumulate

_SECRET_BYTES = 32
_FRACTION_BITS = 53  # as many as a float holds


def new_secret() -> bytes:
    return secrets.token_bytes(_SECRET_BYTES)


def secret_of_pair(ladder_secret: bytes, pair: int) -> bytes:
    return hmac.digest(ladder_secret, f"pair {pair}".encode(), "sha256")


def draw(secret: bytes, seat: int, earlier_rolls: int, chances: Mapping[str, float]) -> str:
    """Return the outcome of the seat's next roll. The order in which the rules list the outcomes does not matter."""
    digest = hmac.digest(secret, f"seat {seat} roll {earlier_rolls}".encode(), "sha256")
    fraction = int.from_bytes(digest) % 2**_FRACTION_BITS / 2**_FRACTION_BITS
    outcomes = sorted(chances)
    *bounds, total = accumulate(chances[outcome] for outcome in outcomes)
    return outcomes[bisect_right(bounds, fraction * total)]
