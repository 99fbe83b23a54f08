"""Mad Rooks. 8x8, filled with rooks in a checkered pattern. A rook that can capture may only capture.
A rook that can't may only move to a square from which it could. No move: pass. Capture every enemy rook to win."""

from dataclasses import dataclass

from plyhall.games import State, View

FULL = (1 << 64) - 1
NOT_A = 0xFEFEFEFEFEFEFEFE
NOT_H = 0x7F7F7F7F7F7F7F7F
DARK = 0xAA55AA55AA55AA55

SHIFTS = (
    lambda b: b << 8 & FULL,  # N
    lambda b: b >> 8,  # S
    lambda b: b << 1 & NOT_A,  # E
    lambda b: b >> 1 & NOT_H,  # W
)
SQ = [f + r for r in "12345678" for f in "abcdefgh"]
BIT = {s: 1 << i for i, s in enumerate(SQ)}


def bits(b):
    while b:
        lsb = b & -b
        yield lsb
        b ^= lsb


def sq(b):
    return SQ[b.bit_length() - 1]


def popcnt(b):
    return bin(b).count("1")


def attacks(src, occ):
    # flood from all of src at once, blockers included
    att = 0
    for sh in SHIFTS:
        b = sh(src)
        while b:
            att |= b
            b = sh(b & ~occ)
    return att


def gen(us, them):
    occ = us | them
    hot = attacks(them, occ) & ~occ
    for r in bits(us):
        att = attacks(r, occ)
        for t in bits(att & them or att & hot):
            yield r, t


@dataclass(frozen=True)
class MadRooks(State):
    us: int = DARK  # side to move
    them: int = FULL ^ DARK
    quiet: int = 0  # plies since last capture
    turn: int = 0

    def moves(self):
        if not (self.us and self.them):
            return []
        if self.quiet >= 60:
            return []  # belt and braces, decided on material
        return [sq(a) + sq(b) for a, b in gen(self.us, self.them)] or ["pass"]

    def play(self, m):
        us, them, q = self.us, self.them, self.quiet + 1
        if m != "pass":
            a, b = BIT[m[:2]], BIT[m[2:]]
            us ^= a | b
            if them & b:
                them &= ~b
                q = 0
        return MadRooks(them, us, q, self.turn ^ 1)

    def evaluate(self, seat):
        d = popcnt(self.us) - popcnt(self.them)
        return d if seat == self.turn else -d

    def utility(self, seat):
        return max(-1, min(1, self.evaluate(seat)))

    def view(self):
        g = [[None] * 8 for _ in range(8)]
        for side, bb in (self.turn, self.us), (self.turn ^ 1, self.them):
            for b in bits(bb):
                i = b.bit_length() - 1
                g[7 - (i >> 3)][i & 7] = side
        return View(g)
