# ruff: noqa: RUF001  # the Greek letters are meant
"""A search told step by step: a caption for each step, and what is written at each node from then on."""

from dataclasses import dataclass, field, replace

from ....games.text import counted
from ..searches import Bound, Order, Visit, narrowed, sure_bound
from ..tree import HIGHEST, LOWEST, MAX, Algorithm, Value, score_for
from .figure import LONGEST_MOVE, DrawnNode, Figure, printable

_NAMES = {Algorithm.ALPHABETA: "Alpha-beta", Algorithm.MINIMAX: "Minimax", Algorithm.MAXN: "Maxⁿ"}
_WORDS = {Bound.EXACT: "", Bound.LOWER: "at least ", Bound.UPPER: "at most "}
_LONGEST_LINE = 24  # moves of the best line
_LONGEST_SIDE = 40

# The texts that are written in one place, each under the step from which it shows.
Timeline = dict[int, str]


@dataclass(frozen=True)
class Caption:
    drawn: DrawnNode
    sentence: str
    leaves: int  # visited so far
    cutoff: int = 0  # its number, from 1, if this step is one


@dataclass
class NodeHistory:
    reached: int  # the step at which the node was entered or pruned
    cutoff: int = 0  # the number of the one that pruned it
    values: Timeline = field(default_factory=dict)
    alphas: Timeline = field(default_factory=dict)
    betas: Timeline = field(default_factory=dict)


@dataclass(frozen=True)
class _Guarantee:
    """Alpha or beta, and the name of the node at which that side can make sure of it."""

    value: Value
    at: str


