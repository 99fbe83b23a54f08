"""Gardner's 5x5 minichess.

Ordinary chess, but with no castling, no double pawn step and no en passant. Checkmate wins. Stalemate is a draw, and so
are 40 plies without a capture or a pawn move.
"""

from dataclasses import dataclass
from enum import Enum, IntEnum
from typing import ClassVar, Iterable, NamedTuple, Optional

from plyhall.games import Piece, State, View


class Colour(IntEnum):
    WHITE = 0
    BLACK = 1

    @property
    def other(self) -> "Colour":
        return Colour(1 - self)


class Kind(Enum):
    PAWN = "p"
    KNIGHT = "n"
    BISHOP = "b"
    ROOK = "r"
    QUEEN = "q"
    KING = "k"


class Man(NamedTuple):
    colour: Colour
    kind: Kind


class Square(NamedTuple):
    file: int
    rank: int

    def shifted(self, df: int, dr: int) -> Optional["Square"]:
        file, rank = self.file + df, self.rank + dr
        return Square(file, rank) if 0 <= file < 5 and 0 <= rank < 5 else None

    @classmethod
    def parse(cls, text: str) -> "Square":
        return cls("abcde".index(text[0]), int(text[1]) - 1)

    def __str__(self) -> str:
        return f"{'abcde'[self.file]}{self.rank + 1}"


class Move(NamedTuple):
    start: Square
    end: Square
    promotion: Optional[Kind] = None

    def __str__(self) -> str:
        return f"{self.start}{self.end}{self.promotion.value if self.promotion else ''}"


Board = dict[Square, Man]

STRAIGHT = [(1, 0), (0, 1), (-1, 0), (0, -1)]
DIAGONAL = [(1, 1), (-1, 1), (-1, -1), (1, -1)]
STEPS = {
    Kind.KNIGHT: [(1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2)],
    Kind.BISHOP: DIAGONAL,
    Kind.ROOK: STRAIGHT,
    Kind.QUEEN: STRAIGHT + DIAGONAL,
    Kind.KING: STRAIGHT + DIAGONAL,
}
PROMOTIONS = (Kind.QUEEN, Kind.ROOK, Kind.BISHOP, Kind.KNIGHT)


def setup() -> Board:
    board: Board = {}
    for file, letter in enumerate("rnbqk"):
        for colour, back, front in ((Colour.WHITE, 0, 1), (Colour.BLACK, 4, 3)):
            board[Square(file, back)] = Man(colour, Kind(letter))
            board[Square(file, front)] = Man(colour, Kind.PAWN)
    return board


def targets(board: Board, start: Square) -> Iterable[Square]:
    colour, kind = board[start]
    if kind is Kind.PAWN:
        for df in (-1, 0, 1):
            end = start.shifted(df, 1 if colour is Colour.WHITE else -1)
            if end is None:
                continue
            victim = board.get(end)
            if (df == 0 and victim is None) or (df != 0 and victim is not None and victim.colour != colour):
                yield end
        return
    for step in STEPS[kind]:
        end = start
        while (end := end.shifted(*step)) is not None:
            if end not in board or board[end].colour != colour:
                yield end
            if end in board or kind in {Kind.KNIGHT, Kind.KING}:
                break


def applied(board: Board, move: Move) -> Board:
    after = dict(board)
    man = after.pop(move.start)
    after[move.end] = man._replace(kind=move.promotion) if move.promotion else man
    return after


def in_check(board: Board, colour: Colour) -> bool:
    king = next(square for square, man in board.items() if man == Man(colour, Kind.KING))
    return any(king in targets(board, square) for square, man in board.items() if man.colour != colour)


@dataclass(frozen=True)
class MiniChess(State):
    VALUES: ClassVar[dict[Kind, int]] = dict(zip(Kind, (100, 300, 310, 500, 900, 0)))

    men: tuple[tuple[Square, Man], ...] = tuple(sorted(setup().items()))
    halfmoves: int = 0
    turn: int = 0

    def legal(self) -> Iterable[Move]:
        board, us = dict(self.men), Colour(self.turn)
        for start, man in self.men:
            if man.colour is not us:
                continue
            for end in targets(board, start):
                if in_check(applied(board, Move(start, end)), us):
                    continue
                if man.kind is Kind.PAWN and end.rank in (0, 4):
                    yield from (Move(start, end, kind) for kind in PROMOTIONS)
                else:
                    yield Move(start, end)

    def moves(self) -> list[str]:
        return [] if self.halfmoves >= 40 else [str(move) for move in self.legal()]

    def play(self, text: str) -> "MiniChess":
        board = dict(self.men)
        move = Move(Square.parse(text[:2]), Square.parse(text[2:4]), Kind(text[4]) if text[4:] else None)
        progress = move.end in board or board[move.start].kind is Kind.PAWN
        return MiniChess(
            men=tuple(sorted(applied(board, move).items())),
            halfmoves=0 if progress else self.halfmoves + 1,
            turn=Colour(self.turn).other.value,
        )

    @property
    def mated(self) -> bool:
        return in_check(dict(self.men), Colour(self.turn)) and not any(self.legal())

    def utility(self, seat: int) -> float:
        if not self.mated:
            return 0.0
        return -1.0 if seat == self.turn else 1.0

    def evaluate(self, seat: int) -> float:
        return sum(self.VALUES[kind] * (1 if colour == seat else -1) for _, (colour, kind) in self.men) / 100

    def seat_name(self, seat: int) -> str:
        return Colour(seat).name.title()

    def view(self) -> View:
        pieces = {square: Piece(int(man.colour), man.kind.name.lower()) for square, man in self.men}
        rows = [[pieces.get(Square(file, rank)) for file in range(5)] for rank in range(4, -1, -1)]
        return View(rows, style="checks", flips=True)
