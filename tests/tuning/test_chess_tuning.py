import random

import numpy as np
import pytest

from plyhall.games.chess.evaluation.weights import TERMS, Weights
from plyhall.games.fast.position import legal_moves
from tuning import chess


def estimates(counts, shares, centipawns):
    return (counts @ centipawns.reshape(2, -1).T * shares).sum(axis=-1)


def test_the_traced_features_add_up_to_the_evaluation():
    chance = random.Random(1)
    centipawns = np.array([chance.randint(-50, 50) for _ in range(2 * chess.SIZE)])
    for _ in range(10):
        position = chess.start_with(Weights(*chess.by_term(centipawns)))
        while not position.finished() and not chess.has_bare_king(position):
            score = position.evaluate()
            counts, *shares = position.evaluator.trace(position)
            assert estimates(np.array(counts), shares, centipawns) == pytest.approx(score, abs=1)
            position.push(chance.choice(list(legal_moves(position).values())))


def test_a_seed_decides_the_samples():
    first, again, other = (chess.gather(chess.reasoned(), 1, seed) for seed in "aab")
    assert np.array_equal(first.counts, again.counts)
    assert np.array_equal(first.results, again.results)
    assert not np.array_equal(first.results, other.results)


@pytest.mark.slow
def test_the_fit_finds_a_weight_that_the_results_were_made_with():
    samples, truth = chess.gather(chess.reasoned(), 10, "a"), chess.reasoned()
    mobility = TERMS["mobility"].start + 1
    truth[mobility] += 20
    points = 1 / (1 + np.exp(-estimates(samples.counts, samples.shares, truth) / chess.CENTIPAWNS))
    fitted = chess.fit([chess.Samples(samples.counts, samples.shares, points)] * 20, chess.reasoned())
    assert fitted[mobility] == pytest.approx(truth[mobility], abs=4)


def test_the_written_module_holds_the_weights():
    names = {}
    exec(chess.source(np.arange(2.0 * chess.SIZE)), names)
    assert names["OPENING"]["material"] == [0, 1, 2, 3, 4]
    written = [worth for title in ("OPENING", "ENDING") for run in names[title].values() for worth in run]
    assert written == list(range(2 * chess.SIZE))
