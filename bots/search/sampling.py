"""Thins out a roll that has too many outcomes to search."""

from typing import Final

from ...games.fast.vector import Roll

FEWEST_SAMPLES: Final = 36  # so that two dice are never sampled
_GOLDEN: Final = 0.6180339887498949


def sample(roll: Roll, depth: int) -> bool:
    """Put a sample in place of the outcomes, if they are too many for this depth. Returns whether it did.

    The outcomes are laid end to end by their probabilities, and one is taken from each of so many equal stretches.
    Every roll is sampled at the same points, so that rival moves meet the same luck. The points are unevenly spaced, so
    that they do not fall into step with a pattern in the outcomes. Each ply of depth doubles them.
    """
    outcomes = roll.outcomes
    samples = max(FEWEST_SAMPLES, 1 << min(depth, 30))
    if outcomes.count <= samples:
        return False
    kept = taken = 0
    end, offset = 0.0, 0.5
    for index in range(outcomes.count):
        end += roll.probabilities[index]
        before = taken
        while taken < samples and (taken + offset < end * samples or index == outcomes.count - 1):
            taken += 1
            offset += _GOLDEN - (offset + _GOLDEN >= 1)
        if taken > before:
            outcomes.moves[kept] = outcomes.moves[index]
            roll.probabilities[kept] = float(taken - before) / samples
            kept += 1
    outcomes.count = kept
    return True
