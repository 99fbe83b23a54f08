"""Domineering. Seat 0 lays dominoes upright, seat 1 flat. No room for yours: you lose (or win, with misere=1)."""

from dataclasses import dataclass
from functools import reduce
from operator import or_

from plyhall.games import State, View

W = 9  # stride: 8 files + 1 guard bit
STEP = W, 1

sq = lambda i: chr(97 + i % W) + str(i // W + 1)
ix = lambda s: ord(s[0]) - 97 + W * (int(s[1]) - 1)
FULL = {n: reduce(or_, (((1 << n) - 1) << W * r for r in range(n))) for n in range(2, 9)}


def bits(b):
    while b:
        lo = b & -b
        yield lo.bit_length() - 1
        b ^= lo


@dataclass(frozen=True)
class Domineering(State):
    n: int = 7
    misere: int = 0
    v: int = 0
    h: int = 0

    @property
    def turn(s):
        return (s.v | s.h).bit_count() >> 1 & 1

    def fits(s, p):
        e = FULL[s.n] & ~(s.v | s.h)
        return e & e >> STEP[p]

    def moves(s):
        d = STEP[s.turn]
        return [sq(i) + sq(i + d) for i in bits(s.fits(s.turn))]

    def play(s, m):
        b = [s.v, s.h]
        b[s.turn] |= 1 << ix(m[:2]) | 1 << ix(m[2:])
        return type(s)(s.n, s.misere, *b)

    def utility(s, p):
        return (-1) ** ((p == s.turn) + s.misere)

    def evaluate(s, p):
        a, b = (bin(s.fits(q)).count("1") for q in (p, p ^ 1))
        return b - a if s.misere else a - b

    def view(s):
        at = lambda i: 0 if s.v >> i & 1 else 1 if s.h >> i & 1 else None
        return View([[at(r * W + c) for c in range(s.n)] for r in range(s.n)][::-1])
