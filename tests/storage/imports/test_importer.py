"""Which imports are duplicates, and in what order the rest are listed."""

import pytest

from plyhall.protocol.names import name_key
from plyhall.records.writing import write_match
from plyhall.storage.imports.importer import Importer
from plyhall.storage.read import listing
from plyhall.storage.write.side_writer import open_side_writer
from tests.records.samples import records, resigned
from tests.storage.store import sql

GAME = """[Event "Cup"] [Date "2024.05.06"] [White "Ann"] [Black "Bo"] [Result "1-0"] [Link "a"] [ECO "B00"]
{Lesson one} 1. e4 {[%clk 0:01:00] good} e5 {[%eval 0.2,9]} *
"""
RUSSIAN = '[White "Петров"] [Date "2024.05.06"] 1. e4 {Хороший ход} *\n[White "Ann"] 1. d4 {Тоже хорошо} *\n'


def store(database, text):
    with open_side_writer(database, create=True) as writer:
        return Importer(writer, name_key).store(records(text))


def stored(database):
    """Oldest first."""
    with open_side_writer(database) as writer:
        ids = sql(database, "SELECT id FROM matches ORDER BY started_at_ms, id")
        return [listing.match(writer.connection, match).record for (match,) in ids]


def exported(database, format):
    return "".join(write_match(each, format) for each in stored(database))


def test_games_that_differ_in_any_particular_are_all_kept_and_once_only(either):
    changes = [("1-0", "0-1"), ('"a"', '"b"'), ("one", "two"), ("0:01:00", "0:00:59"), ("good", "bad"), (",9", ",8")]
    games = [GAME, *(GAME.replace(*change) for change in changes)]
    assert store(either, "".join(games[:3])).imported == 3
    assert store(either, "".join(games)).imported == 4
    for text in ("".join(games), exported(either, "pgn"), exported(either, "jsonl")):
        outcome = store(either, text)
        assert (outcome.imported, outcome.duplicates) == (0, 7)


def test_a_copy_that_says_less_is_a_duplicate(database):
    changes = [('[Link "a"]', '[PlyCount "2"]'), ("{[%clk 0:01:00] good}", ""), ("1-0", "*"), (",9", "")]
    outcome = store(database, GAME + "".join(GAME.replace(*change) for change in changes))
    assert (outcome.imported, outcome.duplicates) == (1, 4)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("1. e4 e5 *", "1. e4 {my long lesson} e5 *"),
        ("1. e4 e5 *", "1. e4 e5 1-0"),
        ("1. d4 {queen} d5 *", "1. d4 d5 {a different lesson} *"),
        ("1. d4 {[%eval 0.2]} *", "1. d4 {[%eval 0.3]} *"),
        ('[Annotator "X"] 1. e4 *', '[Annotator "Y"] 1. e4 *'),
        ('[Site "plyhall:abc"] 1. e4 *', '[Site "plyhall:abc"] 1. e4 {my long lesson} *'),
    ],
)
def test_a_copy_that_says_more_is_kept_and_once_only(database, first, second):
    assert [store(database, text).imported for text in (first, second, first, second)] == [1, 1, 0, 0]
    assert [store(database, exported(database, format)).duplicates for format in ("pgn", "jsonl")] == [2, 2]


@pytest.mark.slow
@pytest.mark.parametrize("format", ["pgn", "jsonl"])
def test_games_of_one_day_keep_their_order_through_imports_and_exports(either, tmp_path, format):
    games = [f'[Round "{number}"] {GAME}' for number in range(40)]
    store(either, "".join(games[:35]))
    store(either, "".join(games[35:]))
    store(tmp_path / "copy.db", exported(either, format))
    for database in (either, tmp_path / "copy.db"):
        found = [(each.tags["Round"], each.started_at) for each in stored(database)]
        assert found == [(str(number), "2024-05-06T00:00:00.000Z") for number in range(40)]


def test_matches_played_within_one_second_keep_their_order_through_pgn(database):
    names = [f"match{number}" for number in range(9)]
    store(database, "".join(write_match(resigned("e2e4", match=name), "pgn") for name in names))
    assert [each.tags["Site"] for each in stored(database)] == [f"plyhall:{name}" for name in names]


def test_two_databases_that_began_a_day_with_the_same_game_can_be_merged(database, tmp_path):
    store(database, GAME + GAME.replace("Ann", "Cy"))
    store(tmp_path / "other.db", GAME + GAME.replace("Ann", "Di") + GAME.replace('"a"', '"b"'))
    outcome = store(database, exported(tmp_path / "other.db", "jsonl"))
    assert (outcome.imported, outcome.duplicates, outcome.clashes) == (2, 1, [])


def test_text_that_was_stored_in_the_wrong_encoding_is_corrected_and_not_stored_twice(either):
    store(either, RUSSIAN.encode("cp1251").decode("cp1252"))
    ids = [each.match for each in stored(either)]
    assert [store(either, RUSSIAN.encode("cp1251")).corrected for _ in range(2)] == [2, 0]
    assert [(each.match, each.players[0], each.tags["White"], each.plies[0].comment) for each in stored(either)] == [
        (ids[0], "Ann", "Ann", "Тоже хорошо"),
        (ids[1], "Петров", "Петров", "Хороший ход"),
    ]


def test_a_match_that_was_stored_with_a_wrong_move_or_unread_comments_is_not_stored_twice(database):
    forfeit = '[Result "0-0"] 1. e4 e5 2. Nf3 Nf6 3. Bc4 Bc5 0-0\n'
    engines = '[Event "Cup"] 1. e4 {+0.31/12 0.52s, White wins} e5 {[%eval 25,18]} *\n'
    store(database, forfeit.replace(" 0-0\n", " O-O *\n") + engines)
    sql(database, "UPDATE moves SET think_ms = NULL, info = NULL")
    sql(database, "UPDATE moves SET comment = '+0.31/12 0.52s, White wins' WHERE comment IS NOT NULL")
    sql(database, """UPDATE moves SET info = '{"score": -2500, "depth": 18}' WHERE move = 'e7e5'""")
    assert store(database, forfeit + engines.replace("[Event", '[PlyCount "2"] [Event')).duplicates == 2
