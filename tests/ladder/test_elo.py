from dataclasses import astuple
from math import isfinite, log, log10

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.calibration import SHAPES, pair_coverage
from plyhall.ladder.elo import PairStats, pair_stats

pentanomials = st.lists(st.integers(0, 3) | st.integers(0, 10**12), min_size=5, max_size=5)


def elo(score):
    return 400 * log10(score / (1 - score))


# The figures are those in the tests of fastchess (Disservin/fastchess).
@pytest.mark.parametrize(
    ("pentanomial", "figures", "los_percent"),
    [
        ([34, 54, 63, 64, 75], (55.58, 27.65, 57.94, 28.28), 100),
        ([332, 433, 498, 333, 334], (-8.64, 10.33, -9.17, 10.96), 5.05),
        ([7895, 8757, 5685, 568, 9999], (-21.04, 2.95, -19.01, 2.65), 0),
    ],
)
def test_the_figures_agree_with_fastchess(pentanomial, figures, los_percent):
    stats = pair_stats(pentanomial)
    assert astuple(stats)[:4] == pytest.approx(figures, abs=0.01)
    assert 100 * stats.los == pytest.approx(los_percent, abs=0.01)
    assert stats.elo_at_least is stats.elo_at_most is None


def test_no_pairs_say_nothing():
    assert astuple(pair_stats([0] * 5)) == (None,) * 7


@pytest.mark.parametrize("pairs", [1, 10, 5000])
def test_a_sweep_is_bounded_by_the_score_that_sweeps_one_time_in_forty(pairs):
    bound = elo(0.025 ** (1 / pairs))
    assert pair_stats([0, 0, 0, 0, pairs]) == PairStats(elo_at_least=pytest.approx(bound))
    assert pair_stats([pairs, 0, 0, 0, 0]) == PairStats(elo_at_most=pytest.approx(-bound))


@pytest.mark.parametrize("pairs", [1, 100])
@pytest.mark.parametrize("quarters", [1, 2, 3])
def test_pairs_that_all_score_the_same_have_bounds_and_no_error(quarters, pairs):
    score, usual = quarters / 4, 0.025 ** (1 / pairs)
    assert pair_stats([pairs * (index == quarters) for index in range(5)]) == PairStats(
        elo=pytest.approx(elo(score)),
        elo_at_least=pytest.approx(elo(usual * score)),
        elo_at_most=pytest.approx(elo(usual * score + 1 - usual)),
    )


@pytest.mark.parametrize(
    ("pentanomial", "mean"), [([0, 0, 0, 1, 9], 0.975), ([99, 0, 1, 0, 0], 0.005), ([1, 0, 0, 0, 1], 0.5)]
)
def test_an_interval_that_reaches_a_perfect_score_gives_way_to_hoeffdings_bounds(pentanomial, mean):
    stats = pair_stats(pentanomial)
    assert stats.elo == pytest.approx(elo(mean))
    assert stats.elo_error is None
    assert None not in (stats.normalised_elo, stats.normalised_error, stats.los)
    assert stats.elo_at_least < stats.elo < stats.elo_at_most
    for bound in (stats.elo_at_least, stats.elo_at_most):
        score = 1 / (1 + 10 ** (-bound / 400))
        divergence = mean * log(mean / score) + (1 - mean) * log((1 - mean) / (1 - score))
        assert sum(pentanomial) * divergence == pytest.approx(log(40))


@pytest.mark.parametrize("model", ["logistic", "normalised"])
@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("truth", [0, 40])
def test_the_intervals_cover_the_truth_95_times_in_100(shape, truth, model):
    assert 0.93 <= pair_coverage(SHAPES[shape], truth, model, runs=3000) <= 0.97


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("truth", [75, 150, 300])
def test_the_normalised_interval_covers_a_large_lead_95_times_in_100(shape, truth):
    assert 0.93 <= pair_coverage(SHAPES[shape], truth, "normalised", runs=3000, pairs=400) <= 0.97


@given(pentanomials)
def test_any_pairs_give_finite_figures_and_either_an_error_or_a_bound(pentanomial):
    stats = pair_stats(pentanomial)
    assert all(value is None or isfinite(value) for value in astuple(stats))
    assert stats.los is None or 0 <= stats.los <= 1
    ordered = [value for value in (stats.elo_at_least, stats.elo, stats.elo_at_most) if value is not None]
    assert ordered == sorted(ordered)
    if any(pentanomial):
        assert (stats.elo_error is None) != (stats.elo_at_least is stats.elo_at_most is None)
