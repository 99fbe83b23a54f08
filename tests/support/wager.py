"""A game of one move and one roll. The safe bet is worth 0.5 to seat 0, and the risky one -0.5."""

import textwrap
from pathlib import Path

WAGER = """\
from dataclasses import dataclass, replace
from plyhall.games import State

@dataclass(frozen=True)
class Wager(State):
    bet: str = ""
    outcome: str = ""
    turn: int = 0

    def chances(self):
        odds = {"safe": {"won": 3, "lost": 1}, "risky": {"won": 1, "lost": 3}}
        return odds[self.bet] if self.bet and not self.outcome else {}

    def moves(self):
        return [] if self.bet else ["safe", "risky"]

    def play(self, move):
        return replace(self, outcome=move) if self.bet else replace(self, bet=move)

    def utility(self, seat):
        return 1 if (self.outcome == "won") == (seat == 0) else -1
"""


def write_wager(more=""):
    """`more` is added to the end of the class, where it replaces a method of the same name."""
    path = Path("wager.py")
    path.write_text(WAGER + textwrap.indent(textwrap.dedent(more), "    "))
    return path
