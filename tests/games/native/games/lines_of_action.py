"""Lines of Action, 6x6.

A piece moves in a straight line, exactly as many squares as there are pieces on that whole line. It may jump friends
but not enemies, and captures by landing on an enemy. Join all your pieces into one group (diagonals count) to win; if
a move joins both sides, the mover wins. Pass if you are stuck. Drawn after `limit` moves.
"""

from dataclasses import dataclass
from statistics import mean

from plyhall.games import State

N = 6
AXES = {"-": (1, 0), "|": (0, 1), "/": (1, 1), "\\": (1, -1)}
NAME = {(x, y): "abcdef"[x] + str(y + 1) for x in range(N) for y in range(N)}
PLACE = {v: k for k, v in NAME.items()}

START = (
    frozenset((x, y) for x in range(1, N - 1) for y in (0, N - 1)),
    frozenset((x, y) for y in range(1, N - 1) for x in (0, N - 1)),
)


def connected(pieces):
    seen = set()

    def visit(x, y):
        if (x, y) in seen or (x, y) not in pieces:
            return
        seen.add((x, y))
        for dx, dy in AXES.values():
            visit(x + dx, y + dy)
            visit(x - dx, y - dy)

    visit(*min(pieces))
    return seen == pieces


def slide(pos, dx, dy, steps, enemies):
    """Where we end up, or None if something is in the way."""
    nxt = (pos[0] + dx, pos[1] + dy)
    if nxt not in NAME:
        return None
    if steps == 1:
        return nxt
    return None if nxt in enemies else slide(nxt, dx, dy, steps - 1, enemies)


def spread(pieces):
    xs, ys = zip(*pieces)
    cx, cy = mean(xs), mean(ys)
    return sum(max(abs(x - cx), abs(y - cy)) for x, y in pieces) / len(pieces)


@dataclass(frozen=True)
class LinesOfAction(State):
    sides: tuple = START
    ply: int = 0
    limit: int = 100
    turn: int = 0

    def winner(self):
        for seat in (1 - self.turn, self.turn):  # whoever just moved gets priority
            if connected(self.sides[seat]):
                return seat
        return None

    def moves(self):
        if self.winner() is not None:
            return []
        friends, enemies = self.sides[self.turn], self.sides[1 - self.turn]
        everyone = friends.union(enemies)
        found = set()
        for x, y in friends:
            for dx, dy in AXES.values():
                steps = sum((px - x) * dy == (py - y) * dx for px, py in everyone)
                for sign in (1, -1):
                    end = slide((x, y), sign * dx, sign * dy, steps, enemies)
                    if end and end not in friends:
                        found.add(NAME[x, y] + NAME[end])
        return sorted(found) or ["pass"]

    def drawn(self):
        return self.ply >= self.limit and self.winner() is None

    def play(self, move):
        sides = [set(side) for side in self.sides]
        if move != "pass":
            src, dst = PLACE[move[:2]], PLACE[move[2:]]
            sides[self.turn].remove(src)
            sides[self.turn].add(dst)
            sides[1 - self.turn].discard(dst)
        return LinesOfAction(tuple(map(frozenset, sides)), self.ply + 1, self.limit, 1 - self.turn)

    def utility(self, seat):
        winner = self.winner()
        if winner is None:
            return 0
        return 1 if winner == seat else -1

    def evaluate(self, seat):
        return spread(self.sides[1 - seat]) - spread(self.sides[seat])
