"""Juniper Green, a factors-and-multiples game for the classroom.

Take turns crossing out a number from 1 to `top`. The first number must be even. After that, each number
must be a factor or a multiple of the one just before it. No number may be used twice.
If you cannot go, you lose.
"""

import functools
import math
from dataclasses import dataclass

from plyhall.games import State


@functools.cache
def factors(n):
    """All the factors of n. They come in pairs, so we need only look up to the square root.

    >>> sorted(factors(12))
    [1, 2, 3, 4, 6, 12]
    """
    found = set()
    for d in range(1, math.isqrt(n) + 1):
        quotient, remainder = divmod(n, d)
        if remainder == 0:
            found.update((d, quotient))
    return frozenset(found)


def multiples(n, top):
    """
    >>> sorted(multiples(12, 40))
    [12, 24, 36]
    """
    return set(range(n, top + 1, n))


@dataclass(frozen=True)
class JuniperGreen(State):
    top: int = 40
    chain: tuple = ()

    @property
    def turn(self):
        return len(self.chain) % 2

    def moves(self):
        if self.chain:
            *_, last = self.chain
            allowed = (factors(last) | multiples(last, self.top)).difference(self.chain)
        else:
            allowed = multiples(2, self.top)
        return list(map(str, sorted(allowed)))

    def play(self, move):
        return JuniperGreen(top=self.top, chain=self.chain + (int(move),))

    def utility(self, seat):
        stuck = self.turn
        return -1 if seat == stuck else +1

    def __str__(self):
        width = len(str(self.top)) + 1
        cells = [("-" if n in self.chain else str(n)).rjust(width) for n in range(1, self.top + 1)]
        grid = ["".join(cells[i : i + 10]) for i in range(0, len(cells), 10)]
        return "\n".join(grid) + "\nSo far: " + " → ".join(str(n) for n in self.chain)


if __name__ == "__main__":
    import doctest

    doctest.testmod()
