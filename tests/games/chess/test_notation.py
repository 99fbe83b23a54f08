import chess
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from plyhall.bots.search.deepening import think
from plyhall.bots.search.stopping import Limit
from plyhall.bots.search.table import TranspositionTable
from plyhall.games import BadPosition, IllegalMove, load_game
from plyhall.games.fast.perft import perft
from tests.support import needs

GAME = load_game("chess")
START = GAME.start()
BARE = "4k3/8/8/8/8/8/8/4K3"
# White can castle, promote, take en passant, take on c3 with a pawn or a bishop, and put either knight on g5.
BUSY = GAME.start("7k/1P6/8/3pP3/8/2p2N1N/1P1B4/R3K2R w KQ d6 0 1")


@pytest.mark.parametrize(
    ("typed", "move"),
    [
        *[(typed, "b2b4") for typed in ("b2b4", "B2B4", "b4", "B4", " b2-b4 ", "Pb4", "b4!?")],
        *[(typed, "e1g1") for typed in ("O-O", "0-0", "o-o", "OO", "O-O+", "e1g1")],
        *[(typed, "b7b8q") for typed in ("b8=Q", "b8Q+", "b8q", "B7B8Q", "b8(Q)", "b7-b8=Q#")],
        *[(typed, "e5d6") for typed in ("exd6", "ed6", "exd6 e.p.", "exd6ep", "e5xd6")],
        *[(typed, "f3d4") for typed in ("Nd4", "nd4", "ND4", "Nf3-d4", "Nfd4")],
        ("0-0-0", "e1c1"),
        ("b8b", "b7b8b"),
        ("bxc3", "b2c3"),
        ("Bxc3", "d2c3"),
        ("be3", "d2e3"),
    ],
)
def test_a_move_is_read_generously(typed, move):
    assert BUSY.parse_move(typed) == move


@pytest.mark.parametrize(
    ("typed", "reason"),
    [
        *[(typed, "cannot be read as a move") for typed in ("", "hello", "e9", "--", "0000", "Z0", "b8=K", "\x1b[2J")],
        *[(typed, "is not legal; the legal moves are") for typed in ("Qd1", "e4", "a1b3", "Bb3", "b2e3")],
        ("Ng5", "ambiguous; write Nfg5 or Nhg5"),
        ("BXC3", r"ambiguous; write Bxc3 or bxc3"),
        ("b8", "add the piece that the pawn becomes"),
        ("b7b8", "add the piece that the pawn becomes"),
    ],
)
def test_unreadable_illegal_and_ambiguous_moves_are_told_apart(typed, reason):
    with pytest.raises(IllegalMove, match=reason):
        BUSY.parse_move(typed)


@given(st.text("abcdefgh12345678NBRQKOPnrqkox0=-+#", max_size=7) | st.text())
def test_any_text_is_a_legal_move_or_a_printable_error(text):
    try:
        assert BUSY.parse_move(text) in BUSY.moves()
    except IllegalMove as error:
        assert str(error).isprintable()


@pytest.mark.parametrize(
    "typed",
    [
        "e2e4 e7e5 g1f3",
        "1.e4 e5 2.Nf3 1-0",
        "1. e4 1...e5 2. Nf3 *",
        "1. e4 1. ... e5 2.nf3 1/2-1/2",
        "e4, 1…e5, Nf3",
        "startpos moves e2e4 e7e5 g1f3",
    ],
)
def test_a_line_of_moves_is_read_generously(typed):
    assert GAME.read_position(typed).moves == ("e2e4", "e7e5", "g1f3")


@pytest.mark.parametrize(
    ("typed", "fen"),
    [
        ("startpos", chess.STARTING_FEN),
        (BARE, f"{BARE} w - - 0 1"),
        (f"  {BARE}  B - -\r\n", f"{BARE} b - - 0 1"),
        (f"{BARE} b - - 7", f"{BARE} b - - 7 1"),
        (f"{BARE} w - - 1 0", f"{BARE} w - - 1 1"),
        (f'{BARE} w - - bm Qg6; id "x; hmvc 5";', f"{BARE} w - - 0 1"),
        (f"{BARE} w - - hmvc 12; fmvn 40;", f"{BARE} w - - 12 40"),
        (f"{BARE} w - - 3 9 ;D1 5 ;D2 25", f"{BARE} w - - 3 9"),
        (f"{BARE} w - -;D1 5", f"{BARE} w - - 0 1"),
        ("4k3/8/8/8/4P3/8/8/4K3 b - e3 0 1", "4k3/8/8/8/4P3/8/8/4K3 b - - 0 1"),
    ],
)
def test_a_layout_is_read_generously(typed, fen):
    assert START.from_text(typed).to_text() == fen


@pytest.mark.slow
@pytest.mark.parametrize("name", ["wac.epd", "8moves_v3_500.epd"])
def test_the_public_suites_are_read_as_python_chess_reads_them(name):
    for line in needs.suite(f"chess/{name}").read_text().splitlines():
        assert GAME.read_position(line).start == chess.Board.from_epd(line)[0].fen()


