"""A sheet of characters to write on anywhere, each in the colour of a seat or of none."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ..state import Span

Spot = tuple[int, int]  # a row and a column, either of which may be negative


def length_of(spans: Sequence[Span]) -> int:
    return sum(len(text) for text, _ in spans)


class Canvas:
    def __init__(self) -> None:
        self._characters: dict[Spot, Span] = {}

    def bounds(self, shift: Callable[[int], int] = lambda _: 0) -> tuple[Spot, Spot]:
        """The top left and the bottom right of what has been written, once each row's `shift` is taken back."""
        rows, columns = zip(*((row, column - shift(row)) for row, column in self._characters), strict=True)
        return (min(rows), min(columns)), (max(rows), max(columns))

    def write(self, row: int, column: int, text: str, seat: int | None = None) -> None:
        for offset, character in enumerate(text):
            self._characters[row, column + offset] = character, seat

    def write_spans(self, row: int, column: int, spans: Sequence[Span]) -> None:
        for text, seat in spans:
            self.write(row, column, text, seat)
            column += len(text)

    def line(self, start: Spot, end: Spot) -> None:
        """Leaves out its two ends. Where slanted lines cross, there is an x."""
        down, across = end[0] - start[0], end[1] - start[1]
        is_flat = abs(across) > 4 * abs(down)
        steps = abs(across) if is_flat else abs(down)
        stroke = "-" if is_flat else "|" if 2 * abs(across) < abs(down) else "\\" if down * across > 0 else "/"
        for step in range(1, steps):
            spot = (start[0] + round(down * step / steps), start[1] + round(across * step / steps))
            crosses = {stroke, self._characters.get(spot, ("", None))[0]} == {"/", "\\"}
            self.write(*spot, "x" if crosses else stroke)

    def spans(self) -> Iterator[Span]:
        (top, left), (bottom, right) = self.bounds()
        for row in range(top, bottom + 1):
            if row > top:
                yield "\n", None
            line = [self._characters.get((row, column), (" ", None)) for column in range(left, right + 1)]
            while line and line[-1][0] == " ":
                line.pop()
            for seat, run in itertools.groupby(line, key=lambda each: each[1]):
                yield "".join(character for character, _ in run), seat
