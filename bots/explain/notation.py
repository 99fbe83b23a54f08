"""Reads a tree that is written as nested lists, such as `[[3,12,8],[2,4,6]]` or `[(1,2,6),(4,2,3)]`.

A chance node is in curly brackets: `{2,3}` has even odds, and `{0.9: 2, 0.1: 3}` gives each outcome's weight.
"""

import math
import re
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import NoReturn

from ...games.errors import quoted
from ...games.text import counted
from .chance import fitted
from .tree import CHANCE, DEEPEST, Algorithm, BadTree, Bounds, Node, Tree, Value, exact, number_in, odds_of, rounded

MOST_SEATS = 12
_LONGEST_NUMBER = 30

# What word processors and other keyboards put in place of the plain signs. One for one, so that columns hold.
_PLAIN = str.maketrans("\u2212\u2010\u2011\u2012\u2013\u2014\uff0d\uff0c\uff3b\uff3d\uff08\uff09", "-------,[]()")
_PLAIN |= str.maketrans("\uff5b\uff5d\uff1a\uff05\u2044", "{}:%/")
_PLAIN |= str.maketrans("\ufeff\u200b\x1a", "   ")
_TOKEN = re.compile(r"#[^\n]*|[][(){}:,;\"']|[^][(){}:,;\"'#\s]+")
_NUMBER = re.compile(r"[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?")
_WEIGHT = re.compile(rf"(?P<number>{_NUMBER.pattern})(?:(?P<percent>%)|/(?P<divisor>0*[1-9][0-9]*))?")
_COLON = re.compile(r"\s*:")
_QUOTES = ("'", '"')


@dataclass(frozen=True, eq=False)
class _TypedNode(Node):
    """Subtrees that are written alike and have the same side to move are one object, and so one position."""

    turn: int
    width: int
    children: tuple[Node, ...]
    leaf_value: Value = ()
    odds: tuple[Fraction, ...] = ()

    def child(self, index: int) -> Node:
        return self.children[index]

    def value(self) -> Value:
        return self.leaf_value


def read_tree(text: str, algorithm: Algorithm | None = None, bounds: Bounds | None = None) -> Tree:
    """Read a tree, or raise `BadTree` with the place of the mistake. Without an `algorithm`, the leaves choose it."""
    reader = _Reader(text)
    root = reader.whole()
    if not reader.seats:
        if algorithm is Algorithm.MAXN:
            raise BadTree("for maxn a leaf has a number for each player in round brackets, as in [(1,2,6),(4,2,3)]")
        return fitted(Tree(root, algorithm or Algorithm.STAR1, ("MAX", "MIN"), has_chance=reader.has_chance), bounds)
    if algorithm not in (None, Algorithm.MAXN):
        raise BadTree(
            f"{algorithm} needs one number at each leaf, which MAX gains and MIN loses; "
            "these leaves have one for each player, so use --algorithm maxn"
        )
    sides = tuple(f"Player {seat + 1}" for seat in range(reader.seats))
    return fitted(Tree(root, Algorithm.MAXN, sides, has_chance=reader.has_chance), bounds)


def read_bounds(text: str) -> Bounds:
    """Read the least and the greatest value, as in `-1,1`."""
    words = text.translate(_PLAIN).strip(" []()").replace(",", " ").split()
    if len(words) != 2 or not all(_NUMBER.fullmatch(word) and math.isfinite(float(word)) for word in words):
        raise BadTree(f"expected two numbers, such as -1,1 or 0,100, and found {quoted(text, 20)}")
    low, high = (exact(float(word)) for word in words)
    if low >= high:
        raise BadTree("the first number must be below the second")
    return Bounds(low, high)


