"""Reads a tree that is written as nested lists, such as `[[3,12,8],[2,4,6]]` or `[(1,2,6),(4,2,3)]`."""

import math
import re
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from typing import NoReturn

from ...games.errors import quoted
from ...games.text import counted
from .tree import DEEPEST, Algorithm, BadTree, Node, Tree, Value

MOST_SEATS = 12
_LONGEST_NUMBER = 30

# What word processors and other keyboards put in place of the plain signs. One for one, so that columns hold.
_PLAIN = str.maketrans("\u2212\u2010\u2011\u2012\u2013\u2014\uff0d\uff0c\uff3b\uff3d\uff08\uff09", "-------,[]()")
_PLAIN |= str.maketrans("\ufeff\u200b\x1a", "   ")
_TOKEN = re.compile(r"#[^\n]*|[][(),;\"']|[^][(),;\"'#\s]+")
_NUMBER = re.compile(r"[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?")
_QUOTES = ("'", '"')


@dataclass(frozen=True, eq=False)
class _TypedNode(Node):
    """Subtrees that are written alike and have the same side to move are one object, and so one position."""

    turn: int
    width: int
    children: tuple[Node, ...]
    leaf_value: Value

    def child(self, index: int) -> Node:
        return self.children[index]

    def value(self) -> Value:
        return self.leaf_value


def read_tree(text: str, algorithm: Algorithm | None = None) -> Tree:
    """Read a tree, or raise `BadTree` with the place of the mistake. Without an `algorithm`, the leaves choose it."""
    reader = _Reader(text)
    root = reader.whole()
    if not reader.seats:
        if algorithm is Algorithm.MAXN:
            raise BadTree("for maxn a leaf has a number for each player in round brackets, as in [(1,2,6),(4,2,3)]")
        return Tree(root, algorithm or Algorithm.ALPHABETA, ("MAX", "MIN"))
    if algorithm not in (None, Algorithm.MAXN):
        raise BadTree(
            f"{algorithm} needs one number at each leaf, which MAX gains and MIN loses; "
            "these leaves have one for each player, so use --algorithm maxn"
        )
    return Tree(root, Algorithm.MAXN, tuple(f"Player {seat + 1}" for seat in range(reader.seats)))


class _Reader:
    """A recursive-descent parser, which looks one token ahead."""

    def __init__(self, text: str) -> None:
        self.seats: int | None = None  # the numbers in a leaf's brackets, or 0 for bare ones; the first leaf sets it
        self._text = text
        self._tokens = _TOKEN.finditer(text.translate(_PLAIN))
        self._token = ""  # empty at the end
        self._place = 0
        self._known: dict[Hashable, _TypedNode] = {}
        self._advance()

    def whole(self) -> _TypedNode:
        if self._token in _QUOTES:  # Windows' shell and spreadsheets leave them on
            self._advance()
        if not self._token:
            raise BadTree("there is no tree; write one as nested lists, such as [[3,12,8],[2,4,6],[14,5,2]]")
        root = self._node(0)
        while self._token in (",", ";", *_QUOTES):
            self._advance()
        if self._token in ("]", ")"):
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

    def _node(self, ply: int) -> _TypedNode:
        if self._token != "[":
            return self._leaf()
        if ply == DEEPEST:
            self._fail(f"a tree has at most {DEEPEST} levels of brackets")
        opened = self._place
        children = tuple(self._node(ply + 1) for _ in self._items("]"))
        if not children:
            self._fail("this list is empty; give it a leaf, or remove it", opened)
        turn = ply % (self.seats or 2)
        return self._known.setdefault((turn, children), _TypedNode(turn, len(children), children, leaf_value=()))

    def _leaf(self) -> _TypedNode:
        opened, seats = self._place, 0
        if self._token == "(":
            numbers = []
            for _ in self._items(")"):
                if self._token in ("(", "["):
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
        value = tuple((0, number) for number in numbers)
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


def _shape(seats: int) -> str:
    return f"{counted(seats, 'number')} in round brackets" if seats else "a bare number"
