from itertools import islice

import pytest

from plyhall.bots.analysis import openings as series
from plyhall.bots.analysis.openings import openings
from plyhall.games import builtin_names, load_game
from plyhall.games.catalog import add_game
from tests.support.usergames import write_dice, write_game

# With seed 1, in ladders of schema plyhall_2.
STORED_FIRST_LINES = [
    ("chess", "a2a3 a7a5 a1a2 h7h6 h2h3 a5a4 g1f3 b8c6"),
    ("connect4", "6 4 7 2"),
    ("othello", "f5 f4 d3 f6 g3 c5 b6 b5"),
]

COUNTS_ITS_CALLS = """
    left: int = 500
    calls = []
    def moves(self):
        self.calls.append(self)
        return [str(n) for n in range(1, 21) if n <= self.left]
"""


def first(game, seed, count):
    return list(islice(openings(load_game(game), seed), count))


@pytest.mark.parametrize("game", [*builtin_names(), "dotsandboxes,players=3"])
def test_openings_follow_the_seed_and_lead_to_different_unfinished_positions(game):
    lines = first(game, 1, 9)
    assert lines == first(game, 1, 12)[:9] != first(game, 2, 9)
    ends = {load_game(game).replay(None, line)[-1] for line in lines}
    assert len(ends) == 9
    assert not any(state.is_over() for state in ends)


def test_a_small_game_goes_round_its_openings_evenly():
    lines = first("tictactoe", 1, 18)
    assert sorted(lines[:9]) == sorted(lines[9:])


@pytest.mark.parametrize("game", ["connect4", "tictactoe"])
def test_a_series_that_is_taken_up_again_goes_on_as_an_unbroken_one(game):
    lines = first(game, 1, 24)
    assert list(islice(openings(load_game(game), 1, lines[:13]), 11)) == lines[13:]


@pytest.mark.parametrize(("game", "line"), STORED_FIRST_LINES)
def test_the_first_opening_that_a_stored_ladder_has_is_known_by_its_seed(game, line):
    assert series.may_begin(load_game(game), 1, tuple(line.split()))
    assert not series.may_begin(load_game(game), 2, tuple(line.split()))


def test_slow_rules_are_asked_for_few_lists_of_moves(monkeypatch):
    game = add_game(str(write_game(COUNTS_ITS_CALLS, "slow_sticks")))
    calls = type(game.initial).calls
    monkeypatch.setattr("time.thread_time", lambda: 0.02 * len(calls))  # as if each took 20 ms
    assert len(set(islice(openings(game, 1), 5))) == 5
    assert len(calls) < 250


def test_a_game_with_chance_has_no_opening_unless_it_declares_one():
    assert list(islice(openings(add_game(str(write_dice())), 1), 3)) == [()] * 3


def test_the_outcomes_in_openings_follow_their_weights_and_are_not_searched(monkeypatch):
    monkeypatch.delattr(series, "think")
    game = add_game(str(write_dice("opening_plies = 1")))
    lines = list(islice(openings(game, 1), 400))
    assert 170 < lines.count(("6",)) < 230
    assert list(islice(openings(game, 1, lines[:390]), 10)) == lines[390:]
    assert series.may_begin(game, 1, lines[0])
