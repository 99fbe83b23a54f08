"""The pure match, in a game with chance."""

from pathlib import Path

import pytest

from plyhall.games import add_game
from plyhall.ladder.rulings import Rulings
from plyhall.records import PlyRecord
from plyhall.records.playing import Seat
from plyhall.server.play.clock import ClockSetting
from plyhall.server.play.draws import draw
from plyhall.server.play.match import Match, NotAllowed, Presence
from plyhall.server.play.terms import Terms
from tests.support.usergames import THOUSAND_FACES, write_dice

BLITZ = ClockSetting(start_ms=10_000, increment_ms=1000)
PIG = str(Path(__file__).parents[3] / "examples/pig.py")
SEATS = (Seat("a", "A", bot=True), Seat("b", "B", bot=True))


def new(more="", game=None, match="m", **terms):
    return Match.create(match, Terms(add_game(game or str(write_dice(more))), BLITZ, secret=b"s", **terms), SEATS)


def rolled(match):
    while match.rolling is not None:
        match = match.roll()
    return match


def move(match, text="on", **info):
    return match.move(match.turn, match.ply, text, now_ms=300, info=info)


def test_draws_never_change_since_stored_matches_and_ladders_go_on_with_them():
    die = dict.fromkeys("123456", 1)
    assert ["".join(draw(b"s", seat, roll, die) for roll in range(8)) for seat in (0, 1)] == ["21514164", "14332621"]


def test_a_draw_does_not_depend_on_the_order_or_the_scale_of_the_weights():
    for roll in range(50):
        assert draw(b"s", 0, roll, {"a": 1, "b": 2, "c": 5}) == draw(b"s", 0, roll, {"c": 0.625, "a": 0.125, "b": 0.25})


def test_a_seats_rolls_do_not_depend_on_how_often_the_other_has_rolled():
    openings = [("roll", "2") * count + ("hold", "roll") for count in range(8)]
    assert len({new(game=PIG, opening=each).outcome() for each in openings}) == 1


def test_while_a_roll_is_due_nobody_may_move_or_lose_on_time():
    match = new(ladder_key="cup")
    with pytest.raises(NotAllowed, match="a roll is due"):
        match.move(0, 0, "6", now_ms=0)
    assert match.expire(10**9, Presence(away_since_ms=0)) is match
    assert match.clocks_ms(5000) == [10_000, 10_000]


def test_only_a_move_earns_the_increment_or_counts_as_sent_again():
    match = rolled(move(rolled(new())))
    assert match.clock.left_ms == (10_700, 10_000)
    assert [match.is_resend(0, ply, match.moves[ply]) for ply in range(4)] == [False, False, True, False]


def test_a_match_counts_from_its_first_roll():
    match = new(rated=True)
    assert [match.resign(0).rated, match.roll().resign(0).rated, match.roll().resign(1).rated] == [False, True, True]


@pytest.mark.parametrize(
    ("time", "mover", "rated", "reason"),
    [
        (BLITZ, Presence(), True, "time"),
        (BLITZ, Presence(away_since_ms=0), True, "abandoned"),
        (None, Presence(away_since_ms=0), True, "abandoned"),
        (BLITZ, Presence(away_since_ms=0, has_arrived=False), True, "aborted"),
        (BLITZ, Presence(), False, "aborted"),
    ],
)
def test_a_person_who_has_seen_a_roll_of_a_rated_match_loses_by_not_moving(time, mover, rated, reason):
    people = (Seat("a", "A", bot=False), Seat("b", "B", bot=False))
    match = rolled(Match.create("m", Terms(add_game(str(write_dice())), time, rated, secret=b"s"), people))
    ended, counts = match.expire(10**9, mover), reason != "aborted"
    assert (ended.result.reason, ended.result.scores, ended.rated) == (reason, (0, 1) if counts else None, counts)
    assert ("first move" in ended.result.detail) == (reason != "abandoned")


def test_an_offer_of_a_draw_outlasts_the_other_seats_rolls_but_not_its_move():
    match = rolled(move(rolled(new())).offer_draw(0, 3))
    assert match.offer_draw(1, 5).result.reason == "agreed"
    assert not move(match).draw_offers


def test_rolls_do_not_break_the_bots_agreement_on_a_lead():
    match = new(game=f"{write_dice()},turns=20", ladder_key="cup", rulings=Rulings(win_score=5))
    for turn in range(6):
        match = move(rolled(match), score=-9 if turn % 2 else 9)
    assert (match.result.reason, match.result.scores) == ("adjudicated", (1, 0))


def test_one_bots_word_between_its_rolls_decides_nothing():
    alone = "sound = play\ndef play(self, move):\n    return replace(self.sound(move), turn=0, done=0)"
    match = new(alone, ladder_key="cup", rulings=Rulings(win_score=5))
    for _ in range(9):
        match = move(rolled(match), score=9)
    assert match.result is None


def test_a_roll_may_end_the_game():
    match = new("def moves(self):\n    return [] if self.rolled else ['on']").roll()
    assert (match.result.reason, match.result.scores, match.rolling) == ("rules", (1, 0), None)


def test_matches_that_happen_to_roll_alike_are_not_repeats():
    one, two = (rolled(new(match=name)).resign(0) for name in ("one", "two"))
    assert one.moves == two.moves
    assert one.ending().line != two.ending().line


def test_a_restored_match_makes_the_roll_that_was_due():
    start = new(THOUSAND_FACES, opening=("7",))
    match = move(rolled(move(rolled(start)))).roll()
    states = start.terms.game.replay(None, match.moves)[2:]
    restored = start.restore(match.moves, states, [PlyRecord()] * match.ply, None)
    assert (restored.rolled_plies(), restored.movers) == ([0, 1, 3, 4, 6], (None, 0, None, None, 1, None))
    assert restored.outcome() == match.outcome()
