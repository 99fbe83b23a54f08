from pathlib import Path

import pytest

from plyhall.bots.chooser import MoveChooser
from plyhall.bots.selfplay.match import Fixture
from plyhall.bots.selfplay.runner import play_fixtures, play_matches
from plyhall.bots.spec import BadBot, parse_bot
from plyhall.bots.turn import Forfeit
from plyhall.games import BrokenGame, add_game, load_game
from plyhall.games.contract import open_moves
from tests.support.usergames import FAILS_AT_FOUR, SEEDED, THOUSAND_FACES, write_dice, write_game

SEARCH, RANDOM = parse_bot("search,hash=1"), parse_bot("random")
ENDLESS = """
    def play(self, move):
        return replace(self, turn=1 - self.turn)
"""


def sticks(more=""):
    return add_game(str(write_game(more)))


def test_a_result_is_what_the_rules_make_of_its_moves():
    game = load_game("connect4")
    for result in play_matches(game, [SEARCH, RANDOM], nodes=500, matches=4, cores=2):
        *states, end = game.replay(None, result.moves)
        assert result.utilities == (end.utility(0), end.utility(1))
        assert result.branching == tuple(len(open_moves(state)) for state in states)
        assert result.score(result.fixture.seating.index(0)) == 1


def test_each_opening_is_played_from_every_seat():
    game = load_game("dotsandboxes,rows=2,columns=2,players=3")
    results = list(play_matches(game, [SEARCH, RANDOM, RANDOM], nodes=50, random_plies=3, matches=6))
    assert [each.fixture.seating for each in results] == [(0, 1, 2), (2, 0, 1), (1, 2, 0)] * 2
    assert {each.opening for each in results} == {3}
    assert len({each.moves[:3] for each in results[:3]}) == 1
    assert results[0].moves[:3] != results[3].moves[:3]


def test_the_seed_decides_the_matches_however_many_cores_play_them():
    def lines(seed, cores):
        results = play_matches(load_game("connect4"), [SEARCH, RANDOM], nodes=200, matches=6, seed=seed, cores=cores)
        return {each.fixture: each.moves for each in results}

    assert lines(1, cores=1) == lines(1, cores=2)
    assert set(lines(1, cores=1).values()).isdisjoint(lines(2, cores=1).values())


def test_a_seat_has_the_same_rolls_in_both_matches_of_a_pair():
    game = add_game(str(write_dice(THOUSAND_FACES)))

    def rolls(result, seat):
        plies = zip(game.replay(None, result.moves), result.moves, result.branching, strict=False)
        return [move for state, move, choices in plies if not choices and state.turn == seat]

    first, second, third = play_matches(game, [SEARCH, RANDOM], nodes=30, matches=3)
    assert rolls(first, 0) == rolls(second, 0) != rolls(third, 0)
    assert rolls(first, 1) == rolls(second, 1) != rolls(first, 0)


def test_each_pair_has_its_own_seed_option():
    first, second, third = play_matches(sticks(SEEDED), [SEARCH, SEARCH], nodes=30, matches=3)
    assert first.game == second.game != third.game


@pytest.mark.parametrize(("rule", "plies", "is_cut_short"), [("", 30, True), ("    repetition = 3", 4, False)])
def test_a_match_that_goes_in_circles_is_drawn(rule, plies, is_cut_short):
    (result,) = play_matches(sticks(ENDLESS + rule), [SEARCH, RANDOM], nodes=30, matches=1, most_plies=30)
    assert (len(result.moves), result.utilities, result.is_cut_short) == (plies, (0, 0), is_cut_short)


def test_a_random_opening_never_ends_the_match():
    results = list(play_matches(sticks(), [SEARCH, SEARCH], nodes=30, random_plies=20, matches=20))
    assert all(each.opening < len(each.moves) for each in results)


def test_a_fixture_may_name_the_first_move():
    fixtures = [Fixture((0, 0), 1, first_move=move) for move in "123"]
    results = play_fixtures(sticks(), [parse_bot("search,depth=9")], fixtures)
    assert {each.moves[0]: each.score(0) for each in results} == {"1": 1, "2": 0, "3": 0}


def test_a_users_bot_plays_against_a_chooser_from_a_function():
    Path("one.py").write_text("def choose(state, clock):\n    return '1'")
    bots = [parse_bot("one.py"), lambda: MoveChooser(parse_bot("search,depth=9"))]
    (result,) = play_matches(sticks(), bots, ms=60_000, random_plies=0, matches=1)
    assert set(result.moves[::2]) == {"1"}


def test_a_bot_that_fails_is_named():
    Path("bad.py").write_text("def choose(state, clock):\n    return 1 / 0")
    with pytest.raises(Forfeit, match=r"bad failed: .*ZeroDivisionError"):
        list(play_matches(sticks(), [parse_bot("bad.py"), RANDOM], ms=10, matches=2))


def test_a_fault_in_the_rules_is_not_the_bots():
    with pytest.raises(BrokenGame, match=r"the rules of sticks failed: .*ZeroDivisionError"):
        list(play_matches(sticks(FAILS_AT_FOUR), [SEARCH, SEARCH], nodes=500, matches=2))


def test_a_search_with_no_limit_is_refused():
    with pytest.raises(BadBot, match="search needs a limit"):
        play_matches(sticks(), [SEARCH, RANDOM])


def test_the_bots_search_translated_rules(translating, monkeypatch):
    answer = MoveChooser.answer

    def spy(*arguments):
        given = answer(*arguments)
        Path(f"native={given.info.get('native')}").touch()
        return given

    monkeypatch.setattr(MoveChooser, "answer", spy)
    list(play_matches(sticks(), [SEARCH, SEARCH], nodes=500, matches=1))
    assert [each.name for each in Path().glob("native=*")] == ["native=True"]
