import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from plyhall.games import BadPosition, IllegalMove, UnknownGame, load_game
from plyhall.games.fast.perft import perft
from tests.support import needs
from tests.support.playouts import check_game, playout

GAME = load_game("dotsandboxes")
START = GAME.start()
THREE_SIDES = "a1-b1 a1-a2 a2-b2"


def start(rows, columns, players=2):
    return load_game(f"dotsandboxes,rows={rows},columns={columns},players={players}").start()


def sides_of(column, row):
    left, right = "abcdefghijk"[column : column + 2]
    low, high = row + 1, row + 2
    return {
        f"{left}{low}-{right}{low}",
        f"{left}{high}-{right}{high}",
        f"{left}{low}-{left}{high}",
        f"{right}{low}-{right}{high}",
    }


@pytest.mark.slow
@pytest.mark.parametrize(("rows", "columns"), [(1, 1), (1, 5), (2, 2), (3, 2), (4, 4), (5, 7), (10, 10)])
def test_random_play_agrees_with_openspiel(rows, columns):
    theirs = needs.module("pyspiel").load_game("dots_and_boxes", {"num_rows": rows, "num_cols": columns})
    # OpenSpiel numbers the level lines and then the upright ones, each from the top row down.
    letters, numbers = "abcdefghijk"[: columns + 1], range(rows + 1, 0, -1)
    names = [f"{letters[x]}{y}-{letters[x + 1]}{y}" for y in numbers for x in range(columns)]
    names += [f"{letter}{y}-{letter}{y + 1}" for y in numbers[1:] for letter in letters]
    for seed in range(20):
        states = playout(start(rows, columns), seed)
        other = theirs.new_initial_state()
        for state, move in zip(states, states[-1].history(), strict=False):
            assert state.turn == other.current_player()
            assert sorted(state.moves()) == sorted(names[action] for action in other.legal_actions())
            other.apply_action(names.index(move))
        assert other.is_terminal()
        owners = [int(mark) - 1 for mark in re.findall("[12]", str(other))]
        assert [owner for row in states[-1].board for owner in row] == owners
        assert states[-1].utility(0) == owners.count(0) - owners.count(1)


@pytest.mark.parametrize("players", [3, 4])
def test_more_seats_take_turns_in_order_and_each_scores_its_own_boxes(players):
    boxes = [sides_of(column, row) for row in (2, 1, 0) for column in range(4)]
    for seed in range(30):
        states = playout(start(3, 4, players), seed)
        turn, drawn, owners = 0, set(), [None] * 12
        for state, move in zip(states, states[-1].history(), strict=False):
            assert (state.turn, state.lines, list(sum(state.board, ()))) == (turn, drawn, owners)
            assert list(sum(state.sides, ())) == [len(box & drawn) for box in boxes]
            drawn.add(move)
            completed = [index for index, box in enumerate(boxes) if move in box and box <= drawn]
            for index in completed:
                owners[index] = turn
            turn = turn if completed else (turn + 1) % players
        assert not states[-1].zero_sum
        assert [states[-1].utility(seat) for seat in range(players)] == [owners.count(seat) for seat in range(players)]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("rows", "columns", "players", "playouts"),
    [(1, 1, 2, 5), (1, 1, 4, 5), (1, 10, 2, 3), (10, 1, 3, 3), (2, 2, 3, 30), (3, 5, 4, 5), (10, 10, 2, 1)],
)
def test_every_size_and_number_of_seats_conforms(rows, columns, players, playouts):
    assert check_game(start(rows, columns, players), playouts) == []


def test_perft_counts_the_orders_of_the_lines():
    assert perft(START.position(), 4, lambda: None) == 40 * 39 * 38 * 37


def test_the_id_has_every_option():
    assert load_game("Dots-and-Boxes, rows=3").id == "dotsandboxes,columns=4,players=2,rows=3"


@pytest.mark.parametrize(
    ("option", "reason"),
    [
        ("rows=0", "rows must be from 1 to 10, not '0'"),
        ("columns=11", "columns must be from 1 to 10, not '11'"),
        ("players=1", "players must be from 2 to 4"),
        ("players=5", "players must be from 2 to 4"),
        ("size=3", "its options are rows, columns, players"),
    ],
)
def test_a_wrong_option_is_refused_with_its_range(option, reason):
    with pytest.raises(UnknownGame, match=reason):
        load_game(f"dotsandboxes,{option}")


@pytest.mark.parametrize("typed", ["a9-a10", "A10-A9", "a9a10", " a10 - a9 ", "a9 a10", "a9–a10"])
def test_a_move_is_read_generously(typed):
    assert start(10, 10).parse_move(typed) == "a9-a10"