class Narration:
    """Goes through a figure in the order of its search, and words each step. A step is an index into `captions`."""

    def __init__(self, figure: Figure, minus: str = "-") -> None:
        self.figure = figure
        self.tree = tree = replace(figure.tree, minus=minus)
        self.sides = [printable(side, _LONGEST_SIDE) for side in tree.sides]
        order = "" if figure.order is Order.GIVEN else f", {figure.order} moves first"
        self.title = _NAMES[tree.algorithm] + order + (f": {printable(tree.game_title)}" if tree.game_title else "")
        self.captions: list[Caption] = []
        self.histories: dict[DrawnNode, NodeHistory] = {}
        self.cutoffs: list[str] = []  # the reason for each
        self._show = tree.show
        self._leaves = 0
        self.summary = self._summary()

        root = figure.root
        self._say(root, "The search goes depth first, from left to right. Nothing has been looked at yet.")
        self._enter(root, figure.result, _Guarantee(LOWEST, root.name), _Guarantee(HIGHEST, root.name))
        self._say(root, " ".join(self.summary))

    def _summary(self) -> list[str]:
        result, total, levels = self.figure.result, self.figure.root.leaves, self.figure.levels
        verdict = f"Value: {self._show(result.value)}."
        if result.path:
            verdict += f" Best line: {self._best_line()}."
        counts = f"Visited {result.leaves:,} of {_leaves(total)}"
        savers = [counted(n, word) for n, word in ((result.cutoffs, "cutoff"), (result.table_hits, "table hit")) if n]
        if savers:
            whole = "maxⁿ with no table" if self.tree.algorithm is Algorithm.MAXN else "plain minimax"
            counts += f", with {' and '.join(savers)}; {whole} visits all {total:,}"
        if levels is None:
            return [verdict, f"{counts}."]
        drawn = f"the root and {counted(levels, 'level')} are" if levels else "the root is"
        return [verdict, f"{counts}.", f"Only {drawn} drawn; the counts are for the whole tree."]

    def _best_line(self) -> str:
        result = self.figure.result
        words = [printable(move, LONGEST_MOVE) for move in self.tree.root.moves_along(result.path)]
        if not words:  # a typed tree has no moves, so its line is told by its nodes
            words = [drawn.name for drawn in self.figure.root.subtree() if drawn.on_best_line and drawn.name]
            if len(words) < len(result.path):
                words.append("…")
            words.append(self._show(result.value))
        return " → ".join(words if len(words) <= _LONGEST_LINE else [*words[:_LONGEST_LINE], "…"])

    def _say(self, drawn: DrawnNode, sentence: str, cutoff: int = 0) -> None:
        self.captions.append(Caption(drawn, sentence, self._leaves, cutoff))

    def _write(self, timeline: Timeline, value: Value, bound: Bound = Bound.EXACT) -> None:
        """Show a value from the next step on, unless it is showing already."""
        text = self._show(value) if bound is Bound.EXACT else f"{bound.value} {self._show(value)}"
        if text != next(reversed(timeline.values()), None):
            timeline[len(self.captions)] = text

    def _worth(self, visit: Visit) -> str:
        return _WORDS[visit.bound] + self._show(visit.value)

    def _enter(self, drawn: DrawnNode, visit: Visit, alpha: _Guarantee, beta: _Guarantee) -> None:
        history = self.histories[drawn] = NodeHistory(reached=len(self.captions))
        if not drawn.children:  # so its value is known in this one step
            self._leaves += visit.leaves
            self._write(history.values, visit.value, visit.bound)
        if drawn.is_leaf:  # its parent tells of it
            return
        name = f"{drawn.name}, after {drawn.move}," if drawn.move else drawn.name
        if visit.recalled:
            earlier = f"the same position as {drawn.same_as.name}" if drawn.same_as else "a position met before"
            enough = "" if visit.bound is Bound.EXACT else ", which is enough to rule it out"
            self._say(drawn, f"{name} is {earlier}. The table says it is worth {self._worth(visit)}{enough}.")
            return
        opening = f"At {name} it is the turn of {self.sides[drawn.node.turn]}"
        if self.tree.algorithm is Algorithm.ALPHABETA:
            self._write(history.alphas, alpha.value)
            self._write(history.betas, beta.value)
            opening += f", with α = {self._show(alpha.value)} and β = {self._show(beta.value)}"
        if drawn.is_folded:
            self._say(drawn, f"{opening}. The search below it visits {visit.leaves:,} of {_leaves(drawn.leaves)}.")
        else:
            self._say(drawn, f"{opening}.")
            self._try_children(drawn, visit, alpha, beta)

    def _try_children(self, drawn: DrawnNode, visit: Visit, alpha: _Guarantee, beta: _Guarantee) -> None:
        history, turn = self.histories[drawn], drawn.node.turn
        best: Visit | None = None
        for child, found in zip(drawn.children, visit.children, strict=False):
            self._enter(child, found, alpha, beta)
            leaf = f"The leaf after {child.move}" if child.move else f"This leaf of {drawn.name}"
            sentence = f"{child.name or leaf} is worth {self._worth(found)}. {self._comparison(drawn, found, best)}"
            if best is None or score_for(turn, found.value) > score_for(turn, best.value):
                best = found
            if self.tree.algorithm is Algorithm.ALPHABETA:
                low, high = narrowed(alpha.value, beta.value, found.value, turn)
                if low != alpha.value:
                    alpha, sentence = _Guarantee(low, drawn.name), f"{sentence}, and α rises to {self._show(low)}"
                if high != beta.value:
                    beta, sentence = _Guarantee(high, drawn.name), f"{sentence}, and β falls to {self._show(high)}"
                self._write(history.alphas, low)
                self._write(history.betas, high)
            if child is drawn.children[-1]:
                self._write(history.values, visit.value, visit.bound)
                sentence += f". No child is left, so {drawn.name} is worth {self._worth(visit)}"
            elif self.tree.algorithm is Algorithm.MAXN:
                self._write(history.values, best.value)
            elif best.bound in (Bound.EXACT, sure_bound(turn)):
                self._write(history.values, best.value, sure_bound(turn))
            self._say(child if child.is_leaf else drawn, f"{sentence}.")
        if len(visit.children) < len(drawn.children):
            self._cut(drawn, visit, beta if turn == MAX else alpha)

    def _comparison(self, parent: DrawnNode, found: Visit, best: Visit | None) -> str:
        """Say how a child's value compares with the best one before it."""
        turn = parent.node.turn
        side = self.sides[turn]
        is_better = best is None or score_for(turn, found.value) > score_for(turn, best.value)
        if self.tree.algorithm is Algorithm.MAXN:
            own = f"For {side} that is {self.tree.show_score(found.value[turn])}"
            if best is None:
                return f"{own}, the best so far at {parent.name}"
            before = f"than {self.tree.show_score(best.value[turn])}, so {parent.name}"
            return f"{own}, more {before} takes it" if is_better else f"{own}, no more {before} keeps what it has"
        if found.bound not in (Bound.EXACT, sure_bound(turn)):
            return f"That is no better for {side} than what it can already get"
        if best is None or is_better:
            return f"That is the best so far for {side} at {parent.name}"
        return f"That is no better for {side} than {self._show(best.value)}"

    def _cut(self, drawn: DrawnNode, visit: Visit, rival_has: _Guarantee) -> None:
        number, pruned = len(self.cutoffs) + 1, drawn.children[len(visit.children) :]
        for child in pruned:
            self.histories |= {each: NodeHistory(len(self.captions), number) for each in child.subtree()}
        rival, can = ("MIN", "hold MAX to") if drawn.node.turn == MAX else ("MAX", "get")
        leaves = sum(child.leaves for child in pruned)
        self.cutoffs.append(
            f"{drawn.name} is worth {self._worth(visit)}, but {rival} can already {can} {self._show(rival_has.value)} "
            f"at {rival_has.at} (α≥β), so {rival} need not let play reach {drawn.name}, "
            f"and {counted(leaves, 'leaf is', 'leaves are')} pruned."
        )
        self._say(drawn, f"Cutoff {number}: {self.cutoffs[-1]}", number)


def folded_remark(drawn: DrawnNode) -> str:
    """Return what stands in for the subtree of a folded node, and nothing for any other."""
    if not drawn.is_folded:
        return ""
    if drawn.visit is None:
        return _leaves(drawn.leaves)
    if drawn.visit.recalled:
        return f"same as {drawn.same_as.name}" if drawn.same_as else "met before"
    return f"{drawn.visit.leaves:,} of {_leaves(drawn.leaves)}"


def _leaves(count: int) -> str:
    return counted(count, "leaf", "leaves")
