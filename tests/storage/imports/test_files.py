"""Importing whole files, without the command."""

from pathlib import Path

import pytest

from plyhall.games import load_game
from plyhall.records.writing import write_match
from plyhall.storage.imports import files
from plyhall.storage.imports.files import FileImport, FileWarning, ImportTotals, RefusedMatch
from tests.records.samples import resigned
from tests.storage.store import sql


def imported(database, *names, game=None):
    totals, told = ImportTotals(), []
    FileImport(totals, told.append, lambda *_: None, str.lower, game and load_game(game)).run(database, names)
    return totals, told


def test_a_warning_is_given_once_for_a_file_and_lists_every_line(database):
    Path("a.pgn").write_text("1. e4 -- 2. d4 *\n\n1. c4 (1. f4) *\n\n1. d4 -- 2. e4 *\n")
    totals, told = imported(database, "a.pgn")
    assert (totals.imported, totals.variations_left_out) == (3, 1)
    (warning,) = totals.warnings
    assert warning == FileWarning("a.pgn", [1, 5], warning.reason) and "null move" in warning.reason
    assert told == [f"a.pgn, line 1: {warning.reason}"]


@pytest.mark.slow
def test_a_match_whose_id_is_taken_is_refused_at_its_own_line(database, monkeypatch):
    monkeypatch.setattr(files, "_STORED_TOGETHER_MATCHES", 2)
    records = [resigned(move, match=name) for name, move in zip("abca", ("e2e4", "d2d4", "c2c4", "f2f4"), strict=True)]
    Path("a.jsonl").write_text("".join(write_match(each, "jsonl") for each in records), encoding="utf-8")
    totals, _ = imported(database, "a.jsonl")
    assert totals.imported == 3
    assert totals.refused == [RefusedMatch("a.jsonl", 4, "a different match with the id a is stored already")]


def test_the_files_after_a_missing_one_are_imported_and_counted(database):
    Path("lines.txt").write_text("4 4\n4 5\n4 4\n")
    totals, _ = imported(database, "absent.txt", "lines.txt", game="connect4")
    assert (totals.imported, totals.duplicates) == (2, 1)
    assert [(each.file, each.line) for each in totals.refused] == [("absent.txt", None)]
    assert sql(database, "SELECT count(*) FROM matches WHERE counted") == [(2,)]
