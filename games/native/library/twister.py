"""`random.Random` with a whole number for a seed. It is the Mersenne Twister of Matsumoto and Nishimura."""

from typing import Any

from .runtime import builtin_require, builtin_whole

_WORDS, _STRIDE, _MASK = 624, 397, 0xFFFF_FFFF


def _scrambled(word: int, factor: int) -> int:
    """The product is taken in two halves, since all of it would not fit in a small whole number."""
    word ^= word >> 30
    return ((word & 0xFFFF) * factor + (((word >> 16) * factor & 0xFFFF) << 16)) & _MASK


class Generator:
    def __init__(self, seed: int) -> None:
        size = abs(builtin_whole(seed))
        key = [size & _MASK, size >> 32] if size >> 32 else [size]
        words = [19650218]
        for at in range(1, _WORDS):
            words.append((_scrambled(words[-1], 1812433253) + at) & _MASK)
        for step in range(2 * _WORDS - 1):
            at, part = 1 + step % (_WORDS - 1), step % len(key)
            if step < _WORDS:
                words[at] = ((words[at] ^ _scrambled(words[at - 1], 1664525)) + key[part] + part) & _MASK
            else:
                words[at] = ((words[at] ^ _scrambled(words[at - 1], 1566083941)) - at) & _MASK
            words[0] = words[-1] if at == _WORDS - 1 else words[0]
        words[0] = 1 << 31
        self.words, self.used = words, 0

    def next_word(self) -> int:
        words, at = self.words, self.used % _WORDS
        self.used += 1
        joined = (words[at] & 1 << 31) | (words[(at + 1) % _WORDS] & 0x7FFF_FFFF)
        word = words[at] = words[(at + _STRIDE) % _WORDS] ^ joined >> 1 ^ (0x9908_B0DF if joined & 1 else 0)
        word ^= word >> 11
        word ^= word << 7 & 0x9D2C_5680
        word ^= word << 15 & 0xEFC6_0000
        return word ^ word >> 18

    def below(self, count: int) -> int:
        builtin_require(0 < count < 1 << 32)
        while (number := self.next_word() >> 32 - count.bit_length()) >= count:
            pass
        return number

    def random(self) -> float:
        return ((self.next_word() >> 5 << 26) + (self.next_word() >> 6)) / (1 << 53)

    def randrange(self, start: int, stop: int | None = None) -> int:
        return self.choice(range(start) if stop is None else range(start, stop))  # type: ignore[no-any-return]

    def randint(self, a: int, b: int) -> int:
        return self.randrange(a, b + 1)

    def choice(self, seq: Any) -> Any:
        return seq[self.below(len(seq))]

    def shuffle(self, x: list[Any]) -> None:
        for at in range(len(x) - 1, 0, -1):
            other = self.below(at + 1)
            x[at], x[other] = x[other], x[at]


def random_random(seed: int, /) -> Generator:
    """The class `Random`. The function `random.random` has no arguments, and is not translated."""
    return Generator(seed)
