"""Ataxx, 7x7, on bitboards.

Clone a stone to a neighbouring square ("b2") or jump one two squares away ("a1c3"). Enemy stones next to the landing
square change sides. Pass if stuck. It ends when a side is wiped out, nobody can move, or after 40 plies without a
clone. Most stones wins. The option `gaps` is a mask of blocked squares.
"""

from dataclasses import dataclass

from plyhall.games import State, View

# bit = 8*rank + file; the h-file is padding, so shifts never wrap
FULL = 0x7F7F7F7F7F7F7F
SQ = [f"{'abcdefgh'[i & 7]}{(i >> 3) + 1}" for i in range(56)]
IDX = dict(zip(SQ, range(56)))


def grow(b):
    b = (b | b << 1 | b >> 1) & FULL
    return (b | b << 8 | b >> 8) & FULL


def bits(b):
    while b:
        lsb = b & -b
        yield lsb.bit_length() - 1
        b ^= lsb


def popcnt(b):
    return bin(b).count("1")


RING1 = [grow(1 << i) & ~(1 << i) for i in range(56)]
RING2 = [grow(grow(1 << i)) & ~grow(1 << i) for i in range(56)]


@dataclass(frozen=True, slots=True)
class Ataxx(State):
    us: int = 1 << 48 | 1 << 6
    them: int = 1 << 54 | 1
    gaps: int = 0
    clock: int = 0
    turn: int = 0

    max_utility = 1

    def moves(self):
        occ = self.us | self.them
        empty = FULL & ~(occ | self.gaps)
        if not (self.us and self.them and grow(grow(occ)) & empty) or self.clock >= 40:
            return []
        ms = [SQ[to] for to in bits(grow(self.us) & empty)]
        for fr in bits(self.us):
            ms += [SQ[fr] + SQ[to] for to in bits(RING2[fr] & empty)]
        return ms if ms else ["pass"]

    def play(self, move):
        us, them, clock = self.us, self.them, self.clock + 1
        if move != "pass":
            to = IDX[move[-2:]]
            if len(move) == 4:
                us &= ~(1 << IDX[move[:2]])
            else:
                clock = 0
            flips = RING1[to] & them
            us |= 1 << to | flips
            them ^= flips
        return Ataxx(them, us, self.gaps, clock, self.turn ^ 1)

    def evaluate(self, seat):
        return (self.us.bit_count() - self.them.bit_count()) * (1 - 2 * (seat ^ self.turn))

    def utility(self, seat):
        return max(-1, min(1, self.evaluate(seat)))

    def view(self):
        bb = (self.them, self.us) if self.turn else (self.us, self.them)
        rows = [[None] * 7 for _ in range(7)]
        for what, b in ((0, bb[0]), (1, bb[1]), ("#", self.gaps & FULL)):
            for i in bits(b):
                rows[6 - (i >> 3)][i & 7] = what
        return View(rows, captions=[f"{popcnt(b)} stones" for b in bb])
