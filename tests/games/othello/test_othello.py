import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from plyhall.games import BadPosition, IllegalMove, load_game
from plyhall.games.fast.perft import perft
from plyhall.games.fast.position import Bounds
from tests.support import needs
from tests.support.playouts import check_game, playout

GAME = load_game("othello")
START = GAME.start()
SQUARES = "-" * 27 + "OX------XO" + "-" * 27
ROWS = re.findall(".{8}", SQUARES)
BLACK_MUST_PASS = "d3 c3 b3 b2 f5 a3 a1 c1"
SHORTEST_GAME = "d3 c3 b3 d2 e1 d6 d7 e3 f4"

layouts = st.builds("{} {}".format, st.text("XO-", min_size=64, max_size=64), st.sampled_from("XO"))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("depth", "count"),
    list(enumerate([4, 12, 56, 244, 1396, 8200, 55092, 390216, 3005288, 24571056, 212258216], start=1)),
)
def test_perft_gives_the_published_counts(depth, count):
    assert perft(START.position(), depth, lambda: None) == count


@pytest.mark.slow
def test_random_play_agrees_with_openspiel():
    theirs = needs.module("pyspiel").load_game("othello")
    passes = 0
    for seed in range(200):
        states = playout(START, seed)
        other = theirs.new_initial_state()
        for state, move in zip(states, states[-1].history(), strict=False):
            actions = {other.action_to_string(action): action for action in other.legal_actions()}
            assert (state.turn, state.moves()) == (other.current_player(), list(actions))
            other.apply_action(actions[move])
            passes += move == "pass"
        assert other.is_terminal()
        assert [max(-1, min(states[-1].utility(seat), 1)) for seat in (0, 1)] == other.returns()
        their_rows = re.findall(r"^\d (.*) \d$", str(other), re.M)
        assert "".join(their_rows).replace(" ", "").upper() == states[-1].to_text()[:64]
    assert passes


@pytest.mark.slow
def test_championship_games_are_read_with_unwritten_passes_and_give_their_results():
    games = re.findall(r'\[Result "(\d+)-(\d+)"\]([^\[]+)', needs.suite("othello/WTH_1977.pgn").read_text())
    setups = [GAME.read_position(moves) for _, _, moves in games]
    assert len(games) == 12
    assert all(setup.state.is_over() for setup in setups)
    assert [setup.state.utility(0) for setup in setups] == [int(black) - int(white) for black, white, _ in games]
    assert any("pass" in setup.moves for setup in setups)


def test_the_empty_squares_go_to_the_winner():
    state = START.from_text(SHORTEST_GAME)
    assert (state.moves(), state.utility(0), state.utility(1), state.ending()) == ([], 64, -64, "13 discs to 0")


def test_equal_discs_draw_however_many_squares_are_empty():
    state = START.from_text("XX" + "-" * 60 + "OO X")
    assert (state.is_over(), state.utility(0), state.ending()) == (True, 0, "2 discs each")


@pytest.mark.parametrize("typed", ["f5d6c3", "F5D6C3", " f5, d6,c3\r\n", "1. f5 d6 2. c3", "1.F5d6 2.C3"])
def test_moves_are_read_generously(typed):
    assert GAME.read_position(typed).moves == ("f5", "d6", "c3")


@pytest.mark.parametrize("written", ["", " pass ", "pass", "PA", "ps", "--", " -- "])
def test_a_pass_may_be_written_in_any_usual_way_or_left_out(written):
    assert GAME.read_position(f"{BLACK_MUST_PASS}{written}e3").moves[-3:] == ("c1", "pass", "e3")


@pytest.mark.parametrize(
    "typed",
    [
        f"{SQUARES} X",
        f"{SQUARES}X;",
        f"{SQUARES} X; D3:+0; c4: -2;\r\n",
        f"{SQUARES.lower()} x",
        f"{SQUARES.replace('X', '*').replace('-', '.')} *",
        f"{SQUARES.replace('X', 'b').replace('O', 'w')} Black",
        " ".join(ROWS) + " X",
        "/".join(ROWS) + " B",
        "\n".join(map(" ".join, ROWS)) + "\nX",
    ],
)
def test_a_layout_is_read_generously(typed):
    setup = GAME.read_position(typed)
    assert (setup.start, setup.moves, setup.state) == (f"{SQUARES} X", (), START)


