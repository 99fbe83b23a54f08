import random

import pytest

from plyhall.bots.balance.estimates import average, effective_size, share


def test_wilsons_interval_has_its_published_ends():
    """Newcombe's example of 81 in 263."""
    found = share([1] * 81 + [0] * 182, 263)
    assert (found.low, found.high) == pytest.approx((0.2553, 0.3662), abs=1e-4)


def test_students_interval_has_the_tables_width():
    found = average([1, 2, 3, 4, 5, 6, 7, 8, 9, 10], 10)
    assert found.high - found.mean == pytest.approx(2.262 * 3.0277 / 10**0.5, rel=0.002)


def test_four_values_give_no_interval():
    assert average([1, 2, 3, 4], 4).low is None


def test_copies_of_a_sample_add_nothing():
    assert effective_size("abc") == effective_size("abc" * 100) == 3
    assert effective_size("a" * 97 + "bcd") < 1.1


@pytest.mark.parametrize("chance", [0.05, 0.5])
def test_the_interval_holds_the_truth_about_19_times_in_20(chance):
    rng = random.Random(1)
    estimates = [share([rng.random() < chance for _ in range(60)], 60) for _ in range(1000)]
    assert 930 <= sum(each.low <= chance <= each.high for each in estimates) <= 980
