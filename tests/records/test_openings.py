import io

import chess.pgn
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from plyhall.games import load_game
from plyhall.games.errors import BadPosition
from plyhall.records.openings import LARGEST_FILE_BYTES, read_openings
from tests.support.needs import suite

ENDING = "4k3/8/8/8/8/8/4P3/4K3 b - -"
TAG = '[Event "?"]\n'


def read(game, text, most=1000):
    return read_openings(load_game(game), text if isinstance(text, bytes) else text.encode(), most)


def lines(game, text, most=1000):
    return [" ".join(each.moves) for each in read(game, text, most)]


@pytest.mark.slow
def test_openings_as_pgn_and_as_epd_give_the_same_positions():
    pgn, epd = (read("chess", suite(f"chess/8moves_v3_500.{kind}").read_bytes()) for kind in ("pgn", "epd"))
    assert len(pgn) == 500
    assert [each.state.key() for each in pgn] == [each.state.key() for each in epd]


@pytest.mark.slow
def test_the_xot_openings_are_read():
    data = suite("othello/xot-small.txt").read_bytes()
    assert [line.replace(" ", "") for line in lines("othello", data, 5000)] == data.decode().split()


@pytest.mark.slow
@pytest.mark.parametrize("name", ["annotated_nags", "comment_before_moves", "lichess_clk_eval", "variations_nags"])
def test_main_lines_agree_with_python_chess(name):
    data = suite(f"pgn/{name}.pgn").read_bytes()
    expected = chess.pgn.read_game(io.StringIO(data.decode(errors="replace")))
    assert lines("chess", data) == [" ".join(move.uci() for move in expected.mainline_moves())]


