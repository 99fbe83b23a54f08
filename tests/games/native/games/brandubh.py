"""Brandubh, the Irish tafl game (7x7).

Eight raiders move first, against a king and four guards. All move as rooks, but only the king may stop on a corner,
and nobody may stop on the central throne. A piece is taken when the enemy closes in on two opposite sides of it; the
corners and the empty throne count as enemies. In these house rules the king is taken like anyone else. He wins by
reaching a corner. A side that cannot move loses. It is a draw on the third repetition, or after 200 moves.
"""

from dataclasses import dataclass

from plyhall.games import State, View

# Squares are complex numbers, with the throne at 0, so a step is just an addition.
THRONE = 0j
COMPASS = [1, 1j, -1, -1j]
CORNERS = {(3 + 3j) * d for d in COMPASS}
NAME = {complex(x - 3, y - 3): "%s%d" % (f, y + 1) for x, f in enumerate("abcdefg") for y in range(7)}
PLACE = {name: z for z, name in NAME.items()}

RAIDERS, DEFENDERS = range(2)


def cross(*distances):
    return frozenset(complex(n * d) for n in distances for d in COMPASS)


def taxicab(z):
    return abs(z.real) + abs(z.imag)


@dataclass(frozen=True)
class Brandubh(State):
    raiders: frozenset = cross(2, 3)
    defenders: frozenset = cross(1) | {THRONE}  # the king is one of these, while he lives
    king: complex = THRONE
    age: int = 0
    turn: int = RAIDERS

    repetition = 3

    def sides(self):
        both = self.raiders, self.defenders
        return both if self.turn == RAIDERS else both[::-1]

    def slides(self, start):
        taken = self.raiders | self.defenders
        for d in COMPASS:
            z = start + d
            while z in NAME and z not in taken:
                if z != THRONE and (start == self.king or z not in CORNERS):
                    yield z
                z += d

    def moves(self):
        if self.king in CORNERS or self.king not in self.defenders or self.age == 200:
            return []
        ours, _ = self.sides()
        return sorted(NAME[a] + NAME[b] for a in ours for b in self.slides(a))

    def play(self, move):
        a, b = PLACE[move[:2]], PLACE[move[2:]]
        ours, theirs = self.sides()
        ours ^= {a, b}
        hostile = ours | CORNERS | ({THRONE} - theirs)
        theirs -= {b + d for d in COMPASS if b + 2 * d in hostile}
        if self.turn == RAIDERS:
            return Brandubh(ours, theirs, self.king, self.age + 1, DEFENDERS)
        return Brandubh(theirs, ours, b if a == self.king else self.king, self.age + 1, RAIDERS)

    def utility(self, seat):
        if self.king in CORNERS:
            victor = DEFENDERS
        elif self.king not in self.defenders:
            victor = RAIDERS
        elif self.age == 200 or self.moves():
            return 0
        else:
            victor = 1 - self.turn
        return 1 if seat == victor else -1

    def evaluate(self, seat):
        score = 3 * len(self.defenders) - 2 * len(self.raiders)
        score -= 0.5 * min(taxicab(c - self.king) for c in CORNERS)
        score += 0.25 * len(list(self.slides(self.king)))
        return score if seat == DEFENDERS else -score

    def view(self):
        look = dict.fromkeys([THRONE, *CORNERS], "+")
        look.update(dict.fromkeys(self.raiders, RAIDERS))
        look.update((z, "K" if z == self.king else DEFENDERS) for z in self.defenders)
        return View([[look.get(complex(x, -y)) for x in range(-3, 4)] for y in range(-3, 4)])
