"""What commands write: all of it or a clear error, and other people's text as text."""

import json
import subprocess
from pathlib import Path

import pytest

from plyhall.cli.terminal.output import complain
from tests.records.samples import resigned
from tests.support.commands import PLYHALL, plyhall, plyhall_json

GAME = '[White "Ann"]\n\n1. e4 *\n'
SLY = "a\x9b31m\x7f\x1b[2Jb"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("command", "redirect", "cause"),
    [
        ("admin roster class.csv", "> /dev/full", "No space left on device"),
        ("export --format=pgn", "> /dev/full", "No space left on device"),
        ("analyse tictactoe --depth=1", "> /dev/full", "No space left on device"),
        ("--version", ">&-", "Bad file descriptor"),
    ],
)
def test_output_that_cannot_be_written_is_one_line_of_error(command, redirect, cause):
    Path("class.csv").write_text("Ann\n")
    if "export" in command:
        plyhall("import", "-", input=GAME)
    done = subprocess.run(["sh", "-c", f'"$0" {command} {redirect}', PLYHALL], capture_output=True, text=True)
    errors = [line for line in done.stderr.splitlines() if "links work only" not in line]
    assert errors == [f"plyhall: cannot write to standard output: {cause}. The output is incomplete."]
    assert done.returncode == 1


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("'http://u:p@ss@host' is no address", "'http://…@host' is no address"),
        ("'http://u:my pass@host' is no address", "'http://…@host' is no address"),
        ("write mqtt://HOST:PORT or db://USER:PASSWORD@HOST, with any @ escaped", None),
        ("http://127.0.0.1:8765 has no ada@3f9", None),
    ],
)
def test_an_error_hides_a_password_and_keeps_its_advice(capsys, text, shown):
    complain(text)
    assert capsys.readouterr().err == f"plyhall: {shown or text}\n"


def test_control_characters_never_reach_the_terminal_and_json_gives_them_back():
    record = resigned("e2e4", players=[SLY, "Bo"], tags={"Event": SLY}, detail=SLY).model_dump()
    record["plies"][0]["comment"] = SLY
    plyhall("import", "-", input=json.dumps(record))
    as_json = [plyhall(*each).stdout for each in (("replay", record["match"], "--json"), ("export", "--format=jsonl"))]
    others = [plyhall("export", f"--format={each}").stdout for each in ("pgn", "csv")]
    assert [text.replace("\n", "").isprintable() for text in as_json + others] == [True] * 4
    assert [json.loads(text) for text in as_json] == [record] * 2
    assert plyhall_json("import", "-", input=others[0])[0]["duplicates"] == 1


def test_an_import_says_what_it_guessed_and_what_it_left_out():
    Path("games.pgn").write_bytes('[White "Ayşe"]\n1. e4 -- *\n[White "Bo"]\n1. d4 -- *\n'.encode("cp1254"))
    done = plyhall("import", "games.pgn")
    assert done.stderr.count("line 1: the game is kept up to its null move") == 1
    assert "read as windows-1252" in done.stderr
    (again,) = plyhall_json("import", "games.pgn", "--encoding=windows-1254")
    assert (again["imported"], again["corrected"], again["warnings"][0]["lines"]) == (0, 1, [1, 3])
    assert len(plyhall_json("matches", "--player=Ayşe")) == 1


@pytest.mark.slow
def test_a_ladders_matches_are_exported_with_their_rounds_and_are_known_without_them():
    plyhall("ladder", "tictactoe", "--bot=random", "--bot=random", "--pairs=2")
    text = plyhall("export", "--format=pgn").stdout
    rounds = sorted(line for line in text.splitlines() if line.startswith("[Round"))
    assert rounds == [f'[Round "{number}"]' for number in (1, 2, 3, 4)]
    assert plyhall_json("import", "-", input=text.replace('[Round "1"]', '[Round "?"]'))[0]["duplicates"] == 4
