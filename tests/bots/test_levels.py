import random
from itertools import pairwise

import pytest

from plyhall.bots.chooser import MoveChooser
from plyhall.bots.spec import BadBot, parse_bot
from plyhall.bots.turn import Turn
from plyhall.games import builtin_names, load_game


def handicap(bot, game="dotsandboxes,rows=3"):
    return parse_bot(bot).handicap(game)


@pytest.mark.parametrize("game", [*builtin_names(), "mine,size=3"])
def test_each_level_searches_as_much_as_the_last_or_more_and_plays_fewer_moves_at_random(game):
    for lower, upper in pairwise(handicap(f"search,level={level}", game) for level in (1, 2, 3, 4)):
        assert lower != upper
        assert (lower.nodes or 0, lower.depth or 0) <= (upper.nodes or 0, upper.depth or 0)
        assert lower.random_move_percent >= upper.random_move_percent


def test_a_level_limits_the_search_unless_the_option_is_given_too():
    """The docs say that level 1 looks one ply ahead, and plays 60% of its moves at random."""
    assert handicap("search,level=1") == (1, None, 60)
    assert handicap("search,level=1,depth=7") == (7, None, 60)
    assert handicap("search,level=1,slip=0") == (1, None, 0)
    assert parse_bot("search,level=1").limits_itself
    with pytest.raises(BadBot, match="level must be a whole number from 1 to 4"):
        parse_bot("search,level=5")


def test_the_higher_level_wins_with_no_clock(monkeypatch):
    monkeypatch.setattr("plyhall.bots.chooser.random", random.Random(0))
    low, high = (MoveChooser(parse_bot(f"search,level={level},hash=1")) for level in (1, 3))
    wins = 0
    for seats in [(low, high), (high, low)] * 5:
        state, moves = load_game("othello").start(), []
        while not state.is_over():
            turn = Turn("m", "othello", None, moves[:], state.moves(), state.turn)
            moves.append(seats[state.turn].answer(state, turn).move)
            state = state.play(moves[-1])
        wins += state.utility(seats.index(high)) > 0
    assert wins >= 8
