import re
from pathlib import Path

import pytest

from tests.support.commands import plyhall, plyhall_json
from tests.support.usergames import FAILS_AT_FOUR, write_game

GUIDE = Path(__file__).parents[3] / "docs/tutorials/your-game.md"
CENTRE = """
def evaluate(state, seat):
    cells = [(cell, 3 - abs(3 - x)) for row in state.board for x, cell in enumerate(row) if cell is not None]
    return {sign} sum(worth if cell == {seat} else -worth for cell, worth in cells)
"""


def test_the_starting_files_pass_and_are_never_overwritten():
    plyhall("new", "game", "four square")
    plyhall("new", "bot")
    assert "passes" in plyhall("check", "four square.py").stdout
    assert "passes" in plyhall("check", "my_bot.py", "--game", "four square.py", "--time", "1s").stdout
    assert "there already" in plyhall("new", "game", "my_bot.py", code=1).stderr
    assert "play_out" in Path("my_bot.py").read_text()
    assert "built in" in plyhall("new", "game", "chess", code=2).stderr


def test_the_games_of_the_guide_pass_and_are_told_their_speed():
    games = re.findall(r"```python\n# (\w+\.py)\n(.*?)```", GUIDE.read_text(), re.DOTALL)
    assert len(games) == 2
    for file, source in games:
        Path(file).write_text(source)
        (found,) = plyhall_json("check", file)
        assert found["faults"] == []
        assert re.search(r"moves\(\) [\d.]+ .s, play\(\) [\d.]+ .s.* positions a second", " ".join(found["notes"]))
        assert found["speed"]["ms"]["moves"] > 0


@pytest.mark.parametrize(
    ("more", "words"),
    [
        (FAILS_AT_FOUR, "1 / (left - 4)"),
        ("taken: tuple = ()\ndef play(self, m): return replace(self, taken=[m])", "`taken` is a list"),
        ("def key(self): return str(hash(str(self))).encode()", "key() is unstable"),
        ("def key(self): return str(self)", "must return bytes"),
        ("import random\ndeal: float = random.random()", "another state"),
        ("def moves(self): yield '1'", "use list(...)"),
        ("def play(self, m): return replace(self, left=self.left - int(m))", "only seat 0 ever moves"),
        ("def evaluate(self, seat): return 'good'", "must return a number"),
        ("def view(self): return View([[1, 2], [3]])", "equally long"),
        ("def view(self): return View([[self.left]])", "which is no seat"),
        ("seed: int = 0\ndef moves(self): return [] if not self.left else ['1'] * (1 + self.seed)", "with seed=1"),
        ("def evaluate(self, seat): return (self.left < 4) * (-1 if seat == self.turn else 1)", "looks flipped"),
    ],
)
def test_a_faulty_game_is_explained(more, words):
    assert words in plyhall("check", write_game(more), code=1).stdout


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("def choose(state, clock): return '8'", "it returned '8', and the legal moves were 1 2 3 4 5 6 7"),
        ("def choose(state, clock): return {}['x']", "KeyError: 'x' (mine.py, line 1)"),
        ("import time\ndef choose(state, clock): time.sleep(0.4); return state.moves()[0]", "lose on time"),
        ("def choose(state, clock):\n while True: pass", "given no move"),
        ("def chose(state, clock): pass", "defines neither"),
        (CENTRE.format(sign="-", seat="seat"), "looks flipped:"),
        (CENTRE.format(sign="", seat="0"), "both seats the same number"),
    ],
)
def test_a_faulty_bot_is_explained(source, words):
    Path("mine.py").write_text(source)
    assert words in plyhall("check", "mine.py", "--move-time", "100ms", "--time", "1s", code=1).stdout


def test_a_sound_evaluation_passes():
    Path("mine.py").write_text(CENTRE.format(sign="", seat="seat"))
    (found,) = plyhall_json("check", "mine.py,depth=2")
    assert (found["ok"], found["kind"], found["game"]) == (True, "bot", "connect4")
