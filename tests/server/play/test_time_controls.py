"""Moves-to-go clocks, time odds and draws by score, in the pure match."""

import pytest

from plyhall.ladder.rulings import Rulings
from plyhall.records import PlyRecord
from plyhall.server.play import announcements
from plyhall.server.play.clock import ClockSetting
from plyhall.server.play.takeback import Takebacks
from tests.server.play.test_match import BLITZ, EACH_MOVE, move, new

TWO_IN_TEN = ClockSetting(10_000, 100, moves=2)


def test_a_period_ends_with_its_last_move_and_what_is_left_is_kept():
    match, seen = new(TWO_IN_TEN, opening=("1", "2")), []
    for text in "34567":
        match = move(match, text, after_ms=3000)
        seen.append((match.last_ply.clock_ms, match.moves_to_go()))
    assert seen == [(7100, [1, 2]), (7100, [1, 1]), (14_200, [2, 1]), (14_200, [2, 2]), (11_300, [1, 2])]


def test_the_next_period_cannot_pay_for_the_last_move_of_this_one():
    match = move(move(new(TWO_IN_TEN), "1", after_ms=9000), "2")
    assert move(match, "3", after_ms=1151).result.reason == "time"


def test_a_persons_free_first_move_counts_towards_the_period():
    assert move(new(ClockSetting(1000, 0, moves=1), bots=False), "1", after_ms=900).clock.left_ms == (2000, 1000)


def test_under_time_odds_each_seat_is_held_to_its_own_clock_and_is_told_of_that_as_time():
    match = move(new(BLITZ, odds=(BLITZ, EACH_MOVE)), "4", after_ms=5000)
    assert move(match, "4", after_ms=150).begin_turn(0).clocks_ms(0) == [6000, 100]
    assert move(match, "4", after_ms=151).result.at_fault == 1
    told = announcements.state(match, 1, 0, None, Takebacks()).model_dump()
    assert (told["time"], told["times"]) == ({"move_ms": 100}, [BLITZ.written(), {"move_ms": 100}])


def test_an_ordinary_match_is_told_with_no_new_field():
    told = announcements.state(new(BLITZ), 0, 0, None, Takebacks()).model_dump()
    assert told["time"] == {"base_ms": 10_000, "increment_ms": 1000}
    assert not told.keys() & {"times", "moves_to_go"}


@pytest.mark.parametrize(
    ("reports", "after", "drawn_at"),
    [
        ([{"score": 10}, {"score": -10}] * 4, 0, 4),
        ([{"score": 0}] * 8, 3, 7),
        ([{"score": 0}, {"score": 0}, {"score": 11}, *[{"score": 0}] * 5], 0, 7),
        ([{"score": 0}, {}] * 4, 0, None),
        ([{"score": 0}, {"score": 0, "bound": "lower"}] * 4, 0, None),
    ],
    ids=["level", "not too soon", "a lead begins the count again", "one bot's word", "a bound"],
)
def test_a_match_is_drawn_once_both_bots_have_long_called_it_level(reports, after, drawn_at):
    match = new(rulings=Rulings(win_score=500, draw_score=10, draw_plies=4, draw_after=after))
    for text, report in zip("12345671", reports, strict=True):
        if match.result is None:
            match = match.move(match.turn, match.ply, text, now_ms=0, info=report)
    assert (match.result and (match.ply, match.result.scores)) == (drawn_at and (drawn_at, (0.5, 0.5)))


def test_the_count_towards_a_draw_goes_on_after_a_restart():
    fresh, level = new(rulings=Rulings(draw_score=10, draw_plies=4)), {"score": 0}
    states = fresh.terms.game.replay(None, "123")[1:]
    restored = fresh.restore("123", states, [PlyRecord(info=level)] * 3, None)
    assert restored.move(1, 3, "4", now_ms=0, info=level).result.scores == (0.5, 0.5)
