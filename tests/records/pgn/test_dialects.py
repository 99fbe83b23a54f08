"""PGN as other programs write it."""

import json

import pytest

from plyhall.games import BadPosition, load_game
from plyhall.records import PlyRecord
from plyhall.records.openings import read_openings
from plyhall.records.writing import write_match
from tests.records.samples import read, records, refusal, resigned

TAG = '[Event "Cup"]\n\n'
ITALIAN = "1. e4 e5 2. Nf3 Nf6 3. Bc4 Bc5 "
STALE = "r4rk1/8/8/8/8/8/8/4K2R w KQq - 0 1"


def moves(text):
    return [" ".join(each.moves) for each in records(text)]


@pytest.mark.parametrize(
    ("result", "movetext", "plies"),
    [
        ("0-0", "0-0", 0),
        ("0-0", ITALIAN + "0-0 {nobody came back}", 6),
        ("0-0", ITALIAN + "4. 0-0", 7),
        ("0-0", ITALIAN + "4. 0-0 0-0", 7),
        ("0-0", ITALIAN + "4. 0-0 0-0 0-0", 8),
        ("0-0", ITALIAN + "4. 0-0 0-0 *", 8),
        ("*", ITALIAN + "4. 0-0 0-0", 8),
    ],
)
def test_the_result_0_0_is_not_castling(result, movetext, plies):
    (record,) = records(f'[Result "{result}"]\n\n{movetext}\n')
    assert (len(record.moves), record.scores) == (plies, None)
    assert ("forfeited" in record.detail) == (result == "0-0")
    (back,) = records(write_match(record, "pgn"))
    assert (back.moves, back.detail) == (record.moves, record.detail)


def test_a_whole_number_with_a_depth_is_in_centipawns():
    (record,) = records(TAG + "1. e4 {[%eval 25,18]} e5 {[%eval 31,18]} 2. d4 {[%eval 1]} d5 {[%eval 1.00,9]} *")
    assert [ply.info["score"] for ply in record.plies] == [25, -31, 100, -100]
    assert records(write_match(record, "pgn"))[0].plies == record.plies


@pytest.mark.parametrize(
    ("comment", "expected"),
    [
        ("-0.20/11 0.48s", PlyRecord(think_ms=480, info={"score": -20, "depth": 11})),
        ("0.00/9 0s, Draw agreed", PlyRecord(think_ms=0, info={"score": 0, "depth": 9}, comment="Draw agreed")),
        ("+M5/77 12s", PlyRecord(think_ms=12_000, info={"score": 99_995, "win_in": 5, "depth": 77})),
        ("-M4/4", PlyRecord(info={"score": -99_996, "win_in": -4, "depth": 4})),
        ("0.012s", PlyRecord(think_ms=12)),
        ("book", PlyRecord(comment="book")),
        ("1970s theory", PlyRecord(comment="1970s theory")),
        ("1970s", PlyRecord(comment="1970s")),
        ("3.5/9 so far", PlyRecord(comment="3.5/9 so far")),
    ],
)
def test_the_comments_of_cutechess_give_the_movers_score_and_time(comment, expected):
    (record,) = records(f"{TAG}1. e4 e5 {{{comment}}} *")
    assert record.plies[1] == expected


@pytest.mark.parametrize("null", ["--", "Z0", "0000"])
def test_a_game_is_kept_up_to_a_null_move_with_a_warning_and_the_rest_as_a_comment(null):
    (found,) = read(f"{TAG}1. d4 {{first}} d5 2. c4 {{now}} {null} {{a pass}} 3. cxd5 1-0")
    assert (found.record.moves, found.record.scores) == (["d2d4", "d7d5", "c2c4"], [1, 0])
    assert [ply.comment for ply in found.record.plies] == ["first", None, f"now {null} a pass cxd5"]
    assert "null move" in found.warning


def test_an_opening_with_a_null_move_is_refused_rather_than_cut():
    with pytest.raises(BadPosition, match="line 3: '--'"):
        read_openings(load_game("chess"), f"{TAG}1. e4 -- 2. d4 *".encode(), 9)


@pytest.mark.parametrize("tags", [TAG, ""])
def test_figurines_are_read_as_letters(tags):
    assert moves(tags + "1.♘f3 ♞c6 2. ♙e4 b5 3. ♗xb5 ♜\ufe0eb8 *") == ["g1f3 b8c6 e2e4 b7b5 f1b5 a8b8"]


@pytest.mark.parametrize("before", ["", '[Event "Cup"]\n'])
def test_a_tag_may_have_no_quotes(before):
    fen = "4k3/8/8/8/8/8/3P4/4K3 w - - 0 1"
    first, second = records(f"{before}[FEN {fen}]\n[Board 7]\n\n1. d4 *\n\n[Part two]\n\n[White Ann Lee]\n1. e4 *")
    assert (first.start, first.tags["Board"], first.moves) == (fen, "7", ["d2d4"])
    assert second.tags == {"White": "Ann Lee"}


def test_a_right_to_castle_that_the_pieces_have_lost_is_dropped():
    game, right = f'[FEN "{STALE}"]\n\n1. Rh2 *', STALE.replace("KQq", "K")
    assert records(game)[0].start == right
    for book in (game, STALE):
        assert read_openings(load_game("chess"), book.encode(), 9)[0].start == right


def as_json_line(**changes):
    return json.dumps(resigned("e2e4").model_dump() | changes)


@pytest.mark.parametrize("game", ["chess.", "chess,rows=9", "two\nlines"])
def test_a_record_of_a_game_that_cannot_exist_is_refused(game):
    assert "there is no game" in refusal(as_json_line(game=game)).reason


def test_a_record_whose_rules_are_not_here_is_kept_with_a_warning():
    unknown, older, usual = read("\n".join([as_json_line(game="hex"), as_json_line(rules_version="0"), as_json_line()]))
    assert "'hex' is not loaded" in unknown.warning
    assert "another version" in older.warning
    assert usual.warning is None
