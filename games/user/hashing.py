"""64 bits for the fields of a user's state, the same in every process. They are never stored."""

from typing import Any, Final

from ..fast import bits

# Mixed into a hash, so that values of different types do not meet. With a pattern, two could cancel out.
NEGATIVE: Final = 1 << 61
TEXT: Final = 0xC164_D839_9F76_7C45
ROW: Final = 0xDBC8_FBBC_BDE5_C099
SET: Final = 0xB0C1_1FDE_CB91_CE37
NOTHING: Final = 0xD76D_4330_F144_6BEA
SPELLED: Final = 0xA6EB_8C9E_BD69_FE29
END: Final = 0x87B0_B125_EC1D_7DA0
SMALL: Final = 1 << 60


class NotPlain(Exception):
    """The value holds something that only its own class can compare."""


def hash_of(value: Any) -> int:
    kind = type(value)
    if kind is int or kind is bool:
        if -SMALL < value < SMALL:
            number = value
            return bits.mix(NEGATIVE - number if number < 0 else number + 1)
        return bits.mix(_of_text(hex(value)) ^ SPELLED)
    if kind is str:
        return _of_text(value)
    if kind is tuple or kind is list or isinstance(value, tuple):
        word = ROW if kind is tuple or kind is list else _of_text(kind.__qualname__)
        for part in value:
            word = bits.mix(bits.wrap(word + hash_of(part)))
        return bits.mix(word ^ END)  # or (a, (b,)) and (b, (a,)) would add up alike
    if value is None:
        return NOTHING
    if kind is frozenset or kind is set:
        word = SET
        for part in value:
            word = bits.wrap(word + bits.mix(hash_of(part) ^ SET))  # a sum does not depend on the order
        return bits.mix(word)
    if kind is float or kind is bytes:
        return bits.mix(_of_text(repr(value)) ^ SPELLED)
    raise NotPlain


def _of_text(text: str) -> int:
    word = TEXT
    for letter in text:
        word = bits.mix(word ^ ord(letter))
    return word
