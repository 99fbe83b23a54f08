"""Yavalath for three players.

Take turns to put a stone on a hexagonal board. Four of your stones in a row wins, but three in a row (without four)
knocks you out. If the next player threatens to make four, you must block. The last player left also wins, and a full
board is a draw among those still in.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import count, takewhile
from string import ascii_lowercase
from typing import NamedTuple

from plyhall.games import State


class Cell(NamedTuple):
    """Axial coordinates, with the origin in the middle of the board."""

    q: int
    r: int

    def shifted(self, direction: Cell, times: int = 1) -> Cell:
        return Cell(self.q + direction.q * times, self.r + direction.r * times)

    @property
    def distance(self) -> int:
        return max(abs(self.q), abs(self.r), abs(self.q + self.r))


AXES = (Cell(1, 0), Cell(0, 1), Cell(1, -1))


@lru_cache(maxsize=None)
def layout(side: int) -> dict[str, Cell]:
    """Every cell by its name: a letter for the row, then a number along it."""
    span = range(1 - side, side)
    cells: dict[str, Cell] = {}
    for letter, r in zip(ascii_lowercase, span):
        row = [cell for q in span if (cell := Cell(q, r)).distance < side]
        cells.update({f"{letter}{n}": cell for n, cell in enumerate(row, start=1)})
    return cells


def longest_line(stones: frozenset[Cell], through: Cell) -> int:
    def run(axis: Cell, sign: int) -> int:
        outwards = (through.shifted(axis, sign * n) for n in count(1))
        return sum(1 for _ in takewhile(stones.__contains__, outwards))

    return max(run(axis, +1) + 1 + run(axis, -1) for axis in AXES)


@dataclass(frozen=True)
class Yavalath(State):
    side: int = 5
    stones: tuple[frozenset[Cell], ...] = (frozenset(),) * 3
    alive: frozenset[int] = frozenset(range(3))
    champion: int | None = None
    turn: int = 0

    players = 3

    @cached_property
    def occupied(self) -> frozenset[Cell]:
        return frozenset().union(*self.stones)

    @property
    def following(self) -> int:
        return next(seat for step in (1, 2) if (seat := (self.turn + step) % 3) in self.alive)

    def vacancies(self) -> Iterator[tuple[str, Cell]]:
        for name, cell in layout(self.side).items():
            if cell not in self.occupied:
                yield name, cell

    def moves(self) -> list[str]:
        if self.champion is not None:
            return []
        rival = self.stones[self.following]
        blocks = [name for name, cell in self.vacancies() if longest_line(rival, cell) >= 4]
        return blocks or [name for name, _ in self.vacancies()]

    def play(self, move: str) -> Yavalath:
        cell = layout(self.side)[move]
        stones = tuple(own | {cell} if seat == self.turn else own for seat, own in enumerate(self.stones))
        after = replace(self, stones=stones, turn=self.following)
        length = longest_line(stones[self.turn], cell)
        if length >= 4:
            return replace(after, champion=self.turn)
        if length == 3:
            alive = self.alive - {self.turn}
            return replace(after, alive=alive, champion=min(alive) if len(alive) == 1 else None)
        return after

    def utility(self, seat: int) -> float:
        if self.champion is not None:
            return float(seat == self.champion)
        return 1 / len(self.alive) if seat in self.alive else 0.0

    def __str__(self) -> str:
        marks = {cell: mark for mark, own in zip("XO#", self.stones) for cell in own}
        rows: dict[str, list[str]] = {}
        for name, cell in layout(self.side).items():
            rows.setdefault(name[0], []).append(marks.get(cell, "."))
        return "\n".join(f"{letter} {' '.join(row):^{4 * self.side}}".rstrip() for letter, row in rows.items())
