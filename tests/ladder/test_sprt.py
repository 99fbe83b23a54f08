from math import inf, isfinite, log, nan, sqrt

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.calibration import SHAPES, sprt_errors
from plyhall.ladder.sprt import ELO_LIMITS, Sprt


@st.composite
def sprts(draw):
    model = draw(st.sampled_from(list(ELO_LIMITS)))
    elos = st.floats(-ELO_LIMITS[model], ELO_LIMITS[model])
    return Sprt(*sorted(draw(st.lists(elos, min_size=2, max_size=2, unique=True))), model)


def pentanomials(most):
    return st.lists(st.integers(0, 3) | st.integers(0, most), min_size=5, max_size=5)


# The figures are those in the tests of fastchess (Disservin/fastchess).
@pytest.mark.parametrize(
    ("pentanomial", "sprt", "llr", "tolerance"),
    [
        ([365, 16618, 36229, 16974, 390], Sprt(0, 2), 2.25, 0.01),
        ([127, 4883, 10712, 5150, 104], Sprt(-1.75, 0.25), 3.01, 0.01),
        ([0, 0, 0, 0, 5550], Sprt(0, 5), 111.8, 0.05),
        ([223, 9863, 21279, 10037, 246], Sprt(0.5, 2.5, "logistic"), -3.07, 0.01),
        ([871, 26175, 55983, 26678, 821], Sprt(0, 2, "logistic"), -4.98, 0.01),
    ],
)
def test_the_llr_agrees_with_fastchess(pentanomial, sprt, llr, tolerance):
    assert sprt.llr(pentanomial) == pytest.approx(llr, abs=tolerance)


def test_pairs_that_are_all_won_or_lost_have_the_llr_of_a_coin():
    # A coin that wins 3 times in 4 is 400·log10(3) Elo ahead.
    sprt = Sprt(0, 190.8485, "logistic")
    assert sprt.llr([10, 0, 0, 0, 30]) == pytest.approx(30 * log(1.5) + 10 * log(0.5), abs=0.01)


def test_the_bounds_are_walds():
    assert Sprt(0, 5).bounds == pytest.approx((-2.944, 2.944), abs=0.001)
    assert Sprt(0, 5, alpha=0.01, beta=0.2).bounds == pytest.approx((log(0.2 / 0.99), log(80)))


def test_there_is_a_verdict_only_outside_the_bounds():
    assert [Sprt(0, 5).verdict(llr) for llr in (-2.95, -2.94, 0, 2.94, 2.95)] == ["H0", None, None, None, "H1"]


@pytest.mark.parametrize("model", ELO_LIMITS)
def test_no_pairs_are_no_evidence(model):
    assert Sprt(0, 5, model).llr([0] * 5) == 0


@pytest.mark.parametrize("model", ELO_LIMITS)
@pytest.mark.parametrize(("quarters", "verdict"), list(enumerate(["H0", "H0", "H0", "H1", "H1"])))
def test_pairs_that_all_score_the_same_reach_a_verdict_but_not_at_once(model, quarters, verdict):
    sprt = Sprt(0, 10, model)
    llrs = [sprt.llr([pairs * (index == quarters) for index in range(5)]) for pairs in (1, 2, 10, 10_000)]
    assert [sprt.verdict(llr) for llr in llrs] == [None, None, None, verdict]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((5, 5), "less than"),
        ((5, 0), "less than"),
        ((nan, 5), "from -100 to 100"),
        ((0, inf), "from -100 to 100"),
        ((0, 101), "from -100 to 100"),
        ((-1001, 0, "logistic"), "from -1000 to 1000"),
        ((0, 5, "bayesian"), "normalised or logistic"),
        ((0, 5, "logistic", 0), "alpha and beta"),
        ((0, 5, "logistic", nan), "alpha and beta"),
        ((0, 5, "logistic", 0.05, 0.5), "alpha and beta"),
    ],
)
def test_an_unsound_test_is_refused(arguments, message):
    with pytest.raises(ValueError, match=message):
        Sprt(*arguments)


@pytest.mark.slow
@pytest.mark.parametrize("truth", ["H0", "H1"])
@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("sprt", [Sprt(-50, 100), Sprt(-40, 80, "logistic")], ids=lambda sprt: sprt.model)
def test_the_error_rates_hold_when_the_test_is_applied_after_each_pair(sprt, shape, truth):
    runs = 500
    wrong, _ = sprt_errors(sprt, SHAPES[shape], truth, runs)
    assert wrong <= 0.05 + 2 * sqrt(0.05 * 0.95 / runs)


@given(sprts(), pentanomials(10**12))
def test_the_llr_is_always_finite(sprt, pentanomial):
    assert isfinite(sprt.llr(pentanomial))


@given(sprts(), pentanomials(10**5))
def test_the_opponent_sees_the_opposite_llr(sprt, pentanomial):
    opposite = Sprt(-sprt.elo1, -sprt.elo0, sprt.model)
    assert opposite.llr(pentanomial[::-1]) == pytest.approx(-sprt.llr(pentanomial), abs=0.001)
