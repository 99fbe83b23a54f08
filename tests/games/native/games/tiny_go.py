"""Go on a 5x5 board, with area scoring and komi.

Groups with no liberties are captured. Suicide is illegal, and so is retaking a ko at once. Two passes in a row end the
game, as does reaching three moves per point of the board. Every stone still on the board then counts as alive.
"""

from collections import Counter
from dataclasses import dataclass, replace
from typing import Optional

from gridtools import grid

from plyhall.games import State, View


class Suicide(Exception):
    """The stone would have no liberties."""


@dataclass(frozen=True)
class TinyGo(State):
    size: int = 5
    komi: float = 2.5
    stones: tuple = ()
    ko: Optional[int] = None
    passes: int = 0
    played: int = 0
    turn: int = 0

    def __post_init__(self):
        if not self.stones:
            object.__setattr__(self, "stones", (None,) * self.size**2)

    @property
    def grid(self):
        return grid(self.size)

    def _place(self, point):
        """Return the new board and the new ko point."""
        board = list(self.stones)
        board[point] = self.turn
        captured = []
        for n in self.grid.adjacent[point]:
            if board[n] == 1 - self.turn:
                group, border = self.grid.region(board, n)
                if all(board[p] is not None for p in border):
                    captured.extend(group)
                    for p in group:
                        board[p] = None
        group, border = self.grid.region(board, point)
        liberties = [p for p in border if board[p] is None]
        if not liberties:
            raise Suicide
        is_ko = len(captured) == len(group) == len(liberties) == 1
        return tuple(board), captured[0] if is_ko else None

    def moves(self):
        if self.passes == 2 or self.played >= 3 * len(self.stones):
            return []
        legal = []
        for point, stone in enumerate(self.stones):
            if stone is not None or point == self.ko:
                continue
            try:
                self._place(point)
            except Suicide:
                pass
            else:
                legal.append(self.grid.names[point])
        return [*legal, "pass"]

    def play(self, move):
        after = replace(self, turn=1 - self.turn, played=self.played + 1)
        if move == "pass":
            return replace(after, ko=None, passes=self.passes + 1)
        stones, ko = self._place(self.grid.index[move])
        return replace(after, stones=stones, ko=ko, passes=0)

    def margin(self):
        """Black's lead."""
        area = Counter(self.stones)
        unseen = {p for p, stone in enumerate(self.stones) if stone is None}
        while unseen:
            region, border = self.grid.region(self.stones, unseen.pop())
            unseen -= region
            if len(owners := {self.stones[p] for p in border}) == 1:
                area[owners.pop()] += len(region)
        return area[0] - area[1] - self.komi

    def evaluate(self, seat):
        return -self.margin() if seat else self.margin()

    def utility(self, seat):
        lead = self.evaluate(seat)
        return (lead > 0) - (lead < 0)

    def seat_name(self, seat):
        return "White" if seat else "Black"

    def ending(self):
        return f"by {abs(self.margin()):g} points"

    def view(self):
        return View(self.grid.rows(self.stones))
