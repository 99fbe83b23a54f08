"""Chess. Seat 0 is White, and a move is UCI: `e2e4`, `e1g1`, `e7e8q`."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Self, cast

from ..fast.builtin_state import BuiltinState, grid_diagram
from ..state import Span
from ..view import Piece, View
from .notation import fen, typed_moves
from .notation.scoresheet import Scoresheet
from .position import ChessPosition

_SYMBOLS = {letter: (letter, int(letter.islower())) for letter in "PNBRQKpnbrqk"}
_SHAPES = {"p": "pawn", "n": "knight", "b": "bishop", "r": "rook", "q": "queen", "k": "king"}
_PIECES = {letter: Piece(seat, _SHAPES[letter.lower()]) for letter, seat in _SYMBOLS.values()}


class Chess(BuiltinState[ChessPosition]):
    seat_names = fen.SIDES
    opening_plies = 8
    clear_lead = 300

    def __init__(self) -> None:
        super().__init__(fen.read(fen.START))

    @cached_property
    def board(self) -> tuple[tuple[str | None, ...], ...]:
        """Rows from rank 8 down, each from file a. A cell is None or a FEN letter, a capital for White."""
        return tuple(tuple([None if cell == "." else cell for cell in row]) for row in fen.ranks(self._position))

    def key(self) -> bytes:
        return Scoresheet(self._position).key()

    def depends_on_history(self) -> bool:
        """A position takes four plies to come round again."""
        return int(self.to_text().split()[4]) >= 4

    def can_win(self, seat: int) -> bool:
        return self._position.can_mate(seat)

    def ending(self) -> str:
        return self._position.ending()

    def is_layout(self, text: str) -> bool:
        first = "".join(text.split(maxsplit=1)[:1])
        return first.count("/") >= 2 and first not in typed_moves.RESULTS

    @classmethod
    def from_text(cls, text: str) -> Self:
        state = object.__new__(cls)
        if not state.is_layout(text):
            return super().from_text(text)
        state._set_position(fen.read(text), ())
        return state

    def to_text(self) -> str:
        return fen.write(self._position)

    def parse_move(self, text: str) -> str:
        if text in self._legal_moves():
            return text
        move = typed_moves.to_uci(self.to_text(), text)
        if move is None or move not in self._legal_moves():
            raise self.illegal(text)
        return move

    def format_move(self, move: str) -> str:
        written = self.write_quickly([move])
        if not written:
            raise self.illegal(move)
        return written[0]

    def read_quickly(self, words: Sequence[str], first: int) -> tuple[list[str], Self]:
        sheet = self._scoresheet()
        moves, line = sheet.read(words, first), self._line
        for move in moves:
            line = (line, move)
        after = object.__new__(type(self))
        after._set_position(sheet.board, line)
        return moves, after

    def keys_quickly(self, moves: Sequence[str]) -> list[bytes]:
        return self._scoresheet().keys(moves)

    def write_quickly(self, moves: Sequence[str]) -> list[str]:
        return self._scoresheet().write(moves)

    def _scoresheet(self) -> Scoresheet:
        return Scoresheet(cast(ChessPosition, self._position.copy()))

    def split_moves(self, text: str) -> list[str]:
        words = [word.lstrip(".") for word in super().split_moves(text.replace("…", "..."))]
        words = [word for word in words if word not in ("", "e.p.")]
        if words and words[0].lower() == "startpos" and self.to_text() == fen.START:
            del words[: 2 if words[1:2] == ["moves"] else 1]
        return words[:-1] if words and words[-1] in typed_moves.RESULTS else words

    def view(self) -> View:
        board = [[None if letter is None else _PIECES[letter] for letter in row] for row in self.board]
        promotions = {move: Piece(self.turn, _SHAPES[move[4]]) for move in self.moves() if len(move) == 5}
        view = View(board, style="checks", flips=True, choices=promotions)
        if not self._position.threatened():
            return view
        king = Piece(self.turn, "king")
        square = next(view.name(row, line.index(king)) for row, line in enumerate(board) if king in line)
        return replace(view, marks={square: "check"})

    def diagram(self) -> list[Span]:
        return grid_diagram(self.board, _SYMBOLS, columns="abcdefgh", rows="87654321")

    def turned_diagram(self) -> list[Span]:
        return grid_diagram([row[::-1] for row in self.board[::-1]], _SYMBOLS, columns="hgfedcba", rows="12345678")


RULES = Chess
