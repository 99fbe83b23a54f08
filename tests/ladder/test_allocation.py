from collections import Counter

from hypothesis import given, settings
from hypothesis import strategies as st

from plyhall.ladder.allocation import Load, allocate, pair_off
from tests.ladder.samples import entrants_of, state_of


def load_of(capacities, concurrency, under_way=(), **more):
    return Load(concurrency, dict(enumerate(capacities)), set(under_way), **more)


def starts(state, load):
    return [fixture.players for fixture in allocate(state, load).starts]


def test_fixtures_start_in_the_schedules_order_until_the_slots_are_full():
    state = state_of(entrants_of("abc", local=False))
    assert starts(state, load_of([9, 9, 9], 3)) == [(0, 1), (1, 0), (0, 2)]
    assert starts(state, load_of([9, 9, 9], 3, under_way=[0, 1])) == [(0, 2)]
    assert starts(state, load_of([9, 9, 9], 3, stopping=True)) == []


def test_one_who_is_busy_or_absent_holds_up_nobody_else():
    state = state_of(entrants_of("abcde", local=False))
    assert starts(state, load_of([0, 1, 1, 1, 1], 9)) == [(1, 2), (3, 4)]


def test_local_bots_are_asked_for_in_the_schedules_order_and_eight_at_a_time():
    allocation = allocate(state_of(entrants_of("abcdefghijkl")), load_of([0] * 12, 1))
    assert (allocation.starts, allocation.needed, allocation.spare_bots) == ([], set(range(8)), 0)


def test_more_slots_keep_more_bots_up():
    assert allocate(state_of(entrants_of("abcdefghijkl")), load_of([0] * 12, 4)).needed == set(range(10))


def test_a_stopping_ladder_needs_only_the_bots_at_play():
    allocation = allocate(state_of(entrants_of("abc")), load_of([1, 1, 1], 1, under_way=[0], stopping=True))
    assert (allocation.needed, allocation.spare_bots) == ({0, 1}, 6)


@settings(max_examples=100)
@given(st.lists(st.integers(0, 3), min_size=5, max_size=5), st.integers(1, 8), st.booleans())
def test_no_limit_is_passed_and_no_slot_is_left_that_a_fixture_could_fill(capacities, concurrency, local):
    state = state_of(entrants_of("abcde", local), "12", pairs=2)
    started = allocate(state, load_of(capacities, concurrency)).starts
    engaged = Counter(index for fixture in started for index in fixture.players)
    assert len(started) <= concurrency
    assert all(engaged[index] <= capacities[index] for index in engaged)
    others = [each for each in state.schedule.fixtures if each not in started]
    playable = [each for each in others if all(engaged[index] < capacities[index] for index in each.players)]
    assert len(started) == concurrency or not playable


def test_a_standing_ladder_schedules_only_those_present_and_only_just_ahead():
    state, load = state_of(entrants_of("abc", local=False), pairs=None), load_of([1, 0, 1], 1)
    for _ in range(3):
        pair_off(state, load, elo={})
    assert [fixture.players for fixture in state.schedule.fixtures] == [(0, 2), (2, 0)]
    assert starts(state, load) == [(0, 2)]
