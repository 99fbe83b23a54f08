"""Measures the handicaps of bots/levels.py against one another, and picks four in even steps to full strength.

    python -m benchmarks.levels [GAME]... [--pairs 150]

Each handicap plays the next, since a match between players far apart says little. The dearest play fewer pairs.
Full strength, a second a move, is too dear to measure so. It is taken to be as far above the top handicap as that is
above the third from the top, which has a ninth of its nodes.
"""

import argparse
import math
from collections import Counter
from itertools import accumulate, combinations, islice, pairwise

from plyhall.bots.levels import HANDICAPS
from plyhall.games import builtin_names, load_game
from plyhall.ladder.elo import pair_stats
from tuning.trial import Side, pairs


def gap(start, lower, upper, most_pairs):
    """The Elo between two handicaps, and its error."""
    count = min(most_pairs, math.ceil(most_pairs * 8000 / (upper.nodes or 1)))
    decided = math.inf if lower.random_move_percent else 3 * start.clear_lead  # a random move can throw any lead away
    sides = (
        Side(start.position(), each.nodes, depth=each.depth, slip=each.random_move_percent) for each in (upper, lower)
    )
    seen = Counter(islice(pairs(*sides, start.opening_plies, seed=1, decided=decided), count))
    stats = pair_stats([seen[half_points] for half_points in range(5)])
    if len(seen) == 1:  # every pair was even, or every one was swept
        return (0 if seen[2] else stats.elo_at_least), 0
    return stats.elo, stats.elo_error


def report(game, most_pairs):
    start = load_game(game).start()
    gaps, errors = zip(*(gap(start, *handicaps, most_pairs) for handicaps in pairwise(HANDICAPS)), strict=True)
    heights = [0, *accumulate(gaps)]
    full = 2 * heights[-1] - heights[-3]
    choices = [(0, *rest) for rest in combinations(range(1, len(HANDICAPS)), 3)]
    places = min(choices, key=lambda each: sum((b - a) ** 2 for a, b in pairwise([*(heights[i] for i in each), full])))
    steps = [f"{heights[b] - heights[a]:.0f} ± {math.hypot(*errors[a:b]):.0f}" for a, b in pairwise(places)]
    print(f"{game}: the handicaps stand at {', '.join(f'{height:.0f}' for height in heights)}")
    print(
        f"  places {places}, with steps of {', '.join(steps)} and about {full - heights[places[3]]:.0f}",
        flush=True,
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Measure the levels of the house bots.")
    parser.add_argument("games", nargs="*", default=builtin_names(), metavar="GAME")
    parser.add_argument("--pairs", type=int, default=150)
    arguments = parser.parse_args()
    for name in arguments.games:
        report(name, arguments.pairs)
