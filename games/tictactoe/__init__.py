"""Tic-tac-toe. A move is a square from `a1` (bottom left) to `c3`."""

import re

from ..fast.builtin_state import Board, BuiltinState, grid_diagram
from ..state import Span
from ..view import Piece, View, in_a_row
from .position import TicTacToePosition


class TicTacToe(BuiltinState[TicTacToePosition]):
    seat_names = ("X", "O")
    opening_plies = 1
    clear_lead = 10

    def __init__(self) -> None:
        super().__init__(TicTacToePosition())

    @property
    def board(self) -> Board:
        owner = self._position.owner
        return tuple(tuple(owner(3 * row + column) for column in range(3)) for row in (2, 1, 0))

    def key(self) -> bytes:
        return ((self._position.marks(0) << 9) | self._position.marks(1)).to_bytes(3)

    def split_moves(self, text: str) -> list[str]:
        return super().split_moves(re.sub(r"(?<=\d)(?=[A-Za-z])", " ", text))

    def ending(self) -> str:
        return "three in a row" if self.utility(0) else "the board is full"

    @property
    def title(self) -> str:
        return "Tic-tac-toe"

    def view(self) -> View:
        pieces = {None: None, 0: Piece(0, "cross"), 1: Piece(1, "ring")}
        return View([[pieces[cell] for cell in row] for row in self.board], marks=in_a_row(self.board, 3))

    def diagram(self) -> list[Span]:
        return grid_diagram(self.board, {0: ("X", 0), 1: ("O", 1)}, columns="abc", rows="321")


RULES = TicTacToe
