"""Whole lines of moves, read and written on one board that is changed in place.

A written move becomes a *pattern*: the squares that it may come from, and `target << 6 | promotion << 12`
with the kind of piece in the low bits. Only strict SAN and UCI have one; other spellings are for `typed_moves`.
"""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Final

from ...fast import bits
from ...fast.position import MoveList
from .. import board as boards
from .. import moves, pieces, squares
from ..board import Board

ANY_PIECE: Final = 0
CASTLING: Final = 7
NONE: Final = -1

_UCI: Final = re.compile(r"([a-h])([1-8])([a-h][1-8])([nbrq]?)")
_SAN: Final = re.compile(r"(?:([NBRQK])([a-h]?)([1-8]?)x?|([a-h])x|)([a-h][1-8])(?:=([NBRQ]))?[+#]?[!?]{0,2}")
_CASTLE: Final = re.compile(r"(?:O-O(-O)?|0-0(-0)?)[+#]?[!?]{0,2}")
_LONGEST_SPELLING: Final = 12
_TEXTS: Final[dict[int, str]] = {}  # every match shares one string for each move


@lru_cache(maxsize=1 << 15)
def _pattern_of(word: str) -> tuple[int, int] | None:
    if castle := _CASTLE.fullmatch(word):
        return squares.EVERY, CASTLING | ((2 if castle[1] or castle[2] else 6) << 6)
    if uci := _UCI.fullmatch(word):
        file, rank, target, promotion = uci.groups()
        piece = "."
    elif san := _SAN.fullmatch(word):
        piece, file, rank, pawn_file, target, promotion = san.groups("")
        if not piece:
            piece, file = "p", pawn_file or target[0]
    else:
        return None
    origins = squares.EVERY
    if file:
        origins &= squares.FILE_A << "abcdefgh".index(file)
    if rank:
        origins &= bits.wrap(255 << (8 * (int(rank) - 1)))
    square = "abcdefgh".index(target[0]) + 8 * (int(target[1]) - 1)
    kind, promoted = pieces.LETTERS.index(piece.lower()), pieces.LETTERS.index(promotion.lower())
    return origins, kind | (square << 6) | (promoted << 12)


class Scoresheet:
    """Each method plays on from where the last stopped, and stops before the first move that it cannot play."""

    def __init__(self, board: Board) -> None:
        self.board = board
        self.legal = MoveList(boards.MOST_MOVES)

    def read(self, words: Sequence[str], first: int) -> list[str]:
        """The words from `first` on, as the wire spells them."""
        played = []
        for index in range(first, len(words)):
            move = self.find(words[index])
            if move == NONE:
                break
            played.append(self.text(move))
            self.board.push(move)
        return played

    def keys(self, line: Sequence[str]) -> list[bytes]:
        """The key after each move."""
        found = []
        for text in line:
            move = self.find(text)
            if move == NONE or self.text(move) != text:
                break
            self.board.push(move)
            found.append(self.key())
        return found

    def write(self, line: Sequence[str]) -> list[str]:
        """Each move in SAN."""
        written = []
        for text in line:
            move = self.find(text)
            if move == NONE or self.text(move) != text:
                break
            san = self.spell(move)
            self.board.push(move)
            if self.board.checkers:
                san += "+" if moves.exist(self.board) else "#"
            written.append(san)
        return written

    def find(self, word: str) -> int:
        pattern = _pattern_of(word) if len(word) <= _LONGEST_SPELLING else None
        return NONE if pattern is None else self._only_match(pattern[0], pattern[1])

    def text(self, move: int) -> str:
        text = _TEXTS.get(move)
        if text is None:
            text = _TEXTS[move] = self.board.move_text(move)
        return text

    def spell(self, move: int) -> str:
        """SAN without its sign of check, for the move that `find` has just given."""
        text, origin, target = self.text(move), self._origin(move), self._target(move)
        kind = self.board.cells[origin]
        if self._castles(move):
            return "O-O" if target > origin else "O-O-O"
        if kind == pieces.PAWN:
            taking = text[0] + "x" if text[0] != text[2] else ""
            return taking + text[2:4] + ("=" + text[4].upper() if len(text) == 5 else "")
        rivals = self._rivals(move)
        if not rivals:
            whence = ""
        elif not rivals & (squares.FILE_A << (origin & 7)):
            whence = text[0]
        else:
            whence = text[:2] if (rivals >> (origin & 56)) & 255 else text[1]
        return pieces.LETTERS[kind].upper() + whence + ("x" if self.board.cells[target] else "") + text[2:]

    def key(self) -> bytes:
        """Half a byte for each square, then the turn with the castling rights, then any legal en passant square."""
        packed = bytearray(34)
        for index in range(32):
            packed[index] = (self._piece(2 * index) << 4) | self._piece(2 * index + 1)
        rooks = self.board.castling
        packed[32] = (
            (self.board.turn << 4) | (rooks & 1) | ((rooks >> 6) & 2) | ((rooks >> 54) & 4) | ((rooks >> 60) & 8)
        )
        packed[33] = self.board.passant
        return bytes(packed)

    def _piece(self, square: int) -> int:
        return self.board.cells[square] | (8 if self.board.sides[1] & bits.bit(square) else 0)

    def _origin(self, move: int) -> int:
        return move & 63

    def _target(self, move: int) -> int:
        return (move >> 6) & 63

    def _castles(self, move: int) -> bool:
        step = self._target(move) - self._origin(move)
        return self.board.cells[self._origin(move)] == pieces.KING and step * step == 4

    def _only_match(self, origins: int, pattern: int) -> int:
        kind, wanted, found = pattern & 63, pattern >> 6, NONE
        if kind == CASTLING:
            wanted += 56 * self.board.turn
        self.legal.count = moves.generate(self.board, self.legal, False)
        for index in range(self.legal.count):
            move = self.legal.moves[index]
            if move >> 6 != wanted or not origins & bits.bit(self._origin(move)):
                continue
            if kind == ANY_PIECE or kind == (CASTLING if self._castles(move) else self.board.cells[move & 63]):
                if found != NONE:
                    return NONE
                found = move
        return found

    def _rivals(self, move: int) -> int:
        """The squares of the other pieces of its kind that could go where `move` does."""
        rivals = 0
        for index in range(self.legal.count):
            if self.legal.moves[index] >> 6 == move >> 6:
                rivals |= bits.bit(self._origin(self.legal.moves[index]))
        return rivals & self.board.kinds[self.board.cells[self._origin(move)]] & ~bits.bit(self._origin(move))
