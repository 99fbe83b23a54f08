"""`check` meets what a ladder would: the same files, and whole matches."""

from pathlib import Path

import pytest

from plyhall.bots.spec import parse_bot
from plyhall.cli.organiser.class_folder import ClassFolder
from plyhall.cli.organiser.unpacked import Unpacked
from tests.support.commands import plyhall, plyhall_json
from tests.support.usergames import write_game

WITH_DATA = """
from helper import first_legal
def choose(state, clock):
    return first_legal(open("order.txt").read().split(), state)
"""
# It takes a win, and otherwise any move that does not lose at once. Against random play there nearly always is one.
NEVER_GIVES_UP = """
def choose(state, clock):
    after = {move: state.play(move) for move in "4352617" if move in state.moves()}
    wins = [move for move, each in after.items() if each.is_over()]
    return (wins + [move for move, each in after.items() if not any(each.play(m).is_over() for m in each.moves())])[0]
"""


def hand_in(name):
    folder = Path("class", name)
    folder.mkdir(parents=True)
    (folder / "agent.py").write_text(WITH_DATA)
    (folder / "helper.py").write_text("def first_legal(order, state): return min(state.moves(), key=order.index)\n")
    (folder / "order.txt").write_text("b2 a1 a3 c1 c3 a2 b1 b3 c2\n")


@pytest.mark.parametrize("bot", ["class/ada", "class/ada/agent.py"])
def test_a_bot_finds_its_modules_and_its_data_from_any_folder(bot):
    hand_in("ada")
    (found,) = plyhall_json("check", bot, "--game", "tictactoe")
    assert (found["kind"], found["faults"]) == ("bot", [])
    assert "played 40 matches to the end" in found["notes"][0]


def test_a_folder_is_the_same_bot_to_check_as_to_a_ladder():
    hand_in("ada")
    (entered,) = (str(each.path) for each in ClassFolder(Path("class").absolute(), Unpacked(Path())).scan()[0])
    alone, entrant = parse_bot("class/ada/"), parse_bot(entered)
    assert (alone.path, alone.folder, alone.version()) == (entrant.path, entrant.folder, entrant.version())
    assert alone.version() == parse_bot("class/ada/agent.py,dir=class/ada").version()


def test_the_folder_of_a_whole_class_is_not_taken_for_one_of_its_bots():
    hand_in("ada")
    Path("class/ada/agent.py").rename("class/ada/bot.py")
    hand_in("bob")
    assert "holds 2 bots; check each, as in `plyhall check class/ada " in plyhall("check", "class", code=2).stderr


def test_a_bot_that_fails_only_when_it_is_losing_does_not_pass():
    Path("mine.py").write_text(NEVER_GIVES_UP)
    assert "IndexError: list index out of range (mine.py, line 5)" in plyhall("check", "mine.py", code=1).stdout


@pytest.mark.slow
@pytest.mark.parametrize("seat", [0, 1])
def test_a_bot_that_fails_only_at_the_end_of_a_long_match_does_not_pass(seat):
    Path("mine.py").write_text(f"def choose(state, clock): return 1 if state.left > 9 or state.turn != {seat} else 0\n")
    done = plyhall("check", "mine.py", "--game", f"{write_game()},left=200", code=1)
    assert "it returned 0, and the legal moves were 1" in done.stdout


@pytest.mark.slow
def test_a_match_that_would_outlast_the_time_is_cut_short_and_leaves_time_for_the_other_seat():
    Path("mine.py").write_text(
        "import time\n"
        "def choose(state, clock):\n"
        "    print(state.turn, state.left, file=open('seen', 'a'))\n"
        "    time.sleep(0.04)\n"
        "    return 1\n"
    )
    done = plyhall("check", "mine.py,trust=on", "--game", f"{write_game()},left=400", "--time", "1.5s")
    assert "Some matches were cut short" in done.stdout
    seen = [tuple(map(int, line.split())) for line in Path("seen").read_text().splitlines()]
    assert len(seen) < 45
    assert {seat for seat, _ in seen} == {0, 1}
