"""What a game's `view()` returns. docs/reference/state.md describes it for a game's author."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from string import ascii_lowercase
from typing import Literal

CHESSMEN = ("king", "queen", "rook", "bishop", "knight", "pawn")
SHAPES = ("disc", "crown", "cross", "ring", "box", *CHESSMEN)

Style = Literal["plain", "checks", "felt", "rack", "tiles", "pits"]
Grid = Literal["square", "hex"]
Side = Literal["top", "bottom", "left", "right"]
Square = Literal["gap", "star"]


@dataclass(frozen=True)
class Piece:
    """`shape` is one of `SHAPES`, or else a short text to show. It has its seat's colour, if it has a seat."""

    seat: int | None
    shape: str = "disc"


@dataclass(frozen=True)
class Pile:
    """So many equal pieces, which are drawn with their number."""

    seat: int | None
    count: int
    shape: str = "disc"


Layer = Piece | Pile | int | str
Cell = Layer | Sequence[Layer] | None


@dataclass(frozen=True)
class View:
    """`board` is rows from the top. A cell is None, a seat's number for its disc, a text, a `Piece` or a `Pile`.

    A cell may also be a list of those, which is a stack from the bottom up.

    A *place* is a cell, named from `a1` at the bottom left; an edge, named by its two corners: `a1-b1`; a point; or a
    piece in hand. With no board and no points, the state's text is shown.
    """

    board: Sequence[Sequence[Cell]] = ()
    # For each move, the places to click, in order. By default those that the move's text names.
    touches: Mapping[str, Sequence[str]] = field(default_factory=dict)
    marks: Mapping[str, Literal["win", "check"]] = field(default_factory=dict)
    edges: Mapping[str, bool] = field(default_factory=dict)  # whether each is drawn
    # In a rack, a click anywhere in a column drops a piece. Tiles are slid by the moves left, right, up and down.
    # In pits, a pile is drawn as seeds.
    style: Style = "plain"
    top_down: bool = False  # row 1 is at the top, and a point's y counts downwards
    flips: bool = False  # seat 1 sees it from the other side
    choices: Mapping[str, Piece] = field(default_factory=dict)  # pictures for moves that touch the same places
    captions: Sequence[str] = ()  # for each seat, such as its score
    dice: Sequence[float | str] = ()  # their faces; a whole number from 0 to 9 is drawn as pips
    # A gap is no square of the board, though it may hold a piece or a count. A star still shows under a piece.
    squares: Mapping[str, Square] = field(default_factory=dict)
    grid: Grid = "square"  # each row of hexagons is half a cell to the right of the one above
    points: Mapping[str, tuple[float, float]] = field(default_factory=dict)  # in place of a board; on any scale
    lines: Sequence[Sequence[str]] = ()  # each runs through two or more points
    pieces: Mapping[str, Cell] = field(default_factory=dict)  # what stands on the points
    labels: Mapping[str, str] = field(default_factory=dict)  # what people call a place, in place of its name
    goals: Mapping[Side, int] = field(default_factory=dict)  # the seat in whose colour a side is drawn
    hands: Sequence[Sequence[Cell]] = ()  # for each seat. `hands[1][0]` is the place `hand1.0`

    def name(self, row: int, column: int) -> str:
        """The place of `board[row][column]`."""
        return f"{ascii_lowercase[column]}{row + 1 if self.top_down else len(self.board) - row}"


def in_a_row(board: Sequence[Sequence[Cell]], length: int) -> dict[str, Literal["win", "check"]]:
    """`marks` for every straight line of `length` equal pieces."""
    marks: dict[str, Literal["win", "check"]] = {}
    for row, line in enumerate(board):
        for column, cell in enumerate(line):
            if cell is not None:
                for down, across in ((0, 1), (1, 0), (1, 1), (1, -1)):
                    run, y, x = 1, row + down, column + across
                    while run < length and y < len(board) and 0 <= x < len(board[y]) and board[y][x] == cell:
                        run, y, x = run + 1, y + down, x + across
                    if run == length:
                        for step in range(length):
                            marks[f"{ascii_lowercase[column + step * across]}{len(board) - row - step * down}"] = "win"
    return marks
