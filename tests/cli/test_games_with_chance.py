"""The commands, in games with chance."""

import json
import re
from pathlib import Path

import pytest

from tests.support.commands import plyhall, plyhall_json, wait_until
from tests.support.sandboxes import linux_only
from tests.support.usergames import THOUSAND_FACES, WAGER, rolls_by_seat, write_dice

pytestmark = pytest.mark.slow

# It plays `ahead` if it finds any trace of an earlier match.
REMEMBERS = """\
import pathlib, tempfile
seen = []
def choose(state, clock):
    notes = pathlib.Path(tempfile.gettempdir(), "notes")
    remembers = state.done < 2 and (seen or notes.exists())
    seen.append(state.sums)
    notes.write_text(str(seen))
    return "ahead" if remembers else "on"
"""
LADDER = ["ladder", "dice.py", "--bot=mine.py", "--bot=random", "--move-time=5s", "--name=cup"]


@linux_only
def test_a_bot_carries_nothing_into_the_match_with_the_same_rolls():
    write_dice(THOUSAND_FACES)
    Path("mine.py").write_text(REMEMBERS)
    plyhall(*LADDER, "--pairs=2")
    matches = plyhall_json("matches")
    assert [(each["reason"], each["opening"]) for each in matches] == [("rules", 0)] * 4
    assert [each["moves"][2 + 3 * each["players"].index("mine")] for each in matches] == ["on"] * 4
    rolls = [rolls_by_seat(each) for each in matches]
    assert rolls[0] == rolls[1] != rolls[2] == rolls[3]


def test_a_bot_that_is_edited_between_two_matches_becomes_another_entrant(background):
    write_dice()
    Path("mine.py").write_text("def choose(state, clock):\n    return 'on'\n")
    ladder = background(*LADDER, "--pairs=1000")

    def choices():
        played = (each for each in plyhall_json("matches") if each["reason"] == "rules")
        seated = ((each, each["players"].index("mine")) for each in played)
        return {(each["versions"][seat], each["moves"][2 + 3 * seat]) for each, seat in seated}

    ladder.wait_for(r"\d/2000")
    Path("new").write_text("def choose(state, clock):\n    return 'ahead'\n")
    Path("new").replace("mine.py")
    wait_until(lambda: len(choices()) > 1)
    ladder.stop()
    assert len(dict(choices())) == len(choices()) == 2  # each version made one choice


def test_play_tells_every_roll_and_undo_brings_the_same_ones():
    write_dice(THOUSAND_FACES)
    shown = plyhall("play", "dice.py", "--against=random", input="undo\non\nundo\nahead\non\n").stdout
    (finished,) = plyhall_json("matches")
    assert (finished["reason"], finished["moves"][2]) == ("rules", "ahead")
    assert "You have made no move to take back." in shown
    for seat, rolls in enumerate(rolls_by_seat(finished), 1):
        told = re.findall(rf"^Player {seat} rolls (\d+)\.$", shown, re.MULTILINE)
        before, after = told[: -len(rolls)], told[-len(rolls) :]
        assert (before, after) == (rolls[: len(before)], rolls)
        assert before

    assert re.search(rf"1 +Player 1 +rolls {finished['moves'][0]}\b", plyhall("replay", finished["match"]).stdout)
    (explored,) = plyhall_json("explore", "dice.py")
    assert (explored["rolling"], explored["moves"][0]["move"]) == (0, finished["moves"][0])
    assert "Player 1 rolls" in plyhall("explore", "dice.py").stdout
    assert "rolling" not in json.dumps(plyhall_json("explore", "dice.py", "--position=1 2"))


def test_check_does_not_call_rolls_moves():
    shown = plyhall("check", write_dice()).stdout
    assert "lasted 12 to 12 plies, counting rolls." in shown
    assert re.search(r"after about \d plies, with \d moves or outcomes", shown)


def test_analyse_tells_a_seat_what_it_can_expect_of_its_roll():
    utility = """
    zero_sum = False

    def utility(self, seat):
        return 5 + 4 * (self.outcome == "won") + seat
"""
    Path("wager.py").write_text(WAGER + utility)
    shown = plyhall("analyse", "wager.py", "--position=safe", "--depth=3").stdout
    assert shown.endswith("A roll is due. Player 1 can expect +8\n")
