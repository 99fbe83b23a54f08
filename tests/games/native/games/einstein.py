"""EinStein würfelt nicht!

Each player has six numbered stones in a corner of a 5x5 board. Roll the die and move that stone one square towards the
far corner (sideways, forwards or diagonally). If it is gone, move the next higher or next lower one. A stone captures
whatever it lands on, even a friend. Reach the far corner or take all the enemy stones to win.
"""

import math
from dataclasses import dataclass

from plyhall.games import Piece, State, View

WEG = None  # a captured stone

RED_START = ((0, 4), (1, 4), (2, 4), (0, 3), (1, 3), (0, 2))
BLUE_START = tuple((4 - x, 4 - y) for (x, y) in RED_START)

PLAYERS = [
    {"name": "Red", "goal": (4, 0), "steps": [(1, 0), (0, -1), (1, -1)]},
    {"name": "Blue", "goal": (0, 4), "steps": [(-1, 0), (0, 1), (-1, 1)]},
]


def feld(x, y):
    return chr(x + 97) + str(y + 1)


@dataclass(frozen=True)
class EinStein(State):
    stones: tuple = (RED_START, BLUE_START)
    die: int = 0  # 0 = not rolled yet
    turn: int = 0

    def winner(self):
        for seat, info in enumerate(PLAYERS):
            if info["goal"] in self.stones[seat] or self.stones[1 - seat].count(WEG) == 6:
                return seat

    def chances(self):
        if self.die == 0 and self.winner() == None:
            return {str(n): 1 for n in range(1, 7)}
        else:
            return {}

    def movable(self, seat, die):
        alive = [n for n in range(1, 7) if self.stones[seat][n - 1] is not WEG]
        if die in alive:
            return [die]
        lower = [n for n in alive if n < die]
        higher = [n for n in alive if n > die]
        return lower[-1:] + higher[:1]

    def moves(self):
        if self.winner() != None:
            return []
        out = []
        for n in self.movable(self.turn, self.die):
            x, y = self.stones[self.turn][n - 1]
            for dx, dy in PLAYERS[self.turn]["steps"]:
                if -1 < x + dx < 5 and -1 < y + dy < 5:
                    out += [feld(x, y) + feld(x + dx, y + dy)]
        return out

    def play(self, move):
        if move.isdigit():
            return EinStein(self.stones, int(move), self.turn)
        start, end = [(ord(move[i]) - 97, int(move[i + 1]) - 1) for i in (0, 2)]
        changes = {start: end, end: WEG}
        stones = tuple(tuple(changes.get(pos, pos) for pos in side) for side in self.stones)
        return EinStein(stones, 0, int(not self.turn))

    def utility(self, seat):
        return 1 if self.winner() == seat else -1

    def speed(self, seat):
        # stones near the goal are worth a lot, more so if many rolls can move them
        gx, gy = PLAYERS[seat]["goal"]
        total = 0.0
        for die in range(1, 7):
            best = math.inf
            for n in self.movable(seat, die):
                x, y = self.stones[seat][n - 1]
                best = min(best, max(abs(gx - x), abs(gy - y)))
            total += 0.5**best
        return total

    def evaluate(self, seat):
        return math.tanh(self.speed(seat) - self.speed(1 - seat))

    def seat_name(self, seat):
        return PLAYERS[seat]["name"]

    def view(self):
        rows = [[None] * 5 for _ in range(5)]
        for seat in (0, 1):
            for n, pos in enumerate(self.stones[seat], start=1):
                if pos:
                    rows[4 - pos[1]][pos[0]] = Piece(seat, str(n))
        return View(rows)
