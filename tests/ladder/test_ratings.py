import random
from math import isfinite, log, log10, sqrt

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.calibration import rating_coverage, round_robin
from plyhall.ladder.ratings import Rating, fit

# Exactly the scores expected of strengths in the ratio 9 : 3 : 1.
TRIANGLE = {("a", "b"): (700, 100, 200), ("b", "c"): (750, 0, 250), ("c", "a"): (50, 100, 850)}
STEP = 400 * log10(3)

players = st.integers(0, 6)
counts = st.integers(0, 3) | st.integers(0, 10**9)
ladders = st.dictionaries(st.tuples(players, players), st.tuples(counts, counts, counts), max_size=15)


def elos(ratings):
    return {player: rating.elo for player, rating in ratings.items()}


def errors(ratings):
    return {player: rating.error for player, rating in ratings.items()}


def test_the_ratings_explain_the_scores_and_average_zero():
    assert elos(fit(TRIANGLE)) == pytest.approx({"a": STEP, "b": 0, "c": -STEP}, abs=0.1)


def test_an_anchor_has_exactly_its_rating_and_no_error():
    ratings = fit(TRIANGLE, ("c", 1500.1))
    assert ratings["c"] == Rating(1500.1, 0)
    assert ratings["a"].elo == pytest.approx(1500.1 + 2 * STEP, abs=0.1)


def test_an_anchor_that_has_not_played_is_ignored():
    assert fit(TRIANGLE | {("a", "d"): (0, 0, 0)}, ("d", 1500)) == fit(TRIANGLE, ("e", 1500)) == fit(TRIANGLE)


def test_those_who_have_met_nobody_are_left_out():
    assert fit({}) == fit({("a", "b"): (0, 0, 0), ("c", "c"): (1, 0, 0)}) == {}


@pytest.mark.parametrize(("results", "variance"), [((500, 0, 500), 0.25), ((125, 750, 125), 0.0625)])
def test_the_error_of_one_pairing_is_that_of_its_mean_score(results, variance):
    error = 1.96 * sqrt(variance / 1000) * 1600 / log(10)  # the slope of Elo at an even score
    assert fit({("a", "b"): results}, ("b", 0))["a"].error == pytest.approx(error, rel=0.01)
    assert fit({("a", "b"): results})["a"].error == pytest.approx(error / 2, rel=0.01)


def test_neither_order_nor_side_matters():
    entries = []
    for (a, b), (wins, draws, losses) in TRIANGLE.items():
        entries += [((a, b), (wins - 20, 0, losses)), ((b, a), (0, draws, 20))]
    random.Random(1).shuffle(entries)
    assert elos(fit(dict(entries))) == pytest.approx(elos(fit(TRIANGLE)), abs=1e-9)
    assert errors(fit(dict(entries))) == pytest.approx(errors(fit(TRIANGLE)), abs=1e-9)


def test_winning_everything_gives_a_rating_that_grows_and_stays_vague():
    few, many = (fit({("a", "b"): (wins, 0, 0)}, ("b", 0))["a"] for wins in (10, 1000))
    assert 400 < few.elo < many.elo < 2000
    assert min(few.error, many.error) > 500


def test_drawing_everything_leaves_an_error_that_shrinks():
    few, many = (fit({("a", "b"): (0, draws, 0)}, ("b", 0))["a"] for draws in (10, 1000))
    assert few.elo == many.elo == 0
    assert few.error > 50 > many.error > 0.5


def test_groups_that_never_met_are_known_within_and_not_between():
    ratings = fit({("a", "b"): (500, 0, 500), ("c", "d"): (500, 0, 500)}, ("a", 0))
    assert ratings["b"].error < 25
    # The difference of two means, each of two draws from the prior, has the prior's own deviation.
    assert ratings["c"].error == pytest.approx(1960, rel=0.01)


def test_a_long_chain_of_sweeps_is_in_order():
    ratings = fit({(player, player + 1): (1000, 0, 0) for player in range(9)})
    assert sorted(ratings, key=lambda player: -ratings[player].elo) == list(range(10))


def test_a_large_field_is_rated_near_the_truth():
    rng = np.random.default_rng(1)
    truth = np.linspace(-600, 600, 100)
    assert elos(fit(round_robin(truth, 0.3, 50, rng))) == pytest.approx(dict(enumerate(truth)), abs=25)


@pytest.mark.slow
@pytest.mark.parametrize("anchored", [False, True])
@pytest.mark.parametrize("drawn", [0, 0.4, 0.8])
def test_the_intervals_cover_the_truth_95_times_in_100(drawn, anchored):
    assert 0.93 <= rating_coverage(drawn, anchored, runs=500) <= 0.97


@pytest.mark.slow
@given(ladders, st.none() | st.tuples(players, st.floats(-5000, 5000)))
def test_any_results_give_finite_ratings_and_errors(results, anchor):
    for player, rating in fit(results, anchor).items():
        assert isfinite(rating.elo) and isfinite(rating.error)
        assert rating.error > 0 or player == anchor[0]
