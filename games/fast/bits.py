"""Operations on 64-bit words. Compiled modules get the C twins of these from bits.pxd.

Import the module and call `bits.popcount(...)`: a name imported on its own does not compile.
"""

import math
import struct


def popcount(word: int) -> int:
    return word.bit_count()


def lowest(word: int) -> int:
    """The index of the lowest set bit. `word` must not be 0."""
    return (word & -word).bit_length() - 1


def highest(word: int) -> int:
    """The index of the highest set bit. `word` must not be 0."""
    return word.bit_length() - 1


def prefetch(word: int) -> None:
    """Given an element of an array, compiled code asks for its cache line and does not wait."""


def load(word: int) -> int:
    """Given an element of an array that another process writes, compiled code reads it exactly once."""
    return word


def bit(index: int) -> int:
    """`1 << index`, which C would do in 32 bits."""
    return 1 << index


def wrap(word: int) -> int:
    """Drop what C drops: the bits past 64, and the sign."""
    return word & 0xFFFF_FFFF_FFFF_FFFF


def mix(word: int) -> int:
    """Scramble a word, one to one. The multipliers are the fractions of the golden ratio and of √3."""
    word = wrap((word ^ (word >> 32)) * 0x9E3779B97F4A7C15)
    word = wrap((word ^ (word >> 29)) * 0xBB67AE8584CAA73B)
    return word ^ (word >> 32)


def pattern(number: float) -> int:
    """The 64 bits of a double."""
    return int.from_bytes(struct.pack("<d", number), "little")


square_root = math.sqrt
logarithm = math.log
whole_part = math.trunc
