"""Traffic jam, a sliding puzzle for one.

Cars slide along their own length on a 6x6 car park. Get car X to the right-hand edge. A move is a car,
a direction and a distance, like AR2. You have 40 moves, and the fewer you use the better you score.
Pick a card with level=1, 2 or 3.
"""

import re
import textwrap
from dataclasses import dataclass, replace

from plyhall.games import State

CARDS = {
    1: """
        AA...O
        P..Q.O
        PXXQ.O
        P..Q..
        B...CC
        B.RRR.
    """,
    2: """
        A..OOO
        A..B.P
        XX.BCP
        QQQ.CP
        ..D.EE
        FFDGG.
    """,
    3: """
        ......
        ......
        .XXO..
        .AAO.P
        .B.O.P
        .BCC.P
    """,
}
MAX_MOVES = 40
MOVE_RE = re.compile(r"(?P<car>[A-Z])(?P<way>[LRUD])(?P<far>\d)")
CAR_RE = re.compile(r"([A-Z])\1+")


def transpose(rows):
    return tuple("".join(column) for column in zip(*rows))


def slides(rows, back, forward):
    """Moves for the cars lying along these rows. Transpose first to get the vertical ones."""
    for row in rows:
        for m in CAR_RE.finditer(row):
            before, after = row[: m.start()], row[m.end() :]
            for n in range(len(before) - len(before.rstrip("."))):
                yield "%s%s%d" % (m.group(1), back, n + 1)
            for n in range(len(after) - len(after.lstrip("."))):
                yield "%s%s%d" % (m.group(1), forward, n + 1)


def shove(row, car, by):
    if car not in row:
        return row
    start, length = row.index(car) + by, row.count(car)
    row = row.replace(car, ".")
    return row[:start] + car * length + row[start + length :]


@dataclass(frozen=True)
class TrafficJam(State):
    level: int = 1
    rows: tuple = ()
    used: int = 0

    players = 1

    def __post_init__(self):
        if self.level not in CARDS:
            raise ValueError("level must be one of %s" % sorted(CARDS))
        if not self.rows:
            object.__setattr__(self, "rows", tuple(textwrap.dedent(CARDS[self.level]).split()))

    def escaped(self):
        return self.rows[2].endswith("XX")

    def moves(self):
        if self.escaped() or self.used == MAX_MOVES:
            return []
        return sorted([*slides(self.rows, "L", "R"), *slides(transpose(self.rows), "U", "D")])

    def play(self, move):
        car, way, far = MOVE_RE.fullmatch(move).groups()
        by = -int(far) if way in "LU" else int(far)
        if way in "LR":
            rows = tuple(shove(row, car, by) for row in self.rows)
        else:
            rows = transpose(shove(column, car, by) for column in transpose(self.rows))
        return replace(self, rows=rows, used=self.used + 1)

    def utility(self, seat):
        return 100 - self.used if self.escaped() else 0

    def __str__(self):
        wall = "+" + "-" * 13 + "+"
        body = ["| %s %s" % (" ".join(row), "=>" if i == 2 else "|") for i, row in enumerate(self.rows)]
        return "\n".join([wall, *body, wall, "%d of %d moves used" % (self.used, MAX_MOVES)])
