from pathlib import Path

import pytest

from plyhall.games import BadPosition, BrokenGame, GameError, UnknownGame, add_game, load_game
from tests.support.usergames import ALONE, STICKS, TOGETHER, write_game

OPTIONS = """
    heaps: tuple = (3, 4)
    misere: bool = False
    komi: float = 0.5
    colour: str = "red"
"""


def test_an_id_has_only_the_options_that_differ_and_leads_back_to_the_game():
    write_game(OPTIONS)
    game = add_game("sticks.py, Misere=yes, left=9, heaps=1/2/3, komi=2, colour=Blue")
    assert game.id == "sticks,colour=Blue,heaps=1/2/3,komi=2.0,misere=true"
    assert (game.start().heaps, game.start().misere, game.start().komi) == ((1, 2, 3), True, 2.0)
    assert load_game(game.id).start() == add_game(game.spec).start() == game.start()


def test_load_game_never_opens_a_path():
    Path("trap.py").write_text("open('sprung', 'w')")
    for spec in ("trap", "trap.py", str(Path("trap.py").absolute())):
        with pytest.raises(UnknownGame):
            load_game(spec)
    assert not Path("sprung").exists()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_copy_saved_on_windows_has_the_same_rules_and_an_edit_does_not(encoding):
    path = write_game("# café")
    version = add_game("sticks.py").rules_version
    path.write_bytes(path.read_text().replace("\n", "\r\n").encode(encoding))
    assert add_game("sticks.py").rules_version == version
    write_game(ALONE)
    assert add_game("sticks.py").rules_version != version


@pytest.mark.parametrize(
    ("spec", "source", "words"),
    [
        ("chess.py", STICKS, "chess is built in"),
        ("nim (1).py", STICKS, "will not do"),
        ("g.py", "x = 1", "no subclass of plyhall.games.State"),
        ("g.py", "def f(:", r"SyntaxError.*g.py, line 1"),
        ("g.py", STICKS + "class A(Sticks): pass\nclass B(Sticks): pass", "holds A and B"),
        ("g.py", STICKS.replace("def utility", "def worth"), r"must define utility\(self, seat\)"),
        ("g.py", STICKS.replace("int = 9", "int"), "give left a default"),
        ("g.py", STICKS.replace("    turn: int = 0\n", ""), "needs `turn"),
        ("g.py", STICKS.replace("(frozen=True)", ""), r"frozen=True"),
        ("g.py", STICKS + "    taken: list = []", "tuples, not lists"),
        ("g.py", STICKS + "    players = 0", "players must be"),
        ("g.py,size=3", STICKS, "its options are left, turn"),
        ("g.py,left=many", STICKS, "a whole number, as in left=9"),
    ],
)
def test_a_file_that_is_no_game_is_refused_with_the_way_out(spec, source, words):
    Path(spec.partition(",")[0]).write_text(source)
    with pytest.raises(GameError, match=words):
        add_game(spec)


def test_a_traceback_begins_in_the_authors_file():
    Path("g.py").write_text("import json\njson.loads('[')")
    with pytest.raises(BrokenGame) as caught:
        add_game("g.py")
    assert 'g.py", line 2' in caught.value.traceback.splitlines()[1]


@pytest.mark.parametrize(
    ("more", "rivals"),
    [
        ("", True),
        (ALONE, False),
        (TOGETHER, False),
        ("zero_sum = False", True),
        (TOGETHER + "    cooperative = False", True),
    ],
)
def test_solo_and_cooperative_games_are_told_from_the_rest(more, rivals):
    assert add_game(str(write_game(more))).has_rivals == rivals


def test_a_position_is_read_by_the_authors_own_text_or_as_moves():
    write_game("""
        def to_text(self):
            return f"{self.left}/{self.turn}"
        @classmethod
        def from_text(cls, text):
            return cls(*map(int, text.split("/")))
    """)
    game = add_game("sticks.py")
    assert (game.read_position("5/1").start, game.start("5/1").turn) == ("5/1", 1)
    assert (game.read_position("3").moves, game.read_position("3").state.left) == (("3",), 6)
    with pytest.raises(BadPosition, match=r"not a position of sticks.*Read as moves"):
        game.read_position("five")


def test_the_terminal_draws_a_view_when_there_is_no_str():
    write_game("def view(self): return View([[0, None], ['7', 1]])")
    drawn = "".join(text for text, _ in add_game("sticks.py").start().diagram())
    assert drawn == " 2 X .\n 1 7 O\n   a b\nX Player 1   O Player 2"
