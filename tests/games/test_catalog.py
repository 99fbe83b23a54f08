import pytest
from hypothesis import given
from hypothesis import strategies as st

from plyhall.games import BadPosition, GameError, IllegalMove, UnknownGame, builtin_names, load_game


@pytest.mark.parametrize("typed", ["connect4", "Connect4", " connect-4 ", "connect4,"])
def test_a_name_is_read_generously(typed):
    assert load_game(typed).id == "connect4"


@pytest.mark.parametrize(
    ("spec", "reason"),
    [("go", "the games are .*connect4"), ("connect4,rows=3", "it takes none"), ("../bits", "no game")],
)
def test_a_wrong_game_is_refused_with_the_way_out(spec, reason):
    with pytest.raises(UnknownGame, match=reason):
        load_game(spec)


@pytest.mark.parametrize(
    ("game", "typed", "moves"),
    [
        ("connect4", "4453", "4 4 5 3"),
        ("connect4", " 4, 4, 5,3\r\n", "4 4 5 3"),
        ("connect4", "1. 4 4 2. 5 3", "4 4 5 3"),
        ("connect4", "", ""),
        ("tictactoe", "B2a1", "b2 a1"),
        ("tictactoe", "1.b2 A1 2.c3", "b2 a1 c3"),
    ],
)
def test_a_typed_position_is_read_generously(game, typed, moves):
    assert load_game(game).read_position(typed).moves == tuple(moves.split())


@pytest.mark.parametrize(
    ("typed", "reason"),
    [
        ("448", "move 3: '8' is not legal; the legal moves are 1 2 3 4 5 6 7"),
        ("4444444", "move 7: '4' is not legal; the legal moves are 1 2 3 5 6 7"),
        ("12121212", "move 8: '2' cannot be played: the game is over"),
        pytest.param("4" * 100_001, "at most 100,000 characters", id="too long"),
    ],
)
def test_a_wrong_position_names_the_move(typed, reason):
    with pytest.raises(BadPosition, match=reason):
        load_game("connect4").read_position(typed)


def test_a_builtin_state_refuses_an_illegal_move_and_cannot_be_changed():
    state = load_game("connect4").start()
    with pytest.raises(IllegalMove):
        state.play("9")
    with pytest.raises(AttributeError):
        state.turn = 1


@given(st.sampled_from(builtin_names()), st.text("abcdefgh12345678 ,.-/=\nXOKkpw", max_size=90) | st.text())
def test_any_text_is_a_position_or_a_clear_error(name, text):
    game = load_game(name)
    try:
        setup = game.read_position(text)
    except GameError as error:
        assert str(error).isprintable()
    else:
        assert game.replay(setup.start, setup.moves)[-1] == setup.state


def test_the_built_in_games_are_the_subpackages_with_rules():
    assert {"chess", "connect4", "dotsandboxes", "othello", "tictactoe"} <= set(builtin_names())
    assert all(load_game(name).initial.moves() for name in builtin_names())
