import random

import chess
import pytest

from plyhall.games import load_game
from plyhall.games.fast.perft import perft
from tests.support import needs
from tests.support.playouts import check_game, playout

GAME = load_game("chess")
START = GAME.start()
KIWIPETE = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1"
PAWN_RACE = "4k3/pppppppp/8/8/8/8/PPPPPPPP/4K3 w - - 0 1"
THERE_AND_BACK = ["g1f3", "g8f6", "f3g1", "f6g8"]


@pytest.mark.slow
def test_perft_gives_every_count_of_the_standard_suite_up_to_200_million():
    lines = needs.suite("chess/standard.epd").read_text().splitlines()
    assert len(lines) == 128
    for line in lines:
        position = START.from_text(line).position()
        for field in line.split(";")[1:]:
            depth, count = map(int, field.strip(" D").split())
            if count <= 200_000_000:
                assert perft(position, depth, lambda: None) == count, line


def their_ending(board):
    if not any(board.legal_moves):
        return "checkmate" if board.is_check() else "stalemate"
    if board.is_insufficient_material():
        return "insufficient material"
    if board.is_fifty_moves():
        return "the fifty-move rule"
    return "threefold repetition" if board.is_repetition(3) else ""


@pytest.mark.slow
def test_random_play_agrees_with_python_chess():
    endings = set()
    for seed in range(36):
        start = [chess.STARTING_FEN, KIWIPETE, PAWN_RACE, "7k/8/8/p7/P7/8/8/K7 w - - 0 1"][seed % 4]
        states, board = playout(GAME.start(start), seed), chess.Board(start)
        for state, move in zip(states, [*states[-1].history(), None], strict=True):
            assert state.to_text() == board.fen()
            assert sorted(state.moves()) == sorted(each.uci() for each in board.legal_moves)
            assert state.ending() == their_ending(board)
            assert state.is_over() == bool(state.ending())
            assert [not state.can_win(seat) for seat in (0, 1)] == [
                board.has_insufficient_material(colour) for colour in (chess.WHITE, chess.BLACK)
            ]
            if move:
                san = board.san_and_push(chess.Move.from_uci(move))
                assert (state.format_move(move), state.parse_move(san)) == (san, move)
        assert states[-1].utility(states[-1].turn) == -board.is_checkmate()
        endings.add(states[-1].ending())
    assert len(endings) == 5


@pytest.mark.slow
def test_random_play_agrees_with_openspiel():
    pyspiel = needs.module("pyspiel")
    for seed in range(15):
        chance, state, other = random.Random(seed), START, pyspiel.load_game("chess").new_initial_state()
        while not other.is_terminal() and not state.is_over():
            board = other.board()
            actions = {pyspiel.chess.action_to_move(each, board).to_lan(): each for each in other.legal_actions()}
            assert sorted(state.moves()) == sorted(actions)
            assert state.turn == 1 - other.current_player()
            move = chance.choice(sorted(actions))
            state = state.play(move)
            other.apply_action(actions[move])
        assert other.is_terminal() and state.is_over()
        assert [state.utility(1), state.utility(0)] == other.returns()


@pytest.mark.slow
@pytest.mark.parametrize("start", [KIWIPETE, PAWN_RACE])
def test_play_full_of_castling_and_en_passant_conforms(start):
    assert check_game(GAME.start(start), playouts=2) == []


def test_the_third_occurrence_draws_and_an_imported_match_may_go_on():
    states = GAME.replay(None, [*THERE_AND_BACK * 2, "e2e4"])
    assert [state.drawn() for state in states] == [False] * 8 + [True, False]
    assert (states[8].ending(), states[8].utility(0)) == ("threefold repetition", 0)


def test_a_position_with_other_castling_rights_is_no_repetition():
    state = START.from_text("Nf3 Nf6" + " Rg1 Ng8 Rh1 Nf6" * 2)
    assert not state.drawn()
    assert state.read_moves("Rg1 Ng8")[1].drawn()


@pytest.mark.parametrize(
    ("start", "passant"),
    [
        ("7k/8/8/8/3p4/8/4P3/K7 w - - 0 1", "e3"),
        ("7k/8/8/8/8/8/4P3/K7 w - - 0 1", "-"),
        pytest.param("7k/8/8/8/3p4/8/1B2P3/K7 w - - 0 1", "-", id="the taker is pinned"),
    ],
)
def test_en_passant_counts_only_where_the_capture_is_legal(start, passant):
    state = GAME.start(start).play("e2e4")
    assert state.to_text().split()[3] == passant
    back = state.read_moves("Kh7 Kb1 Kh8 Ka1 " * 2)[1]
    assert (back.key() == state.key()) == back.drawn() == (passant == "-")


def test_en_passant_may_not_open_a_rank_to_the_king():
    assert "d4e3" not in GAME.start("8/8/8/8/k2p3R/8/4P3/K7 w - - 0 1").play("e2e4").moves()


def test_checkmate_outranks_the_fifty_move_rule():
    state = GAME.start("7k/8/6K1/8/8/8/8/R7 w - - 99 80")
    mate, other = state.play("a1a8"), state.play("a1h1")
    assert (mate.ending(), mate.drawn(), mate.utility(0)) == ("checkmate", False, 1)
    assert (other.ending(), other.drawn(), other.utility(0)) == ("the fifty-move rule", True, 0)


def test_a_match_of_thousands_of_moves_is_played_through():
    last = GAME.replay(None, [*THERE_AND_BACK * 1000, "f2f3", "e7e5", "g2g4", "d8h4"])[-1]
    assert (last.ending(), last.utility(1), last.to_text().split()[-1]) == ("checkmate", 1, "2003")


@pytest.mark.parametrize(
    ("placement", "white_can_win"),
    [
        ("8/8/8/4k3/4p3/4N3/4K3/8", True),
        ("8/8/3rk3/8/8/2K5/8/8", False),
        ("7k/7r/8/8/8/8/8/KN6", True),
        ("7k/7q/8/8/8/8/8/KN6", False),
        ("7k/8/8/8/8/8/8/KNN5", True),
        ("7k/7r/8/8/8/8/8/KB6", False),
        ("7k/7b/8/8/8/8/8/KB6", False),
        ("7k/8/7b/8/8/8/8/KB6", True),
    ],
)
def test_a_seat_can_win_on_time_only_with_material_that_could_mate(placement, white_can_win):
    assert GAME.start(placement).can_win(0) == white_can_win


def test_a_stored_key_never_changes():
    assert START.play("e2e4").key() == bytes.fromhex(
        "42356324 11110111 00000000 00001000 00000000 00000000 99999999 cabdebac 1f 00"
    )


@pytest.mark.slow
def test_the_board_is_rows_of_letters_from_rank_8():
    state = START.play("e2e4")
    assert state.board[0] == tuple("rnbqkbnr")
    assert state.board[4] == (None, None, None, None, "P", None, None, None)
    assert str(state).splitlines()[::4] == ["8 r n b q k b n r", "4 . . . . P . . .", "  a b c d e f g h"]
    assert {("K", 0), ("k", 1)} <= set(state.diagram())
