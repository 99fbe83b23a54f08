"""The tree that is searched, whether it was typed as lists or grows from a game's position, and its values."""

import math
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from enum import StrEnum

DEEPEST = 200  # plies; the searches here are recursive
MAX, MIN = 0, 1

# A rank and a number. The rank is 1 for a proven win and -1 for a proven loss, so that no estimate passes either.
Score = tuple[int, float]
# MAX's score alone, or in max^n one for each seat.
Value = tuple[Score, ...]

LOWEST: Value = ((-2, 0),)
HIGHEST: Value = ((2, 0),)


class Algorithm(StrEnum):
    ALPHABETA = "alphabeta"
    MINIMAX = "minimax"
    MAXN = "maxn"


class BadTree(ValueError):
    """A tree cannot be read, searched or drawn. The message is fit to show a user."""


class Node:
    """What a search asks of a node. The defaults are those of a typed tree, which has no moves and no boards."""

    turn: int  # MAX or MIN, or in max^n the seat
    width: int  # how many children; none at a leaf
    is_above_leaves = False  # true where the children are known to be leaves without making them

    def child(self, index: int) -> "Node":
        raise NotImplementedError

    def value(self) -> Value:
        """Return the value of a leaf."""
        raise NotImplementedError

    def key(self) -> Hashable:
        """Return a key that is equal for the same position with the same depth left to search."""
        return self

    def moves_along(self, path: Sequence[int], *, for_wire: bool = False) -> list[str]:
        """Return the moves on a path of child indexes, as people write them or as the wire spells them."""
        return []

    def board(self) -> str:
        return ""


@dataclass(frozen=True)
class Tree:
    root: Node
    algorithm: Algorithm
    sides: tuple[str, ...]  # the name of whoever moves, by `Node.turn`
    game_title: str = ""  # the game and the position; empty for a typed tree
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
        outcome = "win" if rank > 0 else "loss"
        return outcome if abs(number) == 1 else f"{outcome} by {_number_text(abs(number))}"

    def json_value(self, value: Value) -> float | list[float | None] | None:
        numbers = [None if abs(number) == math.inf else number for _, number in value]
        return numbers if self.algorithm is Algorithm.MAXN else numbers[0]

    def json_outcome(self, value: Value) -> str | None:
        """Tell a finished game's utility, for the side at the root, from an estimate of the same size."""
        rank, _ = value[self.root.turn]
        return {1: "win", -1: "loss"}.get(rank)


def score_for(turn: int, value: Value) -> Score:
    """Return what the side to move makes as high as it can. MIN has no score of its own, only the opposite of MAX's."""
    if turn < len(value):
        return value[turn]
    rank, number = value[MAX]
    return -rank, -number


def _number_text(number: float) -> str:
    return repr(number + 0).removesuffix(".0").replace("inf", "∞")  # adding 0 turns -0.0 into 0.0