class _Reader:
    """A recursive-descent parser, which looks one token ahead."""

    def __init__(self, text: str) -> None:
        self.seats: int | None = None  # the numbers in a leaf's brackets, or 0 for bare ones; the first leaf sets it
        self._text = text
        self._plain = text.translate(_PLAIN)
        self.has_chance = "{" in self._plain and any(found[0] == "{" for found in _TOKEN.finditer(self._plain))
        self._tokens = _TOKEN.finditer(self._plain)
        self._token = ""  # empty at the end
        self._place = 0
        self._known: dict[Hashable, _TypedNode] = {}
        self._advance()

    def whole(self) -> _TypedNode:
        if self._token in _QUOTES:  # Windows' shell and spreadsheets leave them on
            self._advance()
        if not self._token:
            raise BadTree("there is no tree; write one as nested lists, such as [[3,12,8],[2,4,6],[14,5,2]]")
        root = self._node(0, 0)
        while self._token in (",", ";", *_QUOTES):
            self._advance()
        if self._token in ("]", ")", "}"):
            self._fail(f"this {self._token} closes nothing; remove it")
        if self._token:
            self._fail("the tree has ended before this; one pair of square brackets must hold all of it")
        return root

    def _advance(self) -> None:
        for found in self._tokens:
            if not found[0].startswith("#"):
                self._token, self._place = found[0], found.start()
                return
        self._token, self._place = "", len(self._text)

    def _node(self, ply: int, choices: int) -> _TypedNode:
        """Read a subtree. A chance node is a ply, but none of the `choices` by which the sides take turns."""
        if self._has_weight():
            self._fail("only an outcome has a weight, and only one; write a chance node as {0.9: 2, 0.1: 3}")
        if self._token not in ("[", "{"):
            return self._leaf()
        if ply == DEEPEST:
            self._fail(f"a tree has at most {DEEPEST} levels of brackets")
        if self._token == "{":
            return self._chance_node(ply, choices)
        opened = self._place
        children = tuple(self._node(ply + 1, choices + 1) for _ in self._items("]"))
        if not children:
            self._fail("this list is empty; give it a leaf, or remove it", opened)
        turn = choices % (self.seats or 2)
        return self._known.setdefault((turn, children), _TypedNode(turn, len(children), children))

    def _chance_node(self, ply: int, choices: int) -> _TypedNode:
        opened = self._place
        weights: list[int | Fraction] = []
        outcomes: list[_TypedNode] = []
        for _ in self._items("}"):
            if outcomes and self._has_weight() != bool(weights):
                self._fail("give a weight to every outcome of a chance node, or to none; write decimals as 0.5")
            if self._has_weight():
                weights.append(self._weight())
            outcomes.append(self._node(ply + 1, choices))
        if not outcomes:
            self._fail("this chance node is empty; give it an outcome, or remove it", opened)
        if weights and (fault := _fault_in_weights(weights, outcomes)):
            self._fail(fault, opened)
        odds, children = odds_of(weights or [1] * len(outcomes)), tuple(outcomes)
        return self._known.setdefault((odds, children), _TypedNode(CHANCE, len(children), children, odds=odds))

    def _has_weight(self) -> bool:
        is_word = self._token not in ("", "[", "{", "(")
        return is_word and bool(_COLON.match(self._plain, self._place + len(self._token)))

    def _weight(self) -> int | Fraction:
        """Read a weight and its colon. Only a weight that is written as a whole number is given as an `int`."""
        token = self._token
        found = _WEIGHT.fullmatch(token) if len(token) <= _LONGEST_NUMBER else None
        if not found or not math.isfinite(number := float(found["number"])):
            self._fail(f"expected a weight, such as 3, 0.25, 1/6 or 10%, and found {quoted(token, 20)}")
        if number <= 0:
            self._fail("a weight must be above 0; leave out an outcome that cannot happen")
        self._advance()
        self._advance()
        return (
            int(token) if token.isdigit() else exact(number) / int(found["divisor"] or (100 if found["percent"] else 1))
        )

    def _leaf(self) -> _TypedNode:
        opened, seats = self._place, 0
        if self._token == "(":
            numbers = []
            for _ in self._items(")"):
                if self._token in ("(", "[", "{"):
                    self._fail("round brackets hold only a leaf's numbers; use square ones for a list", opened)
                numbers.append(self._number())
            seats = len(numbers)
            if not 1 <= seats <= MOST_SEATS:
                self._fail(f"a leaf in round brackets has 1 to {MOST_SEATS} numbers, one for each player", opened)
        else:
            numbers = [self._number()]
        if self.seats is None:
            self.seats = seats
        if seats != self.seats:
            self._fail(f"this leaf is {_shape(seats)}, and the first is {_shape(self.seats)}; make them alike", opened)
        value = tuple((0, exact(number) if self.has_chance else number) for number in numbers)
        return self._known.setdefault(value, _TypedNode(turn=0, width=0, children=(), leaf_value=value))

    def _items(self, closing: str) -> Iterator[None]:
        """Step over a pair of brackets and the commas between them, pausing at each item for the caller to read it."""
        opened = self._place
        self._advance()
        while self._token != closing:
            if not self._token:
                self._fail(f"this {self._text[opened]} is never closed; add a {closing}", opened)
            yield
            if self._token == ",":
                self._advance()
            elif self._token not in (closing, ""):
                self._fail(f"expected a comma or {closing}, and found {quoted(self._token, 20)}")
        self._advance()

    def _number(self) -> float:
        token = self._token
        if not _NUMBER.fullmatch(token[: _LONGEST_NUMBER + 1]):
            self._fail(f"expected a number, such as -2 or 0.5, and found {quoted(token, 20)}")
        if len(token) > _LONGEST_NUMBER or not math.isfinite(float(token)):
            self._fail(f"this number is too long or too large; use at most {_LONGEST_NUMBER} characters, below 1e308")
        digits = token.lstrip("+-")
        if digits[0] == "0" and digits[1:2].isdigit():  # as 1,000 and 0,05 would be, if they were read as two leaves
            self._fail(f"{token} has a leading zero; a comma always parts two leaves, so write 1000 or 0.05")
        self._advance()
        return int(token) if digits.isdigit() else float(token)

    def _fail(self, why: str, place: int | None = None) -> NoReturn:
        place = self._place if place is None else place
        line = self._text.count("\n", 0, place) + 1
        column = place - self._text.rfind("\n", 0, place)
        rest = self._text[place : place + 40].partition("\n")[0]
        raise BadTree(f"line {line}, column {column}, at {quoted(rest, 16)}: {why}")


def _fault_in_weights(weights: list[int | Fraction], outcomes: list[_TypedNode]) -> str:
    """Whole numbers are shares. Any other weights are probabilities, so a wrong total is a slip."""
    total = Fraction(sum(weights))
    if any(isinstance(weight, Fraction) for weight in weights):
        if abs(total - 1) <= 1e-9:
            return ""
        wrong = "over 1" if total > 1 else "under 1"
        wrong = rounded(total) if 1e-3 <= abs(total - 1) <= 1e9 else wrong
        return f"these probabilities add up to {wrong}; make that 1, with fractions such as 1/3, or use whole numbers"
    leaves = [number_in(each.leaf_value) for each in outcomes if len(each.leaf_value) == 1]
    if len(leaves) == len(outcomes) and sum(leaves) == 1 and all(0 < leaf < 1 for leaf in leaves):
        return (
            "these leaves look like probabilities, but a weight goes before its colon; "
            f"if they are leaves, write the weights as fractions, such as {weights[0]}/{total}"
        )
    return ""


def _shape(seats: int) -> str:
    return f"{counted(seats, 'number')} in round brackets" if seats else "a bare number"
