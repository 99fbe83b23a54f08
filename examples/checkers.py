"""Checkers, or English draughts. A jump must be taken, and goes on while it can. Whoever cannot move loses.

A man that reaches the far row is crowned, which ends its move, and may then go backwards too. Forty moves each with no
jump and no move of a man make a draw. Moves read c3-d4 and c3xe5xg7.

plyhall play examples/checkers.py
"""

from dataclasses import dataclass, replace
from itertools import pairwise

from plyhall.games import Piece, State, View

NAMES = [file + rank for rank in "12345678" for file in "abcdefgh"]
SQUARES = {name: square for square, name in enumerate(NAMES)}
START = "b.b.b.b." + ".b.b.b.b" + "b.b.b.b." + "." * 16 + ".w.w.w.w" + "w.w.w.w." + ".w.w.w.w"
OWN = ("bB", "wW")  # each seat's man and king
UP, DOWN = ((-1, 1), (1, 1)), ((-1, -1), (1, -1))
WAYS = {"b": UP, "w": DOWN, "B": UP + DOWN, "W": UP + DOWN}
PIECES = {"b": Piece(0), "w": Piece(1), "B": Piece(0, "crown"), "W": Piece(1, "crown"), ".": None}


def ahead(square, piece, distance):
    """The squares on the board that lie so far along the piece's diagonals."""
    x, y = square % 8, square // 8
    targets = [(x + distance * across, y + distance * up) for across, up in WAYS[piece]]
    return [8 * y + x for x, y in targets if 0 <= x < 8 and 0 <= y < 8]


@dataclass(frozen=True)
class Checkers(State):
    board: str = START  # from a1 to h8
    quiet: int = 0  # plies since a jump, or the move of a man
    turn: int = 0

    def jumps(self, path, taken):
        """Every way to finish a move that has come along `path`. A king may come back to where it began."""
        finished = []
        for target in ahead(path[-1], self.board[path[0]], 2):
            over = (path[-1] + target) // 2
            is_free = self.board[target] == "." or target == path[0]
            if is_free and self.board[over] in OWN[1 - self.turn] and over not in taken:
                finished += self.jumps((*path, target), (*taken, over))
        return finished or ([path] if taken else [])

    def moves(self):
        own = [square for square, piece in enumerate(self.board) if piece in OWN[self.turn]]
        if paths := [path for square in own for path in self.jumps((square,), ())]:
            return ["x".join(NAMES[square] for square in path) for path in paths]
        steps = [(square, target) for square in own for target in ahead(square, self.board[square], 1)]
        return [f"{NAMES[square]}-{NAMES[target]}" for square, target in steps if self.board[target] == "."]

    def play(self, move):
        board, path = list(self.board), [SQUARES[name] for name in move.replace("-", "x").split("x")]
        piece, board[path[0]] = board[path[0]], "."
        if "x" in move:
            for origin, target in pairwise(path):
                board[(origin + target) // 2] = "."
        board[path[-1]] = piece.upper() if path[-1] // 8 == (7, 0)[self.turn] else piece
        quiet = self.quiet + 1 if piece.isupper() and "x" not in move else 0
        return replace(self, board="".join(board), quiet=quiet, turn=1 - self.turn)

    def drawn(self):
        return self.quiet >= 80

    def utility(self, seat):
        return 0 if self.moves() else -1 if seat == self.turn else 1

    def evaluate(self, seat):
        worth = [2 * self.board.count(man) + 3 * self.board.count(king) for man, king in OWN]
        return (worth[seat] - worth[1 - seat]) / sum(worth)  # as a share, so that the leader likes an exchange

    def seat_name(self, seat):
        return ("Black", "White")[seat]

    def view(self):
        rows = [[PIECES[piece] for piece in self.board[start : start + 8]] for start in range(56, -1, -8)]
        return View(rows, style="checks", flips=True)
