import json

import pytest

from plyhall.ladder.rulings import Rulings
from plyhall.ladder.settings import BadLadder, Mismatch
from plyhall.ladder.sprt import Sprt
from tests.ladder.samples import entrants_of, settings_of


def test_a_built_in_games_settings_are_stored_without_a_description_of_the_game():
    assert json.dumps(settings_of(conditions={"memory": "unset"}).to_json()) == (
        '{"game": "connect4", "margin_ms": 50, "time": {"move_ms": 500}, "seed": 1, "pairs": 1, "sprt": null, '
        '"public": false, "conditions": {"memory": "unset"}, '
        '"win_score": null, "most_plies": null, "draw_score": null, "draw_plies": 12, "draw_after": 0}'
    )


def test_a_users_game_and_a_sequential_test_are_stored_whole():
    stored = settings_of(rules_version="abc", sprt=Sprt(0, 5)).to_json()
    assert {"rules_version": "abc", "seats": 2, "rated": True}.items() <= stored.items()
    assert stored["sprt"] == {"elo0": 0, "elo1": 5, "model": "normalised", "alpha": 0.05, "beta": 0.05}


@pytest.mark.parametrize(
    ("changes", "fixed", "size"),
    [({"pairs": 5}, "", 60), ({"pairs": 5}, "d", 30), ({"seats": 3}, "", 12), ({"pairs": None}, "", None)],
)
def test_the_size_of_a_ladder_of_four(changes, fixed, size):
    assert settings_of(**changes).size(entrants_of("abcd", fixed=fixed)) == size


@pytest.mark.parametrize(
    ("changes", "names", "words"),
    [
        ({}, "a", "connect4 needs at least 2 bots"),
        ({"pairs": 501}, "ab", "that is 1,002 matches, and a ladder has at most 1,000"),
        ({"sprt": Sprt(0, 5)}, "abc", "exactly two bots"),
        ({"sprt": Sprt(0, 5), "rated": False}, "ab", "two rivals"),
        ({"sprt": Sprt(0, 5), "pairs": None}, "ab", "a ladder that can end"),
    ],
)
def test_a_ladder_that_cannot_be_played_is_refused(changes, names, words):
    settings_of(pairs=500).validate(entrants_of("ab"), most_matches=1000)
    with pytest.raises(BadLadder, match=words):
        settings_of(**changes).validate(entrants_of(names), most_matches=1000)


def test_the_pairs_may_grow():
    assert settings_of(pairs=2).merge(settings_of(pairs=3)) == settings_of(pairs=3)


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"pairs": 1}, "pairs 2, not 1"),
        ({"pairs": None}, "pairs 2, not unset"),
        ({"time": {"move_ms": 9}}, "time move_ms=500, not move_ms=9"),
        ({"rulings": Rulings(draw_score=5)}, "draw_score unset, not 5"),
        ({"conditions": {"memory": "64"}}, "memory unset, not 64"),
        ({"rules_version": "new"}, "other rules: the file of connect4 has changed since"),
    ],
)
def test_any_other_change_is_named(changes, words):
    with pytest.raises(Mismatch, match=f"^{words}$"):
        settings_of(pairs=2).merge(settings_of(**{"pairs": 2, **changes}))
