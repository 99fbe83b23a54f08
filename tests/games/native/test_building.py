"""Games as people write them translate unchanged, and nothing of theirs reaches the C code."""

import re
from itertools import count
from pathlib import Path
from types import SimpleNamespace

import pytest

from plyhall.games import add_game
from plyhall.games.native import building, comparison
from plyhall.games.native.building import build
from plyhall.games.native.compiling import compile_library
from plyhall.games.native.translator.emit.unit import Options
from plyhall.games.native.translator.program import translate
from tests.support import needs
from tests.support.commands import plyhall
from tests.support.usergames import write_game

OWN = [*(needs.ROOT / "examples").glob("*.py"), *(Path(__file__).parent / "games").glob("*.py")]
GAMES = sorted(path for path in OWN if "State):" in path.read_text())
PUBLIC = ["breakthrough", "checkers", "hex", "kalah", "morris3", "quoridor", "stand_off"]

HOSTILE = r"""
    def moves(self):
        ñandú_system = ['"); abort(); ("', "*/ evil /*", "??/??=", "back\\slash", "\"", "é♞" * 4]
        return ñandú_system if self.left and len(f"new\nline {self.left} #include <evil>") else []
    def play(self, move):
        if move == "nul\0evil":
            raise ValueError("*/ evil")
        return replace(self, left=self.left - 1, turn=1 - self.turn)
"""


@pytest.fixture(autouse=True)
def short_comparison(monkeypatch):
    """Its time is counted in plies, so that it plays the same matches in every run."""
    monkeypatch.setattr(comparison, "time", SimpleNamespace(thread_time=count().__next__))
    monkeypatch.setattr(comparison, "_COMPARING_S", 200)
    monkeypatch.setattr(comparison, "_TRYING_S", 3000)


def obstacle_in(path):
    start = add_game(str(path)).start()
    return build(start, type(start).evaluate).evaluation_obstacle


@pytest.mark.slow
@pytest.mark.parametrize("path", GAMES, ids=lambda path: path.stem)
def test_each_of_our_games_translates(path, monkeypatch):
    """Optimising takes most of the time, so it is left to the examples and to the other tests' games."""
    if path.parent.name != "examples":
        monkeypatch.setattr(building, "compile_library", lambda *given, **_: compile_library(*given, False))
    assert obstacle_in(path) is None


@pytest.mark.slow
@pytest.mark.parametrize("name", PUBLIC)
def test_each_game_beside_the_public_suites_translates(name):
    assert obstacle_in(needs.suite(f"../games/{name}.py")) is None


@pytest.mark.slow
@pytest.mark.parametrize("mark", ["self.turn", "Piece(self.turn, 'ring')"])
def test_the_game_that_new_writes_translates_and_so_do_pieces(mark):
    plyhall("new", "game", "mine")
    text = (
        Path("mine.py")
        .read_text()
        .replace("] = self.turn", f"] = {mark}")
        .replace("import State", "import Piece, State")
    )
    Path("mine.py").write_text(text)
    assert obstacle_in("mine.py") is None


@pytest.mark.slow
def test_a_games_names_and_texts_never_show_in_the_c_code():
    path = write_game(HOSTILE, "evil")
    start = add_game(str(path)).start()
    source = translate(start, type(start).evaluate, Options()).source.removeprefix('#include "inline.h"')
    assert not re.search(r"""["'\\#]|\?\?|\*/|/\*|[^\n -~]|evil|abort|system|slash|Sticks|left""", source)
    assert obstacle_in(path) is None
