"""Tic-tac-toe on two 9-bit boards.

3 | 6 7 8
2 | 3 4 5
1 | 0 1 2
    a b c
"""

from array import array
from typing import Final

from ..fast import bits
from ..fast.position import MoveList, Position

FULL: Final = 0o777
LINES: Final = array("i", [0o007, 0o070, 0o700, 0o111, 0o222, 0o444, 0o421, 0o124])

# The evaluation's weights, for lines that the other seat has not blocked.
ONE_IN_A_LINE: Final = 10
TWO_IN_A_LINE: Final = 40


def _has_line(marks: int) -> bool:
    for index in range(8):
        if (marks & LINES[index]) == LINES[index]:
            return True
    return False


def _promise(own: int, other: int) -> int:
    total = 0
    for index in range(8):
        if own & LINES[index] and not other & LINES[index]:
            total += ONE_IN_A_LINE if bits.popcount(own & LINES[index]) == 1 else TWO_IN_A_LINE
    return total


class TicTacToePosition(Position):
    def __init__(self) -> None:
        Position.__init__(self, 9)
        self.mover = 0
        self.opponent = 0
        self.height = 0
        self.played = [0] * 9

    def generate(self, out: MoveList) -> None:
        out.count = 0
        closed = FULL if _has_line(self.opponent) else self.mover | self.opponent
        for square in range(9):
            if not (closed >> square) & 1:
                out.moves[out.count] = square
                out.count += 1

    def push(self, move: int) -> None:
        self.played[self.height] = move
        self.height += 1
        self.mover, self.opponent = self.opponent, self.mover | (1 << move)
        self.turn ^= 1

    def pop(self) -> None:
        self.height -= 1
        self.mover, self.opponent = self.opponent ^ (1 << self.played[self.height]), self.mover
        self.turn ^= 1

    def copy(self) -> Position:
        other = TicTacToePosition()
        other.mover = self.mover
        other.opponent = self.opponent
        other.height = self.height
        other.turn = self.turn
        return other

    def finished(self) -> bool:
        return (self.mover | self.opponent) == FULL or _has_line(self.opponent)

    def margin(self) -> int:
        return -1 if _has_line(self.opponent) else 0

    def key(self) -> int:
        return bits.mix((1 << 18) | (self.mover << 9) | self.opponent)

    def evaluate(self) -> int:
        return _promise(self.mover, self.opponent) - _promise(self.opponent, self.mover)

    def plies_left(self) -> int:
        return 9 - self.height

    def move_text(self, move: int) -> str:
        return "abc"[move % 3] + "123"[move // 3]

    def marks(self, seat: int) -> int:
        return self.mover if seat == self.turn else self.opponent

    def owner(self, square: int) -> int | None:
        return 0 if (self.marks(0) >> square) & 1 else 1 if (self.marks(1) >> square) & 1 else None
