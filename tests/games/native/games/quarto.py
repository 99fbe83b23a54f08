"""Quarto.

Sixteen pieces are each tall or short, dark or light, round or square, hollow or solid. You place the piece that your
opponent gave you, then give them one. Whoever completes a line of four pieces that share a trait wins. With the option
`squares`, 2x2 blocks count too.
"""

import operator
from dataclasses import dataclass, replace
from enum import IntFlag
from functools import cache, cached_property, reduce
from itertools import chain, product

from plyhall.games import State


class Trait(IntFlag):
    TALL = 1
    DARK = 2
    ROUND = 4
    HOLLOW = 8


CELLS = tuple(f + r for r, f in product("1234", "abcd"))


def code(piece):
    """Capitals for the traits that the piece has, dots for the rest."""
    return "".join(trait.name[0] if piece & trait else "." for trait in Trait)


PIECES = {"give:" + code(piece): piece for piece in range(16)}


@cache
def groups(with_squares):
    rows = (range(i, i + 4) for i in range(0, 16, 4))
    columns = (range(i, 16, 4) for i in range(4))
    diagonals = range(0, 16, 5), range(3, 13, 3)
    blocks = ((i, i + 1, i + 4, i + 5) for i in range(11) if i % 4 < 3 and with_squares)
    return [operator.itemgetter(*group) for group in chain(rows, columns, diagonals, blocks)]


def alike(pieces):
    if None in pieces:
        return False
    return reduce(operator.and_, pieces) != 0 or reduce(operator.or_, pieces) != 0b1111


@dataclass(frozen=True)
class Quarto(State):
    board: tuple[int | None, ...] = (None,) * 16
    held: int | None = None
    squares: bool = False
    turn: int = 0

    @cached_property
    def quarto(self):
        return any(alike(pick(self.board)) for pick in groups(self.squares))

    def moves(self):
        if self.quarto:
            return []
        if self.held is None:
            return list(filter(lambda name: PIECES[name] not in self.board, PIECES))
        return [cell for cell, piece in zip(CELLS, self.board) if piece is None]

    def play(self, move):
        if move in PIECES:
            return replace(self, held=PIECES[move], turn=1 - self.turn)
        at = CELLS.index(move)
        return replace(self, board=(*self.board[:at], self.held, *self.board[at + 1 :]), held=None)

    def utility(self, seat):
        # placing a piece doesn't end your turn, so the winner is still the one to move
        return self.quarto * (1 if seat == self.turn else -1)

    def __str__(self):
        texts = iter("[    ]" if piece is None else f"[{code(piece)}]" for piece in self.board)
        rows = list(map(" ".join, zip(*[texts] * 4)))
        footer = [] if self.held is None else [f"to place: {code(self.held)}"]
        return "\n".join(chain(reversed(rows), footer))
