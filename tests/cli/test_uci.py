import time

import chess
import chess.engine
import pytest

from tests.commands import PLYHALL, plyhall


@pytest.fixture
def engine():
    with chess.engine.SimpleEngine.popen_uci([PLYHALL, "uci"]) as engine:
        yield engine
        engine.quit()


def test_python_chess_plays_a_whole_game_on_clocks(engine):
    engine.configure({"Hash": 4})
    board = chess.Board()
    while not board.is_game_over():  # which goes on past a repetition that nobody claims
        limit = chess.engine.Limit(white_clock=0.3, black_clock=0.1, white_inc=0.001, black_inc=0)
        board.push(engine.play(board, limit).move)
    assert board.ply() > 10


@pytest.mark.parametrize(
    ("fen", "score"), [("7k/8/5K2/8/8/8/8/1R6 w - - 0 1", 2), ("7k/8/6K1/8/8/8/8/1R6 b - - 0 1", -1)]
)
def test_a_mate_is_counted_in_moves(engine, fen, score):
    assert engine.analyse(chess.Board(fen), chess.engine.Limit(depth=8))["score"].relative == chess.engine.Mate(score)


def test_an_endless_search_reports_each_depth_until_it_is_stopped(engine):
    with engine.analysis(chess.Board()) as analysis:
        for info in analysis:
            if info.get("depth") == 8:
                analysis.stop()
        assert analysis.wait().move in chess.Board().legal_moves


def test_searchmoves_is_obeyed(engine):
    only = [chess.Move.from_uci("a2a3"), chess.Move.from_uci("h2h4")]
    assert engine.play(chess.Board(), chess.engine.Limit(nodes=5000), root_moves=only).move in only


def test_go_infinite_holds_its_move_until_stop_and_answers_isready(background):
    engine = background("uci")
    for line in ("position fen 7k/8/6K1/8/8/8/8/1R6 w - - 0 1", "go infinite"):
        engine.type(line)
    engine.wait_for("mate 1")
    engine.type("isready")
    engine.wait_for("readyok")
    time.sleep(0.1)
    assert "bestmove" not in engine.output()
    engine.type("stop")
    engine.wait_for("bestmove b1b8")


def test_bad_input_is_survived_and_never_gives_a_move_for_another_position():
    script = [
        "",
        "xyzzy",
        "setoption name Hash value x",
        "position fen 8/8 w",
        "go depth 1",
        "position startpos moves e2e5",
    ]
    script += ["go depth 1", "joho position startpos moves f2f3 e7e5 g2g4", "go wtime x depth 2", "go infinite"]
    lines = plyhall("uci", input="\r\n".join(script)).stdout.splitlines()
    assert [line for line in lines if line.startswith("bestmove")][:3] == ["bestmove 0000"] * 2 + ["bestmove d8h4"]
    assert sum("bad position" in line for line in lines) == 2
