"""Fox and Hounds, on the dark squares of a chessboard.

The fox steps one square diagonally in any direction. The four hounds step diagonally too, but only down the board.
There is no capturing. The fox wins by reaching the top row, and whoever cannot move loses.
"""

import copy

from plyhall.games import State, View


class FoxAndHounds(State):
    FOX = 0
    HOUNDS = 1
    FILES = "abcdefgh"

    # Squares are two-digit numbers: 35 is the third file and the fifth rank.
    STEPS = {FOX: (11, -9, 9, -11), HOUNDS: (9, -11)}

    def __init__(self, fox=51, hounds=(28, 48, 68, 88), turn=0):
        self.fox = fox
        self.hounds = hounds
        self.turn = turn

    def __eq__(self, other):
        return isinstance(other, FoxAndHounds) and self.key() == other.key()

    def __hash__(self):
        return hash((self.fox, self.hounds, self.turn))

    def key(self):
        return bytes([self.fox, *self.hounds, self.turn])

    @staticmethod
    def is_on_board(square):
        return 1 <= square // 10 <= 8 and 1 <= square % 10 <= 8

    @classmethod
    def to_name(cls, square):
        return cls.FILES[square // 10 - 1] + str(square % 10)

    @classmethod
    def to_square(cls, name):
        return 10 * (cls.FILES.index(name[0]) + 1) + int(name[1])

    def is_free(self, square):
        return self.is_on_board(square) and square != self.fox and square not in self.hounds

    def get_pieces(self):
        if self.turn == self.FOX:
            return [self.fox]
        return list(self.hounds)

    def has_fox_escaped(self):
        return self.fox % 10 == 8

    def moves(self):
        moves = list()
        if not self.has_fox_escaped():
            for piece in self.get_pieces():
                for step in self.STEPS[self.turn]:
                    if self.is_free(piece + step):
                        moves.append(self.to_name(piece) + self.to_name(piece + step))
        return moves

    def play(self, move):
        origin = self.to_square(move[0:2])
        target = self.to_square(move[2:4])
        assert self.is_free(target), "the target square is taken"

        child = copy.copy(self)
        if self.turn == self.FOX:
            child.fox = target
            child.turn = self.HOUNDS
        else:
            pack = self.get_pieces()
            pack[pack.index(origin)] = target
            child.hounds = tuple(sorted(pack))
            child.turn = self.FOX
        return child

    def utility(self, seat):
        # When the fox escapes it is the hounds' turn, so the side to move has always lost.
        if seat == self.turn:
            return -1
        return 1

    def seat_name(self, seat):
        return "Fox" if seat == self.FOX else "Hounds"

    def view(self):
        board = [[None for file in range(8)] for rank in range(8)]
        board[8 - self.fox % 10][self.fox // 10 - 1] = self.FOX
        for hound in self.hounds:
            board[8 - hound % 10][hound // 10 - 1] = self.HOUNDS
        return View(board, style="checks")
