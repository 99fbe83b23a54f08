import pytest

from plyhall.cli.errors import WrongUsage
from plyhall.cli.play.plan import plan_match
from plyhall.games import load_game
from plyhall.protocol import MoveTime, events

THREE = "dotsandboxes,players=3"


def plan(game="connect4", position="", *, seat=0, against=(), waits=False):
    rules = load_game(game)
    return plan_match(rules, rules.read_position(position), None, seat=seat, against=list(against), waits=waits)


def running(**changes):
    fields = {"game": "connect4", "players": ["me", "house-3"], "seat": 0, "time": None, "start": None, "moves": []}
    return events.State.model_construct(**fields | changes)


def test_house_bots_fill_the_other_seats_unless_one_waits():
    assert plan(THREE).challenge.opponents == ["house-3", "house-2"]
    assert plan(THREE, waits=True).challenge.opponents == []


def test_people_and_bots_keep_their_order_and_twin_bots_are_numbered():
    made = plan("dotsandboxes,players=4", against=["random", " Ann ", "random"])
    assert made.challenge.opponents == ["random", "Ann", "random-2"]
    assert list(made.bots) == ["random", "random-2"]


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ({"position": "1212121"}, "already over"),
        ({"seat": 2}, "from 0 to 1"),
        ({"game": THREE, "against": ["ann"]}, "needs --against 2 time"),
    ],
)
def test_a_match_that_cannot_be_played_is_refused(flags, words):
    with pytest.raises(WrongUsage, match=words):
        plan(**flags)


def test_only_the_same_match_is_taken_up_again():
    same = running(moves=["4", "4", "3"])
    others = [
        running(moves=["3"]),
        running(moves=["4"], players=["me", "ann"]),
        running(moves=["4"], players=["house-3", "me"], seat=1),
        running(moves=["4"], time=MoveTime(move_ms=100)),
    ]
    assert plan(position="4").unfinished(others) is None
    assert plan(position="4").unfinished([*others, same]) is same


def test_one_who_waits_takes_up_a_match_with_a_person_but_not_with_a_house_bot():
    with_ann = running(players=["ann", "me"], seat=1)
    assert plan(waits=True).unfinished([running(), with_ann]) is with_ann
