"""A board to draw. A page that knows no rules can show any game from this, and take its moves."""

from __future__ import annotations

import numbers
import re
from collections.abc import Iterator, Mapping, Sequence, Sized
from dataclasses import dataclass, field
from string import ascii_lowercase
from typing import TYPE_CHECKING, Literal, NotRequired, TypedDict

from .errors import BreachOfContract

if TYPE_CHECKING:
    from .state import Span, State

SHAPES = ("disc", "cross", "ring", "box", "king", "queen", "rook", "bishop", "knight", "pawn")

_STYLES = ("plain", "checks", "felt", "rack", "tiles")
_SQUARES = ("gap", "star")
_WIDEST = 25
_MOST_DICE = 30
_LONGEST_FACE = 8  # characters
_LETTERS = {"cross": "X", "ring": "O", "knight": "N"}
_PLACE = re.compile("[a-z][0-9]+")
_EDGE = re.compile("([a-z])([0-9]+)-([a-z])([0-9]+)")


@dataclass(frozen=True)
class Piece:
    """`shape` is one of `SHAPES`, or else a short text to show. It has its seat's colour, if it has a seat."""

    seat: int | None
    shape: str = "disc"


Cell = Piece | int | str | None


@dataclass(frozen=True)
class View:
    """`board` is rows from the top. A cell is None, a seat's number for its disc, a text, or a `Piece`.

    A *place* is a cell, named from `a1` at the bottom left, or an edge, named by its two corners: `a1-b1`.
    With no board, the state's text is shown in its place.
    """

    board: Sequence[Sequence[Cell]] = ()
    # For each move, the places to click, in order. By default those that the move's text names.
    touches: Mapping[str, Sequence[str]] = field(default_factory=dict)
    marks: Mapping[str, Literal["win", "check"]] = field(default_factory=dict)
    edges: Mapping[str, bool] = field(default_factory=dict)  # whether each is drawn
    # In a rack, a click anywhere in a column drops a piece. Tiles are slid by the moves left, right, up and down.
    style: Literal["plain", "checks", "felt", "rack", "tiles"] = "plain"
    top_down: bool = False  # row 1 is at the top
    flips: bool = False  # seat 1 sees it from the other side
    choices: Mapping[str, Piece] = field(default_factory=dict)  # pictures for moves that touch the same places
    captions: Sequence[str] = ()  # for each seat, such as its score
    dice: Sequence[float | str] = ()  # their faces; a whole number from 0 to 9 is drawn as pips
    # A gap is no square of the board, though it may hold a piece or a count. A star still shows under a piece.
    squares: Mapping[str, Literal["gap", "star"]] = field(default_factory=dict)

    def name(self, row: int, column: int) -> str:
        """The place of `board[row][column]`."""
        return f"{ascii_lowercase[column]}{row + 1 if self.top_down else len(self.board) - row}"

    def places_of(self, move: str) -> Sequence[str]:
        if move in self.touches:
            return self.touches[move]
        return [move] if move in self.edges else _PLACE.findall(move)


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


def sketch(state: State) -> Iterator[Span]:
    """A state for a terminal: its own text, or else its view's board, and then any dice."""
    has_text = type(state).__str__ is not object.__str__
    view = None if has_text and not state.has_chance else state.view()
    if view is None:
        yield str(state), None
        return
    _check(view)
    if has_text or view.edges or not len(view.board):
        yield str(state), None
    else:
        yield from _sketch_board(view)
    if faces := _faces(view):
        yield "\n" + " ".join(f"[{face}]" for face in faces), None


def _sketch_board(view: View) -> Iterator[Span]:
    rows = [[_sketch_cell(view, y, x) for x in range(len(row))] for y, row in enumerate(view.board)]
    width = max(len(text) for row in rows for text, _ in row)
    align = f"^{max(width, 3)}" if view.squares else f">{width}"
    for y, row in enumerate(rows):
        yield view.name(y, 0)[1:].rjust(2), None
        yield from ((f" {text:{align}}", seat) for text, seat in row)
        yield "\n", None
    labels = [str(x + 1) if view.style == "rack" else ascii_lowercase[x] for x in range(len(rows[0]))]
    yield "  " + "".join(f" {label:{align}}" for label in labels), None


def _sketch_cell(view: View, row: int, column: int) -> Span:
    piece, square = _piece(view.board[row][column]), view.squares.get(view.name(row, column), "")
    if piece is None:
        return {"gap": " ", "star": "*"}.get(square, "."), None
    return {"gap": "({})", "star": "*{}*"}.get(square, "{}").format(_letter(piece)), piece.seat


def _letter(piece: Piece) -> str:
    if piece.shape in ("disc", "box"):
        return "#" if piece.seat is None else str(piece.seat + 1)
    return _LETTERS.get(piece.shape, piece.shape[0].upper() if piece.shape in SHAPES else piece.shape)


