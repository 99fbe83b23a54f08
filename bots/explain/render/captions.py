# ruff: noqa: RUF001  # the Greek letters are meant
"""A search told step by step: a caption for each step, and what is written at each node from then on."""

from dataclasses import dataclass, field, replace

from ....games.text import counted
from ..chance import Average
from ..searches import Order, Visit, narrowed, sure_bound
from ..tree import CHANCE, HIGHEST, LOWEST, MAX, MIN, Algorithm, Bound, Node, Value, score_for, value_of
from .figure import LONGEST_MOVE, DrawnNode, Figure, printable
from .sums import bound_sum, threshold_sum, weighted_sum

_NAMES = {Algorithm.ALPHABETA: "Alpha-beta", Algorithm.MAXN: "Maxⁿ"}  # the others are only capitalised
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
    lows: Timeline = field(default_factory=dict)  # the bounds on a chance node's average
    highs: Timeline = field(default_factory=dict)

    def notes(self) -> dict[str, Timeline]:
        """Return what is written beside the node, by its label."""
        labelled = {"α": self.alphas, "β": self.betas, "at least": self.lows, "at most": self.highs}
        return {label: timeline for label, timeline in labelled.items() if timeline}


@dataclass(frozen=True)
class _Guarantee:
    """Alpha or beta, and the name of the node at which that side can make sure of it."""

    value: Value
    at: str
    reason: str = ""  # why no value past it matters, if a chance node set it and no side can make sure of it


