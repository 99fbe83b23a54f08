from itertools import islice

import pytest

from plyhall.bots.openings import openings
from plyhall.games import builtin_names, load_game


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
