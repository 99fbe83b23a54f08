"""Fits the chess evaluation, starting from reasoned weights: `python -m tuning.chess`.

Each generation plays matches with the weights of the last, and is fitted to what its positions turned out to be worth.
"""

from __future__ import annotations

import argparse
import math
import random
import textwrap
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike, NDArray

from plyhall.bots.search import scores
from plyhall.bots.search.alphabeta import Mode, Search
from plyhall.bots.search.table import TranspositionTable
from plyhall.games.chess.evaluation.weights import TERMS, Weights
from plyhall.games.chess.position import ChessPosition

from . import fitting, selfplay
from .fitting import Features, Prior, Vector

OUTPUT = Path(__file__).parent.parent / "games/chess/evaluation/fitted.py"
SIZE = sum(map(len, TERMS.values()))

GENERATIONS = (1000, 3000, 6000, 14000)  # the matches in each
BATCH = 250  # matches that one process plays from one seed
REMEMBERED = 2  # generations in a fit
NODES = 250  # after which a move's search begins no new depth
OPENING_PLIES = 8
MOST_PLIES = 240
SLIP = 0.02
CARRY = 0.92
CENTIPAWNS = 170  # a lead that multiplies the odds of winning by e
DECIDED = 800  # a match teaches nothing after such a score
MOST_FEATURES = 68  # of a sample. Few positions have more, and all would be padded to their number.
PRIOR = Prior(ridge=60)  # towards the reasoned weights

GONE = np.arange(6)  # the ranks that a pawn has gone
# By term: in the opening, and in the ending.
GUESSES: dict[str, tuple[ArrayLike, ArrayLike]] = {
    "material": ((80, 330, 340, 470, 970), (110, 320, 335, 560, 1030)),
    "tempo": (12, 6),
    "mobility": ((5, 5, 2, 1), (4, 4, 4, 3)),
    "bishop_pair": (28, 48),
    "rook_file": ((26, 12), (10, 6)),
    "doubled": (-10, -18),
    "isolated": (-8, -10),
    "guarded": (3 * GONE + 2, 2 * GONE),
    "abreast": (GONE**2 + 3, GONE**2),
    "passed": (2 * GONE**2, 4 * GONE**2),
    "passed_may_run": (0, 2 * GONE**2),
    "passed_own_king": (0, -3 * GONE),
    "passed_other_king": (0, 5 * GONE),
    "unstoppable": (0, 200),
    "shelter": ((10, 20, 8, -5, -15) * 2, 0),
    "siege": ((0, 0, 2, 4, 6, 0, 2, 6, 10, 14), 0),
    "safe_check": ((10, 10, 10, 0, 40, 20, 40, 20), 5),
    "pawn_threat": (40, 30),
    "minor_threat": ((5, 20, 20, 35, 30) * 2, 15),
    "hanging": (10, 15),
}


@dataclass(frozen=True)
class Samples:
    """A row for each position, from the side of its mover."""

    counts: NDArray[np.int8]  # of each weight
    shares: NDArray[np.float32]  # of the opening and the ending
    results: Vector  # the expected points


def by_term(centipawns: Vector) -> list[dict[str, list[int]]]:
    """The opening's worths and the ending's, which are the two halves of the vector."""
    return [
        {name: [round(half[index]) for index in run] for name, run in TERMS.items()}
        for half in (centipawns[:SIZE], centipawns[SIZE:])
    ]


def start_with(weights: Weights) -> ChessPosition:
    position = ChessPosition(0, weights)
    letters = "RNBQKBNR" + "P" * 8 + "." * 32 + "p" * 8 + "rnbqkbnr"
    position.set_up(letters, 0, sum(1 << square for square in (0, 7, 56, 63)), 0, 0, 0)
    return position


def gather(centipawns: Vector, matches: int, seed: str) -> Samples:
    """The undecided positions in which the evaluation could stand: no check, and a quiet best move."""
    start, table, chance = start_with(Weights(*by_term(centipawns))), TranspositionTable(1), random.Random(seed)

    def player(position: ChessPosition) -> tuple[int, float]:
        tree = Search(position, table, Mode.FULL, lambda nodes: 1 << 30)
        for depth in range(1, 20):
            score = tree.run(depth, -scores.INFINITE, scores.INFINITE)
            if tree.nodes >= NODES:
                break
        quiet.append(position.quiet(tree.best_move) and not position.threatened())
        return tree.best_move, expectation(score)

    counts, shares, results = [], [], []
    for _ in range(matches):
        quiet: list[bool] = []
        table.clear()
        plies = selfplay.play(start, player, chance, OPENING_PLIES, SLIP, MOST_PLIES, expectation(DECIDED)).plies
        for ply, value, calm in zip(plies, selfplay.hindsight(plies, CARRY), quiet, strict=True):
            if not calm or has_bare_king(ply.position):
                continue
            counted, opening, ending = ply.position.evaluator.trace(ply.position)
            counts.append(np.frombuffer(counted, np.int32).astype(np.int8))
            shares.append((opening, ending))
            results.append((1 + value) / 2)
    return Samples(np.array(counts), np.array(shares, np.float32), np.array(results))


