"""Hex: Black joins the top to the bottom with a chain of stones, and White joins the left to the right.

To move first is a great advantage, so White may answer the first stone with `swap`, and take it over.

plyhall play examples/hex.py,size=7
"""

from dataclasses import dataclass, replace
from string import ascii_lowercase as letters

from plyhall.games import State, View

NEIGHBOURS = ((1, 0), (-1, 0), (0, 1), (0, -1), (1, -1), (-1, 1))
GOALS = {"top": 0, "bottom": 0, "left": 1, "right": 1}


@dataclass(frozen=True)
class Hex(State):
    size: int = 9
    cells: tuple = ()  # the seat that holds each, row by row from a1 at the top left
    chain: tuple = ()  # the cells that have won
    turn: int = 0

    def __post_init__(self):
        if not self.cells:  # the start
            if not 2 <= self.size <= 19:
                raise ValueError("size must be from 2 to 19")
            object.__setattr__(self, "cells", (None,) * self.size**2)

    def name(self, cell):
        return f"{letters[cell % self.size]}{cell // self.size + 1}"

    def moves(self):
        if self.chain:
            return []
        free = [self.name(cell) for cell, seat in enumerate(self.cells) if seat is None]
        return [*free, "swap"] if self.turn == 1 and len(free) == len(self.cells) - 1 else free

    def play(self, move):
        cells = list(self.cells)
        if move == "swap":  # the stone is mirrored, since White's sides are Black's mirrored
            column, row = divmod(cells.index(0), self.size)
            cells[cells.index(0)] = None
        else:
            row, column = int(move[1:]) - 1, letters.index(move[0])
        cells[row * self.size + column] = self.turn
        return replace(self, cells=tuple(cells), chain=self.chain_through(cells, row, column), turn=1 - self.turn)

    def chain_through(self, cells, row, column):
        """The stones that hang together with the new one, if they join the mover's two sides."""
        size, group = self.size, [(row, column)]
        for y, x in group:  # it grows as it is walked
            for down, across in NEIGHBOURS:
                v, u = y + down, x + across
                if 0 <= v < size and 0 <= u < size and cells[v * size + u] == self.turn and (v, u) not in group:
                    group.append((v, u))
        reach = [stone[self.turn] for stone in group]  # Black's rows, or White's columns
        return tuple(sorted(y * size + x for y, x in group)) if 0 in reach and size - 1 in reach else ()

    def utility(self, seat):
        return -1 if seat == self.turn else 1  # a full board always has a chain, so there are no draws

    def seat_name(self, seat):
        return ("Black", "White")[seat]

    def view(self):
        rows = [self.cells[start : start + self.size] for start in range(0, len(self.cells), self.size)]
        marks = {self.name(cell): "win" for cell in self.chain}
        return View(rows, grid="hex", top_down=True, goals=GOALS, marks=marks)
