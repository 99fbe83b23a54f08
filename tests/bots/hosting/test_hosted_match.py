"""How the clock of a match becomes the times of a turn."""

import pytest

from plyhall.bots.hosting.hosted_match import HostedMatch
from plyhall.bots.spec import parse_bot
from plyhall.protocol import Budget, MoveTime, events


def turn(bot="search", time=None, clocks_ms=None, legal="1234567", waited_ms=0, sharing=1, **more):
    fields = {"match": "m", "game": "connect4", "start": None, "moves": ["4"], "ply": 1, "legal": list(legal)}
    state = events.State.model_construct(**fields, time=time, clocks_ms=clocks_ms, turn=1, **more)
    return HostedMatch(parse_bot(bot), state, seat=1).turn(state, waited_ms, sharing)


@pytest.mark.parametrize(("bot", "hard_ms"), [("search", 1000), ("search,ms=70", 70), ("search,depth=3", None)])
def test_with_no_clock_a_bot_thinks_for_a_second_unless_it_has_a_limit_of_its_own(bot, hard_ms):
    assert turn(bot).hard_ms == hard_ms


def test_a_time_for_each_move_is_used_but_for_the_wait_and_ten_milliseconds_and_a_tenth():
    given = turn(time=MoveTime(move_ms=1100), clocks_ms=[1100, 1100], waited_ms=100, legal="1")
    assert (given.hard_ms, given.clocks_ms) == (890, None)


def test_a_fischer_clock_is_passed_on_less_the_wait():
    given = turn(time=Budget(base_ms=9000, increment_ms=50), clocks_ms=[8000, 7000], waited_ms=100)
    assert (given.clocks_ms, given.increment_ms) == ([8000, 6900], 50)


def test_a_period_is_shared_among_the_moves_that_are_left_of_it_and_never_used_up():
    times = [MoveTime(move_ms=500), Budget(base_ms=60_000, increment_ms=0, moves=40)]
    two, last = (turn(time=times[1], times=times, clocks_ms=[500, 10_000], moves_to_go=[None, n]) for n in (2, 1))
    assert (two.moves_to_go, two.increments_ms) == (2, [0, 0])
    assert 4500 < two.budget_ms < 5000 < last.budget_ms <= last.hard_ms < 9000


def test_turns_that_wait_for_one_process_share_the_time_and_a_forced_move_takes_little():
    assert (turn(sharing=4).hard_ms, turn(legal="1").hard_ms) == (250, 50)
