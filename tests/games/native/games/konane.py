"""Konane (Hawaiian jumping game).

The board starts full of alternating stones, less two from the middle. A move jumps one of your stones over an
enemy stone, orthogonally, into an empty hole, and removes it. You may keep jumping, but only in the same straight
line. The first player with no jump loses. Option: size (4, 6 or 8).
"""

from dataclasses import dataclass

from plyhall.games import State, View

STRIDE = 9  # 8 files + 1 guard bit, so shifts never wrap onto the next rank
DIRS = (+1, -1, +STRIDE, -STRIDE)


def BIT(x, y):
    return 1 << (y * STRIDE + x)


def shift(bb, n):
    return bb << n if n > 0 else bb >> -n


def popcount(bb):
    return bin(bb).count("1")


def each_bit(bb):
    while bb:
        lsb = bb & -bb
        yield lsb.bit_length() - 1
        bb ^= lsb


SQ_NAME = {}
BOARD_MASK = [0] * 9
DARK = 0


def init_tables():
    global DARK
    for y in range(8):
        for x in range(8):
            SQ_NAME[y * STRIDE + x] = "%c%d" % (0x61 + x, y + 1)
            if not (x ^ y) & 1:
                DARK |= BIT(x, y)
            for n in range(max(x, y) + 1, 9):
                BOARD_MASK[n] |= BIT(x, y)


init_tables()
SQ_INDEX = {v: k for k, v in SQ_NAME.items()}


@dataclass(frozen=True)
class Konane(State):
    size: int = 6
    occ: int = -1  # occupancy; a stone never leaves its colour, so one bitboard is enough
    turn: int = 0

    def __post_init__(self):
        assert self.size in (4, 6, 8), "size must be 4, 6 or 8"
        if self.occ < 0:
            h = self.size >> 1
            object.__setattr__(self, "occ", BOARD_MASK[self.size] & ~(BIT(h, h) | BIT(h - 1, h)))

    def split(self, side):
        us = self.occ & (~DARK if side else DARK)
        return us, self.occ ^ us, BOARD_MASK[self.size] & ~self.occ

    def moves(self):
        us, them, empty = self.split(self.turn)
        out = []
        for d in DIRS:
            front, dist = us, 0
            while True:
                front = shift(shift(front, d) & them, d) & empty
                if front == 0:
                    break
                dist += 2 * d
                for dst in each_bit(front):
                    out.append(SQ_NAME[dst - dist] + SQ_NAME[dst])
        return out

    def play(self, move):
        src, dst = SQ_INDEX[move[0:2]], SQ_INDEX[move[2:4]]
        d = 1 if src // STRIDE == dst // STRIDE else STRIDE
        if dst < src:
            d = -d
        occ = self.occ
        for sq in range(src, dst, d):
            occ &= ~(1 << sq)
        return Konane(self.size, occ | 1 << dst, self.turn ^ 1)

    def utility(self, seat):
        return -1 if seat == self.turn else +1

    def movable(self, side):
        us, them, empty = self.split(side)
        bb = 0
        for d in DIRS:
            bb |= shift(shift(empty, d) & them, d) & us
        return popcount(bb)

    def evaluate(self, seat):
        return self.movable(seat) - self.movable(seat ^ 1)

    def view(self):
        grid = [[None] * self.size for _ in range(self.size)]
        for sq in each_bit(self.occ):
            y, x = divmod(sq, STRIDE)
            grid[~y][x] = (x ^ y) & 1
        return View(grid)
