"""Clobber.

The board starts full, stones alternating like a chequerboard. Move one of your stones onto an orthogonally
adjacent enemy stone, which is removed. Last player to move wins (loses, with misere=true).
Options: w, h (2 to 9).
"""

from dataclasses import dataclass

from plyhall.games import State

# Mailbox layout: one flat array with a border all round, so no bounds checks.
EMPTY, WHITE, BLACK, EDGE = range(4)
STRIDE = 11
OFFS = (-STRIDE, -1, +1, +STRIDE)
GLYPH = ".OX#"


def sq2s(sq):
    r, f = divmod(sq, STRIDE)
    return "%c%d" % (96 + f, r)


def s2sq(s):
    return (ord(s[1]) & 0x0F) * STRIDE + (ord(s[0]) & 0x1F)


def init_board(w, h):
    assert 2 <= w <= 9 and 2 <= h <= 9, "bad board size"
    b = bytearray([EDGE]) * (STRIDE * (h + 2))
    for r in range(1, h + 1):
        for f in range(1, w + 1):
            b[r * STRIDE + f] = WHITE + ((r ^ f) & 1)
    return bytes(b)


@dataclass(frozen=True)
class Clobber(State):
    w: int = 6
    h: int = 5
    misere: bool = False
    b: bytes = b""
    turn: int = 0

    def __post_init__(self):
        if len(self.b) == 0:
            object.__setattr__(self, "b", init_board(self.w, self.h))

    def moves(self):
        b, us = self.b, WHITE + self.turn
        them = us ^ 3
        out = []
        sq = b.find(us)
        while sq != -1:
            for o in OFFS:
                if b[sq + o] == them:
                    out += [sq2s(sq) + sq2s(sq + o)]
            sq = b.find(us, sq + 1)
        return out

    def play(self, move):
        src = s2sq(move[:2])
        dst = s2sq(move[2:])
        b = bytearray(self.b)
        b[dst], b[src] = b[src], EMPTY
        return type(self)(self.w, self.h, self.misere, bytes(b), self.turn ^ 1)

    def utility(self, seat):
        return 1 if (seat == self.turn) == bool(self.misere) else -1

    def evaluate(self, seat):
        # Both sides always have the same number of moves, so count live stones instead.
        live = [0] * 3
        for sq, p in enumerate(self.b):
            if p not in (WHITE, BLACK):
                continue
            for o in OFFS:
                if self.b[sq + o] == p ^ 3:
                    break
            else:
                continue
            live[p] += 1
        v = live[WHITE + seat] - live[BLACK - seat]
        return -v if self.misere else v

    def __str__(self):
        s = ""
        r = self.h
        while r > 0:
            base = r * STRIDE + 1
            s += "%d %s\n" % (r, " ".join(GLYPH[p] for p in self.b[base : base + self.w]))
            r -= 1
        return s + "  " + " ".join("abcdefghi"[: self.w])