def _piece(cell: object) -> Piece | None:
    if cell is None or (isinstance(cell, str) and not cell.strip()):
        return None
    piece = cell
    if isinstance(cell, int | str):
        piece = Piece(cell) if isinstance(cell, int) else Piece(None, cell)
    if not (isinstance(piece, Piece) and type(piece.seat) in (int, type(None)) and isinstance(piece.shape, str)):
        raise BreachOfContract(f"view(): a cell is None, a seat's number, a text or a Piece, not {cell!r:.60}")
    return piece


def _faces(view: View) -> list[int | str]:
    """Each die's number of pips, or else its text."""
    dice: object = view.dice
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


def _check(view: object) -> None:
    if not isinstance(view, View):
        raise BreachOfContract(f"view() must return a View or None, and it returned {view!r:.60}; try View(rows)")
    widths = {len(row) if isinstance(row, Sized) else 0 for row in view.board}
    if len(widths) > 1 or not all(0 < width <= _WIDEST for width in widths):
        raise BreachOfContract(f"view(): the board is a list of rows that are equally long, with 1 to {_WIDEST} cells")
    if view.edges and not widths:
        raise BreachOfContract("view(): edges need a board, whose cells they lie between")
    if view.style not in _STYLES:
        raise BreachOfContract(f"view(): the style is one of {', '.join(_STYLES)}, not {view.style!r:.40}")
    squares: object = view.squares
    if not (isinstance(squares, Mapping) and all(square in _SQUARES for square in squares.values())):
        raise BreachOfContract(f'view(): squares gives "gap" or "star" for a cell\'s name, and is not {squares!r:.60}')


class Place(TypedDict):
    name: str
    x: float
    y: float
    piece: NotRequired[dict[str, int | str | None]]
    mark: NotRequired[str]
    square: NotRequired[str]
    last: NotRequired[bool]
    edge: NotRequired[Literal["across", "upright"]]
    drawn: NotRequired[bool]


class MoveEntry(TypedDict):
    text: str
    places: list[str]
    piece: NotRequired[dict[str, int | str | None]]


def describe(state: State, last: tuple[State, str] | None = None) -> dict[str, object]:
    """The wire's `view` (docs/reference/protocol.md). `last` is the state before this one, and the move made there."""
    view = state.view()
    legal = () if (state.has_chance and state.chances()) or state.is_over() else state.moves()
    moves = {move: MoveEntry(text=str(state.format_move(move)), places=[]) for move in legal}
    seats = [str(state.seat_name(seat)) for seat in range(state.players)]
    if view is None:
        return {"seats": seats, "moves": moves, "text": str(state)}

    _check(view)
    places = {place["name"]: place for place in (*cells_of(view), *_edges(view))}
    named = {*view.marks, *view.squares, *(place for move in legal for place in view.touches.get(move, ()))}
    if strays := named - places.keys():
        raise BreachOfContract(f"view() names places that are not on its board: {' '.join(sorted(map(str, strays)))}")
    for name, mark in view.marks.items():
        places[name]["mark"] = str(mark)
    for name, square in view.squares.items():
        places[name]["square"] = square
    if last is not None and (earlier := last[0].view()) is not None:
        for name in places.keys() & set(earlier.places_of(last[1])):
            places[name]["last"] = True
    for move, entry in moves.items():
        entry["places"] = [name for name in view.places_of(move) if name in places]
        if move in view.choices:
            entry["piece"] = vars(_piece(view.choices[move]))

    shown = _grid(view, [*places.values()], state.players) if places else {"text": str(state)}
    dice = {"dice": faces} if (faces := _faces(view)) else {}
    return {"seats": seats, "moves": moves, **shown, "captions": [str(caption) for caption in view.captions], **dice}


def _grid(view: View, places: list[Place], players: int) -> Mapping[str, object]:
    width, height, corners = len(view.board[0]), len(view.board), int(bool(view.edges))
    rows = [str(number) for number in range(1, height + 1 + corners)]
    columns = list(ascii_lowercase[: width + corners])
    if view.style == "rack":
        rows, columns = [], [str(number + 1) for number in range(width)]
    return {
        "width": width,
        "height": height,
        "places": places,
        "columns": columns,
        "rows": rows if view.top_down else rows[::-1],
        "style": view.style,
        "flips": bool(view.flips) and players == 2,
    }


def cells_of(view: View) -> Iterator[Place]:
    for y, row in enumerate(view.board):
        for x, cell in enumerate(row):
            place = Place(name=view.name(y, x), x=x, y=y)
            if (piece := _piece(cell)) is not None:
                place["piece"] = vars(piece)
            yield place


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
