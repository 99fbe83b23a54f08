import pytest

from plyhall.games import load_game
from plyhall.games.fast.perft import perft
from tests.support import needs
from tests.support.playouts import playout

START = load_game("tictactoe").start()


@pytest.mark.slow
def test_random_play_agrees_with_openspiel():
    theirs = needs.module("pyspiel").load_game("tic_tac_toe")
    squares = [column + row for row in "321" for column in "abc"]
    for seed in range(500):
        states = playout(START, seed)
        other = theirs.new_initial_state()
        for state, move in zip(states, states[-1].history(), strict=False):
            assert state.turn == other.current_player()
            assert set(state.moves()) == {squares[action] for action in other.legal_actions()}
            other.apply_action(squares.index(move))
        assert other.is_terminal()
        assert [states[-1].utility(seat) for seat in (0, 1)] == other.returns()


def test_127872_games_last_all_nine_moves():
    assert perft(START.position(), 9, lambda: None) == 127_872


def test_the_diagram_has_a1_at_the_bottom_left():
    assert str(START.from_text("a1 c3")) == "3 . . O\n2 . . .\n1 X . .\n  a b c"
