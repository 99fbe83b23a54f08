import pytest

from plyhall.bots.levels import RUNGS, handicap_for
from plyhall.bots.spec import BadBot, parse_bot
from plyhall.games import builtin_names, load_game
from tests.support.commands import plyhall_json


@pytest.mark.parametrize("game", [*builtin_names(), "mine,size=3"])
def test_each_level_stands_on_a_higher_rung(game):
    places = [RUNGS.index(handicap_for(game, level)) for level in (1, 2, 3, 4)]
    assert places == sorted(set(places))


def test_a_level_limits_the_search_unless_the_option_is_given_too():
    game = load_game("dotsandboxes,rows=3").id
    spec = parse_bot("search,level=1").at(game)
    assert (spec.depth, spec.nodes, spec.slip) == handicap_for("dotsandboxes", 1)
    assert parse_bot("search,level=1,depth=7").at(game).depth == 7
    assert parse_bot("search,level=1,slip=0").at(game).slip == 0
    with pytest.raises(BadBot, match="level must be a whole number from 1 to 4"):
        parse_bot("search,level=5")


def test_levels_play_a_ladder_with_no_clock_and_the_higher_wins():
    (report,) = plyhall_json("ladder", "othello", "--bot=search,level=1,name=low", "--bot=search,level=3,name=high")
    assert [row["name"] for row in report["standings"]] == ["high", "low"]
