import random
from collections import Counter

import pytest

from plyhall.bots.search.alphabeta import Mode, Search
from plyhall.bots.search.scores import INFINITE, final
from plyhall.bots.search.table import TranspositionTable
from plyhall.games import load_game
from plyhall.games.fast.perft import perft
from plyhall.games.fast.position import Bounds, MoveList
from tests.support import needs
from tests.support.playouts import playout

START = load_game("connect4").start()


@pytest.mark.slow
def test_random_play_agrees_with_openspiel():
    theirs = needs.module("pyspiel").load_game("connect_four")
    for seed in range(500):
        states = playout(START, seed)
        other = theirs.new_initial_state()
        for state, move in zip(states, states[-1].history(), strict=False):
            assert state.turn == other.current_player()
            assert state.moves() == [str(action + 1) for action in other.legal_actions()]
            other.apply_action(int(move) - 1)
        assert other.is_terminal()
        assert [states[-1].utility(seat) for seat in (0, 1)] == other.returns()
        assert str(states[-1]).replace(" ", "").lower().split()[:6] == str(other).split()


@pytest.mark.parametrize(("depth", "count"), [(0, 1), (1, 7), (6, 7**6), (7, 7**7 - 7)])
def test_perft_counts_full_columns_out(depth, count):
    assert perft(START.position(), depth, lambda: None) == count


def test_the_board_is_rows_from_the_top():
    board = START.from_text("445").board
    assert board[5] == (None, None, None, 0, 0, None, None)
    assert board[4] == (None, None, None, 1, None, None, None)


def test_a_stored_key_never_changes():
    assert START.from_text("12").key().hex() == "00000000000001" + "00000000000080"


def test_the_evaluation_is_the_same_in_a_mirror():
    for seed in range(30):
        for state in playout(START, seed)[:-1]:
            mirrored = START.from_text("".join(str(8 - int(move)) for move in state.history()))
            assert mirrored.evaluate(0) == state.evaluate(0) == -state.evaluate(1)


def test_the_evaluation_prefers_the_centre_to_the_edge():
    scores = [START.play(move).evaluate(0) for move in "1234"]
    assert scores == sorted(set(scores))


def test_the_bounds_from_parity_hold_against_a_search_that_does_not_know_them():
    table, bounded = TranspositionTable(1), Counter()
    for seed in range(400):
        chance, position, moves, bounds = random.Random(seed), START.position(), MoveList(7), Bounds()
        while not position.finished():
            position.find_bounds(bounds)
            if 3 <= position.plies_left() <= 18 and bounds.best < 1 and bounds.best_plies > 2:
                bounded[position.turn, bounds.best] += 1
                value = Search(position, table, Mode.PLAIN, lambda _: 1 << 30).run(42, -INFINITE, INFINITE)
                assert value <= final(bounds.best, bounds.best_plies), position.rows()
            position.candidates(moves)
            position.push(chance.choice(moves.to_list()))
    assert min(bounded[0, 0], bounded[0, -1], bounded[1, -1]) >= 20
