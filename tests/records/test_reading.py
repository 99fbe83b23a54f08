import gzip
import io
import re
import tracemalloc

import chess.pgn
import pytest
from hypothesis import given
from hypothesis import strategies as st

from plyhall.games import load_game
from plyhall.games.catalog import add_game
from plyhall.records import PlyRecord
from plyhall.records.imported import ReadMatch, Refusal
from plyhall.records.reading import read_matches
from plyhall.records.writing import header, write_match
from tests.records.samples import read, records, refusal, resigned
from tests.support.needs import suite

TAG = '[Event "?"]\n'
GOOD = '[Event "Good"]\n\n1. d4 {fine} d5 1-0\n\n'
CLEAN = """[Event "Köln"]
[White "Ann"]
[Result "1-0"]

1. e4 { [%clk 0:05:00] best by test } e5 2. Nf3 Nf6 3. Bc4 Bc5 4. O-O 1-0

[Event "Köln"]
[Result "0-1"]
[FEN "4k3/8/8/8/8/8/4P3/4K3 b - - 0 1"]

1... Kd7 0-1
"""
COUNTS = {
    "pgn/annotated_nags": (1, 5),
    "pgn/chessbase-empty-line": (1, 134),
    "pgn/comment_before_moves": (1, 139),
    "pgn/crlf_bilbao": (1, 348),
    "pgn/kasparov-deep-blue-1997": (6, 519),
    "pgn/lichess_clk_eval": (1, 26),
    "pgn/lichess_clk_eval_variations": (1, 41),
    "pgn/lichess_no_moves": (2, 126),
    "pgn/uci-moves": (1, 113),
    "pgn/utf8-bom": (2, 0),
    "pgn/variations_nags": (1, 108),
    "chess/mate_in_2": (166, 498),
}


def lines(data, game=None):
    return [" ".join(each.moves) for each in records(data, game)]


@pytest.mark.slow
@pytest.mark.parametrize("name", COUNTS)
def test_a_public_file_has_its_known_counts_and_the_moves_that_python_chess_finds(name):
    data = suite(f"{name}.pgn").read_bytes()
    found = records(data)
    assert (len(found), sum(len(each.moves) for each in found)) == COUNTS[name]
    text = io.StringIO(data.decode("utf-8-sig", errors="replace"), newline=None)
    for record in found:
        nodes = list(chess.pgn.read_game(text).mainline())
        assert record.moves == [node.move.uci() for node in nodes]
        assert [ply.clock_ms for ply in record.plies] == [node.clock() and 1000 * node.clock() for node in nodes]
        for ply, node in zip(record.plies, nodes, strict=True):
            if node.eval() and not node.eval().is_mate():
                assert ply.info == {"score": node.eval().pov(not node.turn()).score()}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "games", "variant"),
    [("cutechess-fischerrandom", 4, "fischerandom"), ("saturs-jannlee-zh-lichess", 1, "Crazyhouse")],
)
def test_each_game_of_a_variant_is_refused_by_name(name, games, variant):
    found = read(suite(f"pgn/{name}.pgn").read_bytes(), "chess")
    assert [f"the variant '{variant}'" in each.reason for each in found] == [True] * games


@pytest.mark.slow
def test_wthor_games_are_known_for_othello_and_end_with_the_discs_that_their_tags_count():
    found = records(suite("othello/WTH_1977.pgn").read_bytes())
    assert len(found) == 12
    assert (found[0].game, found[0].players) == ("othello", ["Inoue Hiroshi", "Heiberg Thomas"])
    for record in found:
        black, white = map(int, record.tags["Result"].split("-"))
        assert (record.reason, record.utilities[0]) == ("rules", black - white)


