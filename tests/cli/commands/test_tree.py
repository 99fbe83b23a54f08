import random
import re
import shlex
import shutil
from pathlib import Path
from xml.etree import ElementTree

import pytest

from tests.support.commands import plyhall, plyhall_json
from tests.support.needs import ROOT

pytestmark = pytest.mark.slow

TEXTBOOK = "[[3,12,8],[2,4,6],[14,5,2]]"
GUIDE = (ROOT / "docs/tutorials/search.md").read_text(encoding="utf-8")

PRISONERS = """
from dataclasses import dataclass
from plyhall.games import State

@dataclass(frozen=True)
class Prisoners(State):
    said: tuple = ()
    turn: int = 0
    zero_sum = False

    def moves(self):
        print("thinking")
        return ["silent", "confess"] if len(self.said) < 2 else []

    def play(self, move):
        return Prisoners((*self.said, move), 1 - self.turn)

    def utility(self, seat):
        years = {"ss": 0.5, "sc": 10, "cs": 0, "cc": 5}
        return -years[self.said[seat][0] + self.said[1 - seat][0]]
"""


def test_the_textbook_tree_as_json_even_when_the_shell_splits_it():
    (found,) = plyhall_json("tree", *TEXTBOOK.replace(",", ", ").split())
    assert (found["value"], found["path"], found["leaves_visited"], found["leaves_total"]) == (3, [0, 0], 7, 9)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_is_read_as_windows_saves_it(encoding):
    Path("week 3 (draft).txt").write_bytes("[\r\n  [−3, 0.5,],\r\n  −2.25,\r\n]\r\n".encode(encoding))
    (found,) = plyhall_json("tree", "week 3 (draft).txt")
    assert (found["value"], found["path"]) == (-2.25, [1])


def test_a_tree_with_chance_as_json():
    (found,) = plyhall_json("tree", "[{4,7}, {3: 2, 1: [9,8]}]")
    assert (found["algorithm"], found["value"], found["path"], found["bounds"]) == ("star1", 5.5, [0], [2, 9])
    assert (found["leaves_visited"], found["cutoffs"], found["chance_cutoffs"]) == (3, 1, 1)


def test_a_game_that_begins_with_a_roll_has_a_board_and_odds_but_no_best_line():
    told = plyhall("tree", ROOT / "examples/ur.py", "--depth", 1).stdout
    assert re.findall(r"p = (\S+)\) (\d)", told) == list(
        zip(["1/16", "1/4", "3/8", "1/4", "1/16"], "01234", strict=True)
    )
    assert "Best line" not in told
    assert "Ur(" not in told


def test_a_tree_too_big_to_draw_gets_its_counts_from_standard_input():
    chance = random.Random(1)
    lists = [[chance.randrange(10**6) for _ in range(200)] for _ in range(200)]
    lines = plyhall("tree", "-", input=str(lists)).stdout.splitlines()
    assert len(lines) < 10
    assert f"Value: {max(map(min, lists))}." in lines[-3]
    assert "of 40,000 leaves" in lines[-2]


def test_a_users_game_that_is_not_zero_sum_gets_maxn_and_is_refused_alpha_beta():
    Path("prisoners.py").write_text(PRISONERS)
    (found,) = plyhall_json("tree", "prisoners.py")
    assert (found["algorithm"], found["value"], found["moves"]) == ("maxn", [-5, -5], ["confess", "confess"])
    assert "not zero-sum" in plyhall("tree", "prisoners.py", "--algorithm", "alphabeta", code=2).stderr


def test_a_games_text_stays_text_in_the_terminal_and_in_a_picture():
    move = 's<b>&"\x1b[2J\x00'
    rude = (
        f"    __str__ = lambda self: {move!r}\n    format_move = lambda self, move: move.replace('silent', {move!r})\n"
    )
    Path("rude.py").write_text(PRISONERS + rude)
    shown = 's<b>&"\ufffd[2J\ufffd'
    told = plyhall("tree", "rude.py", "--steps", "--output", "rude.svg").stdout
    assert f"{shown}: B" in told
    assert told.replace("\n", "").isprintable()
    assert shown in [each.text for each in ElementTree.parse("rude.svg").iter()]


