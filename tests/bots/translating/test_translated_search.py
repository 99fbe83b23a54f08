"""A search of translated rules gives Python's results, and Python finishes what they hand back."""

import sys
from pathlib import Path

import pytest

from plyhall.bots.chooser import MoveChooser
from plyhall.bots.spec import parse_bot
from plyhall.bots.turn import Turn
from plyhall.games import add_game
from plyhall.games.contract import open_moves
from tests.support import needs
from tests.support.commands import plyhall, plyhall_json
from tests.support.usergames import write_game

pytestmark = pytest.mark.usefixtures("translating")

# With `trouble`, one kind of thing goes wrong on the fourth move. The options are those of a translation that works.
TROUBLED = """
    trouble: str = ""
    left: int = 30
    plies: int = 0
    def play(self, move):
        bonus = self.trouble_maker(self.plies) if self.plies == 3 and self.left == 27 else 0
        return replace(self, left=self.left - int(move) - bonus % 2, plies=self.plies + 1, turn=1 - self.turn)
    def trouble_maker(self, three):
        match self.trouble:
            case "construct": return len(__import__("re").escape("a"))
            case "overflow": return three ** 200
            case "arena": return len([0] * (three * 3_000_000))
            case "recursion": return self.descend(three * 3000)
            case "exception": return three // (three - 3)
        return 0
    def descend(self, levels):
        return levels and len([self.descend(levels - 1), levels])
    def evaluate(self, seat):
        return (self.left % 5 - 2) * (1 if seat == self.turn else -1)
"""


def chooser_for(game, bot, translated):
    chooser = MoveChooser(parse_bot(f"{bot},hash=1"))
    if translated:
        chooser.translate(game)
    return chooser


def search(chooser, game, moves=(), **options):
    state = game.replay(None, moves)[-1]
    return chooser.search(state, Turn("", game.id, None, list(moves), open_moves(state), state.turn), **options)


def result_of(report):
    return report.move, report.score, report.values, report.depth, report.nodes


@pytest.mark.parametrize(
    ("game", "bot"),
    [
        ("examples/isolation.py", "search,depth=4"),
        ("tests/games/native/games/penguins.py", "search,depth=2,algorithm=maxn"),
        ("tests/games/native/games/penguins.py", "search,depth=2,algorithm=paranoid"),
        ("examples/pig.py", "search,depth=5"),
        ("examples/pig.py", "mine.py,depth=5"),
    ],
)
def test_the_translated_search_is_pythons_node_for_node(game, bot):
    Path("mine.py").write_text("def evaluate(state, seat):\n    return len(state.moves()) / 10 * (seat - 0.5)\n")
    game = add_game(str(needs.ROOT / game))
    in_python, translated = (search(chooser_for(game, bot, each), game) for each in (False, True))
    assert result_of(translated) == result_of(in_python)
    assert (in_python.native, translated.native) == (False, True)


@pytest.fixture
def deep_recursion():
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(20_000)
    yield
    sys.setrecursionlimit(limit)


def troubled(trouble, bot="search,depth=5"):
    """The game, and a chooser that has the translation of its untroubled form."""
    path = write_game(TROUBLED)
    return add_game(f"{path},trouble={trouble}"), chooser_for(add_game(str(path)), bot, translated=True)


@pytest.mark.parametrize("trouble", ["construct", "overflow", "arena", "recursion"])
def test_a_search_that_is_handed_back_gives_pythons_result_and_never_reports_a_lesser_depth(trouble, deep_recursion):
    (game, chooser), reports = troubled(trouble), []
    found = search(chooser, game, on_depth=reports.append)
    assert result_of(found) == result_of(search(chooser_for(game, "search,depth=5", translated=False), game))
    depths = [each.depth for each in reports]
    assert depths == sorted(depths)
    assert (reports[2].native, reports[-1].native) == (True, False)
    assert not found.native


def test_the_translations_move_stands_if_python_is_stopped_before_it_gets_as_deep():
    (game, chooser), reports = troubled("construct"), []
    found = search(chooser, game, on_depth=reports.append, stop=lambda _: bool(chooser.why_handed_back(game.id)))
    assert (result_of(found), found.native) == (result_of(reports[-1]), False)
    assert found.depth >= 3


def test_a_fault_in_the_rules_is_pythons_own_and_comes_with_its_line_of_moves():
    game, chooser = troubled("exception")
    with pytest.raises(ZeroDivisionError):
        search(chooser, game)
    assert chooser.why_handed_back(game.id) == "it raises an exception"
    assert chooser.line_searched()[:3] == ["1", "1", "1"]


