"""Draws a view for a terminal."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING

from .canvas import Canvas, Spot, length_of
from .cells import faces_of
from .faults import checked
from .layout import Layout, Place, lay_out
from .lettering import Lettering, one_line
from .model import Side, View

if TYPE_CHECKING:
    from ..state import Span, State

_OPPOSITE: dict[Side, Side] = {"top": "bottom", "bottom": "top", "left": "right", "right": "left"}
_MARKS = {"win": ("!", "winning line"), "check": ("+", "in check")}  # each one's sign, and what that means


def sketch(state: State, turned: bool = False) -> Iterator[Span]:
    """A state's own text, or else its view's board with a legend, and then any dice.

    `turned` shows it from the other side, if it is drawn from a view that `flips`.
    """
    has_text = type(state).__str__ is not object.__str__
    view = None if has_text and not state.has_chance else state.view()
    if view is None:
        yield str(state), None
        return
    layout = lay_out(checked(view, state.players))
    if has_text or not layout.places:
        yield str(state), None
    else:
        if turned := turned and view.flips and state.players == 2:
            view = replace(view, goals={_OPPOSITE[side]: seat for side, seat in view.goals.items()})
            layout = layout.turned()
        lettering = Lettering(layout.by_name().values(), in_pits=view.style == "pits")
        for text, seat in _Picture(view, layout, lettering, turned).spans():
            yield text, seat if seat in range(state.players) else None  # a stray number has no name to be coloured by
        yield from _legend(state, view, layout, lettering)
        yield from _mark_notes(layout)
    if faces := faces_of(view.dice):
        yield "\n" + " ".join(f"[{face}]" for face in faces), None


class _Picture:
    """A place's x and y become a column and a row by two scales, which leave room for the widest piece and label."""

    def __init__(self, view: View, layout: Layout, lettering: Lettering, turned: bool) -> None:
        self._turned = turned
        self._view = view
        self._layout = layout
        self._canvas = Canvas()
        self._cells = [place for place in layout.places if "edge" not in place]
        self._texts = {place["name"]: lettering.spans(place) for place in self._cells}
        self._is_labelled = any(place.get("label") for place in self._cells)
        widths = [*map(length_of, self._texts.values()), *(len(place.get("label", "")) for place in self._cells)]
        self._width = max(3 if view.squares else 1, *widths)
        self._rows_per_cell = 1 + self._is_labelled + bool(view.points or view.edges)
        self._columns_per_cell = self._spacing()

    def spans(self) -> Iterator[Span]:
        self._draw_lines()
        self._draw_edges()
        self._draw_cells()
        self._draw_goals()
        self._draw_axes()
        self._draw_marks()
        return self._canvas.spans()

    def _spacing(self) -> int:
        if self._view.edges:
            return self._width + 3
        if self._view.grid == "hex":
            return 2 * (self._width // 2 + 1)  # even, since rows shift by half of it
        if not self._view.points:
            return self._width + 1
        gaps = (
            abs(one["x"] - other["x"])
            for one, other in itertools.combinations(self._cells, 2)
            if abs(self._row(one["y"]) - self._row(other["y"])) <= self._is_labelled
        )
        room = self._width + (3 if self._view.lines else 1)
        return max(2 * self._rows_per_cell, math.ceil(room / min(gaps, default=1)))

    def _row(self, y: float) -> int:
        return math.floor(y * self._rows_per_cell + 0.5)

    def _column(self, x: float) -> int:
        return math.floor(x * self._columns_per_cell + 0.5)

    def _spot(self, place: Place) -> Spot:
        return self._row(place["y"]), self._column(place["x"])

    def _put(self, row: int, column: int, spans: list[Span]) -> None:
        if not self._view.points:  # where spaces would rub out the lines
            self._canvas.write(row, column - self._width // 2, " " * self._width)
        self._canvas.write_spans(row, self._start(column, spans), spans)

    def _start(self, column: int, spans: list[Span]) -> int:
        """Where a place's text begins. On a plain grid the texts keep to the right, as numbers do in a table."""
        view, spare = self._view, self._width - length_of(spans)
        if view.points:
            return column - length_of(spans) // 2
        is_centred = view.edges or view.squares or view.grid == "hex" or view.style == "pits"
        return column - self._width // 2 + (spare // 2 if is_centred else spare)

    def _draw_marks(self) -> None:
        """A sign takes the space after a place's text, so that nothing moves when it appears."""
        for place in self._cells:
            if (mark := place.get("mark")) in _MARKS:
                (row, column), spans = self._spot(place), self._texts[place["name"]]
                self._canvas.write(row, self._start(column, spans) + length_of(spans), _MARKS[mark][0])

    def _draw_cells(self) -> None:
        for place in self._cells:
            row, column = self._spot(place)
            self._put(row, column, self._texts[place["name"]])
            if label := place.get("label"):
                self._put(row + 1, column, [(label, None)])

    def _draw_lines(self) -> None:
        spots = {place["name"]: self._spot(place) for place in self._cells}
        for line in self._view.lines:
            for start, end in itertools.pairwise(line):
                self._canvas.line(spots[start], spots[end])

    def _draw_edges(self) -> None:
        if not self._view.edges:
            return
        for place in self._layout.places:
            x, y = place["x"], place["y"]
            if place.get("drawn") and -1 <= x <= self._layout.width and -1 <= y <= self._layout.height:
                dx, dy = (0.5, 0) if place["edge"] == "across" else (0, 0.5)
                start, end = ((self._row(y + way * dy), self._column(x + way * dx)) for way in (-1, 1))
                self._canvas.line(start, end)
        for y in range(int(self._layout.height) + 1):
            for x in range(int(self._layout.width) + 1):
                self._canvas.write(self._row(y - 0.5), self._column(x - 0.5), "+")

    def _shift(self, row: int) -> int:
        """How many columns a row of hexagons lies to the right of the first."""
        return round(row * self._columns_per_cell / self._rows_per_cell / 2) if self._view.grid == "hex" else 0

    def _draw_goals(self) -> None:
        (top, left), (bottom, right) = self._canvas.bounds(self._shift)
        stroke = "\\" if self._view.grid == "hex" else "|"
        for side, seat in self._view.goals.items():
            if side in ("top", "bottom"):
                row = top - 1 if side == "top" else bottom + 1
                self._canvas.write(row, left + self._shift(row), "=" * (right - left + 1), seat)
            else:
                for row in range(top, bottom + 1):
                    self._canvas.write(
                        row, (left - 2 if side == "left" else right + 2) + self._shift(row), stroke, seat
                    )

    def _has_walls(self) -> bool:
        """Whether a seat's piece stands among the edges, as in Quoridor, and not in a box that they have closed."""
        drawn = {(place["x"], place["y"]) for place in self._layout.places if place.get("drawn")}
        held = [(each["x"], each["y"]) for each in self._cells if "piece" in each and each["piece"]["seat"] is not None]
        return any(not drawn >= {(x - 0.5, y), (x + 0.5, y), (x, y - 0.5), (x, y + 0.5)} for x, y in held)

    def _draw_axes(self) -> None:
        columns, rows = self._layout.columns, self._layout.rows
        offset = 0.0
        if self._view.edges and columns:
            if self._has_walls():  # so it is the cells that need names, and not their corners
                columns = columns[1:] if self._turned else columns[:-1]
                rows = rows[:-1] if self._view.top_down != self._turned else rows[1:]
            else:
                offset = -0.5
        if self._view.style == "rack" and columns:
            rows = [self._view.name(y, 0)[1:] for y in range(len(self._view.board))]
        (_, left), (bottom, _) = self._canvas.bounds(self._shift)
        for y, label in enumerate(rows):
            row = self._row(y + offset)
            self._canvas.write(row, left - 1 - max(len(label), 2) + self._shift(row), label.rjust(2))
        for x, label in enumerate(columns):
            self._put(bottom + 1, self._column(x + offset) + self._shift(bottom + 1), [(label, None)])


def _legend(state: State, view: View, layout: Layout, lettering: Lettering) -> Iterator[Span]:
    """Says which pieces are whose. A seat has a line of its own if there is more to say of it."""
    captions = {seat: one_line(str(caption)) for seat, caption in enumerate(view.captions)}
    notes = [
        [
            each
            for each in (_goal_note(view.goals, seat), _hand_note(layout, lettering, seat), captions.get(seat))
            if each
        ]
        for seat in range(state.players)
    ]
    if not any(notes) and (state.players == 1 or not lettering.names_seats):
        return
    for seat, words in enumerate(notes):
        yield "\n" if seat == 0 or any(notes) else "   ", None
        yield f"{lettering.key(seat)} {state.seat_name(seat)}", seat
        if words:
            yield ": " + "; ".join(words), None


def _mark_notes(layout: Layout) -> Iterator[Span]:
    """Says what each sign means, and names the places that have no room for it, which are edges and pieces in hand."""
    unsigned = [*(place for place in layout.places if "edge" in place), *itertools.chain(*layout.hands)]
    for mark, (sign, meaning) in _MARKS.items():
        if any(place.get("mark") == mark for place in layout.by_name().values()):
            names = " ".join(place.get("label") or place["name"] for place in unsigned if place.get("mark") == mark)
            yield f"\n{sign} {meaning}" + (f": {names}" if names else ""), None


def _goal_note(goals: Mapping[Side, int], seat: int) -> str:
    return " and ".join(side for side, owner in goals.items() if owner == seat)


def _hand_note(layout: Layout, lettering: Lettering, seat: int) -> str:
    held = [lettering.spans(place) for place in layout.hands[seat] if "piece" in place] if layout.hands else []
    return " ".join("".join(text for text, _ in spans) for spans in held) + " in hand" if held else ""
