"""The rules of the example games with chance: Pig and 2048 against OpenSpiel's, and Ur against Finkel's by hand."""

import itertools
import random
from collections import Counter
from dataclasses import replace

import pytest

from plyhall.games import add_game
from plyhall.games.random_play import random_move
from tests.support import needs
from tests.support.playouts import playout


def start(name):
    return add_game(f"{needs.ROOT}/examples/{name}").start()


def probabilities(state):
    return {outcome: weight / sum(state.chances().values()) for outcome, weight in state.chances().items()}


@pytest.mark.slow
def test_pig_agrees_with_openspiel():
    # OpenSpiel calls a match drawn at its horizon, a rule that Pig does not have, so that is put out of reach.
    theirs, first = needs.module("pyspiel").load_game("pig", {"horizon": 10**6}), start("pig.py")
    moves, faces = ["roll", "hold"], ["1", "2", "3", "4", "5", "6"]
    for seed in range(1000):
        rng, state, other = random.Random(seed), first, theirs.new_initial_state()
        while not other.is_terminal():
            assert not state.is_over()
            if other.is_chance_node():
                names = faces
                assert probabilities(state) == {faces[action]: odds for action, odds in other.chance_outcomes()}
            else:
                names, seat = moves, other.current_player()
                assert not state.chances()
                assert state.moves() == [moves[action] for action in other.legal_actions()]
            assert state.turn == seat  # a roll is for the seat that asked for it
            assert other.returns() == [0, 0]
            move = random_move(state, state.moves(), rng)
            state = state.play(move)
            other.apply_action(names.index(move))
        assert state.is_over()
        assert [state.utility(seat) for seat in (0, 1)] == other.returns()


@pytest.mark.slow
@pytest.mark.parametrize("goal", [32, 2048])
def test_2048_agrees_with_openspiel(goal):
    theirs = needs.module("pyspiel").load_game("2048", {"max_tile": goal})
    ways = ["up", "right", "down", "left"]
    tiles = [f"{file}{rank}={tile}" for rank in "4321" for file in "abcd" for tile in (2, 4)]
    for seed in range(20):
        rng, state, other = random.Random(seed), start(f"2048.py,goal={goal}"), theirs.new_initial_state()
        while not state.is_over():
            assert not other.is_terminal()
            if other.is_chance_node():
                names = tiles
                assert probabilities(state) == pytest.approx({tiles[each]: p for each, p in other.chance_outcomes()})
            else:
                names = ways
                assert not state.chances()
                # OpenSpiel's legal_actions() leaves out some slides that only merge, although it plays them rightly.
                sliding = {way for action, way in enumerate(ways) if str(other.child(action)) != str(other)}
                assert set(state.moves()) == sliding >= {ways[action] for action in other.legal_actions()}
            move = random_move(state, state.moves(), rng)
            state = state.play(move)
            other.apply_action(names.index(move))
            assert [tile for row in state.rows for tile in row] == list(map(int, str(other).split()))
        assert other.is_terminal()


def ur(own, theirs, throw):
    """White has thrown. The pieces that are not listed are home. Step 0 is the start, and 5 to 12 are shared."""
    pieces = tuple(tuple(sorted([*steps, *[15] * (7 - len(steps))])) for steps in (own, theirs))
    return replace(start("ur.py"), pieces=pieces).play(str(throw))


def test_a_throw_in_ur_is_that_of_four_dice_with_two_sides():
    assert start("ur.py").chances() == Counter(str(sum(dice)) for dice in itertools.product((0, 1), repeat=4))


def test_a_piece_in_ur_goes_down_its_own_row_along_the_middle_and_back():
    white = ["e1", "d1", "c1", "b1", "a1", "a2", "b2", "c2", "d2", "e2", "f2", "g2", "h2", "h1", "g1", "f1"]
    for step, (origin, target) in enumerate(itertools.pairwise(white)):
        state = ur([step], [0], 1)
        assert state.moves() == [origin + target]
        assert replace(state, pieces=state.pieces[::-1], turn=1).moves() == [(origin + target).replace("1", "3")]


@pytest.mark.parametrize(
    ("own", "theirs", "throw", "moves"),
    [
        pytest.param([0, 5], [0], 0, ["pass"], id="a throw of 0 loses the turn"),
        pytest.param([0, 0, 2], [0], 2, ["c1a1"], id="no piece lands on its own side's"),
        pytest.param([4, 5], [6], 3, ["a1c2", "a2d2"], id="a piece jumps over any other"),
        pytest.param([6], [8], 2, ["pass"], id="the middle rosette is safe"),
        pytest.param([0, 10], [4, 14], 4, ["e1a1", "f2g1"], id="each side has its own outer rosettes"),
        pytest.param([12, 13, 14], [0], 2, ["h1f1"], id="leaving takes the exact throw"),
    ],
)
def test_the_moves_of_ur(own, theirs, throw, moves):
    assert sorted(ur(own, theirs, throw).moves()) == moves


def test_in_ur_a_piece_is_hit_only_in_the_middle_row_and_only_a_rosette_earns_a_throw():
    for step in range(1, 15):
        state = ur([step - 1], [1 if step == 8 else step], 1)
        after = state.play(*state.moves())
        assert (after.pieces[1][0] == 0) == (step in (5, 6, 7, 9, 10, 11, 12))
        assert (after.turn == 0) == (step in (4, 8, 14))
        assert after.chances()


def test_ur_is_won_by_the_first_to_bring_seven_pieces_home():
    assert not ur([1, 14], [14], 1).play("g1f1").is_over()
    won = ur([14], [14], 1).play("g1f1")
    assert (won.is_over(), won.chances(), won.utility(0), won.utility(1)) == (True, {}, 1, -1)
    *_, before, end = playout(start("ur.py"), 0)
    assert (end.pieces[before.turn], end.utility(before.turn)) == ((15,) * 7, 1)