@pytest.mark.parametrize("typed", ["a1-b1 b1-b2", "B1A1,b2 - b1", "1. a1 - b1 2. b1b2\r\n", "a1b1b1b2"])
def test_a_position_is_read_generously(typed):
    assert GAME.read_position(typed).moves == ("a1-b1", "b1-b2")


@pytest.mark.parametrize(
    ("typed", "reason"),
    [
        ("a1", "move 1: 'a1' is not a line; name the dots at its ends"),
        ("a1-b100", "'a1-b100' is not a line"),
        ("e1-f1", "'e1-f1' is off the board; the dots run from a1 to e5"),
        ("a0-a1", "off the board"),
        ("a5-a6", "off the board"),
        ("a1-b2", "does not join two dots that are next to each other"),
        ("a1-c1", "does not join"),
        ("a1-a1", "does not join"),
        ("a1-b1 b1-a1", "move 2: 'b1-a1' is already drawn"),
    ],
)
def test_a_wrong_position_is_refused_with_the_cause(typed, reason):
    with pytest.raises(BadPosition, match=reason):
        GAME.read_position(typed)


def test_no_move_follows_the_last_line():
    with pytest.raises(IllegalMove, match="the game is over"):
        start(1, 1).from_text(f"{THREE_SIDES} b1-b2").parse_move("a1-b1")


dots = st.builds("{}{}".format, st.sampled_from("abcAkKlzİ\N{KELVIN SIGN}"), st.integers(-1, 12))
lines = st.builds("{}{}{}".format, dots, st.sampled_from(["-", "", " ", " - ", "--", "\0"]), dots)


@given(st.integers(1, 10), st.integers(1, 10), st.lists(lines | st.text(max_size=4), max_size=4).map(" ".join))
def test_any_text_is_a_position_or_a_clear_error(rows, columns, text):
    try:
        state = start(rows, columns).from_text(text)
    except BadPosition as error:
        assert str(error).isprintable()
    else:
        assert state.lines <= set(start(rows, columns).moves())


def test_text_is_read_from_the_start_under_the_states_own_options():
    state = start(10, 7, 3).play("a1-b1").from_text("g11-h11")
    assert (state.rows, state.columns, state.players, state.lines) == (10, 7, 3, {"g11-h11"})


def test_the_diagram_has_a1_at_the_bottom_left_and_marks_each_box_with_its_player():
    state = start(2, 2).from_text(f"{THREE_SIDES} b1-b2 c2-c3")
    assert state.board == ((None, None), (1, None))
    assert state.sides == ((1, 1), (4, 1))
    assert ("2", 1) in state.diagram()
    assert [line.rstrip() for line in str(state).splitlines()] == [
        "3 +   +   +",
        "          |",
        "2 +---+   +",
        "  | 2 |",
        "1 +---+   +",
        "  a   b   c",
        "Player 1: 0   Player 2: 1",
    ]


def test_the_ending_gives_the_boxes_from_most_to_fewest():
    assert start(1, 1, 3).from_text(f"{THREE_SIDES} b1-b2").ending() == "1 box to 0 to 0"
    assert start(1, 2).from_text(f"{THREE_SIDES} b1-b2 b1-c1 b2-c2 c1-c2").ending() == "2 boxes to 0"
    assert start(1, 2).from_text(f"{THREE_SIDES} b1-c1 b1-b2 b2-c2 c1-c2").ending() == "1 box each"


def test_a_stored_key_never_changes():
    assert start(1, 2, 3).from_text(f"{THREE_SIDES} b1-b2").key().hex() == "010200" + "010000" + "2d"


def test_a_seat_cannot_win_once_it_could_at_best_draw():
    state = start(1, 2).from_text(f"{THREE_SIDES} b1-b2")
    assert (state.can_win(0), state.can_win(1)) == (False, True)


@pytest.mark.parametrize("players", [2, 3, 4])
def test_the_evaluation_favours_the_seat_that_is_offered_a_box_or_has_one(players):
    offered = start(3, 3, players).from_text(THREE_SIDES)
    for state in (offered, offered.play("b1-b2")):
        *others, best = sorted(range(players), key=state.evaluate)
        assert best == offered.turn
        assert all(state.evaluate(seat) < state.evaluate(best) for seat in others)


def test_the_evaluation_is_against_the_seat_that_must_open_a_long_chain():
    state = start(1, 3).from_text("a1-b1 b1-c1 c1-d1 a2-b2 b2-c2 c2-d2")
    assert -3 <= state.evaluate(state.turn) < -1
