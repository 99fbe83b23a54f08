"""Self-play finds the true values of small games, for any number of seats, and with chance."""

from dataclasses import replace
from functools import cache

import pytest

from plyhall.bots.chooser import MoveChooser
from plyhall.bots.spec import parse_bot
from plyhall.bots.turn import Turn
from plyhall.games import add_game
from plyhall.games.native.positions import learned_position
from plyhall.games.user.adapter import vector_position_of
from tests.support.usergames import write_game
from tests.support.weights import trained

THREE_SEATS = """
    players = 3
    def utility(self, seat):
        return int((seat + 1) % 3 == self.turn)
    def moves(self):
        return ["1"][: self.left] if self.left < 8 else ["1", "2", "3"]
"""
TWELVE = """
    players = 1
    last: str = "throw"
    def chances(self):
        return dict.fromkeys("123456", 1) if self.last == "throw" else {}
    def moves(self):
        return [] if self.last == "stop" or self.left <= 0 else ["throw", "stop"]
    def play(self, move):
        return replace(self, last=move, left=self.left - (int(move) if move.isdigit() else 0))
    def utility(self, seat):
        return 12 - self.left if self.left >= 0 else 0
"""


def estimate(weights, state, seat):
    return learned_position(vector_position_of(state), weights).estimated_value(seat)


def move_at_depth_1(game, weights, state):
    chooser = MoveChooser(parse_bot("search,depth=1,hash=1"))
    chooser.use_weights(game.id, weights)
    return chooser.search(state, Turn("", game.id, None, [], list(state.moves()), state.turn)).move


def test_it_learns_to_leave_a_multiple_of_four():
    game = add_game(f"{write_game()},left=18")
    weights = trained(game, 600)
    for left in (5, 6, 7, 9, 10, 11, 13, 14):
        for turn in (0, 1):
            state = replace(game.start(), left=left, turn=turn)
            assert move_at_depth_1(game, weights, state) == str(left % 4)
            assert weights.chance_of_winning(estimate(weights, state, turn)) > 0.8


def test_it_learns_what_each_of_three_seats_may_expect():
    game = add_game(str(write_game(THREE_SEATS)))
    weights, state = trained(game, 400), game.start().play("3")
    assert [estimate(weights, state, seat) for seat in range(3)] == pytest.approx([1, 0, 0], abs=0.15)
    assert move_at_depth_1(game, weights, game.start()) == "3"


def test_it_learns_the_expected_score_of_a_game_of_dice():
    @cache
    def true_value(state):
        if state.chances():
            return sum(true_value(state.play(face)) for face in state.chances()) / 6
        return max((true_value(state.play(move)) for move in state.moves()), default=state.utility(0))

    game = add_game(f"{write_game(TWELVE)},left=12")
    weights = trained(game, 1500)
    for state in (game.start(), game.start().play("5"), game.start().play("5").play("throw").play("4")):
        assert estimate(weights, state, 0) == pytest.approx(true_value(state), abs=0.4)
    assert weights.chance_of_winning(9) is None


@pytest.mark.slow
def test_a_match_that_never_ends_is_cut_short():
    game = add_game(str(write_game("def play(self, move):\n    return replace(self, turn=1 - self.turn)")))
    assert abs(estimate(trained(game, 2), game.start(), 0)) < 1
