"""Two trainings that end one after the other."""

from dataclasses import replace
from pathlib import Path

import pytest

from plyhall.bots.training.publishing import publish
from plyhall.games import add_game
from plyhall.games.learning.file import held_in
from tests.support.usergames import write_game
from tests.support.weights import trained

PATH = Path("sticks.weights")


@pytest.mark.parametrize("change", [{"matches": 9}, {"rules_version": "newer", "game": "sticks,left=12"}])
def test_weights_do_not_replace_those_that_came_meanwhile(change):
    ours = trained(add_game(str(write_game())))
    assert publish(PATH, theirs := replace(ours, **change), known=[])
    assert not publish(PATH, ours, known=[])
    assert held_in(PATH) == [theirs]
    assert publish(PATH, ours, known=[theirs])


def test_weights_for_other_options_are_no_hindrance():
    ours = trained(add_game(str(write_game())))
    assert publish(PATH, theirs := replace(ours, game="sticks,left=12"), known=[])
    assert publish(PATH, ours, known=[])
    assert held_in(PATH) == [ours, theirs]
