"""The pure match, on made-up time."""

import pytest

from plyhall.games import load_game
from plyhall.records.playing import Seat
from plyhall.server.play.clock import ClockSetting
from plyhall.server.play.match import Match, NotAllowed, Presence
from plyhall.server.play.terms import Terms

BLITZ = ClockSetting(start_ms=10_000, increment_ms=1000)
EACH_MOVE = ClockSetting(start_ms=100, increment_ms=None)
FOR_THREE = "dotsandboxes,rows=1,columns=2,players=3"


def new(time=None, game="connect4", bots=True, **terms):
    rules = load_game(game)
    seats = tuple(Seat(f"p{seat}", f"P{seat}", bots) for seat in range(rules.seats))
    return Match.create("m", Terms(rules, time, **terms), seats)


def move(match, text, after_ms=0, lag_ms=0):
    return match.begin_turn(0).move(match.turn, match.ply, text, now_ms=after_ms, lag_ms=lag_ms)


def moves(match, texts):
    for text in texts:
        match = move(match, text)
    return match


def test_a_fischer_clock_is_charged_the_time_less_the_lag_and_earns_the_increment():
    match = move(new(BLITZ), "4", after_ms=3000, lag_ms=100)
    assert match.begin_turn(5000).clocks_ms(5400) == [8100, 9600]
    assert (match.last_ply.think_ms, match.last_ply.lag_ms, match.last_ply.clock_ms) == (2900, 100, 8100)


def test_a_limit_for_each_move_is_whole_again_on_the_next():
    match = move(new(EACH_MOVE), "4", after_ms=70)
    assert match.last_ply.clock_ms == 30
    assert match.begin_turn(0).clocks_ms(0) == [100, 100]


@pytest.mark.parametrize(
    ("time", "lag_ms", "last_ms"),
    [
        (EACH_MOVE, 0, 150),
        (EACH_MOVE, 30, 180),
        (EACH_MOVE, 5000, 200),
        (BLITZ, 5000, 10_550),
    ],
    ids=["the margin", "and the lag", "up to half the limit", "and up to 500 ms"],
)
def test_a_late_move_is_covered_by(time, lag_ms, last_ms):
    assert move(new(time), "4", last_ms, lag_ms).moves == ("4",)
    late = move(new(time), "4", last_ms + 1, lag_ms)
    assert (late.moves, late.result.reason, late.result.scores, late.result.at_fault) == ((), "time", (0, 1), 0)


def test_a_loss_on_time_says_what_was_used_refunded_and_allowed():
    detail = move(new(EACH_MOVE), "4", 200, lag_ms=20).result.detail
    assert detail == "P0 ran out of time: 200 ms used, 20 ms refunded for lag, and the limit was 100 ms"


def test_the_margin_cannot_be_spent_twice_on_a_fischer_clock():
    match = moves(move(new(ClockSetting(start_ms=100, increment_ms=0)), "4", after_ms=140), "4")
    assert match.begin_turn(0).clocks_ms(0)[0] == 0
    assert move(match, "4", after_ms=40).result.reason == "time"


def test_a_quick_move_gains_no_time_from_lag():
    assert move(new(BLITZ), "4", after_ms=10, lag_ms=400).clock.left_ms[0] == 11_000


def test_a_persons_clock_runs_for_their_first_move_and_is_then_set_back():
    match = new(BLITZ, bots=False)
    assert match.begin_turn(0).clocks_ms(9000) == [1000, 10_000]
    match = move(move(match, "4", after_ms=9000), "4", after_ms=3000)
    assert match.begin_turn(0).clocks_ms(2000) == [8000, 10_000]


@pytest.mark.parametrize("played", ["", "4"])
@pytest.mark.parametrize(
    ("time", "last_ms"), [(EACH_MOVE, 150), (BLITZ, 10_050), (ClockSetting(600_000, None), 600_050)]
)
def test_a_match_is_aborted_if_a_person_makes_no_first_move_within_its_own_limit(played, time, last_ms):
    match = moves(new(time, bots=False), played).begin_turn(0)
    assert match.expire(last_ms, Presence()).result is None
    result = match.expire(last_ms + 1, Presence()).result
    assert (result.reason, result.scores, result.at_fault) == ("aborted", None, None)


