import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from plyhall.bots.deepening import think
from plyhall.bots.limits import Limit
from plyhall.bots.table import Table
from plyhall.games import load_game
from plyhall.games.adapter import position_of
from plyhall.games.position import ESTIMATE_LIMIT, MARGIN_LIMIT
from plyhall.games.scales import from_estimate, to_estimate, to_margin

numbers = st.floats(allow_nan=False) | st.integers(-(10**400), 10**400)


@given(numbers, numbers)
def test_estimates_keep_the_order_of_any_numbers_and_stay_below_a_win(a, b):
    low, high = sorted([a, b])
    assert -ESTIMATE_LIMIT <= to_estimate(low) <= to_estimate(high) <= ESTIMATE_LIMIT


@given(numbers, numbers)
def test_margins_keep_the_order_of_any_numbers_and_are_0_only_for_a_draw(a, b):
    low, high = sorted([a, b])
    assert -MARGIN_LIMIT <= to_margin(low) <= to_margin(high) <= MARGIN_LIMIT
    assert (to_margin(a) == 0) == (a == 0)


def test_margins_tell_apart_the_whole_numbers_up_to_4096():
    assert len({to_margin(number) for number in range(4097)}) == 4097


@pytest.mark.parametrize("number", [0, 1, -1, 0.001, 1e-9, -12.5, 1_000_001, 3e20])
def test_a_score_is_shown_in_the_authors_own_units(number):
    assert from_estimate(to_estimate(number)) == number


@pytest.mark.parametrize("answer", [None, "3", math.nan])
def test_an_evaluation_that_is_no_number_is_named(answer):
    with pytest.raises(TypeError, match=f"must return a number, and it returned {answer!r}"):
        position_of(load_game("connect4").start(), lambda state, seat: answer).evaluate()


def test_a_draw_by_the_fifty_move_rule_is_not_remembered_as_the_boards_value():
    start, table = load_game("chess").start(), Table(1)
    for clock in (98, 0):
        state = start.from_text(f"8/8/8/4k3/8/8/8/R3K3 w - - {clock} 90")
        report = think(position_of(state, lambda state, seat: state.evaluate(seat)), Limit(depth=3), table)
    assert report.score > 300
    assert not report.proved
