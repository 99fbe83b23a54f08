import re
import subprocess
from pathlib import Path

import pytest

from plyhall.cli.terminal.output import score_text
from plyhall.processes.sandbox import why_unavailable
from tests.support.commands import PLYHALL, plyhall, plyhall_json
from tests.support.usergames import ALONE, FAILS_AT_FOUR, SEEDED, TOGETHER, write_game

pytestmark = pytest.mark.slow

TWO_BOTS = ("--bot", "search,depth=9", "--bot", "random")


def failing(*arguments, input=""):
    """It may show its author's traceback, but none of ours."""
    done = subprocess.run([PLYHALL, *arguments], input=input, capture_output=True, text=True, timeout=150)
    assert all(file.endswith("sticks.py") for file in re.findall('File "(.*?)"', done.stderr)), done.stderr
    return done


def test_a_file_is_played_in_the_terminal_and_its_match_outlives_it():
    path = write_game()
    # With 8 left the second player wins by making each round 4.
    page = plyhall("play", "sticks.py,left=8", "--against", "house-5", input="1\n2\n").stdout
    assert "Sticks(left=4, turn=0)" in page
    assert "You lost" in page
    (stored,) = plyhall_json("matches", "--game", "sticks")
    assert (stored["game"], stored["moves"]) == ("sticks,left=8", ["1", "3", "2", "2"])
    shown = plyhall("replay", stored["match"]).stdout
    assert "Sticks(left=0" in shown
    assert "changed" not in shown
    write_game("# a remark")
    assert re.search("(?s)Sticks.left=0.*have changed", plyhall("replay", stored["match"]).stdout)
    path.unlink()
    assert re.search("(?s)3. 2 4. 2.*Player 2 wins.*are gone", plyhall("replay", stored["match"]).stdout)


def test_a_ladder_needs_only_the_file_and_its_standings_not_even_that():
    path = write_game("print('loading')")
    (report,) = plyhall_json("ladder", "sticks.py,left=21", *TWO_BOTS, "--pairs", 5, "--name", "cup")
    assert (report["games"], report["standings"][0]["name"]) == (10, "search")
    write_game("# a remark")
    again = plyhall("ladder", "sticks.py,left=21", *TWO_BOTS, "--pairs", 6, "--name", "cup", code=2)
    assert "other rules" in again.stderr
    path.unlink()
    assert plyhall_json("standings", "cup")[0]["standings"] == report["standings"]
    assert len(plyhall_json("standings", "--game", "sticks,left=21")[0]["standings"]) == 2


def test_each_pair_has_a_seed_of_its_own():
    write_game(SEEDED)
    plyhall("ladder", "sticks.py", *TWO_BOTS, "--pairs", 3)
    stored = plyhall_json("matches")
    seeds = [each["seed"] for each in stored]
    assert sorted(map(seeds.count, seeds)) == [2] * 6
    for each in stored:
        assert (each["game"], each["reason"]) == (f"sticks,seed={each['seed']}", "rules")
        assert set(each["moves"]) <= {"1", str(2 + each["seed"] % 5)}


@pytest.mark.parametrize(("more", "games", "utilities"), [(ALONE, 4, {7}), (TOGETHER, 4, {11})])
def test_a_ladder_with_no_rivals_ranks_by_utility_and_rates_nobody(more, games, utilities):
    write_game(more)
    bots = ("--bot", "search,depth=9", "--bot", "search,depth=10")
    (report,) = plyhall_json("ladder", "sticks.py", *bots, "--pairs", 2)
    assert (report["games"], {row["utility"] for row in report["standings"]}) == (games, utilities)
    assert {row["elo"] for row in report["standings"]} == {None}
    assert {each["rated"] for each in plyhall_json("matches")} == {False}


def test_a_ladder_for_three_rotates_the_seats():
    plyhall("ladder", "dotsandboxes,rows=2,columns=2,players=3", *TWO_BOTS, "--bot", "random", "--pairs", 1)
    assert sorted(each["players"].index("search") for each in plyhall_json("matches")) == [0, 1, 2]


@pytest.mark.parametrize(("more", "players"), [(ALONE, 1), ("players = 4\nzero_sum = False", 4)])
def test_play_fills_any_number_of_seats(more, players):
    write_game(more)
    plyhall("play", "sticks.py", input="1\n" * 9)
    (stored,) = plyhall_json("matches")
    assert (len(stored["players"]), stored["reason"]) == (players, "rules")


@pytest.mark.parametrize("bot", ["random", "search,depth=4"])
def test_a_ladder_goes_on_past_a_fault_in_the_rules_and_blames_no_bot(bot):
    write_game(FAILS_AT_FOUR)
    done = failing("ladder", "sticks.py", "--bot", bot, "--bot", "random", "--pairs", "10")
    assert done.returncode == 1
    assert "1 / (left - 4)" in done.stderr
    reasons = [each["reason"] for each in plyhall_json("matches")]
    assert len(reasons) == 20
    assert {"aborted"} <= set(reasons) <= {"aborted", "rules"}


def test_no_process_of_a_ladder_runs_the_file_with_the_organisers_rights():
    if why_unavailable():
        pytest.skip("nothing can be confined here")
    write_game("import contextlib\nwith contextlib.suppress(OSError): open('trace', 'w')")
    plyhall("ladder", "sticks.py", *TWO_BOTS, "--pairs", 1)
    assert not Path("trace").exists()


def test_play_shows_the_authors_traceback():
    write_game(FAILS_AT_FOUR)
    done = failing("play", "sticks.py", "--against=house-5", input="3\n")  # a weaker bot may move with no search
    assert "Aborted: while house-5 was thinking" in done.stdout
    assert "1 / (left - 4)" in done.stderr


def test_a_server_and_those_who_come_to_it_must_agree_on_the_rules(serve, background):
    write_game()
    Path("old").mkdir()
    write_game("# as it was", "old/sticks")
    write_game(name="stones")
    server = serve("--game", "sticks.py")
    for command in (("bot", "random", "--server", server.url, "--game"), ("play",), ("ladder", *TWO_BOTS)):
        assert "other rules for sticks" in plyhall(*command, "old/sticks.py", code=1).stderr
        assert "Start it with --game" in plyhall(*command, "stones.py", code=1).stderr
    background("bot", "random", "--server", server.url, "--name", "bare").wait_for("--game sticks.py")
    assert "bare does not play sticks" in plyhall("play", "sticks.py", "--against", "bare", code=1).stderr
    background("bot", "search", "--server", server.url, "--name", "keen", "--game", "sticks.py").wait_for("connected")
    for opponent in ("keen", "house-5"):
        assert "You lost" in plyhall("play", "sticks.py", "--against", opponent, "--seat", 1, input="1\n1\n").stdout


def test_two_files_cannot_be_one_game():
    Path("old").mkdir()
    files = ("--game", write_game(), "--game", write_game(name="old/sticks"))
    assert "rename one" in plyhall("serve", *files, code=2).stderr


def test_a_proved_score_of_0_is_a_draw_only_between_two():
    assert [score_text({"score": 0, "proved": True}, seats) for seats in (1, 2, 3)] == ["+0", "draw", "+0"]
