import random

from plyhall.bots.search.table import TranspositionTable
from plyhall.games import load_game
from plyhall.ladder.sprt import Sprt
from tests.support.playouts import playout
from tuning.selfplay import Ply, hindsight, minimax, play
from tuning.trial import Side, trial

TICTACTOE = load_game("tictactoe").start()
OTHELLO = load_game("othello").start()


def perfect(position):
    return minimax(position, 9, TranspositionTable(0))


def test_perfect_players_draw_and_only_slips_make_a_winner():
    sound, careless = (
        [play(TICTACTOE.position(), perfect, random.Random(seed), 1, slip) for seed in range(20)] for slip in (0, 0.5)
    )
    assert {(match.margin, len(match.plies)) for match in sound} == {(0, 8)}
    assert {match.margin for match in careless} == {-1, 0, 1}
    assert all(any(ply.slipped for ply in match.plies) for match in careless if match.margin)


def test_hindsight_follows_the_seat_to_move_and_forgives_a_slip():
    first, second = OTHELLO.position(), OTHELLO.play("d3").position()
    plies = [Ply(first, 1, False), Ply(second, 3, True), Ply(first, 2, False), Ply(second, 4, False)]
    assert hindsight([*plies, Ply(second, 8, False)], carry=0.5) == [-2, 5, -2, 6, 8]


def test_of_equally_good_moves_the_lowest_is_played():
    for state in playout(OTHELLO, 1)[:40]:
        values = [state.play(move).evaluate(state.turn) for move in state.moves()]
        move, score = minimax(state.position(), 1, TranspositionTable(0))
        assert (state.position().move_text(move), score) == (state.moves()[values.index(max(values))], max(values))
    assert TICTACTOE.position().move_text(perfect(TICTACTOE.position())[0]) == TICTACTOE.moves()[0]


def test_a_trial_accepts_more_nodes_and_rejects_fewer():
    start = load_game("connect4").start().position()
    strong, weak = Side(start, 2000), Side(start, 20)
    assert trial(strong, weak, Sprt(0, 50), opening_plies=4, seed=1).verdict == "H1"
    assert trial(weak, strong, Sprt(0, 50), opening_plies=4, seed=1).verdict == "H0"
