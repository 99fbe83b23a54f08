"""Fits the small evaluations, starting from no knowledge, and writes games/GAME/fitted.py.

    python -m tuning.linear connect4|dotsandboxes [--seed N] [--matches N] [--output FILE]

Each generation plays matches by plain minimax with the weights of the last, so the search's tricks do not alter it.
"""

from __future__ import annotations

import argparse
import math
import random
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from plyhall.bots.search.solving.exact import search_alphabeta
from plyhall.bots.search.table import TranspositionTable
from plyhall.games.connect4 import evaluation as connect4
from plyhall.games.connect4.position import Connect4Position
from plyhall.games.dotsandboxes import evaluation as dotsandboxes
from plyhall.games.dotsandboxes.grid import grid_of
from plyhall.games.dotsandboxes.position import DotsAndBoxesPosition
from plyhall.games.fast.linear import Linear
from plyhall.games.fast.position import MoveList, Position

from . import fitting, selfplay
from .fitting import Features, Prior, Vector

PRIOR = Prior(ridge=1)
ODDS = 120  # a lead at Connect Four that multiplies the odds of winning by e

Sample = tuple[list[int], float]  # a position's features, and what it turned out to be worth


def connect4_samples(model: Linear, chance: random.Random) -> list[Sample]:
    """One match. Worths are expected points."""
    no_table = TranspositionTable(0)

    def player(position: Position) -> tuple[int, float]:
        move, score = selfplay.minimax(position, 5, no_table)
        return move, math.tanh(score / ODDS / 2)

    plies = selfplay.play(Connect4Position(model), player, chance, chance.randint(2, 8), slip=0.04).plies
    return [
        (_features(ply.position, model), (1 + value) / 2)
        for ply, value in zip(plies, selfplay.hindsight(plies, carry=0.95), strict=True)
        if abs(ply.score) < 1
    ]


def dotsandboxes_samples(model: Linear, chance: random.Random) -> list[Sample]:
    """One match of plain play. Once the safe lines are gone, each position is solved for the boxes yet to be gained."""
    position = DotsAndBoxesPosition(grid_of(chance.randint(3, 5), 4), 2, model)
    moves, table, samples = MoveList(position.most_moves), TranspositionTable(1), []
    while position.has_safe_lines():
        position.plausible(moves)
        position.push(chance.choice(sorted(moves.to_list())))
    while not position.finished():
        solution = search_alphabeta(position, table)
        assert solution.proved
        samples.append((_features(position, model), float(solution.margin - position.margin())))
        position.plausible(moves)
        position.push(chance.choice(sorted(moves.to_list())))
    return samples


def _features(position: Position, model: Linear) -> list[int]:
    position.evaluate()
    return model.last_features()


@dataclass(frozen=True)
class Recipe:
    size: int
    samples: Callable[[Linear, random.Random], list[Sample]]
    fit: Callable[[Features, Vector, Prior, Vector, int], Vector]
    unit: int  # of the evaluation, for each of the fit's
    generations: int


RECIPES = {
    "connect4": Recipe(connect4.SIZE, connect4_samples, fitting.logistic, ODDS, generations=4),
    "dotsandboxes": Recipe(
        dotsandboxes.SIZE, dotsandboxes_samples, fitting.least_squares, dotsandboxes.BOX, generations=1
    ),
}


def tune(recipe: Recipe, matches: int, seed: int) -> list[int]:
    chance, weights = random.Random(seed), [0] * recipe.size
    for _ in range(recipe.generations):
        model = Linear(weights)
        rows, worths = zip(*(sample for _ in range(matches) for sample in recipe.samples(model, chance)), strict=True)
        values = np.array(rows, np.float32).T
        features = Features(np.indices(values.shape, np.int32)[0], values)
        fitted = recipe.fit(features, np.array(worths), PRIOR, np.zeros(recipe.size), 2 * recipe.size)
        weights = [round(recipe.unit * weight) for weight in fitted]
    return weights


def main() -> None:
    parser = argparse.ArgumentParser(description="Fit a small evaluation to matches against itself.")
    parser.add_argument("game", choices=RECIPES)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--matches", type=int, default=3000, help="for each generation")
    parser.add_argument("--output", type=Path)
    arguments = parser.parse_args()
    weights = tune(RECIPES[arguments.game], arguments.matches, arguments.seed)
    output = arguments.output or Path(__file__).parent.parent / "games" / arguments.game / "fitted.py"
    title = f"Written by `python -m tuning.linear {arguments.game}`. The features are described in evaluation.py."
    output.write_text(f'"""{title}"""\n\nWEIGHTS = {weights}\n')


if __name__ == "__main__":
    main()