def test_tags_clocks_scores_and_comments_are_kept_and_variations_counted():
    text = r"""
[Event "The \"Open\""] [Site "C:\games\"]
[date "2024.02.29"] [UTCTime "11:32:01"] [White "Ann"] [TimeControl "300+0.5"] [Termination "Time forfeit"]

{Before} 1. e4!? $1 {[%eval 0.3,12] one [%clk 1:02:03.4] [%cal Ge2e4]} (1. d4 {no} (1. c4)) {two} e5 ; three
2. Qh5 {[%eval #2] [%emt 0:00:07]} Ke7 {[%eval #1]} 0-1 {four}"""
    (found,) = read(text)
    record = found.record
    assert (found.line, found.variations) == (2, 2)
    assert [record.tags[name] for name in ("Event", "Site", "Comment")] == ['The "Open"', "C:\\games\\", "Before"]
    assert (record.match, record.source, record.rated, record.players) == ("", "import", False, ["Ann", "?"])
    assert (record.started_at, record.time) == ("2024-02-29T11:32:01.000Z", {"base_ms": 300_000, "increment_ms": 500})
    assert (record.scores, record.reason, record.detail) == ([0, 1], "unknown", "Time forfeit")
    assert record.plies == [
        PlyRecord(clock_ms=3_723_400, comment="one [%cal Ge2e4] two", info={"score": 30, "depth": 12}),
        PlyRecord(comment="three"),
        PlyRecord(think_ms=7000, info={"score": 99_995, "win_in": 5}),
        PlyRecord(comment="four", info={"score": -99_998, "win_in": -2}),
    ]


@pytest.mark.parametrize(
    "data",
    [
        *(CLEAN.encode(each) for each in ("utf-8-sig", "utf-16", "utf-16-be", "utf-16-le", "utf-32", "latin-1")),
        *(CLEAN.replace("\n", end) for end in ("\r\n", "\r", " ", "\n\n", " \n\t")),
        CLEAN.replace("\n\n", "\n"),
        CLEAN.replace(" 1-0\n", "\n").replace(" 0-1\n", ""),
        CLEAN.replace("O-O", "0-0").replace("Bc4", "Bf1-c4±").replace("2. Nf3", "2 g1f3").replace("e5", "1. e5"),
        "1. Bundesliga (2024), part 2\n=====\n\n" + CLEAN.replace("1-0\n\n", "1-0\n\nRound 2\n") + "The end\x1a",
        CLEAN[:100].encode() + CLEAN[100:].replace("[Event", "\ufeff[Event").encode(),
        CLEAN[:100].encode() + CLEAN[100:].encode("latin-1"),
    ],
    ids=range(17),
)
def test_an_untidy_file_reads_as_the_clean_one(data):
    clean = records(CLEAN)
    assert [len(each.moves) for each in clean] == [7, 1]
    assert records(data) == clean


def test_a_fen_may_have_move_number_0():
    assert records(CLEAN.replace("- 0 1", "- 0 0"))[1].start == "4k3/8/8/8/8/8/4P3/4K3 b - - 0 1"


def test_a_line_may_break_at_any_space():
    clean = records(CLEAN)
    for place in (index for index, each in enumerate(CLEAN) if each == " "):
        assert records(f"{CLEAN[:place]}\n{CLEAN[place + 1 :]}") == clean


def test_a_comment_may_quote_a_game():
    (record,) = records(f"{TAG}1. e4 {{as in\n\n{TAG}% 1. d4 1-0\n}} e5 *")
    assert (record.moves, record.plies[0].comment) == (["e2e4", "e7e5"], 'as in [Event "?"] % 1. d4 1-0')


def test_a_pipe_may_give_a_byte_at_a_time():
    class Drip(io.BytesIO):
        def read(self, size):
            return super().read(1)

    text = CLEAN.replace("\n", "\r\n") * 8
    assert list(read_matches(Drip(text.encode("utf-16")), "-", None)) == read(text)


