import pytest

from plyhall.records.writing import write_match
from plyhall.storage.imports.duplicates import fingerprint_of
from tests.records.samples import records, resigned

GAME = '[Event "Open"] [Site "Oslo"] [Date "1977"] [Round "?"] [White "Ann"] [Black "Bo"] 1. c4 c5 1-0'
START = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1"


def of(text):
    return fingerprint_of(*records(text))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('[Round "?"]', ""),
        ("1977", "1977.??.??"),
        ('"Ann"', '" Ann "'),
        ("1. c4", f'[ECO "A30"] [FEN "{START}"] c2c4 {{English}} (1. e4)'),
        ("1-0", "*"),
    ],
)
def test_notes_and_spelling_do_not_make_another_match(old, new):
    assert of(GAME.replace(old, new)) == of(GAME)


def test_each_fact_does():
    changes = [("Open", "Cup"), ("Oslo", "Rome"), ("1977", "1978"), ("?", "2"), ("Ann", "Al"), ("Bo", "Al")]
    changes += [("c5", "c6"), ("1.", '[Variant "Othello"] 1.'), ("1.", f'[FEN "{START.replace("KQkq", "-")}"] 1.')]
    assert len({of(GAME), *(of(GAME.replace(*change)) for change in changes)}) == 1 + len(changes)


def test_two_played_matches_differ_by_their_ids_alone():
    assert fingerprint_of(resigned("e2e4", match="a")) != fingerprint_of(resigned("e2e4", match="b"))


def test_a_match_played_from_the_fen_of_the_usual_start_is_its_own_duplicate():
    record = resigned("e2e4", start=START)
    assert of(write_match(record, "pgn")) == fingerprint_of(record)


def test_a_stored_fingerprint_never_changes():
    assert of(GAME).hex() == "87fb15bf5302547dc15a6d7c2bf3a57f"
