"""order & chaos, 6x6. on your turn put an X or an O (either!) on an empty cell, e.g. c3X.
order goes first and wins with exactly five alike in a line - six doesn't count. chaos wins if the board fills up."""

import re
import textwrap
from dataclasses import dataclass

from plyhall.games import State, View

CELLS = [f + r for r in "654321" for f in "abcdef"]
FIVE = re.compile(r"(?<!X)X{5}(?!X)|(?<!O)O{5}(?!O)")

rows = lambda b: textwrap.wrap(b, 6)
cols = lambda b: [b[i::6] for i in range(6)]
diags = lambda b: [b[::7], b[1:30:7], b[6::7], b[5:31:5], b[4:25:5], b[11:32:5]]
won = lambda b: bool(FIVE.search(" ".join(rows(b) + cols(b) + diags(b))))


@dataclass(frozen=True)
class OrderAndChaos(State):
    b: str = "." * 36
    turn: int = 0

    def moves(s):
        return [] if won(s.b) else [CELLS[m.start()] + c for m in re.finditer(r"\.", s.b) for c in "XO"]

    def play(s, mv):
        i = CELLS.index(mv[:2])
        return OrderAndChaos(s.b[:i] + mv[2] + s.b[i + 1 :], s.turn ^ 1)

    def utility(s, seat):
        return (-1, 1)[won(s.b) == (seat == 0)]

    def view(s):
        return View([[c.strip(".") or None for c in r] for r in rows(s.b)])