@pytest.mark.parametrize(
    "text",
    [
        f"{TAG}\n1. e4 e5 2. Nf3 *\n\n{TAG}\n1. d4 1/2-1/2",
        f"{TAG}1.e4! {{a\n\n[%clk\n0:01]}} 1...e5 $1 (1... c5 (1... e6))\n\n2.\nNf3 += ; x\n{TAG}1. d4",
        "1. e4 e5\n2. Nf3\n1. d4\n",
        "1. e4 e5 2.\nNf3 * 1. d4 *",
        "1. e4 e5 2. Nf3\n1. d4",
        'Moves,\n# two\n"e4 e5 Nf3",,\n,,\n;d2d4; # closed\n',
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_books_as_people_write_them_give_the_same_openings(text, encoding):
    assert lines("chess", text.replace("\n", "\r\n").encode(encoding)) == ["e2e4 e7e5 g1f3", "d2d4"]


def test_a_fen_tag_gives_the_start():
    first, second = read("chess", f'[FEN "{ENDING} 0 1"]\n\n[FEN "{ENDING} 0 1"]\n1... Kd7 *')
    assert (first.start, first.moves, second.start, second.moves) == (f"{ENDING} 0 1", (), first.start, ("e8d7",))


def test_epd_operations_survive_a_spreadsheet():
    text = f'{ENDING} c0 "a # b"; hmvc 3;\n"{ENDING} c0 ""a # b""; hmvc 3;",,\n'
    assert [each.start for each in read("chess", text)] == [f"{ENDING} 3 1"] * 2


def test_wthor_leaves_its_passes_unwritten():
    text = '[Result "34-30"]\n1. D3 C3\n2. B3 B2\n3. F5 A3\n4. A1 C1\n5. E3\n\n[Result "0-64"]\n1. F5 0-64'
    assert lines("othello", text) == ["d3 c3 b3 b2 f5 a3 a1 c1 pass e3", "f5"]


def test_connect_four_scores_are_told_from_moves():
    assert lines("connect4", "4453 2\n44 -1") == ["4 4 5 3", "4 4"]
    assert lines("connect4", "4 4\n4;5;3\n12") == ["4 4", "4 5 3", "1 2"]


def test_an_opening_may_go_on_after_a_repetition():
    assert len(read("chess", TAG + "Nf3 Nf6 Ng1 Ng8 " * 3 + "e4")[0].moves) == 13


@pytest.mark.parametrize("text", ["e4\nnonsense", f"{TAG}1. e4 *\n[nonsense"])
def test_reading_stops_after_the_most_wanted(text):
    assert lines("chess", text, most=1) == ["e2e4"]


@pytest.mark.parametrize(
    ("game", "text", "message"),
    [
        ("chess", "# none\n", "the file holds no opening"),
        ("chess", "PK\3\4", "this is not a text file"),
        ("chess", f"{TAG}\n1. e4 e5\n2. Ke3", "line 4: 'Ke3' is not legal"),
        ("chess", f"{TAG}1. e4 e5 2. Sf3", "line 2: 'Sf3' cannot be read"),
        ("chess", f"{TAG}1. e4 e5\n3. Nf3", "line 3: move 2 is due"),
        ("chess", f'{TAG}[Variant "Chess960"]\n1. e4', "line 2: the variant 'Chess960'"),
        ("chess", f'{TAG}[FEN "8/8/8 w"]', "line 2: a FEN has 8 ranks"),
        ("chess", f'{TAG}[FEN "8/8\n1. e4', "line 2: a tag cannot be read"),
        ("chess", '[SetUp "1"]\n1. e4', "line 1: .*no FEN tag"),
        ("chess", f"{TAG}*", "line 1: this game has no moves"),
        ("chess", f"{TAG}1. e4 {{a\n{TAG}1. d4 {{b}}", "line 2: a comment opens"),
        ("chess", f"{TAG}1. e4 (1. d4\n{TAG}1. c4)", "line 2: a variation opens"),
        ("chess", f"{TAG}1. e4 * e5", "line 2: 'e5' follows the result"),
        ("chess", f"\n{TAG}1. f3 e5 2. g4 Qh4#", "line 2: the game is already over"),
        ("chess", "Nf3 Nf6 Ng1 Ng8 " * 251, "line 1: .*1,000 plies"),
        ("connect4", "44\n1212121", "line 2: the game is already over"),
        ("connect4", "44\n\n48", "line 3: move 2: '8' is not legal"),
        ("connect4", "4453 2", "line 1: .*moves or in a score"),
        ("connect4", "4453.", "line 1: .*holds no move"),
        ("connect4", "4" * 100_001, "line 1: .*100,000 characters"),
        ("connect4", f"{TAG}1. e4", "this is PGN"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_book_is_refused_with_the_line_and_the_cause(game, text, message):
    with pytest.raises(BadPosition, match="^" + message):
        read(game, text)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "variant"), [("cutechess-fischerrandom", "fischerandom"), ("saturs-jannlee-zh-lichess", "Crazyhouse")]
)
def test_a_variant_is_refused_by_name_even_after_its_fen(name, variant):
    with pytest.raises(BadPosition, match=f"the variant '{variant}'"):
        read("chess", suite(f"pgn/{name}.pgn").read_bytes())


def test_a_huge_file_is_refused():
    with pytest.raises(BadPosition, match="64 MiB"):
        read("chess", bytes(LARGEST_FILE_BYTES + 1))


@settings(max_examples=60)
@given(st.data())
def test_no_spacing_or_note_between_words_changes_a_game(data):
    board, text = chess.Board(), TAG
    gaps = st.sampled_from([" ", "\n", "\n\n", " {1. e4\n(} ", " (1. d4 {)} *) ", " $14 ", " ; e4 {\n"])
    for _ in range(3):
        move = data.draw(st.sampled_from(list(board.legal_moves)))
        text += f"{board.fullmove_number}{'.' if board.turn else '...'}{data.draw(gaps)}"
        text += board.san_and_push(move) + data.draw(gaps)
    assert lines("chess", text * 2) == [" ".join(move.uci() for move in board.move_stack)] * 2


PIECES = [TAG, f'[FEN "{ENDING}"]', ENDING, "1. ", "e4 ", "e5 ", "f5", "a1-b1", "1-0", *'4*{}()[]";,#\n \x1b']


@given(
    st.sampled_from(["chess", "othello", "connect4", "tictactoe", "dotsandboxes"]),
    st.binary() | st.lists(st.sampled_from(PIECES)).map("".join),
)
def test_any_bytes_give_playable_openings_or_a_printable_error(game, text):
    try:
        openings = read(game, text, most=3)
    except BadPosition as error:
        assert str(error).isprintable()
    else:
        assert 1 <= len(openings) <= 3
        for each in openings:
            assert load_game(game).replay(each.start, each.moves)[-1] == each.state
            assert not each.state.is_over()


@pytest.mark.parametrize("form", ["{}\n", TAG + "1. {} *\n"])
def test_a_seed_shuffles_the_whole_file_and_asking_for_more_only_adds_to_the_end(form):
    pushes = [f"{file}2{file}{rank}" for file in "abcdefgh" for rank in "34"]
    book = "".join(form.format(move[2:]) for move in pushes).encode()

    def order(most, seed):
        return [each.moves[0] for each in read_openings(load_game("chess"), book, most, seed)]

    assert sorted(order(99, 1)) == pushes != order(99, 1) != order(99, 2)
    assert order(5, 1) == order(99, 1)[:5]
