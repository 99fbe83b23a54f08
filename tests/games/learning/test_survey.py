"""Inputs follow the meaning of a game's fields."""

import random
from dataclasses import replace

import pytest

from plyhall.games import add_game
from plyhall.games.learning import survey
from plyhall.games.learning.features import Features
from plyhall.games.learning.inputs import level_of, name_of, number_with, plain
from plyhall.games.learning.reader import Reader
from plyhall.games.learning.survey import find_inputs
from plyhall.games.random_play import playout
from tests.support import needs
from tests.support.usergames import write_game

OTHERS = needs.ROOT / "tests/games/native/games"


def inputs_of(name):
    path = OTHERS / name if (OTHERS / name).exists() else needs.ROOT / "examples" / name
    start, rng, states = add_game(str(path)).start(), random.Random(0), []
    while len(states) < 600:
        states += playout(start, rng)[:-1]
    return find_inputs(states)


def kinds_in(inputs):
    return {(".".join(map(str, each.path)), each.kind) for each in inputs[1:]}


def test_a_flat_board_is_a_choice_for_each_cell_and_lies_on_its_grid():
    moves, cells = inputs_of("noughts.py")
    assert moves.kind == "moves"
    assert (cells.kind, cells.slots, cells.names) == ("choice", 9, ("'.'", "'O'", "'X'"))
    assert cells.places == tuple((column, row) for row in range(3) for column in range(3))
    assert Features([moves, cells]).window_count > 0


def test_squares_and_sets_of_squares_lie_on_a_board_and_options_are_left_out():
    _, knights, used = inputs = inputs_of("isolation.py")
    assert kinds_in(inputs) == {("knights", "choice"), ("used", "members")}
    assert dict(zip(used.names, used.places, strict=True))["(2,5)"] == (2, 5)
    assert knights.names_squares


def test_scores_are_numbers_and_a_field_that_is_only_shown_is_left_out():
    inputs = inputs_of("pig.py")
    assert kinds_in(inputs) == {("banked", "number"), ("at_stake", "number"), ("rolling", "choice")}
    assert Features(inputs).window_count == 0


def test_a_bitboard_is_read_bit_by_bit_and_a_counter_beside_it_is_not():
    assert kinds_in(inputs_of("ataxx.py")) == {("us", "bits"), ("them", "bits"), ("clock", "number")}


def test_large_scores_are_not_taken_for_bitboards():
    assert {("banked", "number"), ("pot", "number")} <= kinds_in(inputs_of("farkle.py"))


def test_nested_objects_are_taken_apart():
    assert {("active.men", "members"), ("waiting.in_hand", "number")} <= kinds_in(inputs_of("morris.py"))


def test_rows_make_one_board():
    rows = inputs_of("connect_four.py")[1:]
    assert [each.places[2] for each in rows] == [(2, row) for row in range(6)]


@pytest.mark.parametrize("debts", [range(-10, -4), range(-20, 21)])
def test_small_negative_numbers_each_have_a_level(debts):
    start = add_game(str(write_game("debt: int = -10"))).start()
    states = [replace(start, debt=debt) for debt in debts]
    reader = Reader(find_inputs(states))
    assert len({tuple(reader.levels_of(state, 3)) for state in states}) == len(debts)


def test_the_count_of_moves_is_kept_when_there_are_too_many_slots(monkeypatch):
    monkeypatch.setattr(survey, "MOST_SLOTS", 9)
    assert [each.kind for each in inputs_of("noughts.py")] == ["moves"]


def test_small_numbers_each_have_a_level_and_large_ones_share():
    assert [level_of(number) for number in range(64)] == list(range(64))
    for number in (64, 65, 100, 2047, 2048, 10**9):
        assert 0.96 * number < number_with(level_of(number)) <= number < number_with(level_of(number) + 1)


@pytest.mark.parametrize(
    ("value", "name"),
    [(True, "1"), (2.6, "3"), ("é", r"'\xe9'"), ([1, (None,)], "(1,(None))"), ({2, 10}, "{10,2}"), (3 + 1j, "(3,1)")],
)
def test_the_names_of_values_never_change(value, name):
    assert name_of(plain(value)) == name
