import numpy as np
import pytest

from tuning.fitting import Features, Prior, least_squares, logistic

SIZE = 12


def random_features(samples, valued):
    chance = np.random.default_rng(1)
    slots = chance.integers(SIZE, size=(3, samples), dtype=np.int32)
    values = chance.normal(size=slots.shape).astype(np.float32) if valued else None
    matrix = np.zeros((samples, SIZE))
    for row in range(3):
        matrix[np.arange(samples), slots[row]] += values[row] if valued else 1
    return Features(slots, values), matrix, chance


@pytest.mark.parametrize("valued", [False, True])
def test_least_squares_agrees_with_a_dense_solver(valued):
    features, matrix, chance = random_features(50, valued)
    targets = chance.normal(size=50)
    steps = np.eye(SIZE)[4:] - np.eye(SIZE)[:-4]
    stacked = np.vstack([matrix, 2 * np.eye(SIZE), 3 * steps])
    expected = np.linalg.lstsq(stacked, np.pad(targets, (0, len(stacked) - 50)))[0]
    found = least_squares(features, targets, Prior(ridge=4, smoothing=9, stride=4), np.ones(SIZE), steps=30)
    assert found == pytest.approx(expected, abs=1e-6)


def test_the_logistic_fit_finds_the_weights_that_drew_the_results():
    features, matrix, chance = random_features(40_000, valued=True)
    truth = chance.normal(size=SIZE)
    results = (chance.random(40_000) < 1 / (1 + np.exp(-matrix @ truth))).astype(float)
    assert logistic(features, results, Prior(ridge=0.01), np.zeros(SIZE), 10) == pytest.approx(truth, abs=0.12)
