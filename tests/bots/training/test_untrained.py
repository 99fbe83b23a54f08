"""What random matches show of a game before its training begins."""

import random
from itertools import count
from types import SimpleNamespace

import pytest

from plyhall.bots.training import untrained
from plyhall.games import BrokenGame, add_game
from tests.support.usergames import write_game
from tests.support.weights import trained


def game_with_utility(expression, players=2):
    return add_game(str(write_game(f"players = {players}\ndef utility(self, seat):\n    return {expression}")))


@pytest.mark.parametrize("size", ["1.7e308", "5e-324"])
def test_utilities_that_arithmetic_would_lose_are_refused(size):
    with pytest.raises(BrokenGame, match="nearer to 1"):
        trained(game_with_utility(f"{size} * (-1 if seat == self.turn else 1)"))


@pytest.mark.parametrize(
    ("utility", "chance"), [("2 * (seat == self.turn)", 0.5), ("(seat + self.turn) % 3", None)], ids=["win", "places"]
)
def test_points_for_second_place_are_no_chance_of_winning(utility, chance):
    assert trained(game_with_utility(utility, players=3)).chance_of_winning(1) == chance


def test_a_first_match_that_outlasts_the_time_is_given_up(monkeypatch):
    monkeypatch.setattr(untrained, "time", SimpleNamespace(monotonic=count().__next__))
    game = add_game(f"{write_game()},left=90")
    with pytest.raises(BrokenGame, match="longer --time"):
        untrained.untrained_weights(game, None, random.Random(0), most_s=1)
    assert untrained.untrained_weights(game, None, random.Random(0), most_s=10).inputs
