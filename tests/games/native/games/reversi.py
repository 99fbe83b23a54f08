"""Reversi on the usual 8x8 board.

Place a disc so that it traps a line of enemy discs against one of your own, and the trapped discs turn over.
If you cannot do that you must pass. When neither side can place, the side with more discs wins.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import product
from string import ascii_lowercase
from typing import Final, Optional

from plyhall.games import State, View

Square = tuple[int, int]
Board = tuple[tuple[Optional[int], ...], ...]

SIZE: Final = 8
PASS: Final = "pass"
DIRECTIONS: Final = [d for d in product((-1, 0, 1), repeat=2) if any(d)]

_QUADRANT = [
    [100, -20, 10, 5],
    [-20, -50, -2, -2],
    [10, -2, 1, 1],
    [5, -2, 1, 0],
]
WEIGHTS: Final = [row + row[::-1] for row in _QUADRANT + _QUADRANT[::-1]]


def starting_board() -> Board:
    grid: list[list[Optional[int]]] = [[None] * SIZE for _ in range(SIZE)]
    grid[3][3] = grid[4][4] = 0
    grid[3][4] = grid[4][3] = 1
    return tuple(map(tuple, grid))


def to_name(square: Square) -> str:
    row, col = square
    return f"{ascii_lowercase[col]}{row + 1}"


def from_name(name: str) -> Square:
    return int(name[1:]) - 1, ascii_lowercase.index(name[0])


def ray(square: Square, direction: Square) -> Iterator[Square]:
    """Yield the squares from `square` (exclusive) to the edge of the board."""
    (row, col), (d_row, d_col) = square, direction
    while 0 <= (row := row + d_row) < SIZE and 0 <= (col := col + d_col) < SIZE:
        yield row, col


@dataclass(frozen=True)
class Reversi(State):
    board: Board = field(default_factory=starting_board)
    turn: int = 0

    def _flips(self, square: Square, seat: int) -> Iterator[Square]:
        for direction in DIRECTIONS:
            run: list[Square] = []
            for row, col in ray(square, direction):
                owner = self.board[row][col]
                if owner is None:
                    break
                if owner == seat:
                    yield from run
                    break
                run.append((row, col))

    def _placements(self, seat: int) -> list[Square]:
        return [
            (row, col)
            for row, col in product(range(SIZE), repeat=2)
            if self.board[row][col] is None and next(self._flips((row, col), seat), None) is not None
        ]

    def discs(self, seat: int) -> int:
        return sum(row.count(seat) for row in self.board)

    def moves(self) -> list[str]:
        if squares := self._placements(self.turn):
            return [to_name(square) for square in squares]
        return [PASS] if self._placements(1 - self.turn) else []

    def play(self, move: str) -> Reversi:
        grid = [list(row) for row in self.board]
        if move != PASS:
            square = from_name(move)
            for row, col in (square, *self._flips(square, self.turn)):
                grid[row][col] = self.turn
        return Reversi(board=tuple(map(tuple, grid)), turn=1 - self.turn)

    def utility(self, seat: int) -> int:
        lead = self.discs(seat) - self.discs(1 - seat)
        return (lead > 0) - (lead < 0)

    def evaluate(self, seat: int) -> float:
        position = sum(
            weight if owner == seat else -weight
            for owners, weights in zip(self.board, WEIGHTS)
            for owner, weight in zip(owners, weights)
            if owner is not None
        )
        mobility = len(self._placements(seat)) - len(self._placements(1 - seat))
        return (position + 5 * mobility) / 1000

    def view(self) -> View:
        return View([list(row) for row in reversed(self.board)])
