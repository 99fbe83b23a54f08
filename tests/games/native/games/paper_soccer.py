"""Paper soccer, as played in the back of maths class.

Kick the ball one step in any of 8 directions, drawing a line. No line can be used twice, and you can't go along the
edge. If the ball lands where there is already a line, or on the edge, it bounces and you go again. The first player
shoots north, the second south. Own goals count, and if you get the ball stuck you lose.
"""

import dataclasses
import operator

from plyhall import games

KICKS = dict(N=(0, 1), NE=(1, 1), E=(1, 0), SE=(1, -1), S=(0, -1), SW=(-1, -1), W=(-1, 0), NW=(-1, 1))


def add(p, q):
    return tuple(map(operator.add, p, q))


@dataclasses.dataclass(frozen=True)
class PaperSoccer(games.State):
    width: int = 8
    length: int = 10
    ball: tuple = (0, 0)  # (0, 0) is the centre spot
    lines: frozenset = frozenset()  # each line is a frozenset of its two ends
    turn: int = 0

    def __post_init__(self):
        assert self.width % 2 == self.length % 2 == 0, "the pitch needs a centre spot"
        assert min(self.width, self.length) >= 4, "the pitch is too small"

    def _in_goal(self):
        return abs(self.ball[1]) > self.length // 2

    def _inside(self, p, q):
        # A line is on the pitch if its midpoint is strictly inside the field or one of the goals.
        mx, my = [abs(a + b) / 2 for a, b in zip(p, q)]
        return mx < 1 or (mx < self.width / 2 and my < self.length / 2)

    def _bounces(self, p):
        x, y = map(abs, p)
        if x == self.width // 2 or (y == self.length // 2 and x > 0):
            return True
        return any(p in line for line in self.lines)

    def moves(self):
        if self._in_goal():
            return []

        def allowed(kick):
            to = add(self.ball, KICKS[kick])
            return self._inside(self.ball, to) and frozenset([self.ball, to]) not in self.lines

        return list(filter(allowed, KICKS))

    def play(self, move):
        to = add(self.ball, KICKS[move])
        changes = {"ball": to, "lines": self.lines.union([frozenset([self.ball, to])])}
        if not self._bounces(to):
            changes["turn"] = int(not self.turn)
        return dataclasses.replace(self, **changes)

    def utility(self, seat):
        if self._in_goal():
            won = (self.ball[1] > 0) == (seat == 0)
        else:
            won = seat != self.turn  # a dead end is always a bounce, so the kicker still has the turn
        return [-1, 1][won]

    def __str__(self):
        return "ball at %+d, %+d; goals at y = ±%d; %d lines" % (*self.ball, self.length // 2 + 1, len(self.lines))
