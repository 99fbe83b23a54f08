# ruff: noqa: RUF001  # the Greek letters are meant
"""A search told step by step: a sentence for each, and what is written at each node from then on."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

from ..searches import Bound, Order, Visit, narrowed
from ..tree import HIGHEST, LOWEST, MAX, Algorithm, Value, merit
from .figure import Figure, Spot, printable

_NAMES = {Algorithm.ALPHABETA: "Alpha-beta", Algorithm.MINIMAX: "Minimax", Algorithm.MAXN: "Maxⁿ"}
_WORDS = {Bound.EXACT: "", Bound.LOWER_BOUND: "at least ", Bound.UPPER_BOUND: "at most "}
_LONGEST_LINE = 24


@dataclass(frozen=True)
class Step:
    spot: Spot
    sentence: str
    leaves: int  # visited so far
    cutoff: int = 0  # its number, from 1, if this step is one


@dataclass
class Record:
    """What happens at one node. Each entry has the step from which it holds."""

    entered: int | None = None
    pruned: int | None = None
    cutoff: int = 0  # the number of the one that pruned it
    values: list[tuple[int, str]] = field(default_factory=list)
    alphas: list[tuple[int, str]] = field(default_factory=list)
    betas: list[tuple[int, str]] = field(default_factory=list)


@dataclass(frozen=True)
class _Limit:
    """Alpha or beta, and the node at which that side can make sure of it."""

    value: Value
    owner: Spot


class Story:
    def __init__(self, figure: Figure, minus: str = "-") -> None:
        self.figure = figure
        self.steps: list[Step] = []
        self.records = {spot: Record() for spot in figure.root.family()}
        self.cutoffs: list[str] = []
        self.sides = [printable(side, 40) for side in figure.tree.sides]
        self.tree = replace(figure.tree, minus=minus)
        self._show = self.tree.show
        self._prunes = figure.tree.algorithm is Algorithm.ALPHABETA
        self._leaves = 0
        self.title = self._title()
        self.summary = self._summary()

        root = figure.root
        self._say(root, "The search goes depth first, from left to right. Nothing has been looked at yet.")
        self._enter(root, figure.result, _Limit(LOWEST, root), _Limit(HIGHEST, root))
        self._say(root, " ".join(self.summary))

    def _title(self) -> str:
        order = "" if self.figure.order is Order.GIVEN else f", {self.figure.order} moves first"
        return _NAMES[self.tree.algorithm] + order + (f": {printable(self.tree.title)}" if self.tree.title else "")

    def _summary(self) -> list[str]:
        figure, result = self.figure, self.figure.result
        verdict = f"Value: {self._show(result.value)}."
        if result.path:
            verdict += f" Best line: {self._best_line()}."
        total = figure.root.leaves
        counts = f"Visited {result.leaves:,} of {counted(total, 'leaf')}"
        savers = [counted(n, word) for n, word in ((result.cutoffs, "cutoff"), (result.table_hits, "table hit")) if n]
        if savers:
            whole = "maxⁿ with no table" if self.tree.algorithm is Algorithm.MAXN else "plain minimax"
            counts += f", with {' and '.join(savers)}; {whole} visits all {total:,}"
        lines = [verdict, counts + "."]
        if figure.levels is not None:
            drawn = "the root is" if not figure.levels else f"the root and {counted(figure.levels, 'level')} are"
            lines.append(f"Only {drawn} drawn; the counts are for the whole tree.")
        return lines

    def _best_line(self) -> str:
        if self.tree.title:
            words = [printable(node.move(index), 24) for node, index in self.figure.best_line()]
        else:
            words = [spot.name for spot in self.figure.root.family() if spot.on_best_line and spot.name]
            words += ["…"] * (len(words) < len(self.figure.result.path)) + [self._show(self.figure.result.value)]
        return " → ".join(words if len(words) <= _LONGEST_LINE else [*words[:_LONGEST_LINE], "…"])

    def _say(self, spot: Spot, sentence: str, cutoff: int = 0) -> None:
        self.steps.append(Step(spot, sentence, self._leaves, cutoff))

    def _write(self, entries: list[tuple[int, str]], text: str) -> None:
        """From the step that is said next."""
        if not entries or entries[-1][1] != text:
            entries.append((len(self.steps), text))

    def _write_value(self, spot: Spot, value: Value, bound: Bound) -> None:
        sign = "" if bound is Bound.EXACT else f"{bound.value} "
        self._write(self.records[spot].values, sign + self._show(value))

    def _worth(self, visit: Visit) -> str:
        return _WORDS[visit.bound] + self._show(visit.value)

    def _enter(self, spot: Spot, visit: Visit, alpha: _Limit, beta: _Limit) -> None:
        record = self.records[spot]
        record.entered = len(self.steps)
        if spot.is_leaf:  # told in one step with what its parent makes of it
            self._leaves += 1
            return self._write_value(spot, visit.value, visit.bound)
        name = spot.name + (f", after {spot.move}," if spot.move else "")
        if visit.recalled:
            self._write_value(spot, visit.value, visit.bound)
            earlier = f"the same position as {spot.same_as.name}" if spot.same_as else "a position met before"
            enough = "" if visit.bound is Bound.EXACT else ", which is enough to rule it out"
            return self._say(spot, f"{name} is {earlier}. The table says it is worth {self._worth(visit)}{enough}.")
        window = ""
        if self._prunes:
            self._write(record.alphas, self._show(alpha.value))
            self._write(record.betas, self._show(beta.value))
            window = f", with α = {self._show(alpha.value)} and β = {self._show(beta.value)}"
        opening = f"At {name} it is the turn of {self.sides[spot.node.turn]}{window}."
        if spot.is_folded:
            self._leaves += visit.leaves
            self._write_value(spot, visit.value, visit.bound)
            below = f"The search below it visits {visit.leaves:,} of {counted(spot.leaves, 'leaf')}."
            return self._say(spot, f"{opening} {below}")
        self._say(spot, opening)
        self._try_children(spot, visit, alpha, beta)

    def _try_children(self, spot: Spot, visit: Visit, alpha: _Limit, beta: _Limit) -> None:
        record, turn = self.records[spot], spot.node.turn
        best: Visit | None = None
        for child, found in zip(spot.children, visit.below, strict=False):
            self._enter(child, found, alpha, beta)
            subject = child.name or (f"The leaf after {child.move}" if child.move else f"This leaf of {spot.name}")
            sentence = f"{subject} is worth {self._worth(found)}. {self._reaction(spot, found, best)}"
            if best is None or merit(found.value, turn) > merit(best.value, turn):
                best = found
            if self._prunes:
                low, high = narrowed(alpha.value, beta.value, found.value, turn)
                if low != alpha.value:
                    alpha, sentence = _Limit(low, spot), f"{sentence}, and α rises to {self._show(low)}"
                if high != beta.value:
                    beta, sentence = _Limit(high, spot), f"{sentence}, and β falls to {self._show(high)}"
                self._write(record.alphas, self._show(low))
                self._write(record.betas, self._show(high))
            if child is spot.children[-1]:
                self._write_value(spot, visit.value, visit.bound)
                sentence += f". No child is left, so {spot.name} is worth {self._worth(visit)}"
            elif self.tree.algorithm is Algorithm.MAXN:
                self._write_value(spot, best.value, Bound.EXACT)
            elif best.bound in (Bound.EXACT, sure := Bound.LOWER_BOUND if turn == MAX else Bound.UPPER_BOUND):
                self._write_value(spot, best.value, sure)
            self._say(child if child.is_leaf else spot, sentence + ".")
        if skipped := spot.children[len(visit.below) :]:
            self._cut(spot, visit, skipped, alpha, beta)

    def _reaction(self, spot: Spot, found: Visit, best: Visit | None) -> str:
        turn = spot.node.turn
        side = self.sides[turn]
        if self.tree.algorithm is Algorithm.MAXN:
            own = self.tree.show_score(found.value[turn])
            if best is None:
                return f"For {side} that is {own}, the best so far at {spot.name}"
            before = self.tree.show_score(best.value[turn])
            if found.value[turn] > best.value[turn]:
                return f"For {side} that is {own}, more than {before}, so {spot.name} takes it"
            return f"For {side} that is {own}, no more than {before}, so {spot.name} keeps what it has"
        if found.bound is (Bound.UPPER_BOUND if turn == MAX else Bound.LOWER_BOUND):
            return f"That is no better for {side} than what it can already get"
        if best is None or merit(found.value, turn) > merit(best.value, turn):
            return f"That is the best so far for {side} at {spot.name}"
        return f"That is no better for {side} than {self._show(best.value)}"

    def _cut(self, spot: Spot, visit: Visit, skipped: list[Spot], alpha: _Limit, beta: _Limit) -> None:
        number = len(self.cutoffs) + 1
        for child in skipped:
            for each in child.family():
                self.records[each].pruned, self.records[each].cutoff = len(self.steps), number
        if spot.node.turn == MAX:
            rival, option = "MIN", f"hold MAX to {self._show(beta.value)} at {beta.owner.name}"
        else:
            rival, option = "MAX", f"get {self._show(alpha.value)} at {alpha.owner.name}"
        leaves = sum(child.leaves for child in skipped)
        self.cutoffs.append(
            f"{spot.name} is worth {self._worth(visit)}, but {rival} can already {option} (α≥β), so {rival} need not "
            f"let play reach {spot.name}, and {counted(leaves, 'leaf')} {'is' if leaves == 1 else 'are'} pruned."
        )
        self._say(spot, f"Cutoff {number}: {self.cutoffs[-1]}", number)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun if number == 1 else 'leaves' if noun == 'leaf' else noun + 's'}"


def remark(spot: Spot) -> str:
    """What stands in for the subtree of a folded node."""
    if not spot.is_folded:
        return ""
    if spot.visit is None:
        return counted(spot.leaves, "leaf")
    if spot.visit.recalled:
        return f"same as {spot.same_as.name}" if spot.same_as else "met before"
    return f"{spot.visit.leaves:,} of {counted(spot.leaves, 'leaf')}"