@pytest.mark.parametrize(
    ("bad", "line", "reason"),
    [
        ("1. e4 e5\n2. Nf6 1-0", 7, "'Nf6' is not legal.*White to play, at move 2"),
        ("1. Nf3 a6 2. d3 a5\n3. Nd2", 7, "'Nd2' is ambiguous"),
        ("1. e4 e5\n3. Nf3", 7, "move 2 is due"),
        ("1. e4 ~~ 2. d4", 6, "'~~' cannot be read"),
        ("1. e4 {open\ne5 1-0", 6, "a comment opens"),
        ("1. e4 (1. d4\nd5 1-0", 6, "a variation opens"),
        ("1. e4 e5) 2. d4", 6, r"\) closes no variation"),
        ("1. e4 1-0\ne5 2. d4", 7, "'e5' follows the result"),
        ('[White "Ann]\n[Black "Bo"]\n1. e4', 6, "a tag cannot be read"),
        ('[FEN "8/8/8 w"]\n1. e4', 6, "a FEN has 8 ranks"),
        ('[Variant "evil.py"]\n1. e4', 6, "the variant 'evil.py'"),
        (f'[White "{"x" * 256}"]', 5, "name has at most 255"),
        (f'[White "{"x" * 70_000}"]', 6, "a tag has at most 65,536"),
        ("".join(f'[T{n} ""]' for n in range(200)), 6, "at most 200 tags"),
        (f"1. e4 {{{'x' * 70_000}}}", 6, "a comment has at most 65,536"),
        ("1. e4 " + f"{{{'x' * 40_000}}}" * 2, 5, "comments have at most 65,536"),
        (f"e4 {{{'x' * 60_000}}}\n" * 17, 22, "a game has at most 1,000,000"),
        ("Nf3 Nf6 Ng1 Ng8 " * 5001, 6, "at most 20,000 plies"),
        ("1. e4\n" + "(" * 1_000_001, 7, "a line has at most 1,000,000"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_game_is_named_by_its_line_and_its_neighbours_are_read(bad, line, reason):
    before, found, after = read(f"{GOOD}{TAG}{bad}\n\n{GOOD}")
    assert before.record == after.record == records(GOOD)[0]
    assert found.line == line
    assert re.search(reason, found.reason)


@pytest.mark.parametrize(
    ("text", "scores", "reason"),
    [
        ('[Result "1-0"] 1. f3 e5 2. g4 Qh4# 1-0', [0, 1], "rules"),
        ('[Result "*"] 1. e4 ½-½', [0.5, 0.5], "unknown"),
        ('[Result "0-1"] 1. e4 1-0', [0, 1], "unknown"),
        (f"{TAG}1. e4", None, "unknown"),
        (TAG + "Nf3 Nf6 Ng1 Ng8 " * 2 + "1/2-1/2", [0.5, 0.5], "rules"),
        (TAG + "Nf3 Nf6 Ng1 Ng8 " * 2 + "0-1", [0, 1], "unknown"),
        (TAG + "Nf3 Nf6 Ng1 Ng8 " * 2 + "*", None, "unknown"),
        (TAG + "Nf3 Nf6 Ng1 Ng8 " * 30 + "f3 e5 g4 Qh4", [0, 1], "rules"),
        ('[Result "20-44"] 1. F5 D6', [0, 1], "unknown"),
    ],
    ids=range(9),
)
def test_the_result_comes_from_the_rules_or_else_from_the_file(text, scores, reason):
    (record,) = records(text)
    assert (record.scores, record.reason) == (scores, reason)


@pytest.mark.parametrize(
    ("text", "given", "game", "expected"),
    [
        ("1. e4 e5\n2. Nf3\n1. d4", None, "chess", ["e2e4 e7e5 g1f3", "d2d4"]),
        (f"{TAG}1. c4 c5 *", None, "chess", ["c2c4 c7c5"]),
        (f"{TAG}1. c4 c5 *", "othello", "othello", ["c4 c5"]),
        (f"{TAG}1. c4 e3 *", None, "othello", ["c4 e3"]),
        ("My games\nF5D6C3 40-24\nc4c5", None, "othello", ["f5 d6 c3", "c4 c5"]),
        ("d3c3b3b2f5a3a1c1e3", None, "othello", ["d3 c3 b3 b2 f5 a3 a1 c1 pass e3"]),
        ("1. e4 e5\nd2d4 d5 1-0\n", "chess", "chess", ["e2e4 e7e5", "d2d4 d7d5"]),
        ('Club games 2024\n\n"4453",,\n# none\n1 2', "connect4", "connect4", ["4 4 5 3", "1 2"]),
        ("4453 2\n44 -1", "connect4", "connect4", ["4 4 5 3", "4 4"]),
        ('[White "A"]\n1. 4 4 2. 5 1-0', "connect4", "connect4", ["4 4 5"]),
        ("b2 a1 c3", "tictactoe", "tictactoe", ["b2 a1 c3"]),
    ],
)
def test_the_format_and_the_game_are_found_from_the_content(text, given, game, expected):
    assert {each.game for each in records(text, given)} == {game}
    assert lines(text, given) == expected


def test_a_bad_line_of_moves_is_named_even_when_it_is_the_first():
    first, second, third = read("48\n1212121\nnonsense", "connect4")
    assert (first.line, first.reason[:24]) == (1, "move 2: '8' is not legal")
    assert (second.record.scores, second.record.reason, third.line) == ([1, 0], "rules", 3)


def test_a_fault_in_a_users_rules_refuses_only_the_match_that_meets_it(tmp_path, monkeypatch):
    rules = """
from plyhall.games import State
class Brittle(State):
    turn = 0
    def moves(self): return ["1-2", "boom"]
    def play(self, move): return self if move != "boom" else 1 / 0
    def utility(self, seat): return 0
"""
    (tmp_path / "brittle.py").write_text(rules)
    monkeypatch.setattr("plyhall.games.catalog._files", {})
    add_game(str(tmp_path / "brittle.py"))
    bad, good = read("1-2 boom\n1-2 1-2", "brittle")
    assert "ZeroDivisionError" in bad.reason
    assert good.record.moves == ["1-2", "1-2"]


@pytest.mark.parametrize(
    ("data", "game", "reason"),
    [
        ("", None, "games.txt is empty"),
        ("\ufeff\n \n", "chess", "games.txt is empty"),
        (gzip.compress(CLEAN.encode(), mtime=0), None, "not a text file"),
        (bytes(range(256)) * 9, "chess", "not a text file"),
        ("Dear reader,\nthis is a letter.\n", None, "holds no match"),
        ("Dear reader,\nthis is a letter.\n", "connect4", "holds no match"),
        ("e4 e5\n" * 500, "connect4", "holds no match"),
        ("4453\n44", None, "--game"),
        ("c4 c5", None, "--game"),
        (header("csv"), None, "export the matches as jsonl"),
        ('{\n  "format": 1\n}', None, "not JSON Lines"),
        ("4" * 17_000_000, "connect4", "at most 100,000 characters"),
    ],
    ids=range(12),
)
def test_a_file_with_no_match_gives_one_refusal_that_says_why(data, game, reason):
    assert reason in refusal(data, game).reason


@pytest.mark.slow
def test_memory_does_not_grow_with_the_file():
    def peak(games):
        file = io.BytesIO(f"{TAG}1. e4 {{{'x' * 2000}}} *\n".encode() * games)
        tracemalloc.start()
        assert sum(isinstance(each, ReadMatch) for each in read_matches(file, "-", None)) == games
        size = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return size

    peak(1)  # the first may load the game
    assert peak(2000) < 1.5 * peak(200)


PIECES = [
    *(TAG, '[FEN "4k3/8/8/8/8/8/4P3/4K3 b - -"]', '[Variant "connect4"]', '[Result "1-0"]', '[Date "2024.13.1"]'),
    *("1. ", "2.", "e4 ", "e5 ", "f5", "d6 ", "a1-b1 ", "1-0", "{[%clk 0:0:1]}", "{[%eval #0]}", "{ é\0 }"),
    *'4*{}()[]";,#%\\\n \x1b\0\ufeff',
    write_match(resigned("e2e4"), "jsonl"),
]


@given(
    st.sampled_from([None, "chess", "othello", "connect4", "tictactoe", "dotsandboxes"]),
    st.binary() | st.lists(st.sampled_from(PIECES), max_size=30).map("".join),
)
def test_any_bytes_give_records_that_pass_the_checks_of_json_lines_or_printable_refusals(game, data):
    found = read(data, game)
    assert found
    for each in found:
        assert each.line >= 1
        if isinstance(each, Refusal):
            assert each.reason.isprintable()
        else:
            load_game(each.record.game).replay(each.record.start, each.record.moves)
            assert records(write_match(each.record, "jsonl")) == [each.record]
            assert records(write_match(each.record, "pgn"))[0].plies == each.record.plies