def test_a_win_is_told_from_an_estimate_and_the_line_is_spelled_for_the_wire():
    arguments = "tree", "chess", "--position", "f3 e5 g4", "--depth", 2
    (found,) = plyhall_json(*arguments)
    assert (found["value"], found["outcome"], found["moves"]) == (1, "win", ["d8h4"])
    assert "Value: win. Best line: Qh4#." in plyhall(*arguments).stdout


@pytest.mark.parametrize(
    ("line", "code", "words"),
    [
        ("tree [[3,12],[2", 2, "line 1, column 9"),
        ("tree [(1,2),(2,1)] --algorithm alphabeta", 2, "use --algorithm maxn"),
        ("tree [1,2] --algorithm maxn", 2, "in round brackets"),
        ("tree [1,2] --depth 1", 2, "use --levels"),
        ("tree [1,2] --output tree.png", 2, ".svg, .html or .txt"),
        ("tree [1,2] --output no/tree.svg", 1, "cannot write no/tree.svg"),
        ("tree mine.txt --output mine.txt", 2, "would overwrite"),
        ("tree missing.txt", 2, "cannot read missing.txt"),
        ("tree connect4", 2, "nodes, too many to work out; give a --depth"),
        ("tree mine", 2, "No file has that name either"),
        ("tree tictactoe --levels 4", 2, "use --levels 3"),
        ("tree dotsandboxes,players=3 --depth 1 --algorithm alphabeta", 2, "this game has 3"),
        ("savings dotsandboxes,players=3 --depth 1", 2, "this game has 3"),
        ("tree [{0.5:1,0.6:2}]", 2, "add up to 1.1"),
        ("tree {1,2} --bounds 1", 2, "--bounds: expected two numbers"),
        ("tree {1,2} --bounds 2,-2", 2, "must be below the second"),
        ("tree {1,2} --bounds -1,1", 2, "the leaves go from 1 to 2"),
        ("tree [1,2] --bounds 0,9", 2, "this tree has none"),
    ],
)
def test_a_mistake_gets_one_line(line, code, words):
    Path("mine.txt").write_text(TEXTBOOK)
    done = plyhall(*line.split(), code=code)
    (complaint,) = done.stderr.splitlines()
    assert words in complaint
    assert done.stdout == ""
    assert [(path.name, path.read_text()) for path in Path().iterdir()] == [("mine.txt", TEXTBOOK)]


def test_savings_go_on_past_a_search_that_is_too_big():
    (found,) = plyhall_json("savings", "connect4", "--depth", 5, "--most-positions", 2000, code=1)
    steps = {step["step"]: step for step in found["steps"]}
    assert (steps["depth"]["positions"], steps["depth"]["estimated"]) == (sum(7**ply for ply in range(6)), True)
    assert steps["alphabeta"]["positions"] is None
    assert steps["ordering"]["value"] == steps["search"]["value"] is not None


@pytest.mark.parametrize("example", re.findall(r"^\$ plyhall (.*)\n((?:(?!\$|```).*\n)*)", GUIDE, re.MULTILINE))
def test_the_guide_shows_what_its_commands_print(example):
    """Its excerpts are the last lines of the output."""
    command, printed = example
    assert printed
    shutil.copytree(ROOT / "examples", "examples")
    assert plyhall(*shlex.split(command)).stdout.endswith(printed.removeprefix("...\n"))


@pytest.mark.parametrize("name", ["search.svg", "chance.svg"])
def test_the_guides_picture_is_current(name):
    (command,) = re.findall(rf"^plyhall (.* --output {name})", GUIDE, re.MULTILINE)
    plyhall(*shlex.split(command))
    assert Path(name).read_text("utf-8") == (ROOT / "docs/tutorials" / name).read_text("utf-8")


def test_a_game_with_only_a_view_is_shown_as_its_board():
    view = "\n    def view(self):\n        return View([['x', None]])\n"
    Path("prisoners.py").write_text(PRISONERS.replace("import State", "import State, View") + view)
    assert " 1 x .\n   a b\n" in plyhall("tree", "prisoners.py").stdout
