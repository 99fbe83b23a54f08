"""What pruning at a chance node rests on: bounds on every value, and from them, bounds on an unfinished average."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from fractions import Fraction

from .tree import HIGHEST, LOWEST, Algorithm, BadTree, Bound, Bounds, Node, Tree, Value, number_in, rounded, value_of


class Average:
    """The least and the most that a chance node can be worth, given what is known so far of each outcome."""

    def __init__(self, odds: Sequence[Fraction], bounds: Bounds) -> None:
        self.odds, self.bounds = odds, bounds
        self.lows, self.highs = [bounds.low] * len(odds), [bounds.high] * len(odds)
        self.low, self.high = bounds

    def learn(self, index: int, value: Value, bound: Bound) -> None:
        number = number_in(value)
        if bound is not Bound.UPPER and number > self.lows[index]:
            self.low += self.odds[index] * (number - self.lows[index])
            self.lows[index] = number
        if bound is not Bound.LOWER and number < self.highs[index]:
            self.high += self.odds[index] * (number - self.highs[index])
            self.highs[index] = number

    def others(self, index: int) -> Bounds:
        """Return the least and the most that the other outcomes add to the average."""
        odds = self.odds[index]
        return Bounds(self.low - odds * self.lows[index], self.high - odds * self.highs[index])

    def window(self, index: int, alpha: Value, beta: Value) -> tuple[Value, Value]:
        """Return the values between which one outcome must lie, for the average to have a chance of (alpha, beta).

        It only narrows as more is learnt, so what was found in an earlier window serves in a later one.
        """
        (low, high), others = self.bounds, self.others(index)
        if alpha != LOWEST:
            low = max(low, (number_in(alpha) - others.high) / self.odds[index])
        if beta != HIGHEST:
            high = min(high, (number_in(beta) - others.low) / self.odds[index])
        return value_of(low), value_of(high)

    def outside(self, alpha: Value, beta: Value) -> tuple[Value, Bound] | None:
        """Return a bound that puts the average outside the window, if one is known."""
        if value_of(self.high) <= alpha:
            return value_of(self.high), Bound.UPPER
        return (value_of(self.low), Bound.LOWER) if value_of(self.low) >= beta else None


def average_of(odds: Sequence[Fraction], values: Sequence[Value]) -> Value:
    """Return the expected value, in max^n for each seat."""
    seats = range(len(values[0]))
    return tuple((0, sum(p * value[seat][1] for p, value in zip(odds, values, strict=True))) for seat in seats)


def fitted(tree: Tree, given: Bounds | None, max_utility: Fraction | None = None) -> Tree:
    """Settle which form of its algorithm searches the tree, and within which bounds.

    One leaf outside the bounds could make a cutoff wrong, so they are checked against every leaf.
    """
    if given and not tree.has_chance:
        raise BadTree("--bounds is for pruning at chance nodes, and this tree has none")
    if given and tree.algorithm is Algorithm.MAXN:
        raise BadTree("--bounds is for pruning at chance nodes, and maxn prunes nothing")
    if tree.algorithm in (Algorithm.MINIMAX, Algorithm.EXPECTIMINIMAX):
        return replace(tree, algorithm=Algorithm.EXPECTIMINIMAX if tree.has_chance else Algorithm.MINIMAX)
    if tree.algorithm not in (Algorithm.STAR1, Algorithm.STAR2):
        return tree
    if not tree.has_chance:
        return replace(tree, algorithm=Algorithm.ALPHABETA)
    if tree.game_title and not given and not max_utility:
        return _unbounded(tree, "the game has no max_utility to bound its values")
    leaves = _range_of(tree.root, {})
    if given:
        if not given.holds(leaves):
            raise BadTree(f"--bounds must hold every leaf, and the leaves go from {_span(leaves)}")
        return _bounded(tree, given, "as given")
    if max_utility:
        if (bounds := Bounds(-max_utility, max_utility)).holds(leaves):
            return _bounded(tree, bounds, "by the game's greatest utility")
        return _unbounded(tree, f"the leaves go from {_span(leaves)}, beyond the utilities of {_span(bounds)}")
    if leaves.low == leaves.high:
        return _unbounded(tree, "equal leaves give no range of values")
    return _bounded(tree, leaves, "the lowest and the highest leaf")


def _bounded(tree: Tree, bounds: Bounds, source: str) -> Tree:
    return replace(tree, bounds=bounds, about_bounds=f"Values go from {_span(bounds)}, {source}.")


def _unbounded(tree: Tree, why: str) -> Tree:
    return replace(tree, algorithm=Algorithm.ALPHABETA, about_bounds=f"Nothing is pruned at chance nodes, since {why}.")


def _span(bounds: Bounds) -> str:
    return f"{rounded(bounds.low)} to {rounded(bounds.high)}"


def _range_of(node: Node, known: dict[Hashable, Bounds]) -> Bounds:
    if not node.width:
        number = number_in(node.value())
        return Bounds(number, number)
    if (key := node.key()) not in known:
        lows, highs = zip(*[_range_of(node.child(index), known) for index in range(node.width)], strict=True)
        known[key] = Bounds(min(lows), max(highs))
    return known[key]