def test_with_no_clock_only_a_long_absence_ends_a_match():
    match = moves(new(), "44").begin_turn(0)
    assert match.expire(10**12, Presence()).result is None
    assert match.expire(61_000, Presence(away_since_ms=1000)).result is None
    assert match.expire(61_001, Presence(away_since_ms=1000)).result.reason == "abandoned"
    assert moves(new(bots=False), "44").expire(3_600_000, Presence(away_since_ms=0)).result is None


@pytest.mark.parametrize(
    ("board", "scores"), [("8/8/8/4k3/4p3/4N3/4K3/8", (1, 0)), ("8/8/3rk3/8/8/2K5/8/8", (0.5, 0.5))]
)
def test_running_out_of_time_against_a_side_that_cannot_mate_is_a_draw(board, scores):
    result = new(BLITZ, "chess", start=f"{board} b - - 0 1").expire(20_000, Presence()).result
    assert (result.reason, result.scores, result.at_fault) == ("time", scores, 1)


def test_the_rules_end_a_match_in_words():
    result = moves(new(), "1212121").result
    assert (result.reason, result.scores, result.utilities) == ("rules", (1, 0), (1, -1))
    assert result.detail == "Red wins: four in a row"


def test_chess_ends_by_itself_on_the_third_repetition():
    match = moves(new(game="chess"), ["g1f3", "g8f6", "f3g1", "f6g8"] * 2)
    assert (match.result.detail, match.turn) == ("Draw: threefold repetition", None)


@pytest.mark.parametrize(
    ("seat", "ply", "text", "code"),
    [(0, 1, "4", "not_your_turn"), (1, 0, "4", "stale_ply"), (1, 2, "4", "stale_ply"), (1, 1, "8", "illegal_move")],
)
def test_a_wrong_move_is_refused(seat, ply, text, code):
    with pytest.raises(NotAllowed) as caught:
        moves(new(), "4").move(seat, ply, text, now_ms=0)
    assert caught.value.code == code


def test_only_the_same_move_by_the_same_seat_is_a_resend():
    match = moves(new(opening=("1",)), "23")
    assert match.is_resend(1, 1, "2")
    assert not any(
        match.is_resend(*each) for each in [(0, 1, "2"), (1, 1, "3"), (0, 0, "1"), (0, -1, "3"), (0, 9, "3")]
    )


def test_a_draw_offer_survives_ones_own_move_and_lapses_with_the_opponents():
    offered = move(new().offer_draw(0, 0), "4")
    assert offered.offer_draw(1, 1).result.scores == (0.5, 0.5)
    assert move(offered, "4").offer_draw(1, 2).result is None


def test_three_seats_must_all_agree_to_a_draw_and_share_after_a_forfeit():
    match = new(game=FOR_THREE)
    assert match.offer_draw(0, 0).offer_draw(1, 0).result is None
    assert match.offer_draw(0, 0).offer_draw(1, 0).offer_draw(2, 0).result.scores == (0.5, 0.5, 0.5)
    assert match.resign(1).result.scores == (0.5, 0, 0.5)


def test_a_shared_highest_utility_scores_a_half():
    match = moves(new(game=FOR_THREE), ["a1-b1", "a1-a2", "a2-b2", "b1-b2", "b1-c1", "b2-c2", "c1-c2"])
    assert (match.result.utilities, match.result.scores) == ((1, 0, 1), (0.5, 0, 0.5))


def test_a_restored_match_has_the_clocks_of_its_last_moves():
    first = move(new(BLITZ), "4", after_ms=3000)
    second = move(first, "5", after_ms=500)
    restored = new(BLITZ).restore(["4", "5"], [first.state, second.state], [first.last_ply, second.last_ply], None)
    assert (restored.clocks_ms(0), restored.movers, restored.state) == ([8000, 10_500], (0, 1), second.state)


def test_a_ladder_with_no_clock_still_ends_a_bot_that_hangs():
    match = new(ladder_key="cup")
    assert match.expire(60_000, Presence()).result is None
    assert match.expire(60_001, Presence()).result.scores == (0, 1)
