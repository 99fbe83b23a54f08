"""What a typed tree and a game's position have in common."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass
from enum import StrEnum
from typing import Final

DEEPEST: Final = 200  # plies; every walk here is recursive

# A rank and a number. The rank is 1 for a proven win and -1 for a proven loss, so that no estimate passes either.
Score = tuple[int, float]
# MAX's score alone, or in max^n one for each seat.
Value = tuple[Score, ...]

LOWEST: Final[Value] = ((-2, 0),)
HIGHEST: Final[Value] = ((2, 0),)

MAX: Final = 0
MIN: Final = 1


class Algorithm(StrEnum):
    ALPHABETA = "alphabeta"
    MINIMAX = "minimax"
    MAXN = "maxn"


class BadTree(ValueError):
    """The message is fit to show a user."""


class TooBig(BadTree):
    pass


class Node:
    __slots__ = ()

    turn: int  # MAX or MIN, or in max^n the seat
    width: int  # how many children; none at a leaf

    def child(self, index: int) -> Node:
        raise NotImplementedError

    def worth(self) -> Value:
        """The value of a leaf."""
        raise NotImplementedError

    def key(self) -> Hashable:
        """Equal for the same position with the same depth left to search."""
        raise NotImplementedError

    def above_leaves(self) -> bool:
        """Whether the children are known to be leaves without making them."""
        return False

    def move(self, index: int) -> str:
        """The move to a child as people write it. A typed tree has none."""
        return ""

    def board(self) -> str:
        return ""


@dataclass(frozen=True)
class Tree:
    root: Node
    algorithm: Algorithm
    sides: tuple[str, ...]  # the name of whoever moves, by `Node.turn`
    title: str = ""  # the game and the position; empty for a typed tree
    has_estimates: bool = False  # then a finished game is shown as a win or a loss, to tell it from one
    keys_suffice: bool = True  # false where the moves before a position bear on its future, as by repetition
    minus: str = "-"  # pictures use the typographer's, since a hyphen is lost beside an arrow

    def show(self, value: Value) -> str:
        if value in (LOWEST, HIGHEST):
            return f"{self.minus}∞" if value == LOWEST else "+∞"
        scores = ", ".join(map(self.show_score, value))
        return f"({scores})" if self.algorithm is Algorithm.MAXN else scores

    def show_score(self, score: Score) -> str:
        rank, number = score
        if not rank or not self.has_estimates:
            return _number_text(number).replace("-", self.minus)
        return ("win" if rank > 0 else "loss") + ("" if abs(number) == 1 else f" by {_number_text(abs(number))}")


def merit(value: Value, turn: int) -> Score:
    """What the side to move makes as high as it can. MIN has no score of its own, only the opposite of MAX's."""
    if turn < len(value):
        return value[turn]
    rank, number = value[MAX]
    return -rank, -number


def _number_text(number: float) -> str:
    return repr(number + 0).removesuffix(".0").replace("inf", "∞")  # adding 0 turns -0.0 into 0.0
