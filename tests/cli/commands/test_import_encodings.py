"""Importing a file again with --encoding corrects it, whatever it was taken for."""

import json
from pathlib import Path

import pytest

from tests.support.commands import plyhall


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "word", "right"), [('[White "%s"] 1. e4 *', "Müller", "cp850"), ("1. e4 {%s} *", "Dvořák", "cp1250")]
)
def test_a_file_is_stored_once_and_in_the_encoding_that_was_given_last(game, word, right):
    Path("games.pgn").write_bytes((game % word).encode(right))
    assert "was read as" in plyhall("import", "games.pgn").stderr
    for options in (*([f"--encoding={each}"] for each in (right, "cp1251", right)), []):
        assert json.loads(plyhall("import", "games.pgn", "--json", *options).stdout)["imported"] == 0
    assert word in plyhall("export", "--format=pgn").stdout
