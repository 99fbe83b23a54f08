"""Puts each place of a view where it belongs, with what it holds. The browser and the terminal both draw from this."""

import itertools
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from string import ascii_lowercase
from typing import Literal, NotRequired, TypedDict

from ..errors import BreachOfContract
from .cells import Shown, stack_in
from .model import View
from .naming import Naming

_EDGE = re.compile("([a-z])([0-9]+)-([a-z])([0-9]+)")
_WIDEST_SPREAD = 50  # of the points, in cells


class Place(TypedDict):
    """As on the wire. `x` and `y` count cells from the top left, or in a hand its places from the first."""

    name: str
    x: float
    y: float
    piece: NotRequired[Shown]
    under: NotRequired[list[Shown]]  # the rest of a stack, from the bottom up
    label: NotRequired[str]
    mark: NotRequired[str]
    square: NotRequired[str]
    last: NotRequired[bool]
    edge: NotRequired[Literal["across", "upright"]]
    drawn: NotRequired[bool]


@dataclass(frozen=True)
class Layout:
    places: list[Place]  # on the board
    hands: list[list[Place]]
    width: float
    height: float
    columns: list[str]  # their labels, from the left; none where the places have their own
    rows: list[str]  # from the top

    def by_name(self) -> dict[str, Place]:
        return {place["name"]: place for place in itertools.chain(self.places, *self.hands)}

    def turned(self) -> "Layout":
        """As it is seen from the other side."""
        places = [place.copy() for place in self.places]
        for place in places:
            place["x"], place["y"] = self.width - 1 - place["x"], self.height - 1 - place["y"]
        return replace(self, places=places, columns=self.columns[::-1], rows=self.rows[::-1])


def lay_out(view: View) -> Layout:
    """The view has been `checked`."""
    places = _points(view) if view.points else [*_cells(view), *_edges(view)]
    hands = [
        [_place(view, f"hand{seat}.{index}", index, 0, cell) for index, cell in enumerate(hand)]
        for seat, hand in enumerate(view.hands)
    ]
    cells = [place for place in places if "edge" not in place]
    width = max((place["x"] + 1 for place in cells), default=0)
    height = max((place["y"] + 1 for place in cells), default=0)
    layout = Layout(places, hands, width, height, *_axes(view, cells, width, height))
    if view.points and not layout.columns:
        for place in places:
            place["label"] = place["name"]
    _annotate(view, layout.by_name())
    return layout


def stack_on(place: Place) -> list[Shown]:
    return [*place.get("under", ()), place["piece"]] if "piece" in place else []


def refuse_strays(names: set[str]) -> None:
    if names:
        raise BreachOfContract(f"view() names places that are not on its board: {' '.join(sorted(map(str, names)))}")


def _place(view: View, name: str, x: float, y: float, cell: object) -> Place:
    place = Place(name=name, x=x, y=y)
    # An empty pit still has an owner, and shows its 0.
    if stack := [each for each in stack_in(cell) if each.get("count", 1) or view.style == "pits"]:
        place["piece"] = stack.pop()
        if stack:
            place["under"] = stack
    return place


def _cells(view: View) -> Iterator[Place]:
    for y, row in enumerate(view.board):
        for x, cell in enumerate(row):
            yield _place(view, view.name(y, x), x + y / 2 if view.grid == "hex" else x, y, cell)


def _edges(view: View) -> Iterator[Place]:
    """An edge lies halfway between the cells on its two sides."""
    for name, drawn in view.edges.items():
        ends = _EDGE.fullmatch(name)
        if ends is None:
            raise BreachOfContract(f"view(): the edge {name!r} must be named by its corners, as a1-b1 is")
        x = (ascii_lowercase.index(ends[1]) + ascii_lowercase.index(ends[3]) - 1) / 2
        y = (int(ends[2]) + int(ends[4]) - 3) / 2
        y = y if view.top_down else len(view.board) - 1 - y
        yield Place(name=name, x=x, y=y, edge="across" if ends[2] == ends[4] else "upright", drawn=bool(drawn))


def _points(view: View) -> list[Place]:
    """Scales them so that the nearest two are one cell apart."""
    at = {name: (float(x), float(y) if view.top_down else -float(y)) for name, (x, y) in view.points.items()}
    xs, ys = zip(*at.values(), strict=True)
    left, top = min(xs), min(ys)
    pairs = itertools.combinations(at, 2)
    unit, one, other = min(((math.dist(at[a], at[b]), a, b) for a, b in pairs), default=(1, "", ""))
    if unit == 0 or not max(max(xs) - left, max(ys) - top) / unit <= _WIDEST_SPREAD:
        raise BreachOfContract(
            f"view(): the points {one} and {other} are too close together to be told apart; "
            f"keep them at least 1/{_WIDEST_SPREAD} of the board's size apart"
        )
    return [
        _place(view, name, round((x - left) / unit, 3), round((y - top) / unit, 3), view.pieces.get(name))
        for name, (x, y) in at.items()
    ]


def _axes(view: View, cells: list[Place], width: float, height: float) -> tuple[list[str], list[str]]:
    """The labels of the columns and rows. Points have them if they are named as the cells at their places would be."""
    if 2 * len(view.labels) >= len(cells):  # the places are known by their own labels
        return [], []
    across, down = (int(width), int(height)) if view.points else (len(view.board[0]), len(view.board))
    if view.style == "rack":
        return [str(number + 1) for number in range(across)], []
    corners = int(bool(view.edges))
    columns, rows = list(ascii_lowercase[: across + corners]), [str(number + 1) for number in range(down + corners)]
    rows = rows if view.top_down else rows[::-1]
    if view.points:
        lattice = {column + row: (x, y) for x, column in enumerate(columns) for y, row in enumerate(rows)}
        if any(lattice.get(place["name"]) != (place["x"], place["y"]) for place in cells):
            return [], []
    return columns, rows


def _annotate(view: View, places: dict[str, Place]) -> None:
    naming = Naming(view)
    marks = {naming.place(word, places): mark for word, mark in view.marks.items()}
    squares = {naming.place(word, places): square for word, square in view.squares.items()}
    refuse_strays({*marks, *squares, *view.labels} - places.keys())
    for name, mark in marks.items():
        places[name]["mark"] = str(mark)
    for name, square in squares.items():
        places[name]["square"] = square
    for name, label in view.labels.items():
        places[name]["label"] = label