@pytest.mark.parametrize(
    ("typed", "reason"),
    [
        ("f5f5", "move 2: 'f5' is not legal; the legal moves are f4 d6 f6"),
        ("f5 i9", "move 2: 'i9' is not legal"),
        ("f55", "move 1: 'f55' is not legal"),
        ("f5 --", "move 2: '--' is not legal"),
        (f"{SHORTEST_GAME} pass", "move 10: 'pass' cannot be played: the game is over"),
        (SQUARES, "64 squares and then the side to move .* this one has 64"),
        (f"{SQUARES[:40]} X", "this one has 41"),
        (f"-{SQUARES} X", "this one has 66"),
        (f"{SQUARES} -", "the side to move must be X or O, not '-'"),
        (f"\0{SQUARES[1:]} X", r"'\\x00' cannot be in a layout"),
        (f"{SQUARES} X f5", "'f' cannot be in a layout"),
        (f"{SQUARES} X; f5 d6", "'f5 d6' follows the layout"),
    ],
)
def test_a_wrong_position_is_refused_with_the_cause(typed, reason):
    with pytest.raises(BadPosition, match=reason):
        GAME.read_position(typed)


def test_a_seat_passes_when_it_must_and_only_then():
    assert START.from_text(BLACK_MUST_PASS).moves() == ["pass"]
    with pytest.raises(IllegalMove):
        START.play("pass")


@given(layouts, st.integers(0, 66), st.integers(0, 3), st.text(max_size=3) | st.text("XO-;: a1", max_size=9))
def test_a_damaged_layout_is_a_position_or_a_clear_error(layout, place, cut, added):
    try:
        setup = GAME.read_position(layout[:place] + added + layout[place + cut :])
    except BadPosition as error:
        assert str(error).isprintable()
    else:
        assert GAME.start(setup.start) == setup.state


@pytest.mark.slow
@given(layouts)
def test_any_layout_is_written_as_it_was_read_and_can_be_played_out(layout):
    state = START.from_text(layout)
    assert state.to_text() == layout
    assert state.is_over() or check_game(state, playouts=1) == []


@given(layouts, st.integers(0, 99))
def test_no_play_from_any_layout_ends_outside_what_was_foreseen(layout, seed):
    *states, end = playout(START.from_text(layout), seed)
    bounds = Bounds()
    for state in states:
        state.position().find_bounds(bounds)
        assert bounds.worst <= end.utility(state.turn) <= bounds.best


@given(layouts, st.integers(0, 99))
def test_a_disc_that_is_called_stable_is_never_turned_over(layout, seed):
    stable = [0, 0]
    for state in playout(START.from_text(layout), seed):
        for seat in (0, 1):
            stable[seat] |= state.position().stable_discs_of(seat)
            assert stable[seat] & ~state.position().discs_of(seat) == 0


def test_a_seat_cannot_win_once_the_other_has_half_the_board_for_good():
    half, less = (START.from_text("X" * count + "O" + "-" * (63 - count) + " X") for count in (32, 31))
    assert (half.can_win(0), half.can_win(1), less.can_win(1)) == (True, False, True)


def test_the_board_and_the_diagram_have_a1_at_the_top_left():
    state = START.play("d3")
    assert state.board[2] == (None, None, None, 0, None, None, None, None)
    assert state.board[4] == (None, None, None, 0, 1, None, None, None)
    assert str(state).splitlines()[2:5] == ["3 . . . X . . . .", "4 . . . X X . . .", "5 . . . X O . . ."]
    assert str(state).splitlines()[8:] == ["  a b c d e f g h", "X Black 4   O White 1"]
    assert {span for span in state.diagram() if span[1] is not None} == {("X", 0), ("O", 1)}


def test_a_stored_key_never_changes():
    assert START.play("d3").key().hex() == "0000000818080000" + "0000001000000000" + "01"
