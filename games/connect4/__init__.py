"""Connect Four. A move is a column, `1` to `7`."""

import re
from functools import cached_property

from ..fast.builtin_state import Board, BuiltinState, grid_diagram
from ..state import Span
from ..view import View, in_a_row
from .position import Connect4Position


class Connect4(BuiltinState[Connect4Position]):
    seat_names = ("Red", "Yellow")
    opening_plies = 4
    clear_lead = 200

    def __init__(self) -> None:
        super().__init__(Connect4Position())

    @cached_property
    def board(self) -> Board:
        return self._position.rows()

    def key(self) -> bytes:
        return self._position.stones(0).to_bytes(7) + self._position.stones(1).to_bytes(7)

    def split_moves(self, text: str) -> list[str]:
        return list("".join(super().split_moves(text)))

    def position_in(self, line: str) -> str:
        with_score = re.fullmatch(r"(\d+)[\s,;]+[-+−]?\d+[\s,;]*", line)
        return with_score[1] if with_score else line

    def to_text(self) -> str:
        return "".join(self.history())

    def ending(self) -> str:
        return "four in a row" if self.utility(0) else "the board is full"

    def solved_score(self, margin: int, plies: int) -> int:
        """±(22 − the stones that the winner has played at the win), as in Pascal Pons' test sets."""
        stones_at_the_end = 42 - self._position.plies_left() + plies
        return margin * (22 - (stones_at_the_end + 1) // 2)

    @property
    def title(self) -> str:
        return "Connect Four"

    def view(self) -> View:
        heights = [6 - column.count(None) for column in zip(*self.board, strict=True)]
        landings = {str(column + 1): [f"{'abcdefg'[column]}{height + 1}"] for column, height in enumerate(heights)}
        return View(self.board, landings, in_a_row(self.board, 4) if self.is_over() else {}, style="rack")

    def diagram(self) -> list[Span]:
        return grid_diagram(self.board, {0: ("X", 0), 1: ("O", 1)}, columns="1234567")


RULES = Connect4
