"""The example games, and the bots that search. The others are run by the tests of the commands and engines."""

import itertools
import random
import runpy
from dataclasses import dataclass, replace
from functools import reduce
from operator import xor
from types import SimpleNamespace

import pytest

from plyhall.bots.chooser import MoveChooser
from plyhall.bots.spec import parse_bot
from plyhall.bots.turn import Turn
from plyhall.games import State, add_game, load_game
from tests.bots.matches import search
from tests.support import needs
from tests.support.commands import plyhall, plyhall_json
from tests.support.playouts import check_game, late_positions, minimax, playout

EXAMPLES = needs.ROOT / "examples"
GAMES = sorted(path.stem for path in EXAMPLES.glob("*.py") if "(State)" in path.read_text(encoding="utf-8"))


def start(spec):
    return add_game(f"{EXAMPLES}/{spec}").start()


def solved(spec, *arguments, **options):
    return plyhall_json("solve", f"{EXAMPLES}/{spec}", "--hash", 1, *arguments, **options)


def test_the_readme_lists_every_example():
    readme = (EXAMPLES / "README.md").read_text(encoding="utf-8")
    assert [
        path.name for path in EXAMPLES.iterdir() if path.suffix in (".py", ".c") and f"({path.name})" not in readme
    ] == []


@pytest.mark.parametrize("name", GAMES)
def test_every_game_conforms_and_can_be_shown(name):
    assert check_game(start(f"{name}.py"), 5) == []
    assert all(str(state).strip() for state in playout(start(f"{name}.py"), 0))


def test_noughts_and_crosses_is_the_built_in_game_in_forty_lines():
    assert len((EXAMPLES / "noughts.py").read_text().splitlines()) <= 40
    for seed in range(40):
        *states, end = playout(load_game("tictactoe").start(), seed)
        state = start("noughts.py")
        for theirs, move in zip(states, end.history(), strict=True):
            assert set(state.moves()) == set(theirs.moves())
            state = state.play(move)
        assert (state.is_over(), state.utility(0)) == (True, end.utility(0))
    assert solved("noughts.py")[0]["score"] == 0


@pytest.mark.slow
def test_nim_agrees_with_the_nim_sum():
    takes = itertools.product(range(4), range(5), range(6))
    lines = [" ".join(f"{heap}{count}" for heap, count in zip("abc", each, strict=True) if count) for each in takes]
    for line, row in zip(lines[1:], solved("nim.py", "--file", "-", input="\n".join(lines)), strict=True):
        state = start("nim.py").from_text(line)
        assert row["score"] == (1 if reduce(xor, state.heaps) else -1)
        if row["score"] == 1:
            assert reduce(xor, state.play(row["move"]).heaps) == 0
    assert search(start("nim.py,heaps=2/5/6/4")).move in ("b5", "c3", "d3")


def test_isolation_has_a_size_and_a_start_that_follows_the_seed():
    assert start("isolation.py,seed=1") == type(start("isolation.py"))(seed=1)
    assert len({start(f"isolation.py,seed={seed}").knights for seed in range(5)}) == 5
    small = start("isolation.py,size=4,seed=2")
    assert len(small.view().board) == 4
    assert solved("isolation.py,size=4,seed=2")[0]["score"] == minimax(small, 16, 0)[0]


def test_both_prisoners_confess():
    (row,) = solved("prisoners.py")
    assert (row["score"], row["utilities"], row["pv"]) == (-5, [-5, -5], ["confess", "confess"])
    assert search(start("prisoners.py")).pv == ("confess", "confess")
    assert solved("prisoners.py", "--position", "silent silent")[0]["utilities"] == [-0.5, -0.5]


def test_the_pickers_walk_apart_to_the_far_trees():
    assert solved("harvest.py")[0]["utilities"] == [9 + 1 + 1 + 7] * 2
    assert search(start("harvest.py")).pv == ("left", "right") * 4


@pytest.mark.slow
def test_the_queens_are_placed():
    (row,) = solved("queens.py")
    for line in (row["pv"], search(start("queens.py")).pv):
        queens = [(ord(square[0]), int(square[1])) for square in line]
        for lines in zip(*((x, y, x + y, x - y) for x, y in queens), strict=True):
            assert len(set(lines)) == 8


def test_the_route_costs_418():
    assert "score -418, by Sibiu Rimnicu-Vilcea Pitesti Bucharest" in plyhall("solve", EXAMPLES / "romania.py").stdout
    assert search(start("romania.py")).score == -418
    assert search(start("romania.py,start=Bucharest,goal=Arad")).score == -418


def test_the_bot_with_its_own_alpha_beta_plays_perfect_endings():
    chooser = MoveChooser(parse_bot(f"{EXAMPLES}/alphabeta_bot.py"))
    boxes = [playout(load_game("dotsandboxes,rows=1,columns=3").start(), seed)[-6] for seed in range(5)]
    for state in late_positions(load_game("tictactoe").start(), 3, 10) + boxes:
        turn = Turn("", "", None, [], state.moves(), state.turn, 20_000)
        after = state.play(chooser.answer(state, turn, lambda _: None).move)
        assert minimax(after, 9, state.turn, by_margin=True) == minimax(state, 9, state.turn, by_margin=True)


def test_the_bot_with_its_own_alpha_beta_stops_when_its_time_ends():
    (found,) = plyhall_json("analyse", "othello", "--bot", EXAMPLES / "alphabeta_bot.py", "--move-time", "50ms")
    assert found["move"] in ("d3", "c4", "f5", "e6")
    assert 40 < found["ms"] < 2000


@pytest.fixture(params=["alphabeta_bot.py", "playout_bot.py", "new"])
def choice(request):
    """Gives a bot's move once it has read its clock or yielded so many times, however long that takes."""
    if request.param == "new":
        plyhall("new", "bot")
    choose = runpy.run_path("my_bot.py" if request.param == "new" else EXAMPLES / request.param)["choose"]

    def choice(state, times):
        left = itertools.count(times, -1)
        return list(itertools.islice(choose(state, SimpleNamespace(remaining_ms=lambda: next(left))), times))[-1]

    before = random.getstate()
    random.seed(0)
    yield choice
    random.setstate(before)


@dataclass(frozen=True)
class Bets(State):
    """Either die wins on two of its three faces, but the first is loaded to lose."""

    line: tuple = ()
    turn: int = 0

    def chances(self):
        return {"x": 1, "y": 1, "lose": 20 if self.line == ("loaded",) else 1} if len(self.line) == 1 else {}

    def moves(self):
        return [] if self.line else ["loaded", "fair"]

    def play(self, move):
        return Bets((*self.line, move))

    def utility(self, seat):
        return -1 if (self.line[1] == "lose") == (seat == 0) else 1


def test_a_bot_for_any_game_weighs_the_outcomes_of_a_roll(choice):
    assert choice(Bets(), 50) == "fair"


def test_a_bot_for_any_game_plays_pig_and_ur(choice):
    behind = replace(start("pig.py,goal=20"), banked=(0, 19), at_stake=18)
    assert choice(behind, 300) == "roll"  # five faces win, and holding lets the rival try the same
    racing = replace(start("ur.py"), pieces=((11, 13, *[15] * 5), (12, *[15] * 6))).play("1")
    assert (racing.moves()[0], choice(racing, 300)) == ("h1g1", "g2h2")  # it hits the rival's last piece