def expectation(score: int) -> float:
    """From -1 for a sure loss to 1 for a sure win."""
    return math.tanh(score / CENTIPAWNS / 2)


def has_bare_king(position: ChessPosition) -> bool:
    """There the evaluation adds a term that is not fitted."""
    men = position.letters().replace(".", "")
    return sum(map(str.isupper, men)) in (1, len(men) - 1)


def fit(batches: Sequence[Samples], start: Vector, rounds: int = 2, steps: int = 20) -> Vector:
    """Weights in centipawns, the opening's and then the ending's."""
    slots, values, results = [], [], []
    for samples in batches:
        kept = np.count_nonzero(samples.counts, axis=1) <= MOST_FEATURES
        counts, shares = samples.counts[kept], samples.shares[kept]
        order = np.argsort(counts == 0, axis=1, kind="stable")[:, :MOST_FEATURES].astype(np.int32)
        present = np.take_along_axis(counts, order, axis=1)
        slots.append(np.vstack([order.T, order.T + SIZE]))
        values.append(np.vstack([present.T * shares[:, 0], present.T * shares[:, 1]]))
        results.append(samples.results[kept])
    features, centre = Features(np.hstack(slots), np.hstack(values)), reasoned()
    # The prior pulls towards 0. So what is fitted is the change from the reasoned weights, whose own estimate
    # is one more feature.
    given = features.estimates(centre / CENTIPAWNS).astype(np.float32)
    features = Features(
        np.ascontiguousarray(np.vstack([features.slots, np.full(len(given), 2 * SIZE, np.int32)])),
        np.ascontiguousarray(np.vstack([np.hstack(values), given])),
    )
    change = np.append((start - centre) / CENTIPAWNS, 1)
    change = fitting.logistic(features, np.concatenate(results), PRIOR, change, steps, rounds)
    centipawns: Vector = change[-1] * centre + CENTIPAWNS * change[:-1]
    return centipawns


def source(centipawns: Vector) -> str:
    lines = ['"""Written by `python -m tuning.chess`. The terms are described in weights.py."""', "", "# fmt: off"]
    for title, terms in zip(("OPENING", "ENDING"), by_term(centipawns), strict=True):
        lines.append(f"{title} = {{")
        for name, worths in terms.items():
            lines += textwrap.wrap(f'"{name}": {worths},', 120, initial_indent=" " * 4, subsequent_indent=" " * 8)
        lines.append("}")
    return "\n".join(lines) + "\n"


def reasoned() -> Vector:
    """What a player would guess. It starts the first generation, and holds the weights that few positions speak for."""
    opening, ending = np.zeros(SIZE), np.zeros(SIZE)
    for name, (early, late) in GUESSES.items():
        opening[TERMS[name]], ending[TERMS[name]] = early, late
    ranks, files = np.divmod(np.arange(32), 4)
    central = files + np.minimum(ranks, 7 - ranks) - 3
    pawn = 11 * (files == 3) * np.clip(ranks - 1, 0, 2)
    king = 28 * (files < 3) - 22 * np.minimum(ranks, 4)
    home = 12 * (ranks == 0)
    opening[TERMS["placement"]] = np.concatenate(
        [pawn, 8 * central - home, 3 * central - home, 3 * files, central, king]
    )
    ending[TERMS["placement"]] = np.concatenate([4 * ranks - 4, *(each * central for each in (6, 3, 0, 4, 10))])
    return np.concatenate([opening, ending])


def main() -> None:
    parser = argparse.ArgumentParser(description="Fit the chess evaluation to matches against itself.")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--matches", type=int, nargs="+", default=GENERATIONS, help="for each generation")
    parser.add_argument("--output", type=Path, default=OUTPUT)
    arguments = parser.parse_args()
    centipawns = reasoned()
    generations: list[list[Samples]] = []
    with ProcessPoolExecutor() as pool:
        for number, matches in enumerate(arguments.matches):
            batches = [
                pool.submit(gather, centipawns, min(BATCH, matches - first), f"{arguments.seed} {number} {first}")
                for first in range(0, matches, BATCH)
            ]
            generations = [*generations, [batch.result() for batch in batches]][-REMEMBERED:]
            centipawns = fit([samples for generation in generations for samples in generation], centipawns)
            arguments.output.write_text(source(centipawns))
            print(f"{matches} matches gave {sum(len(each.results) for each in generations[-1])} positions", flush=True)


if __name__ == "__main__":
    main()
