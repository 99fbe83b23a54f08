"""Probabilities, and the sums at a chance node, written out as on a blackboard."""

import math
from collections.abc import Sequence
from fractions import Fraction

from ..chance import Average
from ..tree import MAX, Tree, Value, number_in, rounded, value_of

_LARGEST_DENOMINATOR = 1296  # that of four dice
_MOST_TERMS = 7


def odds_texts(odds: Sequence[Fraction]) -> list[str]:
    """Write one node's probabilities alike: as decimals if two places are enough, or else as fractions if short."""
    simple = [each.limit_denominator(_LARGEST_DENOMINATOR) for each in odds]  # a game's 1 / 6 is not quite a sixth
    if all(map(math.isclose, simple, odds)) and any(100 % each.denominator for each in simple):
        return list(map(str, simple))
    return list(map(rounded, odds))


def weighted_sum(tree: Tree, odds: Sequence[Fraction], values: Sequence[Value]) -> str:
    """Write the terms of an average. Where the last of `odds` have no value, they are given the last value."""
    merged = [*odds[: len(values) - 1], sum(odds[len(values) - 1 :], Fraction())]
    texts = odds_texts([*odds, merged[-1]])
    texts[len(values) - 1 :] = texts[-1:]
    terms = [f"{p} × {_operand(tree, value)}" for p, value in zip(texts, values, strict=True)]
    return " + ".join(terms if len(terms) <= _MOST_TERMS else [*terms[: _MOST_TERMS - 2], "…", terms[-1]])


def bound_sum(tree: Tree, average: Average, side: int) -> str:
    """Write the average that is best for `side`, with one term for the last outcomes, of which nothing is known."""
    numbers, extreme = (average.highs, average.bounds.high) if side == MAX else (average.lows, average.bounds.low)
    known = max((index + 1 for index, number in enumerate(numbers) if number != extreme), default=0)
    return weighted_sum(tree, average.odds, [value_of(number) for number in numbers[: known + 1]])


def threshold_sum(tree: Tree, target: Value, others: Fraction, odds: str) -> str:
    """Write what one outcome must be worth to bring the average to `target`, if the others add so much."""
    divisor = f"({odds})" if "/" in odds else odds
    return f"({tree.show(target)} {tree.minus} {_operand(tree, value_of(others))}) ÷ {divisor}"


def _operand(tree: Tree, value: Value) -> str:
    text = tree.show(value)
    return f"({text})" if number_in(value) < 0 and not text.startswith("(") else text
