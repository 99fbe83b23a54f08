import logging
import queue
import re
import threading
import time
from contextlib import contextmanager

import chess
import chess.engine
import psutil
import pytest

from plyhall.bots.uci.server import UciServer
from tests.support.commands import PLYHALL, plyhall

pytestmark = pytest.mark.slow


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


def answered(script, until="bestmove"):
    """What an engine in this process says to these lines."""
    with talking() as (server, said):
        for line in script:
            server.hear(line)
        return lines_until(said, until)


@contextmanager
def talking():
    said = queue.SimpleQueue()
    server = UciServer(said.put)
    thread = threading.Thread(target=server.run)
    thread.start()
    try:
        yield server, said
    finally:
        server.hear("quit")
        thread.join()


def lines_until(said, start):
    deadline, lines = time.monotonic() + 10, [""]
    while not lines[-1].startswith(start):
        lines.append(said.get(timeout=max(0, deadline - time.monotonic())))
    return lines[1:]


@pytest.mark.parametrize(
    "script",
    [
        ["go wtime 300 movetime 600000"],
        ["go wtime 600000000 btime 600000000 movetime 20"],
        ["position startpos moves e2e4", "go wtime 600000000 btime 300 movetime 600000"],
        ["go wtime 600000000 btime 600000000 mate 1"],
    ],
)
def test_a_search_ends_at_the_least_of_its_limits(script):
    assert chess.Move.from_uci(answered(script)[-1].split()[1])


def test_the_move_overhead_is_kept_back_from_the_clock_and_from_a_movetime():
    for go in ("go wtime 5050 btime 5050 movestogo 1", "go movetime 5050"):
        *_, last_info, _ = answered(["setoption name Move Overhead value 5000", go])
        assert int(re.search(r" time (\d+)", last_info)[1]) < 2500


def test_after_ponderhit_the_search_goes_on_to_its_limit():
    with talking() as (server, said):
        server.hear("go ponder depth 9")
        server.hear("ponderhit")
        assert lines_until(said, "bestmove")[-2].startswith("info depth 9 ")


def test_a_pondering_search_keeps_its_move_and_its_clock_until_ponderhit():
    with talking() as (server, said):
        server.hear("go ponder wtime 1 btime 1")
        assert not any(line.startswith("bestmove") for line in lines_until(said, "info depth 9 "))
        server.hear("ponderhit")
        lines_until(said, "bestmove")


def test_python_chess_sets_what_lichess_bot_does_and_ponders(engine, caplog):
    caplog.set_level(logging.DEBUG, "chess.engine")
    engine.configure({"Move Overhead": 100, "Threads": 1, "Hash": 4})
    board, limit = chess.Board(), chess.engine.Limit(white_clock=60, black_clock=60, depth=5)
    for _ in range(2):
        played = engine.play(board, limit, ponder=True)
        board.push(played.move)
        board.push(played.ponder)
    assert "<< ponderhit" in caplog.text
    assert board.is_valid()


def test_a_value_out_of_range_is_answered_with_the_range():
    assert (
        "Hash must be a whole number from 1 to 65536"
        in answered(["setoption name hash value 0", "isready"], "readyok")[0]
    )


def test_threads_can_be_changed_between_searches_and_keep_to_searchmoves(engine):
    board = chess.Board("r5rk/5p1p/5R2/4B3/8/8/7P/7K w - - 0 1")
    for threads in (3, 1, 2):
        engine.configure({"Threads": threads, "Hash": threads})
        assert engine.analyse(board, chess.engine.Limit(depth=10), game=threads)["score"].relative.mate() == 3
        assert len(psutil.Process(engine.transport.get_pid()).children()) == threads - 1
    only = [chess.Move.from_uci("h2h3")]
    assert engine.play(board, chess.engine.Limit(depth=6), root_moves=only).move == only[0]
