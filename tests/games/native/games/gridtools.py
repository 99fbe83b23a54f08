"""Helpers for square boards stored as flat sequences, with a1 at index 0."""

from collections import deque
from functools import lru_cache
from string import ascii_lowercase


class Grid:
    def __init__(self, size):
        self.size = size
        self.names = [f"{ascii_lowercase[i % size]}{i // size + 1}" for i in range(size * size)]
        self.index = {name: i for i, name in enumerate(self.names)}
        self.adjacent = [list(self._around(i)) for i in range(size * size)]

    def _around(self, i):
        row, col = divmod(i, self.size)
        if col > 0:
            yield i - 1
        if col < self.size - 1:
            yield i + 1
        if row > 0:
            yield i - self.size
        if row < self.size - 1:
            yield i + self.size

    def region(self, cells, start):
        """Flood fill. Returns the connected points like `start`, and the points that border them."""
        inside, border = {start}, set()
        queue = deque([start])
        while queue:
            for n in self.adjacent[queue.popleft()]:
                if cells[n] != cells[start]:
                    border.add(n)
                elif n not in inside:
                    inside.add(n)
                    queue.append(n)
        return inside, border

    def rows(self, cells):
        return [list(cells[i : i + self.size]) for i in range(0, len(cells), self.size)][::-1]


@lru_cache(maxsize=None)
def grid(size):
    return Grid(size)
