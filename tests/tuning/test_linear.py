import pytest

from plyhall.games.connect4.position import Connect4Position
from plyhall.games.dotsandboxes import fitted
from plyhall.games.fast.linear import Linear
from plyhall.ladder.sprt import Sprt
from tuning.linear import RECIPES, tune
from tuning.trial import Side, trial

pytestmark = pytest.mark.slow


def test_a_few_matches_teach_connect_four_more_than_nothing():
    weights = tune(RECIPES["connect4"], 25, seed=1)
    taught, blank = (Side(Connect4Position(Linear(each)), 300) for each in (weights, [0] * len(weights)))
    assert trial(taught, blank, Sprt(0, 100), opening_plies=4, seed=1).verdict == "H1"


def test_the_checked_in_dots_and_boxes_weights_are_near_what_other_matches_give():
    assert tune(RECIPES["dotsandboxes"], 300, seed=2) == pytest.approx(fitted.WEIGHTS, abs=25)


def test_a_side_with_a_technique_turned_off_plays_without_it():
    start = Connect4Position()
    same, other = (
        trial(Side(start, 300), Side(start, 300, off=off), Sprt(0, 5), 4, seed=1, most_pairs=20).pentanomial
        for off in ((), ("has_bounds",))
    )
    assert same == [0, 0, 20, 0, 0] != other
