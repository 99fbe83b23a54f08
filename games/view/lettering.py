"""Writes pieces as a few characters, in which the seats differ even on a terminal with no colours."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from typing import TYPE_CHECKING

from ..text import CONTROLS
from .canvas import length_of
from .cells import Shown
from .layout import Place, stack_on
from .model import CHESSMEN, SHAPES

if TYPE_CHECKING:
    from ..state import Span

_SEAT_LETTERS = "XOYZUVWS"
_SHAPE_LETTERS = {"crown": "K", "cross": "X", "ring": "O", "knight": "N"}
_PLAIN = ("disc", "box")
_WIDEST_PLACE = 64  # characters. Every other place is made as wide as the widest


def one_line(text: str) -> str:
    return CONTROLS.sub(" ", text)


def seat_letter(seat: int | None) -> str:
    return "#" if seat is None else _SEAT_LETTERS[seat % len(_SEAT_LETTERS)]


class Lettering:
    """A disc is its seat's letter. A chessman or a crown is a capital for seat 0, and a small letter for seat 1.

    Any other piece has its seat's letter put before it where it could be another seat's, or is a number.
    """

    def __init__(self, places: Iterable[Place], in_pits: bool) -> None:
        self._in_pits = in_pits
        self._pieces = [piece for place in places for piece in stack_on(place)]
        self.names_seats = any(piece["seat"] is not None for piece in self._pieces)
        owners = defaultdict(set)
        for piece in self._pieces:
            owners[_bare(piece)].add(piece["seat"])
        self._shared = {text for text, seats in owners.items() if len(seats) > 1}

    def spans(self, place: Place) -> list[Span]:
        """A place's stack, from the bottom up, within the signs of its kind of square."""
        stack = _shortened([(self._text(piece), piece["seat"]) for piece in stack_on(place)])
        square = place.get("square", "")
        if self._in_pits and (stack or square != "gap"):
            return [("(", None), *(stack or [("   ", None)]), (")", None)]
        if not stack:
            return [({"gap": " ", "star": "*"}.get(square, "."), None)]
        before, after = {"gap": ("(", ")"), "star": ("*", "*")}.get(square, ("", ""))
        return [(before, None), *stack, (after, None)] if before else stack

    def key(self, seat: int) -> str:
        """What stands for a seat in the legend: its letter, or else the least of its pieces as that is written."""
        own = [piece for piece in self._pieces if piece["seat"] == seat]
        if not own or any(piece["shape"] in (*_PLAIN, "crown") or self._is_prefixed(piece) for piece in own):
            return seat_letter(seat)
        return min(map(_bare, own))

    def _text(self, piece: Shown) -> str:
        if self._in_pits and "count" in piece:
            return f"{' ' if piece['seat'] is None else seat_letter(piece['seat'])}{piece['count']:2}"
        prefix = seat_letter(piece["seat"]) if self._is_prefixed(piece) else ""
        times = "" if piece["shape"] in SHAPES else "*"
        return prefix + _bare(piece) + (f"{times}{piece['count']}" if "count" in piece else "")

    def _is_prefixed(self, piece: Shown) -> bool:
        is_unclear = _bare(piece) in self._shared or piece["shape"].isdigit()
        return is_unclear and piece["seat"] is not None and piece["shape"] not in _PLAIN


def _shortened(stack: list[Span]) -> list[Span]:
    if length_of(stack) <= _WIDEST_PLACE:
        return stack
    share = _WIDEST_PLACE // len(stack)
    return [(text if len(text) <= share else text[: share - 1] + "…", seat) for text, seat in stack]


def _bare(piece: Shown) -> str:
    seat, shape = piece["seat"], piece["shape"]
    if shape in _PLAIN:
        return seat_letter(seat)
    letter = _SHAPE_LETTERS.get(shape, shape[0].upper() if shape in SHAPES else one_line(shape[: _WIDEST_PLACE + 1]))
    return letter.lower() if seat == 1 and shape in ("crown", *CHESSMEN) else letter
