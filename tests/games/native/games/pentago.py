"""Pentago: place a marble, then twist one of the four 3x3 quadrants left or right.

Five in a row after the twist wins. If both players have five, or the board is full, it is a draw. A move looks like
"b2/NWr": the cell, the quadrant and the direction.
"""

from dataclasses import dataclass

from plyhall.games import State, View

CELL = {f"{'abcdef'[c]}{6 - r}": (r, c) for r in range(6) for c in range(6)}
CORNER = dict(NW=(0, 0), NE=(0, 3), SW=(3, 0), SE=(3, 3))
SPIN = {"r": lambda m: list(zip(*m[::-1])), "l": lambda m: list(zip(*m))[::-1]}
FIVES = [
    [(r + i * dr, c + i * dc) for i in range(5)]
    for r, c in CELL.values()
    for dr, dc in ((0, 1), (1, 0), (1, 1), (1, -1))
    if r + 4 * dr in range(6) and c + 4 * dc in range(6)
]
WORTH = (0, 1, 3, 9, 40, 1000)


def placed(grid, at, who):
    return tuple(tuple(who if (r, c) == at else x for c, x in enumerate(row)) for r, row in enumerate(grid))


def twisted(grid, top, left, spin):
    block = spin([row[left : left + 3] for row in grid[top : top + 3]])
    return tuple(
        row[:left] + block[r - top] + row[left + 3 :] if top <= r < top + 3 else row for r, row in enumerate(grid)
    )


@dataclass(frozen=True)
class Pentago(State):
    grid: tuple = tuple(tuple(None for _ in range(6)) for _ in range(6))
    turn: int = 0

    def runs(self):
        return [[self.grid[r][c] for r, c in five] for five in FIVES]

    def winners(self):
        return {first for first, *rest in self.runs() if first is not None and all(x == first for x in rest)}

    def moves(self):
        return (
            []
            if self.winners()
            else [
                f"{name}/{quad}{way}"
                for name, (r, c) in CELL.items()
                if self.grid[r][c] is None
                for quad in CORNER
                for way in SPIN
            ]
        )

    def play(self, move):
        cell, _, twist = move.partition("/")
        grid = placed(self.grid, CELL[cell], self.turn)
        return Pentago(twisted(grid, *CORNER[twist[:2]], SPIN[twist[2]]), 1 - self.turn)

    def utility(self, seat):
        return sum(1 if w == seat else -1 for w in self.winners())

    def evaluate(self, seat):
        return sum(
            sign * WORTH[run.count(who)]
            for run in self.runs()
            for who, sign in ((seat, 1), (1 - seat, -1))
            if 1 - who not in run
        )

    def view(self):
        return View([list(row) for row in self.grid])
