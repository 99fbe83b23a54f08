"""Runs the docs' Python blocks, and those of their commands that need no server.

tests/cli/commands/test_tree.py compares the transcripts of the search tutorial with the real output.
"""

import re
import runpy
import shutil
import zlib
from pathlib import Path

import pytest

from plyhall.games import add_game, load_game
from tests.docs.pages import PAGES, Page
from tests.support.commands import plyhall, plyhall_json
from tests.support.needs import ROOT
from tests.support.playouts import check_game

CLIENT_PAGE = Page(ROOT / "docs/reference/python.md")
TUNING_PAGE = Page(ROOT / "docs/how-to/tuning.md")
USUAL_ADDRESS = "http://127.0.0.1:8765"

# The commands that finish in a moment. The others play matches, or run until they are stopped.
QUICK = ("analyse", "explore", "export", "import", "matches", "new", "perft", "replay", "solve", "tree", "admin backup")

# The files that the pages ask their reader to bring.
READERS_FILES = {
    "games.pgn": '[White "Ada"]\n[Black "Bo"]\n[Result "1-0"]\n\n1. d4 Nf6 2. c4 e6 1-0\n',
    "endgames.obf": "--XXXXX--OOOXX-O-OOOXXOX-OXOXOXXOXXXOXXX--XOXOXX-XXXOOO--OOOOO-- X\n",
    "mine.py": "def evaluate(state, seat):\n    return 0\n",
}


def quick_commands(page):
    return [each for each in page.shell_commands() if str(each).startswith(QUICK) and "--server" not in each.arguments]


def with_short_times(arguments):
    return [re.sub(r"^\ds$", "50ms", each) for each in arguments]


def execute(code):
    """Returns the names that the code defines."""
    Path("example.py").write_text(code, encoding="utf-8")
    return runpy.run_path("example.py")


def needs_more(code):
    """Two blocks need a server or a file of weights, and each has a test of its own."""
    return USUAL_ADDRESS in code or "new.bin" in code


PYTHON = [
    pytest.param(code, id=f"{page}-{number}")
    for page in PAGES
    for number, code in enumerate(page.blocks("python"))
    if not needs_more(code)
]


@pytest.fixture(scope="module")
def archive(tmp_path_factory):
    """A database with one match, and that match's id."""
    folder = tmp_path_factory.mktemp("archive")
    (folder / "games.pgn").write_text(READERS_FILES["games.pgn"])
    plyhall("import", folder / "games.pgn", "--db", folder / "plyhall.db")
    (record,) = plyhall_json("matches", "--db", folder / "plyhall.db")
    return folder / "plyhall.db", record["match"]


@pytest.mark.slow
@pytest.mark.parametrize("page", [page for page in PAGES if quick_commands(page)], ids=str)
def test_a_pages_quick_commands_succeed_in_order(page, archive):
    database, match = archive
    shutil.copy(database, "plyhall.db")
    for name, text in (READERS_FILES | page.files()).items():
        Path(name).write_text(text, encoding="utf-8")
    for command in quick_commands(page):
        if command.arguments[0] == "new":  # which overwrites nothing
            Path(command.arguments[-1] + ".py").unlink(missing_ok=True)
        done = plyhall(*with_short_times(match if each == "ID" else each for each in command.arguments))
        assert done.stdout or done.stderr, command
        if command.output:
            Path(command.output).write_text(done.stdout, encoding="utf-8")


@pytest.mark.parametrize("code", PYTHON)
def test_a_python_block_runs_and_so_does_what_it_defines(code, capsys):
    names = execute(code)
    if "evaluate" in names or "choose" in names:
        game = "chess" if "WORTH" in names else "connect4"
        (found,) = plyhall_json("analyse", game, "--bot", "example.py", "--move-time", "50ms")
        assert found["move"] in load_game(game).start().moves()
    elif "State" in names:
        assert check_game(add_game("example.py").start(), 5) == []
    elif "view" in names:
        won = load_game("tictactoe").read_position("a1 a2 b1 b2 c1").state
        assert set(names["view"](won).marks) == {"a1", "b1", "c1"}
    else:
        assert capsys.readouterr().out


def test_the_game_of_sticks_is_won_as_the_tutorial_says():
    Path("sticks.py").write_text(Page(ROOT / "docs/tutorials/your-game.md").files()["sticks.py"])
    (found,) = plyhall_json("solve", "sticks.py", "--hash", 1)
    assert (found["score"], found["move"]) == (1, "1")  # it leaves 20, a multiple of four


def test_the_client_plays_a_whole_match(serve, capsys):
    (code,) = filter(needs_more, CLIENT_PAGE.blocks("python"))
    server = serve()
    execute(code.replace(USUAL_ADDRESS, f"http://127.0.0.1:{server.port}"))
    assert re.search("wins|draw", capsys.readouterr().out, re.IGNORECASE)
    assert server.stop() == 0


def test_the_trial_rejects_weights_that_are_all_zero(capsys):
    (code,) = filter(needs_more, TUNING_PAGE.blocks("python"))
    weights = Path("games/othello/weights.bin")
    weights.parent.mkdir(parents=True)
    shutil.copy(ROOT / weights, weights)
    Path("new.bin").write_bytes(zlib.compress(bytes(len(zlib.decompress(weights.read_bytes())))))
    execute(code.replace("nodes=4000", "nodes=100"))
    assert "H0" in capsys.readouterr().out
