"""The tree that is searched, whether it was typed as lists or grows from a game's position, and its values."""

import math
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from enum import Enum, StrEnum
from fractions import Fraction
from typing import NamedTuple

DEEPEST = 200  # plies; the searches here are recursive
MAX, MIN, CHANCE = 0, 1, -1

# A rank and a number. The rank is 1 for a proven win and -1 for a proven loss, so that no estimate passes either.
# With chance the rank is always 0, and the number is a fraction, so that rounding never decides a tie or a cutoff.
Score = tuple[int, float | Fraction]
# MAX's score alone, or in max^n one for each seat.
Value = tuple[Score, ...]

LOWEST: Value = ((-2, 0),)
HIGHEST: Value = ((2, 0),)


class Algorithm(StrEnum):
    ALPHABETA = "alphabeta"
    MINIMAX = "minimax"
    MAXN = "maxn"
    EXPECTIMINIMAX = "expectiminimax"
    STAR1 = "star1"
    STAR2 = "star2"

    @property
    def prunes(self) -> bool:
        return self in (Algorithm.ALPHABETA, Algorithm.STAR1, Algorithm.STAR2)


class Bound(Enum):
    EXACT = "="
    LOWER = "≥"
    UPPER = "≤"


class Bounds(NamedTuple):
    low: Fraction
    high: Fraction

    def holds(self, other: "Bounds") -> bool:
        return self.low <= other.low and other.high <= self.high


class BadTree(ValueError):
    """A tree cannot be read, searched or drawn. The message is fit to show a user."""


class Node:
    """What a search asks of a node. The defaults are those of a typed tree, which has no moves and no boards."""

    turn: int  # MAX or MIN, or in max^n the seat; or CHANCE
    width: int  # how many children; none at a leaf
    odds: Sequence[Fraction] = ()  # at a chance node, the probability of each child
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
    has_chance: bool = False
    bounds: Bounds | None = None  # on every value; just for Star1 and Star2
    about_bounds: str = ""  # a sentence on where they come from, or on why there are none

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
        return outcome if number in (1, -1) else f"{outcome} by {_number_text(abs(plain(number)))}"

    def json_value(self, value: Value) -> float | list[float | None] | None:
        numbers = [None if number in (-math.inf, math.inf) else plain(number) for _, number in value]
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


def exact(number: float | Fraction) -> Fraction:
    """Return the number as it is written, so that 0.1 is a tenth."""
    return Fraction(repr(number)) if isinstance(number, float) else Fraction(number)


def odds_of(weights: Sequence[float | Fraction]) -> tuple[Fraction, ...]:
    shares = list(map(exact, weights))
    total = sum(shares)
    return tuple(share / total for share in shares)


def value_of(number: Fraction) -> Value:
    return ((0, number),)


def number_in(value: Value) -> Fraction:
    return exact(value[MAX][1])


def plain(number: float | Fraction) -> float:
    if isinstance(number, Fraction):
        return int(number) if number.denominator == 1 and abs(number) < 2**53 else float(number)
    return number


def rounded(number: Fraction) -> str:
    """Write a number to four significant digits, or to two decimal places if that is finer."""
    near = plain(number)
    return _number_text(round(near, 2) if abs(near) >= 10 else float(f"{near:.4g}"))


def _number_text(number: float | Fraction) -> str:
    if isinstance(number, Fraction):
        return rounded(number)
    return repr(number + 0).removesuffix(".0").replace("inf", "∞")  # adding 0 turns -0.0 into 0.0
