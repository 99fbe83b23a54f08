"""Bagh-Chal, the Nepali game of tigers and goats.

Four tigers start in the corners of a 5x5 grid of points. The goat player moves first, and places twenty
goats one at a time before any may move. Pieces step along the lines, and a tiger may jump an adjacent goat
to eat it. The tigers win by eating five goats. A side that cannot move loses. Forty moves in a row without
a placement or a capture make a draw.
"""

import logging
import string
from collections import defaultdict, namedtuple
from dataclasses import dataclass, field, replace
from functools import cached_property

from plyhall.games import State, View

log = logging.getLogger(__name__)

GOATS, TIGERS = 0, 1
Action = namedtuple("Action", ["source", "target", "victim"], defaults=[None])


class Graph:
    """The points of the board and the lines that join them."""

    def __init__(self, size):
        self.size = size
        self.points = []
        self.neighbours = defaultdict(list)
        self.jumps = defaultdict(list)
        for y in range(size):
            for x in range(size):
                self._connect(x, y)

    def label(self, x, y):
        """Return the name of a point, or None if it is off the board."""
        if x in range(self.size) and y in range(self.size):
            return string.ascii_lowercase[x] + string.digits[y + 1]
        return None

    def _connect(self, x, y):
        point = self.label(x, y)
        self.points.append(point)
        headings = [(0, 1), (1, 0), (0, -1), (-1, 0)]
        if (x + y) % 2 == 0:
            headings.extend([(1, 1), (1, -1), (-1, 1), (-1, -1)])
        for dx, dy in headings:
            near, far = self.label(x + dx, y + dy), self.label(x + 2 * dx, y + 2 * dy)
            if near is not None:
                self.neighbours[point].append(near)
            if far is not None:
                self.jumps[point].append((near, far))


BOARD = Graph(5)


@dataclass(frozen=True)
class BaghChal(State):
    """One position.

    Attributes:
        reserve: Goats that have yet to be placed.
        quiet: Moves since the last placement or capture.
    """

    tigers: frozenset = frozenset({"a1", "a5", "e1", "e5"})
    goats: frozenset = field(default_factory=frozenset)
    reserve: int = 20
    eaten: int = 0
    quiet: int = 0
    turn: int = GOATS

    WEIGHTS = {"eaten": 10, "threats": 3, "trapped": -4}

    def is_free(self, point):
        return point not in self.tigers and point not in self.goats

    def _steps(self, source):
        for target in filter(self.is_free, BOARD.neighbours[source]):
            yield Action(source, target)

    def _tiger_actions(self, source):
        for victim, target in BOARD.jumps[source]:
            if victim in self.goats and self.is_free(target):
                yield Action(source, target, victim)
        yield from self._steps(source)

    @cached_property
    def actions(self):
        """What the side to move could do, keyed by notation."""
        if self.turn == GOATS and self.reserve:
            return {point: Action(None, point) for point in BOARD.points if self.is_free(point)}
        pieces, generate = (self.goats, self._steps) if self.turn == GOATS else (self.tigers, self._tiger_actions)
        return {f"{a.source}-{a.target}": a for piece in sorted(pieces) for a in generate(piece)}

    def moves(self):
        if self.eaten >= 5 or self.quiet >= 40:
            return []
        return list(self.actions)

    def play(self, move):
        action = self.actions[move]
        changes = {"turn": 1 - self.turn, "quiet": self.quiet + 1}
        if self.turn == TIGERS:
            changes["tigers"] = self.tigers.symmetric_difference([action.source, action.target])
            if action.victim:
                log.debug("goat eaten on %s", action.victim)
                changes.update(goats=self.goats - {action.victim}, eaten=self.eaten + 1, quiet=0)
        elif action.source is None:
            changes.update(goats=self.goats | {action.target}, reserve=self.reserve - 1, quiet=0)
        else:
            changes["goats"] = self.goats.symmetric_difference([action.source, action.target])
        return replace(self, **changes)

    def utility(self, seat):
        if self.eaten >= 5:
            return 1 if seat == TIGERS else -1
        if not self.actions:
            return -1 if seat == self.turn else 1
        return 0

    def evaluate(self, seat):
        options = [list(self._tiger_actions(tiger)) for tiger in self.tigers]
        features = {
            "eaten": self.eaten,
            "threats": len({a.victim for actions in options for a in actions if a.victim}),
            "trapped": sum(not actions for actions in options),
        }
        value = sum(self.WEIGHTS[name] * amount for name, amount in features.items())
        return value if seat == TIGERS else -value

    def view(self):
        def cell(point):
            if point in self.tigers:
                return TIGERS
            return GOATS if point in self.goats else None

        return View([[cell(BOARD.label(x, y)) for x in range(5)] for y in reversed(range(5))])
