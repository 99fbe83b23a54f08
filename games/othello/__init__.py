"""Othello. Seat 0 is Black. A move is a square, from `a1` at the top left to `h8`, or a forced `pass`."""

import re
from functools import cached_property
from typing import Self

from ..fast.builtin_state import Board, BuiltinState, grid_diagram
from ..state import Span
from ..view import View
from . import obf
from .position import OthelloPosition

_BLACK_AT_THE_START = (1 << 28) | (1 << 35)  # e4 and d5
_WHITE_AT_THE_START = (1 << 27) | (1 << 36)  # d4 and e5

_PASS = re.compile("pass|pa|ps|--", re.IGNORECASE)
_WORD = re.compile(rf"{_PASS.pattern}|[a-z][0-9]+|.+", re.IGNORECASE)
_DISCS: dict[int, Span] = {0: ("X", 0), 1: ("O", 1)}


class Othello(BuiltinState[OthelloPosition]):
    seat_names = ("Black", "White")
    opening_plies = 8
    clear_lead = 40

    def __init__(self) -> None:
        super().__init__(OthelloPosition(_BLACK_AT_THE_START, _WHITE_AT_THE_START, 0))

    @cached_property
    def board(self) -> Board:
        black, white = self._position.discs_of(0), self._position.discs_of(1)
        cells = [0 if (black >> square) & 1 else 1 if (white >> square) & 1 else None for square in range(64)]
        return tuple(tuple(cells[start : start + 8]) for start in range(0, 64, 8))

    @property
    def scores(self) -> tuple[int, ...]:
        """How many discs each seat has."""
        return tuple(self._position.discs_of(seat).bit_count() for seat in (0, 1))

    def key(self) -> bytes:
        return self._position.discs_of(0).to_bytes(8) + self._position.discs_of(1).to_bytes(8) + bytes([self.turn])

    def can_win(self, seat: int) -> bool:
        return self._position.stable_discs_of(1 - seat).bit_count() < 32

    def parse_move(self, text: str) -> str:
        if not _PASS.fullmatch(text.strip()):
            return super().parse_move(text)
        if self.moves() != ["pass"]:
            raise self.illegal(text)
        return "pass"

    def split_moves(self, text: str) -> list[str]:
        return [word for run in super().split_moves(text) for word in _WORD.findall(run)]

    def implied_move(self, text: str) -> str | None:
        return "pass" if self.moves() == ["pass"] and not _PASS.fullmatch(text.strip()) else None

    def is_layout(self, text: str) -> bool:
        return obf.resembles(text)

    @classmethod
    def from_text(cls, text: str) -> Self:
        if not obf.resembles(text):
            return super().from_text(text)
        state = object.__new__(cls)
        state._set_position(obf.read(text), ())
        return state

    def to_text(self) -> str:
        return obf.write(self._position)

    def ending(self) -> str:
        most, fewest = max(self.scores), min(self.scores)
        discs = "1 disc" if most == 1 else f"{most} discs"
        return f"{discs} each" if most == fewest else f"{discs} to {fewest}"

    def view(self) -> View:
        captions = [f"{count} {'disc' if count == 1 else 'discs'}" for count in self.scores]
        return View(self.board, style="felt", top_down=True, captions=captions)

    def diagram(self) -> list[Span]:
        spans = grid_diagram(self.board, _DISCS, columns="abcdefgh", rows="12345678")
        for seat, count in enumerate(self.scores):
            spans += [("   " if seat else "\n", None), _DISCS[seat], (f" {self.seat_name(seat)} {count}", None)]
        return spans


RULES = Othello
