"""The Game of the Amazons, with two amazons a side on a small board.

Move an amazon like a chess queen, then shoot an arrow from there, also like a queen. The arrow's square is burnt for
good. Nothing may cross a burnt square or an amazon. The first player with no move loses.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import count, product, takewhile

from plyhall.games import State, View

Square = tuple[int, int]

SIZE = 5
SQUARES: frozenset[Square] = frozenset(product(range(SIZE), repeat=2))
COMPASS = tuple(step for step in product((-1, 0, 1), repeat=2) if any(step))


def label(square: Square) -> str:
    file, rank = square
    return f"{chr(ord('a') + file)}{rank + 1}"


def unlabel(text: str) -> Square:
    return ord(text[0]) - ord("a"), int(text[1:]) - 1


def ray(origin: Square, step: Square) -> Iterator[Square]:
    for distance in count(1):
        yield origin[0] + distance * step[0], origin[1] + distance * step[1]


def reach(origin: Square, free: frozenset[Square]) -> Iterator[Square]:
    for step in COMPASS:
        yield from takewhile(lambda square: square in free, ray(origin, step))


@dataclass(frozen=True)
class Amazons(State):
    white: frozenset[Square] = frozenset({(1, 0), (3, 0)})
    black: frozenset[Square] = frozenset({(1, 4), (3, 4)})
    burnt: frozenset[Square] = frozenset()
    turn: int = 0

    @property
    def free(self) -> frozenset[Square]:
        return SQUARES - self.white - self.black - self.burnt

    def army(self, seat: int) -> frozenset[Square]:
        return self.black if seat else self.white

    def _actions(self) -> Iterator[tuple[Square, Square, Square]]:
        free = self.free
        for start in sorted(self.army(self.turn)):
            for end in reach(start, free):
                for arrow in reach(end, free | {start}):
                    yield start, end, arrow

    def moves(self) -> list[str]:
        return ["-".join(map(label, action)) for action in self._actions()]

    def is_over(self) -> bool:
        return next(self._actions(), None) is None

    def play(self, move: str) -> Amazons:
        start, end, arrow = map(unlabel, move.split("-"))
        moved = {"black" if self.turn else "white": self.army(self.turn) ^ {start, end}}
        return replace(self, burnt=self.burnt | {arrow}, turn=1 - self.turn, **moved)

    def utility(self, seat: int) -> int:
        return -1 if seat == self.turn else 1

    def evaluate(self, seat: int) -> int:
        free = self.free
        mine, theirs = ({sq for amazon in self.army(s) for sq in reach(amazon, free)} for s in (seat, 1 - seat))
        return len(mine - theirs) - len(theirs - mine)

    def seat_name(self, seat: int) -> str:
        return ("White", "Black")[seat]

    def view(self) -> View:
        cells = {**dict.fromkeys(self.burnt, "×"), **dict.fromkeys(self.white, 0), **dict.fromkeys(self.black, 1)}
        return View([[cells.get((x, y)) for x in range(SIZE)] for y in reversed(range(SIZE))], style="checks")
