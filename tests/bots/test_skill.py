import math
import random
from collections import Counter
from dataclasses import replace
from itertools import pairwise

import pytest

from plyhall.bots.chooser import MoveChooser
from plyhall.bots.levels import TOP_SKILL
from plyhall.bots.search.root_scores import MoveScore
from plyhall.bots.selfplay.match import Fixture, play_match
from plyhall.bots.skill import Form, Judgement, form_in
from plyhall.bots.spec import BadBot, parse_bot
from plyhall.bots.turn import Turn
from plyhall.games import load_game
from plyhall.games.catalog import add_game
from plyhall.protocol.skills import SKILLS
from tests.support import needs


@pytest.fixture(autouse=True)
def seeded():
    random.seed(0)


def forms(skill):
    return {form_in(str(match), 0, skill) for match in range(40)}


def picks(scores, error, favourite="best"):
    scored = {move: each if isinstance(each, MoveScore) else MoveScore(0, each) for move, each in scores.items()}
    return Counter(Judgement().pick(scored, favourite, error) for _ in range(500))


def moves_of(bot, game, moves, count=60, **fields):
    chooser, state = MoveChooser(parse_bot(f"{bot},hash=1")), game.replay(None, moves)[-1]
    turn = Turn("", game.id, None, moves, state.moves(), state.turn, **fields)
    return Counter(chooser.answer(state, replace(turn, match=str(match))).move for match in range(count))


def test_neighbours_share_two_of_their_three_forms_and_the_top_is_full_strength():
    assert SKILLS[-1] == TOP_SKILL
    for lower, upper in pairwise(map(forms, SKILLS[:-2])):
        assert (len(lower), len(upper), len(lower & upper)) == (3, 3, 2)
        (weakest,), (strongest,) = lower - upper, upper - lower
        assert weakest.nodes < (strongest.nodes or math.inf)
        assert weakest.error >= strongest.error
    assert forms(TOP_SKILL - 1) < forms(TOP_SKILL - 2)
    assert forms(TOP_SKILL) == {Form(nodes=None, error=0)}


@pytest.mark.parametrize("unit", [1e-6, 1, 1e9])
def test_the_worse_a_move_the_less_often_it_is_played_whatever_the_units(unit):
    scores = {"best": 10, "second": 8, "third": 3, "poor": -5, "awful": -60}
    played = picks({move: score * unit for move, score in scores.items()}, error=0.5)
    assert played["best"] > played["second"] > played["third"] > played["poor"] > played["awful"] == 0


def test_a_result_outweighs_any_estimate_and_the_quicker_win_is_preferred():
    scores = {"best": MoveScore(1, 9), "slow": MoveScore(1, 8), "rich": math.inf, "lost": MoveScore(-1, -9), "even": 0}
    played = picks(scores, error=0.5)
    assert played["best"] > played["slow"] > 0
    assert set(played) == {"best", "slow"}


def test_a_middling_skill_varies_its_opening_but_always_takes_a_queen():
    chess = load_game("chess")
    assert len(moves_of("search,skill=10", chess, [])) >= 4
    assert moves_of("search,skill=10", chess, ["e2e4", "e7e5", "g1f3", "d8h4"]).most_common(1) == [("f3h4", 60)]


def test_the_lowest_skill_overlooks_a_threat_that_a_middling_one_blocks():
    game, threat = load_game("connect4"), list("17171")
    assert moves_of("search,skill=1", game, threat)["1"] < 30
    assert moves_of("search,skill=12", game, threat) == {"1": 60}


def test_the_skill_of_a_turn_takes_the_place_of_the_options_of_a_shared_process():
    assert moves_of("search,level=1", load_game("connect4"), list("17171"), skill=12) == {"1": 60}


@pytest.mark.parametrize("game", ["othello", "dotsandboxes,rows=3,columns=3,players=3", "nim.py", "pig.py,goal=30"])
def test_a_higher_skill_wins_with_each_kind_of_search(game):
    game = add_game(str(needs.ROOT / "examples" / game)) if ".py" in game else load_game(game)
    high, *low = (MoveChooser(parse_bot(f"search,skill={skill},hash=1")) for skill in (10, *[1] * (game.seats - 1)))
    points = 0
    for seed in range(12):
        seat = seed % game.seats
        points += play_match(game, [*low[:seat], high, *low[seat:]], Fixture((), seed)).score(seat)
    assert points >= 9


def test_a_skill_is_part_of_the_version_and_goes_with_no_other_handicap():
    assert parse_bot("search,skill=7").version().endswith(",skill=7")
    with pytest.raises(BadBot, match="skill must be a whole number from 1 to 30"):
        parse_bot("search,skill=31")
    with pytest.raises(BadBot, match="leave out skill or depth"):
        parse_bot("search,skill=3,depth=2")
