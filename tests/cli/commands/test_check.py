import re
from pathlib import Path

import pytest

from plyhall.games import add_game
from tests.support.commands import plyhall, plyhall_json
from tests.support.playouts import playout
from tests.support.usergames import FAILS_AT_FOUR, write_game

pytestmark = pytest.mark.slow

GUIDE = Path(__file__).parents[3] / "docs/tutorials/your-game.md"
CENTRE = """
def evaluate(state, seat):
    cells = [(cell, 3 - abs(3 - x)) for row in state.board for x, cell in enumerate(row) if cell is not None]
    return {sign} sum(worth if cell == {seat} else -worth for cell, worth in cells)
"""


def test_the_starting_files_pass_and_are_never_overwritten():
    plyhall("new", "game", "four square")
    plyhall("new", "bot")
    assert "passes" in plyhall("check", "four square.py", "--move-time", "20ms").stdout
    assert "passes" in plyhall("check", "my_bot.py", "--game", "four square.py", "--time", "1s").stdout
    assert "there already" in plyhall("new", "game", "my_bot.py", code=1).stderr
    assert "play_out" in Path("my_bot.py").read_text()
    assert "built in" in plyhall("new", "game", "chess", code=2).stderr


def test_the_games_of_the_guide_pass_and_are_told_their_speed():
    games = re.findall(r"```python\n# (\w+\.py)\n(.*?)```", GUIDE.read_text(), re.DOTALL)
    assert len(games) == 3
    for file, source in games:
        Path(file).write_text(source)
        (found,) = plyhall_json("check", file, "--move-time", "20ms")
        assert found["faults"] == []
        assert re.search(r"moves\(\) [\d.]+ .s, play\(\) [\d.]+ .s.* positions a second", " ".join(found["notes"]))
        assert found["speed"]["ms"]["moves"] > 0


def test_a_faulty_game_is_explained():
    assert "1 / (left - 4)" in plyhall("check", write_game(FAILS_AT_FOUR), code=1).stdout


def test_a_game_with_a_syntax_error_is_still_checked_as_a_game():
    (found,) = plyhall_json("check", write_game("def moves(:"), code=1)
    assert (found["kind"], found["game"], "SyntaxError" in found["faults"][0]) == ("game", None, True)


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
    (found,) = plyhall_json("check", "mine.py,depth=2", "--time", "0.5s")
    assert (found["ok"], found["kind"], found["game"]) == (True, "bot", "connect4")


@pytest.mark.parametrize(
    ("statement", "words"),
    [
        ("while True: pass", "no answer within 3 s (sticks.py, line 20)"),
        ("__import__('os')._exit(7)", "exited with status 7 (sticks.py, line 20)"),
        ("open('written', 'w')", "PermissionError"),
    ],
)
def test_a_game_is_checked_in_a_sandbox_and_a_hang_or_a_crash_names_its_line(statement, words):
    moves = "return [str(n) for n in (1, 2, 3) if n <= self.left]"
    game = write_game(f"\n    def moves(self):\n        if self.left == 4:\n            {statement}\n        {moves}\n")
    assert words in plyhall("check", game, code=1).stdout
    assert not Path("written").exists()


@pytest.mark.parametrize(
    ("file", "example", "name"), [("race", "ur", "Race"), ("pile", "Morris.py", "MyGame"), ("hex", "hex", "Hex")]
)
def test_a_new_game_may_start_from_an_example(file, example, name):
    plyhall("new", "game", file, "--from", example)
    state = add_game(f"{file}.py").start()
    assert type(playout(state, 0)[-1]).__name__ == name
    assert f"plyhall play {file}.py" in Path(f"{file}.py").read_text()


def test_an_unknown_example_is_answered_with_those_that_there_are():
    assert "2048, checkers, harvest, hex" in plyhall("new", "game", "--from", "centre_bot", code=2).stderr
    assert not Path("my_game.py").exists()
