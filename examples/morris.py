"""Nine Men's Morris: place nine men, and then slide them along the lines. Three in a line, a mill, takes a man.

A man in a mill can be taken only if all are. With three men you may fly to any point, and with two, or with no move,
you have lost. Fifty moves each in which no man is placed or taken make a draw. Moves read d2, d2-d3 and d2-d3xa1.

plyhall play examples/morris.py
"""

from dataclasses import dataclass, replace

from plyhall.games import Pile, State, View

ACROSS = "a1 d1 g1, b2 d2 f2, c3 d3 e3, a4 b4 c4, e4 f4 g4, c5 d5 e5, b6 d6 f6, a7 d7 g7"
UPRIGHT = "a1 a4 a7, b2 b4 b6, c3 c4 c5, d1 d2 d3, d5 d6 d7, e3 e4 e5, f2 f4 f6, g1 g4 g7"
LINES = [line.split() for line in f"{ACROSS}, {UPRIGHT}".split(", ")]
POINTS = {name: ("abcdefg".index(name[0]), int(name[1])) for line in LINES for name in line}
STEPS = {step for a, b, c in LINES for step in ((a, b), (b, a), (b, c), (c, b))}
NEIGHBOURS = {point: [other for other in POINTS if (point, other) in STEPS] for point in POINTS}
# For each point, the pairs of points with which it makes a mill.
PARTNERS = {point: [[each for each in line if each != point] for line in LINES if point in line] for point in POINTS}


def in_mill(point, men):
    return any(one in men and other in men for one, other in PARTNERS[point])


@dataclass(frozen=True)
class Morris(State):
    men: tuple = (frozenset(), frozenset())  # the points that each seat holds
    in_hand: tuple = (9, 9)
    quiet: int = 0  # plies since a man was placed or taken
    turn: int = 0

    def strength(self, seat):
        return len(self.men[seat]) + self.in_hand[seat]

    def steps(self):
        """Each (origin, target). A man that is placed has the origin ""."""
        own = self.men[self.turn]
        free = [point for point in POINTS if point not in self.men[0] and point not in self.men[1]]
        if self.in_hand[self.turn]:
            return [("", target) for target in free]
        flies = len(own) == 3
        return [(man, to) for man in sorted(own) for to in (free if flies else NEIGHBOURS[man]) if to in free]

    def moves(self):
        if self.strength(self.turn) < 3:
            return []
        own, theirs = self.men[self.turn], self.men[1 - self.turn]
        prey = sorted([man for man in theirs if not in_mill(man, theirs)] or theirs)
        moves = []
        for origin, target in self.steps():
            step = f"{origin}-{target}" if origin else target
            moves += [f"{step}x{man}" for man in prey] if prey and in_mill(target, own - {origin}) else [step]
        return moves

    def play(self, move):
        step, _, taken = move.partition("x")
        origin, _, target = step.rpartition("-")
        men, in_hand = list(self.men), list(self.in_hand)
        men[self.turn] = men[self.turn] - {origin} | {target}
        men[1 - self.turn] = men[1 - self.turn] - {taken}
        in_hand[self.turn] -= 0 if origin else 1
        quiet = self.quiet + 1 if origin and not taken else 0
        return replace(self, men=tuple(men), in_hand=tuple(in_hand), quiet=quiet, turn=1 - self.turn)

    def drawn(self):
        return self.quiet >= 100

    def utility(self, seat):
        return 0 if self.moves() else -1 if seat == self.turn else 1

    def evaluate(self, seat):
        return 10 * (self.strength(seat) - self.strength(1 - seat)) + self.freedom(seat) - self.freedom(1 - seat)

    def freedom(self, seat):
        return sum(to not in self.men[0] and to not in self.men[1] for man in self.men[seat] for to in NEIGHBOURS[man])

    def seat_name(self, seat):
        return ("White", "Black")[seat]

    def view(self):
        pieces = {point: seat for seat, men in enumerate(self.men) for point in men}
        hands = [[Pile(seat, count)] for seat, count in enumerate(self.in_hand)]
        return View(points=POINTS, lines=LINES, pieces=pieces, hands=hands)
