import random

import chess
import pytest

from plyhall.games import BadPosition, IllegalMove, load_game
from plyhall.games.lines import end_of, read_line, written_along

CHESS = load_game("chess")
STARTS = [
    chess.STARTING_FEN,
    "r3k2r/1P6/8/3pP3/8/2p2N1N/1P1B2p1/R3K2R w KQkq d6 0 1",
    "7k/6pp/8/8/Q2Q4/8/Q2Q4/K1N1N3 w - - 0 1",  # rivals on a file, on a rank and on both
]


@pytest.mark.parametrize("start", STARTS)
@pytest.mark.parametrize("seed", range(4))
def test_san_is_read_and_written_as_python_chess_does(start, seed):
    board, chance, sans = chess.Board(start), random.Random(seed), []
    state = first = CHESS.start(start)
    while len(sans) < 60 and (legal := list(board.legal_moves)):
        for move in legal:
            assert state.format_move(move.uci()) == board.san(move)
            assert state.read_quickly([board.san(move)], 0)[0] == [move.uci()]
        sans.append(board.san_and_push(chance.choice(legal)))
        state = state.play(board.peek().uci())
    line = read_line(first, sans, 60)
    assert line.moves == line.state.history() == [move.uci() for move in board.move_stack]
    assert line.state.to_text() == end_of(first, line.moves).to_text() == board.fen()
    assert written_along(first, line.moves) == sans


@pytest.mark.parametrize("start", STARTS)
def test_the_quick_way_never_reads_a_word_that_the_plain_way_reads_otherwise(start):
    state = CHESS.start(start)
    heads = ["", "N", "K", "Q", "R", "Bx", "bx", "ex", "Nf", "Qa", "Q2", "Qa4", "e1", "b7"]
    for word in [head + square + tail for head in heads for square in chess.SQUARE_NAMES for tail in ("", "=N", "q")]:
        if quick := state.read_quickly([word], 0)[0]:
            assert quick == [state.parse_move(word)]
    with pytest.raises(IllegalMove):
        state.format_move("a8a8")


def test_words_are_matched_to_plies_across_odd_spellings_and_unwritten_passes():
    assert read_line(CHESS.initial, ["e4", "e7-e5", "Nf3"], 9).moves == ["e2e4", "e7e5", "g1f3"]
    assert read_line(load_game("othello").initial, ["d3c3b3b2", "f5a3a1c1", "e3"], 99).plies == [4, 8, 10]


def test_a_line_past_its_limit_is_refused():
    with pytest.raises(BadPosition, match="at most 2 plies"):
        read_line(CHESS.initial, ["e4", "e5", "d4"], 2)
