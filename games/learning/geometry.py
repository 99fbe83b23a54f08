"""Finds which of a game's inputs lie on a board, and where."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from ..state import State
from .inputs import Input, Place

SIDES = range(3, 33)  # of a board

_FEWEST_CELLS = 4
_PAIR = re.compile(r"\((-?\d{1,2}),(-?\d{1,2})\)")
_SQUARE = re.compile(r"'([a-z])(\d{1,2})'")
_INDEX = re.compile(r"\d{1,4}")


def with_places(inputs: Sequence[Input], start: State) -> list[Input]:
    """A board may be a sequence of rows, one long sequence, the bits of a number, or a set of squares."""
    shape = _shape_of_view(start)
    rows = Counter((each.path[:-1], each.length) for each in inputs if _is_row(each))

    piles = {each.path for each in inputs if each.kind == "members"}

    def placed(each: Input) -> Input:
        if each.kind != "members" and each.path in piles:  # a sequence whose length changes
            return each
        if _is_row(each) and rows[each.path[:-1], each.length] in SIDES:
            return replace(each, places=tuple((column, int(each.path[-1])) for column in range(each.length)))
        if each.kind != "members" and (width := _width(each.length, shape, each.kind == "bits")):
            return replace(each, places=tuple((slot % width, slot // width) for slot in range(each.length)))
        if _fill_a_board(places := _places_named(each, shape)):
            return replace(each, places=places, names_squares=each.kind == "choice")
        return each

    found = [placed(each) for each in inputs]
    has_board = any(each.places and each.slots >= _FEWEST_CELLS for each in found)
    return found if has_board else list(inputs)  # a pair of numbers on its own is more often a score than a square


def _shape_of_view(state: State) -> tuple[int, int] | None:
    """The columns and rows of the board that the game shows."""
    with suppress(Exception):  # a faulty view is no reason not to learn
        view = state.view()
        if view is not None and len(view.board) in SIDES and len(view.board[0]) in SIDES:
            return len(view.board[0]), len(view.board)
    return None


def _is_row(each: Input) -> bool:
    return each.kind in ("choice", "number") and each.length in SIDES and isinstance(each.path[-1], int)


def _width(cells: int, shape: tuple[int, int] | None, may_be_short: bool = False) -> int | None:
    """Of a board with so many cells. The last bits of a number may never have been seen set."""
    side = math.isqrt(max(cells - 1, 0)) + 1
    for width, height in filter(None, (shape, (side, side))):
        if width in SIDES and 0 <= width * height - cells <= (width if may_be_short else 0):
            return width
    return None


def _places_named(each: Input, shape: tuple[int, int] | None) -> tuple[Place | None, ...]:
    if each.kind == "members" and all(map(_INDEX.fullmatch, each.names)):
        width = _width(max(map(int, each.names)) + 1, shape, may_be_short=True)
        return tuple((int(name) % width, int(name) // width) for name in each.names) if width else ()
    return tuple(map(_place_in, each.names))


def _fill_a_board(places: Sequence[Place | None]) -> bool:
    """Whether they cover much of the rectangle round them."""
    if not (squares := set(filter(None, places))):
        return False
    width, height = (max(each) - min(each) + 1 for each in zip(*squares, strict=True))
    return width in SIDES and height in SIDES and len(squares) >= 0.45 * width * height


def _place_in(name: str) -> Place | None:
    """Of a square such as (2,3) or 'c4', or of a piece that holds one."""
    if pair := _PAIR.search(name):
        return int(pair[1]), int(pair[2])
    square = _SQUARE.search(name)
    return (ord(square[1]) - ord("a"), int(square[2]) - 1) if square else None
