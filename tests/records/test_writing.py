import csv
import io
import subprocess

import chess.pgn
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from plyhall.games import builtin_names
from plyhall.games.catalog import add_game
from plyhall.records import PlyRecord
from plyhall.records.writing import header, write_match
from plyhall.storage.imports.duplicates import fingerprint_of
from tests.records.samples import played, records, refusal, resigned
from tests.support.needs import program, suite

HOSTILE = '"] } {\n\n[Result "0-1"]\n% \\'


def chess_matches():
    public = ("pgn/annotated_nags", "pgn/lichess_clk_eval_variations", "pgn/lichess_no_moves", "chess/mate_in_2")
    return [
        *(record for name in public for record in records(suite(f"{name}.pgn").read_bytes())[:9]),
        *(played(seed=seed) for seed in range(3)),
        resigned("e8d7 e2e4", start="4k3/8/8/8/8/8/4P3/4K3 b - - 3 40", time={"move_ms": 100}),
        resigned("", reason=None, scores=None, time=None),
        resigned("e2e4", players=[HOSTILE, "b"], tags={"a b": HOSTILE}, plies=[PlyRecord(comment=HOSTILE * 30)]),
    ]


@pytest.mark.slow
def test_python_chess_reads_our_pgn_without_complaint():
    matches = chess_matches()
    text = io.StringIO("".join(write_match(record, "pgn") for record in matches))
    for record in matches:
        game = chess.pgn.read_game(text)
        assert game.errors == []
        assert [move.uci() for move in game.mainline_moves()] == record.moves
        assert [node.clock() and round(1000 * node.clock()) for node in game.mainline()] == [
            ply.clock_ms for ply in record.plies
        ]
    assert chess.pgn.read_game(text) is None


@pytest.mark.slow
def test_pgn_extract_reads_our_pgn_without_complaint(tmp_path):
    matches = chess_matches()
    (tmp_path / "ours.pgn").write_text("".join(write_match(record, "pgn") for record in matches), encoding="utf-8")
    done = subprocess.run([program("pgn-extract"), "-s", "ours.pgn"], capture_output=True, encoding="utf-8")
    assert (done.stderr, done.stdout.count("\n[Site ")) == ("", len(matches))


def test_scores_are_written_for_white_and_mates_in_moves():
    reports = [{"score": 31, "depth": 9}, {"score": 45}, {"win_in": -2}, {"win_in": 1}]
    record = resigned("f2f3 e7e5 g2g4 d8h4", plies=[PlyRecord(info=info) for info in reports], scores=[0, 1])
    expected = "1. f3 { [%eval 0.31,9] } 1... e5 { [%eval -0.45] } 2. g4 { [%eval #-1] } 2... Qh4# 0-1"
    assert " ".join(write_match(record, "pgn").split()).endswith(expected)


@pytest.mark.parametrize("game", [*builtin_names(), "dotsandboxes,rows=2,columns=2,players=3"])
def test_a_played_match_comes_back_from_pgn_as_its_own_duplicate(game):
    record = played(game, voided=True)
    (back,) = records(write_match(record, "pgn"))
    for field in ("game", "players", "time", "moves", "scores", "utilities", "reason", "detail", "voided", "plies"):
        assert getattr(back, field) == getattr(record, field)
    assert fingerprint_of(back) == fingerprint_of(record)


@pytest.mark.slow
def test_an_imported_match_is_written_the_same_a_second_time():
    once = "".join(write_match(each, "pgn") for each in records(suite("othello/WTH_1977.pgn").read_bytes()))
    assert '[Result "34-30"]' in once
    assert "".join(write_match(each, "pgn") for each in records(once)) == once


def test_a_forfeit_among_three_seats_keeps_its_scores():
    record = resigned("a1-b1", game="dotsandboxes,columns=2,players=3,rows=2", scores=[0.5, 0, 0.5])
    assert records(write_match(record, "pgn"))[0].scores == [0.5, 0, 0.5]


def test_a_users_game_is_written_without_its_rules_and_read_with_them(tmp_path, monkeypatch):
    moves = ["take 3", "1-0", "{", '"', "7", "2.", "é", "*"]
    record = resigned("").model_copy(update={"game": "oddities", "moves": moves, "plies": [PlyRecord()] * len(moves)})
    text = write_match(record, "pgn")
    assert "the variant 'oddities'" in refusal(text).reason
    rules = f"""
from plyhall.games import State
class Oddities(State):
    turn = 0
    def moves(self): return {moves!a}
    def play(self, move): return self
    def utility(self, seat): return 0
"""
    (tmp_path / "oddities.py").write_text(rules)
    monkeypatch.setattr("plyhall.games.catalog._files", {})
    add_game(str(tmp_path / "oddities.py"))
    assert fingerprint_of(records(text)[0]) == fingerprint_of(record)


TEXT = st.text(st.sampled_from('"\\[]{}();%\n\r\0 a=') | st.characters(codec="utf-8"), max_size=12)


@settings(max_examples=80)
@given(TEXT, TEXT, TEXT, TEXT)
def test_no_text_can_break_out_of_its_tag_or_its_comment(player, name, value, comment):
    plies = [PlyRecord(comment=comment, info={"score": value}), PlyRecord()]
    record = resigned("e2e4 e7e5", players=[player, "b"], ladder=value, tags={name: value}, plies=plies)
    text = write_match(record, "pgn")
    (back,) = records(text)
    assert (fingerprint_of(back), back.scores) == (fingerprint_of(record), [1, 0])
    assert [move.uci() for move in chess.pgn.read_game(io.StringIO(text)).mainline_moves()] == record.moves


def test_a_csv_row_fits_its_header_and_holds_no_formula():
    record = resigned("e2e4 e7e5", players=["=cmd()", 'a,"b"\nc'])
    (row,) = csv.DictReader(io.StringIO(header("csv") + write_match(record, "csv")))
    assert None not in (*row, *row.values())
    assert [row[f"player_{seat}"] for seat in (1, 2, 3)] == ["'=cmd()", 'a,"b" c', ""]
    assert (row["score_1"], row["time"], row["plies"], row["moves"]) == ("1", "60+0.05", "2", "e2e4 e7e5")
