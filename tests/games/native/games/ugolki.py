"""Ugolki ("corners"), as played on a chessboard.

Each side has nine men in a 3x3 corner and races them to the opposite corner. A man steps one square
orthogonally, or makes a chain of orthogonal jumps over men of either colour. Nothing is captured.
Black always gets to answer White's last move, so both may finish together, which is a draw.
After `limit` moves each, the side with more men in its goal wins.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Final, NamedTuple

from plyhall.games import State, View

SIZE: Final = 8


class Square(NamedTuple):
    file: int
    rank: int

    @classmethod
    def parse(cls, text: str) -> Square:
        return cls(ord(text[0]) - ord("a"), int(text[1]) - 1)

    @property
    def on_board(self) -> bool:
        return 0 <= self.file < SIZE and 0 <= self.rank < SIZE

    def shifted(self, df: int, dr: int) -> Square:
        return Square(self.file + df, self.rank + dr)

    def distance_to(self, other: Square) -> int:
        return abs(self.file - other.file) + abs(self.rank - other.rank)

    def __str__(self) -> str:
        return f"{chr(ord('a') + self.file)}{self.rank + 1}"


DIRECTIONS: Final = ((1, 0), (0, 1), (-1, 0), (0, -1))
SOUTH_WEST: Final = frozenset(Square(f, r) for f in range(3) for r in range(3))
NORTH_EAST: Final = frozenset(Square(SIZE - 1 - f, SIZE - 1 - r) for f, r in SOUTH_WEST)
GOALS: Final = (NORTH_EAST, SOUTH_WEST)
FAR_CORNERS: Final = (Square(7, 7), Square(0, 0))


def destinations(start: Square, occupied: frozenset[Square]) -> Iterator[Square]:
    """Yield every square that the man on `start` can reach, once each."""
    for direction in DIRECTIONS:
        step = start.shifted(*direction)
        if step.on_board and step not in occupied:
            yield step

    seen: set[Square] = {start}
    queue: deque[Square] = deque([start])
    while queue:
        here = queue.popleft()
        for df, dr in DIRECTIONS:
            over, landing = here.shifted(df, dr), here.shifted(2 * df, 2 * dr)
            if over in occupied and landing.on_board and landing not in occupied and landing not in seen:
                seen.add(landing)
                queue.append(landing)
                yield landing


@dataclass(frozen=True)
class Ugolki(State):
    limit: int = 60
    white: frozenset[Square] = SOUTH_WEST
    black: frozenset[Square] = NORTH_EAST
    rounds: int = 0
    turn: int = 0

    def men(self, seat: int) -> frozenset[Square]:
        return self.black if seat else self.white

    def arrived(self, seat: int) -> int:
        return len(self.men(seat) & GOALS[seat])

    @property
    def finished(self) -> bool:
        if self.turn == 1:
            return False
        return self.rounds >= self.limit or any(self.men(seat) == GOALS[seat] for seat in (0, 1))

    def moves(self) -> list[str]:
        if self.finished:
            return []
        occupied = self.white | self.black
        found = [f"{man}-{end}" for man in sorted(self.men(self.turn)) for end in destinations(man, occupied)]
        return found or ["pass"]

    def play(self, move: str) -> Ugolki:
        men = self.men(self.turn)
        if move != "pass":
            start, end = map(Square.parse, move.split("-"))
            men = (men - {start}) | {end}
        if self.turn == 0:
            return replace(self, white=men, turn=1)
        return replace(self, black=men, turn=0, rounds=self.rounds + 1)

    def utility(self, seat: int) -> int:
        lead = self.arrived(seat) - self.arrived(1 - seat)
        return (lead > 0) - (lead < 0)

    def evaluate(self, seat: int) -> float:
        def progress(side: int) -> float:
            return 1.5 * self.arrived(side) - sum(man.distance_to(FAR_CORNERS[side]) for man in self.men(side))

        return progress(seat) - progress(1 - seat)

    def view(self) -> View:
        rows: list[list[int | None]] = [[None] * SIZE for _ in range(SIZE)]
        for seat in (0, 1):
            for man in self.men(seat):
                rows[man.rank][man.file] = seat
        return View(rows[::-1])