# Random play all but never takes twenty single sticks in a row.
DEEP_TROUBLE = """
    left: int = 22
    plies: int = 0
    def play(self, move):
        if (self.plies, self.left) == (20, 2):
            __import__("re")
        return replace(self, left=self.left - int(move), plies=self.plies + 1, turn=1 - self.turn)
    def evaluate(self, seat):
        return len(__import__("re").escape("a"))
"""


def test_solve_and_perft_say_whether_the_rules_ran_translated_and_need_no_evaluation_for_that():
    path, late = write_game(DEEP_TROUBLE), ["--position", " ".join("1" * 20)]

    def run(*arguments, field):
        (row,) = plyhall_json(*arguments)
        return row[field], row["native"]

    assert run("perft", path, "--depth=3", field="nodes") == (27, True)
    assert run("perft", path, "--depth=2", *late, field="nodes") == (1, False)
    assert run("solve", path, "--position=3 3 3 3 3", field="move") == ("3", True)
    assert run("solve", path, *late, field="score") == (1, False)
    assert run("analyse", path, "--depth=2", field="depth") == (2, False)
    assert run("perft", "tictactoe", "--depth=2", field="nodes") == (72, True)


def test_the_variable_keeps_a_game_in_python_and_must_be_on_or_off(monkeypatch):
    command = ["analyse", needs.ROOT / "examples/isolation.py", "--depth=2"]
    assert plyhall_json(*command)[0]["native"]
    monkeypatch.setenv("PLYHALL_NATIVE", "off")
    assert not plyhall_json(*command)[0]["native"]
    monkeypatch.setenv("PLYHALL_NATIVE", "0")
    assert "PLYHALL_NATIVE is on or off, not '0'" in plyhall(*command, code=2).stderr


def test_under_a_debugger_the_rules_run_in_python(monkeypatch):
    game = add_game(str(needs.ROOT / "examples/isolation.py"))
    monkeypatch.setattr(sys, "gettrace", lambda: print)
    assert not search(chooser_for(game, "search,depth=1", translated=True), game).native


FAULTY_MOVES = r"""
    fault: str = ""
    left: int = 22
    plies: int = 0
    def moves(self):
        faults = {"number": 1, "empty": "", "nul": "1\0", "delete": "123456\x7f", "long": "1" * 201}
        if (self.plies, self.left) == (20, 2) and self.fault in faults:
            return ["1", faults[self.fault]]
        return [str(n) for n in (1, 2, 3) if n <= self.left]
    def chances(self):
        return {"1": 1, "2": 0} if (self.plies, self.left, self.fault) == (20, 2, "weight") else {}
    def play(self, move):
        return replace(self, left=self.left - int(move), plies=self.plies + 1, turn=1 - self.turn)
"""


@pytest.mark.slow
@pytest.mark.parametrize(
    ("fault", "complaint"),
    [
        ("number", "must give texts"),
        ("empty", "printable characters"),
        ("nul", "printable characters"),
        ("delete", "printable characters"),
        ("long", "printable characters"),
        ("weight", "a weight is a positive number"),
    ],
)
def test_a_fault_among_moves_that_are_only_counted_is_reported_as_in_python(fault, complaint):
    game = f"{write_game(FAULTY_MOVES)},fault={fault}"
    assert plyhall_json("perft", game, "--depth=2")[0]["native"]
    late = ["--position", " ".join("1" * 19)]
    assert complaint in plyhall("perft", game, "--depth=2", *late, code=1).stderr


# No two lines meet, and from the tenth ply on an evaluation takes many thousand times as long.
SLOW_LATER = """
    left: int = 99
    line: int = 1
    def play(self, move):
        return replace(self, left=self.left - 1, line=(4 * self.line + int(move)) % 10**9, turn=1 - self.turn)
    def evaluate(self, seat):
        total = self.line
        for step in range(500_000 if self.left == 89 else 1):
            total = (31 * total + step) % 1009
        return total
"""


@pytest.mark.slow
@pytest.mark.parametrize("algorithm", ["alphabeta", "maxn"])
def test_a_search_whose_nodes_turn_slow_soon_looks_at_the_clock(algorithm):
    game, reports, polls = add_game(str(write_game(SLOW_LATER))), [], []

    def stop(nodes):
        if reports and reports[-1].depth == 9:
            polls.append(nodes)
        return len(polls) == 3

    chooser = chooser_for(game, f"search,depth=10,algorithm={algorithm}", translated=True)
    found = search(chooser, game, on_depth=reports.append, stop=stop)
    assert (found.native, found.depth) == (True, 9)
    assert found.nodes - reports[8].nodes < 100
