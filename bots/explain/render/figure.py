"""Runs a search, and picks out the part of its tree that is worth drawing."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from itertools import count, product

from ..searches import Order, Search, Size, Visit, by_true_value, size_of
from ..tree import BadTree, Node, Tree
from .sums import odds_texts

WHOLE_NODES = 400  # a tree of up to this many is drawn whole
SLIDE_NODES = 100  # or this many, for a game that is to fit a slide
LONGEST_MOVE = 24
_TOP_NODES = 45  # a bigger tree is drawn to the last level that keeps it within this many
_MOST_NODES = 3000  # however many levels are asked for
_LETTERS = "ABCDEFGHJKLMNPQRSTUVWYZ"  # I, O and X would be read as a word, a zero and a piece
_BOARD_LINES, _BOARD_COLUMNS = 24, 60


@dataclass(eq=False)
class DrawnNode:
    """A node as it is drawn. Its texts are safe to print."""

    node: Node
    visit: Visit | None  # None if it was pruned
    leaves: int  # in its whole subtree
    parent: "DrawnNode | None" = None
    move: str = ""
    odds: str = ""  # its probability, if it is an outcome
    on_best_line: bool = False
    name: str = ""  # a letter, for any node with children that the search entered, or that is drawn with them
    children: list["DrawnNode"] = field(default_factory=list)  # in the order tried
    same_as: "DrawnNode | None" = None  # where the table's answer came from, if that is drawn

    @property
    def is_leaf(self) -> bool:
        return not self.node.width

    @property
    def is_folded(self) -> bool:
        """A folded node stands for a subtree that is left out."""
        return not self.is_leaf and not self.children

    def subtree(self) -> Iterator["DrawnNode"]:
        """Yield the node and all below it, parents first."""
        yield self
        for child in self.children:
            yield from child.subtree()

    def board(self) -> list[str]:
        lines = self.node.board().expandtabs().splitlines()[:_BOARD_LINES]
        return [printable(line.rstrip(), _BOARD_COLUMNS) for line in lines]


@dataclass(frozen=True)
class Figure:
    tree: Tree
    order: Order
    root: DrawnNode
    result: Visit
    levels: int | None  # how many are drawn below the root, if not all


def explain(
    tree: Tree, order: Order = Order.GIVEN, *, table: bool = False, levels: int | None = None, room: int = WHOLE_NODES
) -> Figure:
    """Search a tree, and draw `levels` of it, or else all of it if it has at most `room` nodes, or else its top."""
    sizes: dict[Hashable, Size] = {}
    size = size_of(tree, tree.root, sizes)
    if levels is None and size.nodes > room:
        room = _TOP_NODES
    depth, is_whole = _choose_levels(tree.root, room if levels is None else _MOST_NODES, levels)
    ordering = by_true_value(tree, order)
    result = Search(tree, ordering, table=table, levels=depth).visit(tree.root)

    root = DrawnNode(tree.root, result, size.leaves, on_best_line=True)
    letters = ("".join(each) for length in count(1) for each in product(_LETTERS, repeat=length))
    row = [root]
    for ply in range(depth + 1):
        for parent in row:
            # What was never entered is still drawn in a typed tree, so that its author can recognise it.
            if parent.is_leaf or (parent.visit is None and tree.game_title):
                continue
            parent.name = next(letters)
            if ply == depth or (parent.visit and parent.visit.recalled):
                continue
            visits, odds = parent.visit.by_place() if parent.visit else {}, odds_texts(parent.node.odds)
            for place, (index, node) in enumerate(ordering(parent.node)):
                child = DrawnNode(node, visits.get(place), size_of(tree, node, sizes).leaves, parent)
                child.odds = odds[index] if odds else ""
                child.on_best_line = parent.on_best_line and result.path[ply : ply + 1] == (index,)
                if moves := parent.node.moves_along([index]):
                    child.move = printable(moves[0], LONGEST_MOVE)
                parent.children.append(child)
        row = [child for parent in row for child in parent.children]
    by_visit = {drawn.visit: drawn for drawn in root.subtree()}
    for visit, drawn in by_visit.items():
        drawn.same_as = by_visit.get(visit.recalled) if visit and visit.recalled else None
    return Figure(tree, order, root, result, None if is_whole else depth)


def _choose_levels(root: Node, room: int, wanted: int | None) -> tuple[int, bool]:
    """Return how many levels fit below the root, and whether that is all of them."""
    row, levels, nodes = [root], 0, 1
    while (width := sum(node.width for node in row)) and levels != wanted:
        nodes += width
        if nodes > room:
            if wanted is not None:
                raise BadTree(f"{wanted} levels have more than {room:,} nodes to draw; use --levels {levels}")
            break
        row = [node.child(index) for node in row for index in range(node.width)]
        levels += 1
    return levels, not width


def printable(text: str, most: int = 200) -> str:
    """Put a game's own text on one short line, with nothing that a terminal would obey or that XML forbids."""
    text = text if len(text) <= most else text[: most - 1] + "…"
    return "".join(each if each.isprintable() else " " if each.isspace() else "\ufffd" for each in text)
