"""64 bits for the fields of a user's state, the same in every process. They are never stored."""

from typing import Any, Final

from . import bits

# Added to a fingerprint, so that values of different types do not meet.
NEGATIVE: Final = 0x1111_1111_1111_1111
TEXT: Final = 0x2222_2222_2222_2222
ROW: Final = 0x3333_3333_3333_3333
SET: Final = 0x4444_4444_4444_4444
NOTHING: Final = 0x5555_5555_5555_5555
SMALL: Final = 1 << 60


class NotPlain(Exception):
    """The value holds something that only its own class can compare."""


def fingerprint(value: Any) -> int:
    kind = type(value)
    if kind is int or kind is bool:
        if -SMALL < value < SMALL:
            number = value
            return bits.mix(NEGATIVE - number if number < 0 else number + 1)
        return bits.mix(_of_text(hex(value)))
    if kind is str:
        return _of_text(value)
    if kind is tuple or kind is list or isinstance(value, tuple):
        word = ROW
        for part in value:
            word = bits.mix(bits.wrap(word + fingerprint(part)))
        return word
    if value is None:
        return NOTHING
    if kind is frozenset or kind is set:
        word = SET
        for part in value:
            word = bits.wrap(word + bits.mix(fingerprint(part) ^ SET))  # a sum does not depend on the order
        return bits.mix(word)
    if kind is float or kind is bytes:
        return bits.mix(_of_text(repr(value)))
    raise NotPlain


def _of_text(text: str) -> int:
    word = TEXT
    for letter in text:
        word = bits.mix(word ^ ord(letter))
    return word
