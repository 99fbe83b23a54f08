import chess
import chess.pgn
import pytest

from plyhall.bots.search.alphabeta import Mode
from plyhall.bots.search.deepening import think
from plyhall.bots.search.solving.exact import search_alphabeta
from plyhall.bots.search.stopping import Limit
from plyhall.bots.search.table import TranspositionTable
from plyhall.games import load_game
from plyhall.games.fast.position import MoveList, legal_moves
from tests.support import needs
from tests.support.playouts import minimax, playout

GAME = load_game("chess")
START = GAME.start()


def mates_in_two():
    with needs.suite("chess/mate_in_2.pgn").open(encoding="latin-1") as file:
        return [GAME.start(tags["FEN"]) for tags in iter(lambda: chess.pgn.read_headers(file), None)]


@pytest.mark.slow
def test_the_solver_finds_every_mate_in_two():
    puzzles, table = mates_in_two(), TranspositionTable(1)
    assert len(puzzles) == 166
    for state in puzzles:
        solution = search_alphabeta(state.position(), table)
        assert (solution.margin, solution.plies) == (1, 3), state
        assert minimax(state.play(solution.move), 2, state.turn) == (1, -2), state


@pytest.mark.slow
def test_the_search_finds_every_mate_in_two():
    for state in mates_in_two():
        report = think(state.position(), Limit(depth=3), TranspositionTable(1), mode=Mode.EXACT)
        assert report.win_in == 3, state
        assert minimax(state.play(report.move), 2, state.turn) == (1, -2), state


@pytest.mark.slow
def test_forward_pruning_hides_no_win_in_the_mates_in_two():
    for state in mates_in_two():
        assert think(state.position(), Limit(nodes=2_000_000), TranspositionTable(1)).win_in == 3, state


@pytest.mark.parametrize(
    "start", ["8/8/8/4k3/8/8/8/R3K3 w", "7r/8/8/8/3K4/8/8/k7 b", "8/8/3k4/8/8/8/8/KQ6 w"], ids=["R", "r", "Q"]
)
def test_the_search_mates_a_bare_king(start):
    state, tables = GAME.start(start), [TranspositionTable(1), TranspositionTable(1)]
    hunter = state.turn
    while not state.is_over():
        state = state.play(think(state.position(), Limit(nodes=50_000), tables[state.turn]).move)
    assert (state.ending(), state.utility(hunter)) == ("checkmate", 1)


def test_the_search_saves_a_lost_position_by_perpetual_check():
    state = GAME.start("6k1/6p1/8/7Q/8/7P/qr6/2r3BK w")
    report = think(state.position(), Limit(depth=8), TranspositionTable(1))
    assert state.evaluate(0) < -500
    assert (report.move, report.score) == ("h5e8", 0)


def test_the_search_knows_the_positions_that_came_before_it():
    fresh = GAME.start("1n2k3/8/8/8/8/8/8/3QK1N1 b")
    state = fresh.read_moves("Nc6 Nf3 Nb8 Ng1")[1]
    assert think(fresh.position(), Limit(depth=4), TranspositionTable(1)).score < -500
    report = think(state.position(), Limit(depth=4), TranspositionTable(1))
    assert (report.move, report.score) == ("b8c6", 0)


def test_a_draw_by_the_clock_is_not_remembered_for_the_same_position_earlier_in_a_match():
    table = TranspositionTable(1)
    assert think(GAME.start("8/8/8/4k3/8/8/8/R3K3 w - - 97 90").position(), Limit(depth=6), table).score == 0
    assert think(GAME.start("8/8/8/4k3/8/8/8/R3K3 w - - 0 90").position(), Limit(depth=2), table).score > 400


def test_the_noisy_moves_are_the_captures_and_queenings_that_lose_nothing_biggest_first():
    position = GAME.start("7k/1P6/2p5/3pP3/r5n1/7P/8/3Q2K1 w - d6").position()
    out = MoveList(position.most_moves)
    position.noisy(out)
    ranked = sorted(zip(out.hints, out.to_list(), strict=False), reverse=True)
    assert [position.move_text(move) for _, move in ranked] == ["b7b8q", "d1a4", "h3g4", "e5d6"]


def test_the_forcing_moves_are_the_checks():
    for seed in range(5):
        for state in playout(START, seed)[:-1]:
            board, position = chess.Board(state.to_text()), state.position()
            for text, code in legal_moves(position).items():
                move = chess.Move.from_uci(text)
                if not board.is_castling(move) and not board.is_en_passant(move):
                    assert position.forcing(code) == board.gives_check(move), (state, text)


@pytest.mark.parametrize(
    ("start", "move", "gain", "static_exchange"),
    [
        pytest.param("4k3/8/2p5/3p4/8/8/8/3RK3 w", "d1d5", 100, -400, id="a guarded pawn"),
        pytest.param("3rk3/8/8/3p4/8/8/3R4/3RK3 w", "d2d5", 100, 100, id="a rook behind a rook"),
        pytest.param("4k3/8/2p5/8/8/2N5/8/4K3 w", "c3d5", 0, -300, id="a step into a pawn's reach"),
        pytest.param("r3k3/1P6/8/8/8/8/8/4K3 w", "b7a8q", 1300, 1300, id="a promotion"),
    ],
)
def test_what_a_move_takes_and_what_it_keeps(start, move, gain, static_exchange):
    position = GAME.start(start).position()
    code = legal_moves(position)[move]
    assert (position.gain(code), position.static_exchange(code)) == (gain, static_exchange)


def test_the_evaluation_is_the_same_with_the_colours_swapped():
    for seed in range(5):
        for state in playout(START, seed)[:-1]:
            swapped = GAME.start(chess.Board(state.to_text()).mirror().fen())
            assert swapped.evaluate(1) == state.evaluate(0) == -state.evaluate(1)


@pytest.mark.parametrize(
    ("better", "worse"),
    [
        pytest.param("4k3/p7/8/8/3N4/8/P7/4K3", "4k3/p7/8/8/7N/8/P7/4K3", id="a central knight"),
        pytest.param("4k3/ppp5/8/8/8/1P6/P7/4K3", "4k3/ppp5/8/8/8/P7/P7/4K3", id="connected pawns"),
        pytest.param("4k3/p7/8/7P/8/8/8/4K3", "4k3/7p/8/7P/8/8/8/4K3", id="a passed pawn"),
        pytest.param(
            "rqrnn1k1/5ppp/8/8/8/8/5PPP/RQRNN1K1", "rqrnn1k1/5ppp/8/8/5PPP/8/8/RQRNN1K1", id="a sheltered king"
        ),
        pytest.param("4k3/p7/8/8/8/8/P7/2B1KB2", "4k3/p7/8/8/8/8/P7/2B1K1B1", id="the bishop pair"),
        pytest.param("4k3/8/8/8/8/8/4P3/4K3", "4k3/8/8/8/8/8/8/1N2K1N1", id="material that can force mate"),
    ],
)
def test_the_evaluation_prefers(better, worse):
    assert GAME.start(better).evaluate(0) > GAME.start(worse).evaluate(0)
