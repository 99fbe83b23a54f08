from hypothesis import given
from hypothesis import strategies as st

from plyhall.bots import timing

times = st.integers(1, 30 * 86_400_000)


@given(times)
def test_more_than_half_of_a_moves_limit_is_used_and_never_all(limit_ms):
    budget = timing.for_one_move(limit_ms)
    assert limit_ms / 2 < budget.soft_ms <= budget.hard_ms < budget.cutoff_ms < limit_ms


@given(times, times | st.just(0), st.integers(-5, 300), st.none() | st.integers(0, 60))
def test_a_clock_is_never_overdrawn_however_large_the_increment(left_ms, increment_ms, plies, moves_to_go):
    budget = timing.from_clock(left_ms, increment_ms, plies, moves_to_go)
    assert 0 < budget.soft_ms <= budget.budget_ms <= budget.hard_ms < budget.cutoff_ms < left_ms


def test_a_minute_with_no_increment_lasts_two_hundred_moves():
    left_ms = 60_000
    for _ in range(200):
        left_ms -= timing.from_clock(left_ms, 0).budget_ms + 1
    assert left_ms > 0
