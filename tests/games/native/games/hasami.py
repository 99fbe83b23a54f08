"""Hasami shogi on a chessboard.

Each side has eight men on its home row, and they move like rooks. Sandwich a line of enemy men between the man you
moved and another of yours to capture it. It is safe to move into a sandwich. First to capture `goal` men wins, and you
lose if you can't move. After `limit` moves, whoever has more men wins.
"""

import re
from dataclasses import dataclass, replace

from plyhall.games import State, View

MEN = "xo"
SQUARES = [f + r for r in "12345678" for f in "abcdefgh"]


def rays_from(i):
    row = i - i % 8
    return [range(i + 1, row + 8), range(i - 1, row - 1, -1), range(i + 8, 64, 8), range(i - 8, -1, -8)]


RAYS = [rays_from(i) for i in range(64)]


@dataclass(frozen=True)
class Hasami(State):
    goal: int = 4
    limit: int = 120
    board: str = "x" * 8 + "." * 48 + "o" * 8
    played: int = 0
    turn: int = 0

    def captured_by(self, seat):
        return 8 - self.board.count(MEN[1 - seat])

    def moves(self):
        if self.played >= self.limit or max(map(self.captured_by, (0, 1))) >= self.goal:
            return []
        found = []
        for i, man in enumerate(self.board):
            if man != MEN[self.turn]:
                continue
            for ray in RAYS[i]:
                line = "".join(self.board[j] for j in ray)
                free = len(line) - len(line.lstrip("."))
                found += [f"{SQUARES[i]}-{SQUARES[j]}" for j in ray[:free]]
        return found

    def play(self, move):
        src, dst = map(SQUARES.index, move.split("-"))
        me, you = MEN[self.turn], MEN[1 - self.turn]
        board = list(self.board)
        board[src], board[dst] = board[dst], board[src]
        for ray in RAYS[dst]:
            # a sandwich is just a regex!
            if m := re.match(f"({you}+){me}", "".join(board[j] for j in ray)):
                for j in ray[: len(m.group(1))]:
                    board[j] = "."
        return replace(self, board="".join(board), played=self.played + 1, turn=1 - self.turn)

    def utility(self, seat):
        if self.played < self.limit:
            return -1 if seat == self.turn else 1
        lead = self.evaluate(seat)
        return (lead > 0) - (lead < 0)

    def evaluate(self, seat):
        return self.captured_by(seat) - self.captured_by(1 - seat)

    def view(self):
        rows = re.findall(".{8}", self.board)
        return View([[None if c == "." else MEN.index(c) for c in row] for row in rows[::-1]])
