"""Runs a search, and picks out the part of its tree that is worth drawing."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import count, product

from ..searches import Census, Order, Visit, Walk, by_hindsight
from ..tree import BadTree, Node, Tree

WHOLE_NODES = 400  # a tree of up to this many is drawn whole
SLIDE_NODES = 100  # or this many, for a game that is to fit a slide
TOP_NODES = 45  # a bigger one is drawn to the last level that keeps it within this many
MOST_NODES = 3000  # however many levels are asked for

_LETTERS = "ABCDEFGHJKLMNPQRSTUVWYZ"  # I, O and X would be read as a word, a zero and a piece
_LONGEST_MOVE = 24
_BOARD_LINES, _BOARD_COLUMNS = 24, 60


class TooManyLevels(BadTree):
    pass


@dataclass(eq=False)
class Spot:
    """A node as it is drawn. Its texts are safe to print."""

    node: Node
    parent: Spot | None
    index: int  # among its parent's children as they were given
    move: str
    visit: Visit | None  # None if it was pruned
    leaves: int  # in its whole subtree
    name: str = ""  # a letter, for any node with children that the search entered, or that is drawn with them
    children: list[Spot] = field(default_factory=list)  # in the order tried
    on_best_line: bool = False
    same_as: Spot | None = None  # where the table's answer came from, if that is drawn

    @property
    def is_leaf(self) -> bool:
        return not self.node.width

    @property
    def is_folded(self) -> bool:
        """Whether it stands for a subtree that is left out."""
        return not self.is_leaf and not self.children

    def family(self) -> Iterator[Spot]:
        """Itself and all below it, parents first."""
        waiting = [self]
        while waiting:
            spot = waiting.pop()
            yield spot
            waiting += reversed(spot.children)

    def board(self) -> list[str]:
        lines = self.node.board().expandtabs().splitlines()[:_BOARD_LINES]
        return [printable(line.rstrip(), _BOARD_COLUMNS) for line in lines]


@dataclass(frozen=True)
class Figure:
    tree: Tree
    order: Order
    root: Spot
    result: Visit
    levels: int | None  # how many are drawn below the root, if not all

    def best_line(self) -> Iterator[tuple[Node, int]]:
        """Each node on it, and the child chosen there. It may go deeper than the drawing."""
        node = self.tree.root
        for index in self.result.path:
            yield node, index
            node = node.child(index)


def explain(
    tree: Tree, order: Order = Order.GIVEN, *, table: bool = False, levels: int | None = None, room: int = WHOLE_NODES
) -> Figure:
    """Raises `BadTree`, and whatever the game's own code raises."""
    census = Census(tree)
    total = census.leaves(tree.root)
    if levels is not None:
        room = MOST_NODES
    elif census.nodes(tree.root) > room:
        room = TOP_NODES
    drawn, whole = _choose_levels(tree.root, room, levels)
    ordering = by_hindsight(tree, order)
    result = Walk(tree, ordering, table=table, levels=drawn).visit(tree.root)

    root = Spot(tree.root, None, 0, "", result, total, on_best_line=True)
    letters = ("".join(each) for length in count(1) for each in product(_LETTERS, repeat=length))
    searched: dict[Visit, Spot] = {}
    row = [root]
    for ply in range(drawn + 1):
        for spot in row:
            visit = spot.visit
            # What was never entered is still drawn in a typed tree, so that its author can recognise it.
            if spot.is_leaf or (visit is None and tree.title):
                continue
            spot.name = next(letters)
            if visit is not None:
                searched[visit] = spot
            if ply == drawn or (visit and visit.recalled):
                continue
            visits = iter(visit.below if visit else ())
            for index, node in ordering(spot.node):
                move = printable(spot.node.move(index), _LONGEST_MOVE)
                child = Spot(node, spot, index, move, next(visits, None), census.leaves(node))
                child.on_best_line = spot.on_best_line and result.path[ply] == index
                spot.children.append(child)
        row = [child for spot in row for child in spot.children]
    for visit, spot in searched.items():
        spot.same_as = searched.get(visit.recalled) if visit.recalled else None
    return Figure(tree, order, root, result, None if whole else drawn)


def _choose_levels(root: Node, room: int, wanted: int | None) -> tuple[int, bool]:
    """How many levels to draw below the root, and whether that is all of them."""
    row, levels = [root], 0
    room -= 1
    while (width := sum(node.width for node in row)) and levels != wanted:
        if width > room:
            if wanted is not None:
                raise TooManyLevels(
                    f"{wanted} levels have more than {MOST_NODES:,} nodes to draw; use --levels {levels}"
                )
            break
        row = [node.child(index) for node in row for index in range(node.width)]
        room, levels = room - width, levels + 1
    return levels, not width


def printable(text: str, most: int = 200) -> str:
    """A game's own text on one line, with nothing that a terminal would obey or that XML forbids."""
    text = text if len(text) <= most else text[: most - 1] + "…"
    return "".join(each if each.isprintable() else " " if each.isspace() else "\ufffd" for each in text)
