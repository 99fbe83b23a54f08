"""Finds what is wrong with the fields of a view, and says so in its author's terms."""

import math
import numbers
from collections.abc import Callable, Iterator, Mapping, Sequence, Sized
from typing import Any, TypeGuard, get_args

from ..errors import BreachOfContract
from .model import Grid, Side, Square, Style, View

_WIDEST = 25  # cells
_MOST_POINTS = _WIDEST**2
_MOST_SEGMENTS = 8 * _MOST_POINTS  # of all the lines, each between two points
_LONGEST_NAME = 20  # characters, of a point or a label
_FULLEST_HAND = 25  # places


def checked(view: object, players: int) -> View:
    """Raises `BreachOfContract` for the first fault. Those that show only once it is laid out are found there."""
    if not isinstance(view, View):
        raise BreachOfContract(f"view() must return a View or None, and it returned {view!r:.60}; try View(rows)")
    for faults in (_mapping_faults(view), _board_faults(view), _point_faults(view), _seat_faults(view, players)):
        if fault := next(faults, None):
            raise BreachOfContract(f"view(): {fault}")
    return view


def _mapping_faults(view: View) -> Iterator[str]:
    mappings: dict[str, tuple[str, Callable[[Any, Any], bool]]] = {
        "touches": ("a list of places for a move", lambda _, places: not isinstance(places, str) or not places),
        "marks": ('"win" or "check" for a place', lambda *_: True),
        "edges": ("True or False for an edge's name", lambda name, _: isinstance(name, str)),
        "choices": ("a Piece for a move", lambda *_: True),
        "squares": ('"gap" or "star" for a cell\'s name', lambda _, square: square in get_args(Square)),
        "points": (f"(x, y) for a name of 1 to {_LONGEST_NAME} characters", _is_point),
        "pieces": ("a cell for a point's name", lambda *_: True),
        "labels": (f"a text of at most {_LONGEST_NAME} characters for a place", lambda _, label: _is_short(label)),
        "goals": ('a seat for "top", "bottom", "left" or "right"', lambda side, _: side in get_args(Side)),
    }
    for name, (meaning, is_fit) in mappings.items():
        mapping = getattr(view, name)
        if not isinstance(mapping, Mapping):
            yield f"{name} is a dict that gives {meaning}, and is not {mapping!r:.60}"
            return
        for key, value in mapping.items():
            if not is_fit(key, value):
                yield f"{name} gives {meaning}, and not {value!r:.40} for {key!r:.40}"


def _board_faults(view: View) -> Iterator[str]:
    widths = {len(row) if isinstance(row, Sized) else 0 for row in view.board} if isinstance(view.board, Sized) else {0}
    if len(widths) > 1 or not all(0 < width <= _WIDEST for width in widths):
        yield f"the board is a list of rows that are equally long, with 1 to {_WIDEST} cells"
    if view.style not in get_args(Style):
        yield f"the style is one of {', '.join(get_args(Style))}, not {view.style!r:.40}"
    if view.grid not in get_args(Grid):
        yield f'the grid is "square" or "hex", not {view.grid!r:.40}'
    if view.edges and not (widths and view.grid == "square"):
        yield "edges need a board of square cells, between which they lie"
    if view.grid == "hex" and not widths:
        yield 'grid="hex" needs a board, as in View(rows, grid="hex")'
    if view.grid == "hex" and view.style != "plain":
        yield f"a hex grid is plain, and cannot have the style {view.style}"


def _point_faults(view: View) -> Iterator[str]:
    if not _is_list(view.lines):
        yield f'lines is a list, as [("a1", "b1")] is, not {view.lines!r:.60}'
    if view.points and len(view.board):
        yield "give either a board or points; what stands on the points goes in `pieces`"
    if not view.points and (view.lines or view.pieces):
        yield f'{"lines" if view.lines else "pieces"} need points, as in points={{"a1": (0, 0), "b1": (1, 0)}}'
    if len(view.points) > _MOST_POINTS:
        yield f"a board has at most {_MOST_POINTS} points, not {len(view.points)}"
    if view.points and view.style not in ("plain", "pits"):
        yield f"points have the style plain or pits, not {view.style}"
    for line in view.lines:
        if not (_is_list(line) and len(line) >= 2 and all(isinstance(name, str) for name in line)):
            yield f"a line is the names of two or more points, not {line!r:.60}"
        for stray in (name for name in line if name not in view.points):
            yield f"the line {line!r:.60} names {stray!r:.40}, which is not among the points"
    if (segments := sum(len(line) - 1 for line in view.lines)) > _MOST_SEGMENTS:
        yield f"the lines join at most {_MOST_SEGMENTS} pairs of points, not {segments}"
    if strays := view.pieces.keys() - view.points.keys():
        yield f"pieces stand on what is not among the points: {' '.join(sorted(map(str, strays))):.100}"


def _seat_faults(view: View, players: int) -> Iterator[str]:
    for side, seat in view.goals.items():
        if type(seat) is not int or seat not in range(players):
            yield f"the goal at the {side} belongs to a seat from 0 to {players - 1}, not to {seat!r:.40}"
    if not (_is_list(view.hands) and len(view.hands) in (0, players) and all(map(_is_list, view.hands))):
        yield f"hands has a list for each of the {players} seats, such as [Pile(0, 9)], and is not {view.hands!r:.60}"
    if any(len(hand) > _FULLEST_HAND for hand in view.hands):
        yield f"a hand has at most {_FULLEST_HAND} places; put equal pieces in a Pile"
    if (view.goals or view.hands) and not (len(view.board) or view.points):
        yield f"{'goals' if view.goals else 'hands'} need a board or points"


def _is_list(value: object) -> TypeGuard[Sequence[Any]]:
    return isinstance(value, Sequence) and not isinstance(value, str | bytes)


def _is_short(text: object) -> bool:
    return isinstance(text, str) and len(text) <= _LONGEST_NAME and text.isprintable()


def _is_point(name: object, at: object) -> bool:
    is_pair = _is_list(at) and len(at) == 2 and all(isinstance(v, numbers.Real) and math.isfinite(v) for v in at)
    return is_pair and _is_short(name) and name != ""
