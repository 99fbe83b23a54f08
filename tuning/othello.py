"""Fits Othello's weights, starting from none, and writes games/othello/weights.bin.

    python -m tuning.othello [--seed N] [--scale SHARE] [--out FILE]

Each generation plays matches with the weights that the one before it fitted.
"""

from __future__ import annotations

import argparse
import random
import time
import zlib
from array import array
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from plyhall.bots.search import scores
from plyhall.bots.search.table import TranspositionTable
from plyhall.games.othello import Othello
from plyhall.games.othello.evaluation import DISC, FILE, STAGES, Evaluation
from plyhall.games.othello.patterns import twins
from plyhall.games.othello.position import OthelloPosition

from . import fitting, selfplay
from .fitting import Features, Prior, Vector


@dataclass(frozen=True)
class Generation:
    matches: int
    depth: int
    solved_from: int  # empty squares
    carry: float  # see `selfplay.hindsight`; the worse the evaluation, the more the result must count


GENERATIONS = (
    Generation(matches=1500, depth=1, solved_from=8, carry=1),
    *[Generation(matches=1200, depth=2, solved_from=8, carry=0.97)] * 4,
    *[Generation(matches=2500, depth=2, solved_from=9, carry=0.94)] * 2,
    Generation(matches=7000, depth=3, solved_from=10, carry=0.92),
    Generation(matches=9000, depth=3, solved_from=10, carry=0.9),
    Generation(matches=14_000, depth=3, solved_from=10, carry=0.88),
)
OPENING_PLIES = (2, 10)
MEMORY = 3  # how many generations' matches are fitted at once
SLIP = 0.05
FITTING_STEPS = 25

# A slot and its twin share one weight. These are the slots that stand for their pairs, and each slot's weight.
_KEPT, _SHARED = np.unique(np.minimum(twins(), np.arange(len(twins()))), return_inverse=True)
_FOLD = (len(_KEPT) * np.arange(STAGES)[:, None] + _SHARED).astype(np.int32).ravel()
PRIOR = Prior(ridge=3, smoothing=250, stride=len(_KEPT))

Samples = tuple[NDArray[np.int32], Vector]  # as `Features.slots`, and each sample's worth in discs


def pack(weights: Vector) -> bytes:
    """Weights in discs, as `Evaluation` reads them. The limit lets the difference of two fit in a byte."""
    stages = np.clip(np.rint(weights * DISC), -63, 63).astype(np.int8).reshape(STAGES, -1)
    return zlib.compress(np.diff(stages, axis=0, prepend=np.int8(0)).tobytes(), level=9)


def start_with(model: Evaluation) -> OthelloPosition:
    usual = Othello().position()
    assert isinstance(usual, OthelloPosition)
    return OthelloPosition(usual.discs_of(0), usual.discs_of(1), 0, model)


def slots_of(used: array[int], positions: int) -> NDArray[np.int32]:
    """`Features.slots`, from each position's `weights_used` one after another."""
    return np.ascontiguousarray(_FOLD.take(used).reshape(positions, -1).T, dtype=np.int32)


def gather(model: Evaluation, generation: Generation, chance: random.Random) -> Samples:
    no_table, endings = TranspositionTable(0), TranspositionTable(1)

    def player(position: OthelloPosition) -> tuple[int, float]:
        if position.plies_left() <= generation.solved_from:
            move, score = selfplay.minimax(position, scores.MOST_PLIES, endings)
        else:
            move, score = selfplay.minimax(position, generation.depth, no_table)
        return move, scores.margin_of(score) if scores.is_decisive(score) else score / DISC

    start = start_with(model)
    used, values = array("i"), array("d")
    for _ in range(generation.matches):
        plies = selfplay.play(start, player, chance, chance.randint(*OPENING_PLIES), SLIP).plies
        values.extend(selfplay.hindsight(plies, generation.carry))
        for ply in plies:
            used += ply.position.weights_used()
    return slots_of(used, len(values)), np.asarray(values)


def tune(generations: Sequence[Generation], seed: int) -> bytes:
    """Prints, for each generation, how well the weights so far predict its matches, which they have not seen."""
    chance = random.Random(seed)
    weights = np.zeros(STAGES * len(_KEPT))
    samples: list[Samples] = []
    print(f"{'matches':>8}{'depth':>7}{'positions':>11}{'error before':>14}{'error after':>13}{'seconds':>9}")
    for generation in generations:
        samples = [*samples, gather(Evaluation(pack(weights)), generation, chance)][-MEMORY:]
        before = _error(weights, samples[-1])
        features = Features(np.concatenate([slots for slots, _ in samples], axis=1))
        targets = np.concatenate([values for _, values in samples])
        weights = fitting.least_squares(features, targets, PRIOR, weights, FITTING_STEPS)
        sizes = f"{generation.matches:>8}{generation.depth:>7}{len(targets):>11}"
        print(f"{sizes}{before:>14.2f}{_error(weights, samples[-1]):>13.2f}{time.process_time():>9.0f}", flush=True)
    return pack(weights)


def _error(weights: Vector, samples: Samples) -> float:
    """The root mean square, in discs."""
    slots, values = samples
    return float(np.sqrt(np.mean((Features(slots).estimates(weights) - values) ** 2)))


def main() -> None:
    parser = argparse.ArgumentParser(description="Fit Othello's weights by self-play.")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--scale", type=float, default=1, help="multiplies the number of matches")
    parser.add_argument("--out", type=Path, default=FILE)
    arguments = parser.parse_args()
    generations = [replace(each, matches=max(1, round(each.matches * arguments.scale))) for each in GENERATIONS]
    arguments.out.write_bytes(tune(generations, arguments.seed))


if __name__ == "__main__":
    main()
