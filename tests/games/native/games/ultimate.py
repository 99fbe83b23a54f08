"""Ultimate tic-tac-toe: nine little boards inside a big one.

The square you pick sends your opponent to the matching little board. If that board is already won or full, they may
play in any open one. Three little boards in a row win. A move is a board letter and a square, like E5.
"""

import re
from dataclasses import dataclass

from plyhall.games import State

MARKS = "XO"
BOARDS = "ABCDEFGHI"
THREE = re.compile(r"XXX|OOO")


def lines(s):
    return [s[0:3], s[3:6], s[6:9], s[0::3], s[1::3], s[2::3], s[0::4], s[2:7:2]]


def status(s):
    """'X' or 'O' if won, '=' if drawn, '.' if still open."""
    found = THREE.search(" ".join(lines(s)))
    if found:
        return found.group()[0]
    return "." if "." in s else "="


def put(s, i, ch):
    return s[:i] + ch + s[i + 1 :]


def promise(s, mark):
    return sum(line.count(mark) ** 2 for line in lines(s) if not line.replace(mark, "").strip("."))


@dataclass(frozen=True)
class Ultimate(State):
    cells: str = "." * 81
    big: str = "." * 9
    allowed: str = BOARDS

    @property
    def turn(self):
        return self.cells.count("X") - self.cells.count("O")

    def little(self, letter):
        start = BOARDS.find(letter) * 9
        return self.cells[start : start + 9]

    def moves(self):
        if status(self.big) != ".":
            return []
        return ["%s%d" % (b, n) for b in self.allowed for n, ch in enumerate(self.little(b), 1) if ch == "."]

    def play(self, move):
        b, n = ord(move[0]) - ord("A"), int(move[1]) - 1
        cells = put(self.cells, b * 9 + n, MARKS[self.turn])
        big = put(self.big, b, status(cells[b * 9 : b * 9 + 9]))
        if big[n] == ".":
            return Ultimate(cells, big, BOARDS[n])
        return Ultimate(cells, big, "".join(letter for letter, ch in zip(BOARDS, big) if ch == "."))

    def utility(self, seat):
        return {MARKS[seat]: 1, MARKS[1 - seat]: -1}.get(status(self.big), 0)

    def evaluate(self, seat):
        me, you = MARKS if seat == 0 else MARKS[::-1]
        score = 20 * (promise(self.big, me) - promise(self.big, you))
        for letter, ch in zip(BOARDS, self.big):
            if ch == ".":
                score += promise(self.little(letter), me) - promise(self.little(letter), you)
        return score

    def seat_name(self, seat):
        return MARKS[seat]

    def __str__(self):
        bands = [
            "\n".join(" | ".join(self.little(b)[r : r + 3] for b in band) for r in (0, 3, 6))
            for band in ("ABC", "DEF", "GHI")
        ]
        return "\n----+-----+----\n".join(bands) + "\nplay in: {}".format(self.allowed)