@pytest.mark.parametrize(
    ("typed", "reason"),
    [
        ("4k3/8/8/8/8/8/4K3 w", "8 ranks .* has 7"),
        ("4k3/8/8/8/8/8/7/4K3 w", "rank 2, '7', has 7 squares"),
        ("4k4/8/8/8/8/8/8/4K3 w", "rank 8, '4k4', has 9 squares"),
        ("4k3/8/8/8/8/8/7x/4K3 w", "rank 2 holds 'x'"),
        ("4k3/8/8/8/8/8/²6/4K3 w", "rank 2 holds '²'"),
        ("8/8/8/8/8/8/8/4K3 w", "Black must have one king, and has 0"),
        ("4k3/8/8/8/8/8/8/K3K3 w", "White must have one king, and has 2"),
        ("P3k3/8/8/8/8/8/8/4K3 w", "pawn on a8"),
        ("4k3/8/8/8/8/8/8/4K2p w", "pawn on h1"),
        ("4k3/8/8/8/8/P7/PPPPPPPP/4K3 w", "White has 9 pawns"),
        ("4k3/nnnnnnnn/nnnnnnnn/8/8/8/8/4K3 w", "Black has 17 pieces"),
        ("4k3/8/8/8/8/8/4R3/4K3 w", "Black is in check, but it is White's move"),
        ("8/8/8/8/8/8/4k3/4K3 b", "White is in check"),
        (f"{BARE} white", "side to move must be w or b"),
        ("4k3/8/8/8/8/8/8/NBBRKNRQ w K", "right K needs White's king on e1 and a rook on h1"),
        ("rnbkqbnr/8/8/8/8/8/8/7K b q", "right q needs Black's king on e8"),
        ("4k3/8/8/8/8/8/8/4K2R w KK", "some of KQkq"),
        ("4k3/8/8/8/8/8/8/4K2R w H", "Chess960"),
        (f"{BARE} w - e3", "on rank 6"),
        (f"{BARE} w - e6", "no pawn can just have stepped over it"),
        ("4k3/4n3/8/3Pp3/8/8/8/4K3 w - e6", "no pawn can just have stepped over it"),
        ("2b1k3/8/8/3Pp3/6K1/8/8/6r1 w - e6", "double check"),
        (f"{BARE} w - - -1 1", "halfmove clock must be a whole number"),
        (f"{BARE} w - - 0 4294967296", "move number must be a whole number from 0 to 99,999"),
        (f"{BARE} w - - 0 1 2", "only EPD operations"),
        (f"{BARE} w - - 0 1 moves e1e2", "only EPD operations"),
    ],
)
def test_a_wrong_layout_is_refused_with_its_reason(typed, reason):
    with pytest.raises(BadPosition, match=reason):
        GAME.read_position(typed)


def survives_and_agrees_with_python_chess(text):
    try:
        state = GAME.start(text)
    except BadPosition as error:
        assert str(error).isprintable()
        return
    board = chess.Board(state.to_text())
    assert board.fen() == state.to_text()
    assert sorted(state.moves()) == sorted(move.uci() for move in board.legal_moves)
    replies = 0
    for move in board.legal_moves:
        board.push(move)
        replies += board.legal_moves.count()
        board.pop()
    assert perft(state.position(), 2, lambda: None) == replies
    if not state.is_over():
        assert think(state.position(), Limit(nodes=500), TranspositionTable(0)).move in state.moves()


def test_a_side_may_have_more_moves_than_the_218_of_any_real_match():
    fifteen_queens = "knQ4Q/nn2Q3/QQ4Q1/3Q4/Q4Q2/Q1Q4Q/4Q3/KQ4Q1 w"
    assert len(GAME.start(fifteen_queens).moves()) > 218
    survives_and_agrees_with_python_chess(fifteen_queens)


REAL = [chess.STARTING_FEN, BUSY.to_text(), "r3k2r/8/8/8/1pPp4/8/8/R3K2R b KQkq c3 98 70", f'{BARE} w - - id "x";']


@pytest.mark.slow
@settings(max_examples=1000)
@given(
    st.sampled_from(REAL),
    st.lists(
        st.tuples(st.integers(0, 60), st.integers(0, 1), st.text('pnbrqkPNBRQK12368/ -we;"\0٣', max_size=1)), max_size=3
    ),
)
def test_a_mistyped_fen_is_refused_or_played_correctly(text, edits):
    for place, dropped, added in edits:
        text = text[:place] + added + text[place + dropped :]
    survives_and_agrees_with_python_chess(text)


@pytest.mark.slow
@settings(max_examples=500)
@given(
    st.sampled_from(REAL),
    st.dictionaries(st.integers(0, 63), st.sampled_from([None, *"pnbrqPNBRQ"]), max_size=20),
    st.tuples(st.integers(0, 63), st.integers(0, 63)),
)
def test_a_rearranged_board_is_refused_or_played_correctly(text, changes, swapped):
    placement, rest = text.split(" ", 1)
    board = chess.BaseBoard(placement)
    for square, letter in changes.items():
        if board.piece_type_at(square) != chess.KING:
            board.set_piece_at(square, letter and chess.Piece.from_symbol(letter))
    for square, piece in zip(swapped[::-1], [board.piece_at(square) for square in swapped], strict=True):
        board.set_piece_at(square, piece)
    survives_and_agrees_with_python_chess(f"{board.board_fen()} {rest}")