class Narration:
    """Goes through a figure in the order of its search, and words each step. A step is an index into `captions`."""

    def __init__(self, figure: Figure, minus: str = "-") -> None:
        self.figure = figure
        self.tree = tree = replace(figure.tree, minus=minus)
        self.sides = {turn: printable(side, _LONGEST_SIDE) for turn, side in enumerate(tree.sides)}
        if tree.has_chance:
            self.sides[CHANCE] = "Chance"
        order = "" if figure.order is Order.GIVEN else f", {figure.order} moves first"
        name = _NAMES.get(tree.algorithm, tree.algorithm.capitalize())
        self.title = name + order + (f": {printable(tree.game_title)}" if tree.game_title else "")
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
            plain = "plain expectiminimax" if self.tree.has_chance else "plain minimax"
            whole = "maxⁿ with no table" if self.tree.algorithm is Algorithm.MAXN else plain
            counts += f", with {' and '.join(savers)}; {whole} visits all {total:,}"
        sentences = [verdict, f"{counts}."]
        if self.tree.about_bounds:
            sentences.append(self.tree.about_bounds.replace(" -", f" {self.tree.minus}"))
        if levels is None:
            return sentences
        drawn = f"the root and {counted(levels, 'level')} are" if levels else "the root is"
        return [*sentences, f"Only {drawn} drawn; the counts are for the whole tree."]

    def _best_line(self) -> str:
        result = self.figure.result
        words = [printable(move, LONGEST_MOVE) for move in self.tree.root.moves_along(result.path)]
        ends_in_chance = self.tree.has_chance and self._end_of_best_line().turn == CHANCE
        if not words:  # a typed tree has no moves, so its line is told by its nodes
            words = [drawn.name for drawn in self.figure.root.subtree() if drawn.on_best_line and drawn.name]
            if len(words) < len(result.path) + ends_in_chance:
                words.append("…")
            if not ends_in_chance:
                words.append(self._show(result.value))
        line = " → ".join(words if len(words) <= _LONGEST_LINE else [*words[:_LONGEST_LINE], "…"])
        return f"{line}, and then chance decides" if ends_in_chance else line

    def _end_of_best_line(self) -> Node:
        node = self.tree.root
        for index in self.figure.result.path:
            node = node.child(index)
        return node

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
        is_probed = drawn in self.histories
        history = self.histories.setdefault(drawn, NodeHistory(reached=len(self.captions)))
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
        turn = drawn.node.turn
        opening = f"At {name} chance decides" if turn == CHANCE else f"At {name} it is the turn of {self.sides[turn]}"
        if is_probed:
            opening = f"The search of {drawn.name} goes on from its probe"
        if self.tree.bounds if turn == CHANCE else self.tree.algorithm.prunes:
            self._write(history.alphas, alpha.value)
            self._write(history.betas, beta.value)
            opening += f", with α = {self._show(alpha.value)} and β = {self._show(beta.value)}"
        if drawn.is_folded:
            self._say(drawn, f"{opening}. The search below it visits {visit.leaves:,} of {_leaves(drawn.leaves)}.")
        elif turn == CHANCE and self.tree.bounds:
            self._bound_outcomes(drawn, visit, alpha, beta, Average(drawn.node.odds, self.tree.bounds), opening)
        elif turn == CHANCE:
            self._say(drawn, f"{opening}, so it is worth the average of its outcomes.")
            self._average_outcomes(drawn, visit)
        else:
            self._say(drawn, f"{opening}.")
            self._try_children(drawn, visit, alpha, beta)

    def _try_children(self, drawn: DrawnNode, visit: Visit, alpha: _Guarantee, beta: _Guarantee) -> None:
        history, turn = self.histories[drawn], drawn.node.turn
        best: Visit | None = None
        for child, found in zip(drawn.children, visit.children, strict=False):
            if child not in self.histories:  # or else a probe has searched it
                self._enter(child, found, alpha, beta)
            comparison = self._comparison(drawn, found, best, alpha if turn == MAX else beta)
            sentence = f"{_subject(child, drawn)} is worth {self._worth(found)}. {comparison}"
            if best is None or score_for(turn, found.value) > score_for(turn, best.value):
                best = found
            if self.tree.algorithm.prunes:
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
            pruned = _pruned(drawn.children[len(visit.children) :])
            self._cut(drawn, visit, self._worth(visit), beta if turn == MAX else alpha, pruned)

    def _comparison(self, parent: DrawnNode, found: Visit, best: Visit | None, has: _Guarantee) -> str:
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
            if has.reason:
                return f"That is too {'low' if turn == MAX else 'high'} to matter"
            return f"That is no better for {side} than what it can already get"
        if best is None or is_better:
            return f"That is the best so far for {side} at {parent.name}"
        return f"That is no better for {side} than {self._show(best.value)}"

    def _average_outcomes(self, drawn: DrawnNode, visit: Visit) -> None:
        for child, look in zip(drawn.children, visit.looks, strict=True):
            self._enter(child, look.found, _Guarantee(LOWEST, drawn.name), _Guarantee(HIGHEST, drawn.name))
            sentence = f"{_subject(child, drawn)} is worth {self._worth(look.found)}, with probability {child.odds}."
            if child is drawn.children[-1]:
                self._write(self.histories[drawn].values, visit.value)
                terms = weighted_sum(self.tree, drawn.node.odds, [each.found.value for each in visit.looks])
                sentence += f" No outcome is left, so {drawn.name} is worth {terms} = {self._worth(visit)}."
            self._say(child if child.is_leaf else drawn, sentence)

    def _bound_outcomes(
        self, drawn: DrawnNode, visit: Visit, alpha: _Guarantee, beta: _Guarantee, average: Average, opening: str
    ) -> None:
        """Tell Star1 and Star2, by learning of each outcome what the search did."""
        self._say(drawn, f"{opening}. Its average is {self._write_average(drawn, average)}.")
        finished = {look.index for look in visit.looks if not look.is_probe}
        unfinished = [child for index, child in enumerate(drawn.children) if index not in finished]
        side = MAX if visit.bound is Bound.UPPER else MIN  # whose best case is not good enough
        probes: dict[int, Visit] = {}
        for look in visit.looks:
            child = drawn.children[look.index]
            window = self._window_of(drawn, look.index, average, alpha, beta)
            if look.is_probe:
                probes[look.index] = look.found
                self._probe(child, look.found, *window)
            else:
                if child.is_folded and look.index in probes:  # its count has those of its probe
                    self._leaves -= probes[look.index].leaves
                self._enter(child, look.found, *window)
            average.learn(look.index, look.found.value, look.found.bound)
            sentence = f"{_subject(child, drawn)} is worth {self._worth(look.found)}, with probability {child.odds}."
            between = self._write_average(drawn, average)
            if look is visit.looks[-1] and not unfinished:
                self._write(self.histories[drawn].values, visit.value, visit.bound)
                sentence += f" No outcome is left, so {drawn.name} is worth {self._sum(visit, average, side)}."
            else:
                sentence += f" So the average at {drawn.name} is {between}."
            self._say(child if child.is_leaf else drawn, sentence)
        if unfinished:
            self._write(self.histories[drawn].values, visit.value, visit.bound)
            pruned = f"the rest of {drawn.name} is pruned" if probes.keys() - finished else _pruned(unfinished)
            worth = f"{self._sum(visit, average, side)} whatever is still unseen"
            self._cut(drawn, visit, worth, alpha if side == MAX else beta, pruned)

    def _write_average(self, drawn: DrawnNode, average: Average) -> str:
        """Show the bounds on a chance node's average, and return them in words."""
        low, high = value_of(average.low), value_of(average.high)
        self._write(self.histories[drawn].lows, low)
        self._write(self.histories[drawn].highs, high)
        return f"between {self._show(low)} and {self._show(high)}"

    def _sum(self, visit: Visit, average: Average, side: int) -> str:
        return f"{_WORDS[visit.bound]}{bound_sum(self.tree, average, side)} = {self._show(visit.value)}"

    def _window_of(
        self, drawn: DrawnNode, index: int, average: Average, alpha: _Guarantee, beta: _Guarantee
    ) -> list[_Guarantee]:
        """Work out an outcome's alpha and beta. Each has a step of its own, unless it is just a bound on all values."""
        child, others, window = drawn.children[index], average.others(index), []
        for side, value in enumerate(average.window(index, alpha.value, beta.value)):
            if value == value_of(average.bounds[side]):
                window.append(_Guarantee(value, drawn.name, f"no value is {'lower' if side == MAX else 'higher'}"))
                continue
            more, most, target, rest = (
                ("more", "most", alpha, others.high) if side == MAX else ("less", "least", beta, others.low)
            )
            reason = f"it takes {more} than {self._show(value)} for the average at {drawn.name} to matter"
            window.append(_Guarantee(value, drawn.name, reason))
            if not child.is_leaf:
                self._say(
                    drawn,
                    f"The other outcomes add at {most} {self._show(value_of(rest))}. So for {drawn.name} to be worth "
                    f"{more} than {self._show(target.value)}, {child.name} must be worth {more} than "
                    f"{threshold_sum(self.tree, target.value, rest, child.odds)} = {self._show(value)}.",
                )
        return window

    def _probe(self, drawn: DrawnNode, probe: Visit, alpha: _Guarantee, beta: _Guarantee) -> None:
        history = self.histories[drawn] = NodeHistory(reached=len(self.captions))
        self._write(history.alphas, alpha.value)
        self._write(history.betas, beta.value)
        side = self.sides[drawn.node.turn]
        self._say(drawn, f"Star2 probes {drawn.name}: it searches only the first choice that {side} has there.")
        if drawn.is_folded:
            self._leaves += probe.leaves
        else:
            child, first = drawn.children[0], probe.children[0]
            self._enter(child, first, alpha, beta)
            tells = first.bound in (Bound.EXACT, probe.bound)
            verdict = f"{side} can do no worse than that" if tells else f"That makes {side} sure of nothing"
            self._say(child, f"{_subject(child, drawn)} is worth {self._worth(first)}. {verdict} at {drawn.name}.")
        self._write(history.values, probe.value, probe.bound)

    def _cut(self, drawn: DrawnNode, visit: Visit, worth: str, rival_has: _Guarantee, pruned: str) -> None:
        number = len(self.cutoffs) + 1
        for each in drawn.subtree():
            self.histories.setdefault(each, NodeHistory(len(self.captions), number))
        if rival_has.reason:
            self.cutoffs.append(f"{drawn.name} is worth {worth}, and {rival_has.reason}, so {pruned}.")
        else:
            rival, can = ("MIN", "hold MAX to") if visit.bound is Bound.LOWER else ("MAX", "get")
            test = "" if drawn.node.turn == CHANCE else " (α≥β)"
            self.cutoffs.append(
                f"{drawn.name} is worth {worth}, but {rival} can already {can} {self._show(rival_has.value)} "
                f"at {rival_has.at}{test}, so {rival} need not let play reach {drawn.name}, and {pruned}."
            )
        self._say(drawn, f"Cutoff {number}: {self.cutoffs[-1]}", number)


def _subject(child: DrawnNode, parent: DrawnNode) -> str:
    return child.name or (f"The leaf after {child.move}" if child.move else f"This leaf of {parent.name}")


def _pruned(children: list[DrawnNode]) -> str:
    return f"{counted(sum(child.leaves for child in children), 'leaf is', 'leaves are')} pruned"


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
