"""Reads the many ways to write a cell or a die as one plain form, and refuses any other."""

import numbers
from collections.abc import Sequence
from typing import NotRequired, TypedDict

from ..errors import BreachOfContract
from .model import Piece, Pile

_TALLEST_STACK = 64
_LARGEST_PILE = 9999
_MOST_DICE = 30
_LONGEST_FACE = 8  # characters


class Shown(TypedDict):
    """A piece, or with `count` a pile."""

    seat: int | None
    shape: str
    count: NotRequired[int]


def stack_in(cell: object) -> list[Shown]:
    """What a cell holds, from the bottom up."""
    layers = cell if isinstance(cell, list | tuple) else [cell]
    if len(layers) > _TALLEST_STACK:
        raise BreachOfContract(f"view(): a stack has at most {_TALLEST_STACK} pieces, not {len(layers)}; try a Pile")
    return [
        shown(layer) for layer in layers if layer is not None and not (isinstance(layer, str) and not layer.strip())
    ]


def shown(layer: object) -> Shown:
    piece = layer
    if isinstance(layer, int | str):
        piece = Piece(layer) if isinstance(layer, int) else Piece(None, layer)
    if not (isinstance(piece, Piece | Pile) and type(piece.seat) in (int, type(None)) and isinstance(piece.shape, str)):
        raise BreachOfContract(
            f"view(): a cell is None, a seat's number, a text, a Piece, a Pile or a list of those, not {layer!r:.60}"
        )
    if isinstance(piece, Piece):
        return Shown(seat=piece.seat, shape=piece.shape)
    if not (isinstance(piece.count, numbers.Integral) and 0 <= piece.count <= _LARGEST_PILE):
        raise BreachOfContract(
            f"view(): a Pile's count is a whole number from 0 to {_LARGEST_PILE}, not {piece.count!r:.40}"
        )
    return Shown(seat=piece.seat, shape=piece.shape, count=int(piece.count))


def faces_of(dice: object) -> list[int | str]:
    """Each die's number of pips, or else its text."""
    if not isinstance(dice, Sequence) or isinstance(dice, str | bytes) or len(dice) > _MOST_DICE:
        raise BreachOfContract(f"view(): dice is a list of at most {_MOST_DICE} faces, as [3, 5] is, not {dice!r:.60}")
    return [_face(face) for face in dice]


def _face(face: object) -> int | str:
    if isinstance(face, numbers.Real) and not isinstance(face, bool):
        if face in range(10):
            return int(float(face))
        face = f"{face:g}" if isinstance(face, float) else str(face)
    if not (isinstance(face, str) and len(face) <= _LONGEST_FACE and face.isprintable()):
        raise BreachOfContract(
            f"view(): a die's face is a number or a text, of at most {_LONGEST_FACE} characters, not {face!r:.60}"
        )
    return face
