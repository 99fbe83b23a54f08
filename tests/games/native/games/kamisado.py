"""Kamisado, a single round on the 8x8 board.

Each side has eight towers, one of each colour. A tower slides forwards, straight or diagonally, without jumping.
The colour of the square it lands on is the colour of the tower that the opponent has to move next. If that tower is
stuck, its owner passes, which counts as landing on the square where it stands. Reach the far row to win.
If the passes would go on for ever, the last player who really moved a tower loses.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import IntEnum
from typing import Final, NamedTuple

from plyhall.games import State, View

SIZE: Final = 8


class Colour(IntEnum):
    ORANGE = 0
    BLUE = 1
    VIOLET = 2
    PINK = 3
    YELLOW = 4
    RED = 5
    GREEN = 6
    MAROON = 7

    @property
    def letter(self) -> str:
        return self.name[0]


LAYOUT: Final = """
    OBVPYRGM
    ROPGBYMV
    GPORVMYB
    PVBOMGRY
    YRGMOBVP
    BYMVROPG
    VMYBGPOR
    MGRYPVBO
""".split()[::-1]
BY_LETTER: Final = {colour.letter: colour for colour in Colour}


class Square(NamedTuple):
    file: int
    rank: int

    @classmethod
    def parse(cls, text: str) -> Square:
        return cls(ord(text[0]) - ord("a"), int(text[1]) - 1)

    @property
    def on_board(self) -> bool:
        return 0 <= self.file < SIZE and 0 <= self.rank < SIZE

    @property
    def colour(self) -> Colour:
        return BY_LETTER[LAYOUT[self.rank][self.file]]

    def __str__(self) -> str:
        return f"{chr(ord('a') + self.file)}{self.rank + 1}"


def home_row(rank: int) -> tuple[Square, ...]:
    """The squares of a rank, ordered so that they can be indexed by colour."""
    return tuple(sorted((Square(file, rank) for file in range(SIZE)), key=lambda square: square.colour))


GOAL: Final = (SIZE - 1, 0)


@dataclass(frozen=True)
class Kamisado(State):
    towers: tuple[tuple[Square, ...], ...] = (home_row(0), home_row(SIZE - 1))
    required: Colour | None = None
    victor: int | None = None
    turn: int = 0

    def destinations(self, seat: int, colour: Colour) -> Iterator[Square]:
        occupied = {*self.towers[0], *self.towers[1]}
        start = self.towers[seat][colour]
        forward = 1 if seat == 0 else -1
        for sideways in (-1, 0, 1):
            square = Square(start.file + sideways, start.rank + forward)
            while square.on_board and square not in occupied:
                yield square
                square = Square(square.file + sideways, square.rank + forward)

    def is_stuck(self, seat: int, colour: Colour) -> bool:
        return next(self.destinations(seat, colour), None) is None

    def moves(self) -> list[str]:
        if self.victor is not None:
            return []
        colours = list(Colour) if self.required is None else [self.required]
        return [
            f"{self.towers[self.turn][colour]}-{target}"
            for colour in colours
            for target in self.destinations(self.turn, colour)
        ]

    def play(self, move: str) -> Kamisado:
        source, target = map(Square.parse, move.split("-"))
        towers = tuple(tuple(target if square == source else square for square in side) for side in self.towers)
        after = replace(self, towers=towers)
        if target.rank == GOAL[self.turn]:
            return replace(after, victor=self.turn)

        seat, colour = 1 - self.turn, target.colour
        passed: set[tuple[int, Colour]] = set()
        while after.is_stuck(seat, colour):
            if (seat, colour) in passed:
                return replace(after, victor=1 - self.turn)
            passed.add((seat, colour))
            seat, colour = 1 - seat, towers[seat][colour].colour
        return replace(after, turn=seat, required=colour)

    def utility(self, seat: int) -> int:
        return 1 if seat == self.victor else -1

    def threats(self, seat: int) -> int:
        """How many of a seat's towers have a clear run to the far row."""
        return sum(any(square.rank == GOAL[seat] for square in self.destinations(seat, colour)) for colour in Colour)

    def evaluate(self, seat: int) -> float:
        return (self.threats(seat) - self.threats(1 - seat)) / 10

    def view(self) -> View:
        rows = [["." + letter.lower() for letter in rank] for rank in LAYOUT]
        for symbol, side in zip("▲▼", self.towers, strict=True):
            for colour, (file, rank) in zip(Colour, side, strict=True):
                rows[rank][file] = symbol + colour.letter
        return View(rows[::-1])
