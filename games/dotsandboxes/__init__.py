"""Dots and boxes, for two to four seats. A move is a line between two dots, `a1-b1`; a1 is at the bottom left."""

from functools import cached_property
from typing import Self

from ..errors import IllegalMove, UnknownGame, quoted
from ..fast.builtin_state import Board, BuiltinState
from ..state import Span
from ..view import Piece, View
from . import notation
from .grid import grid_of
from .position import DotsAndBoxesPosition


class DotsAndBoxes(BuiltinState[DotsAndBoxesPosition]):
    seat_names = ("Player 1", "Player 2", "Player 3", "Player 4")
    opening_plies = 3  # too few to end the game on even the smallest board
    clear_lead = 3

    def __init__(self, rows: int = 4, columns: int = 4, players: int = 2) -> None:
        """`rows` and `columns` count boxes."""
        _check_option("rows", rows, 1, 10)
        _check_option("columns", columns, 1, 10)
        _check_option("players", players, 2, 4)
        super().__init__(DotsAndBoxesPosition(grid_of(rows, columns), players))

    @property
    def rows(self) -> int:
        return self._position.grid.rows

    @property
    def columns(self) -> int:
        return self._position.grid.columns

    @cached_property
    def board(self) -> Board:
        """The owner of each box."""
        return tuple(tuple(owner for _, owner in row) for row in self._position.box_rows())

    @cached_property
    def sides(self) -> tuple[tuple[int, ...], ...]:
        """How many sides of each box are drawn, laid out as `board` is."""
        return tuple(tuple(sides for sides, _ in row) for row in self._position.box_rows())

    @cached_property
    def lines(self) -> frozenset[str]:
        """The moves that have been drawn."""
        return frozenset(self.history())

    @cached_property
    def scores(self) -> tuple[int, ...]:
        """How many boxes each seat has."""
        return tuple(self._position.boxes().values())

    def key(self) -> bytes:
        """Which boxes a seat owns is left out, since only their number bears on the result."""
        names = self._position.grid.names.values()
        drawn = sum(1 << index for index, name in enumerate(names) if name in self.lines)
        return bytes([self.rows, self.columns, self.turn, *self.scores]) + drawn.to_bytes((len(names) + 7) // 8)

    def evaluate(self, seat: int) -> float:
        """In boxes, like `utility`. Among more than two seats, the mover gets those on offer and all share the rest."""
        if self.players == 2:
            estimate = self._position.evaluate()
            return self._position.shown_score(estimate if seat == self.turn else -estimate)
        offered = sum(row.count(3) for row in self.sides)
        share = (self._boxes_left() - offered) / self.players
        return self.scores[seat] + share + (offered if seat == self.turn else 0)

    def can_win(self, seat: int) -> bool:
        most = self.scores[seat] + self._boxes_left()
        return all(most > score for other, score in enumerate(self.scores) if other != seat)

    def _boxes_left(self) -> int:
        return self.rows * self.columns - sum(self.scores)

    def parse_move(self, text: str) -> str:
        if self.is_over():
            raise self.illegal(text)
        move = notation.read_line(text, self.rows, self.columns)
        if move not in self._legal_moves():
            raise IllegalMove(f"{quoted(text)} is already drawn")
        return move

    def split_moves(self, text: str) -> list[str]:
        return notation.split_lines(super().split_moves(text))

    def from_text(self, text: str) -> Self:  # type: ignore[override]  # the class alone does not know the options
        return type(self)(self.rows, self.columns, self.players).read_moves(text)[1]

    def ending(self) -> str:
        most, *others = sorted(self.scores, reverse=True)
        boxes = "1 box" if most == 1 else f"{most} boxes"
        return f"{boxes} each" if most == others[-1] else " to ".join([boxes, *map(str, others)])

    @property
    def title(self) -> str:
        return f"Dots and boxes {self.rows} × {self.columns}" + (f" for {self.players}" if self.players > 2 else "")

    def view(self) -> View:
        return View(
            [[None if owner is None else Piece(owner, "box") for owner in row] for row in self.board],
            edges={name: name in self.lines for name in self._position.grid.names.values()},
            captions=[f"{count} {'box' if count == 1 else 'boxes'}" for count in self.scores],
        )

    def diagram(self) -> list[Span]:
        spans = notation.draw_board(self.board, self.lines)
        for seat, count in enumerate(self.scores):
            spans += [("   " if seat else "\n", None), (self.seat_name(seat), seat), (f": {count}", None)]
        return spans


def _check_option(option: str, value: object, least: int, most: int) -> None:
    if type(value) is not int or not least <= value <= most:
        raise UnknownGame(f"dotsandboxes: {option} must be from {least} to {most}, not {quoted(str(value))}")


RULES = DotsAndBoxes
