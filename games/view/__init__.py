"""A board to draw. A page that knows no rules can show any game from a `View`, and take its moves."""

from .model import Piece, Pile, View, in_a_row
from .sketch import sketch
from .wire import describe

__all__ = ["Piece", "Pile", "View", "describe", "in_a_row", "sketch"]
