"""Whether a ladder's 95% intervals cover the truth 95% of the time, and whether its SPRT keeps its error rates.

    python benchmarks/calibration.py

Results are drawn from known distributions with fixed seeds, so only the timings vary between runs.
"""

from itertools import combinations
from math import log, log10, sqrt
from timeit import timeit

import numpy as np

from plyhall.ladder.elo import pair_stats
from plyhall.ladder.ratings import fit
from plyhall.ladder.sprt import Sprt

SCORES = np.linspace(0, 1, 5)
# The chances of each score of a pair between equals.
SHAPES = {
    "mixed": (0.1, 0.2, 0.4, 0.2, 0.1),
    "no draws": (0.25, 0, 0.5, 0, 0.25),
    "drawish": (0.005, 0.095, 0.8, 0.095, 0.005),
}


def true_elo(chances, model):
    mean = chances @ SCORES
    if model == "logistic":
        return 400 * log10(mean / (1 - mean))
    return 800 / log(10) * (mean - 0.5) / sqrt(2 * chances @ (SCORES - mean) ** 2)


def tilted(shape, elo, model):
    """The shape, leant to one side until it has that Elo."""
    low, high = -30.0, 30.0
    for _ in range(50):
        tilt = (low + high) / 2
        chances = np.array(shape) * np.exp(tilt * SCORES)
        chances /= chances.sum()
        low, high = (tilt, high) if true_elo(chances, model) < elo else (low, tilt)
    return chances


def pair_coverage(shape, elo, model, runs, pairs=200):
    covered = 0
    for pentanomial in np.random.default_rng(1).multinomial(pairs, tilted(shape, elo, model), runs).tolist():
        stats = pair_stats(pentanomial)
        if model == "normalised":
            covered += abs(stats.normalised_elo - elo) <= stats.normalised_error
        elif stats.elo_error is None:
            covered += (stats.elo_at_least or -np.inf) <= elo <= (stats.elo_at_most or np.inf)
        else:
            covered += abs(stats.elo - elo) <= stats.elo_error
    return covered / runs


def round_robin(elos, drawn, pairs, rng):
    """`drawn` is the share of draws between equals. Unequal players draw less."""
    results = {}
    for a, b in combinations(range(len(elos)), 2):
        score = 1 / (1 + 10 ** ((elos[b] - elos[a]) / 400))
        draw = 2 * drawn * min(score, 1 - score)
        results[a, b] = rng.multinomial(2 * pairs, [score - draw / 2, draw, 1 - score - draw / 2]).tolist()
    return results


def rating_coverage(drawn, anchored, runs, pairs=200):
    elos, rng = np.array([-250, -80, 0, 30, 300]), np.random.default_rng(2)
    covered = []
    for _ in range(runs):
        ratings = fit(round_robin(elos, drawn, pairs, rng), (0, elos[0]) if anchored else None)
        covered += [abs(each.elo - elos[player]) <= each.error for player, each in ratings.items() if each.error]
    return np.mean(covered)


def sprt_errors(sprt, shape, truth, runs):
    """The share of wrong verdicts when `truth` holds and the test is applied after each pair, and the mean pairs."""
    chances, rng = tilted(shape, sprt.elo0 if truth == "H0" else sprt.elo1, sprt.model), np.random.default_rng(3)
    wrong = pairs = 0
    edges = chances.cumsum()[:-1]
    for _ in range(runs):
        pentanomial, verdict = [0] * 5, None
        while verdict is None:
            pentanomial[edges.searchsorted(rng.random())] += 1
            verdict = sprt.verdict(sprt.llr(pentanomial))
        wrong += verdict != truth
        pairs += sum(pentanomial)
    return wrong / runs, pairs / runs


def main():
    print("Coverage at 200 pairs")
    for name, shape in SHAPES.items():
        for model in ("logistic", "normalised"):
            rates = [f"{pair_coverage(shape, elo, model, 10_000):.1%} at {elo}" for elo in (0, 50, 150, 300)]
            print(f"  pair_stats, {name}, {model}: {', '.join(rates)} Elo")
    for drawn in (0, 0.4, 0.8):
        free, anchored = (rating_coverage(drawn, anchored, 1000) for anchored in (False, True))
        print(f"  fit, {drawn:.0%} drawn: {free:.1%} about the mean, {anchored:.1%} about an anchor")

    print("Wrong verdicts in 1,000 tests, at alpha = beta = 5%")
    for name, shape in SHAPES.items():
        for sprt in (Sprt(0, 100), Sprt(0, 70, "logistic")):
            rates = [(truth, *sprt_errors(sprt, shape, truth, 1000)) for truth in ("H0", "H1")]
            cells = [f"{wrong:.1%} under {truth} ({pairs:.0f} pairs)" for truth, wrong, pairs in rates]
            print(f"  {name}, {sprt.model} {sprt.elo0} to {sprt.elo1}: {', '.join(cells)}")

    print("Time for one call")
    pentanomial, rng = [34, 54, 63, 64, 75], np.random.default_rng(4)
    results = round_robin(rng.normal(0, 300, 30), 0.4, 20, rng)
    for name, call in {
        "pair_stats": lambda: pair_stats(pentanomial),
        "llr": lambda: Sprt(0, 5).llr(pentanomial),
        "fit, 30 players": lambda: fit(results),
    }.items():
        print(f"  {name}: {timeit(call, number=200) / 200 * 1e6:.0f} µs")


if __name__ == "__main__":
    main()
