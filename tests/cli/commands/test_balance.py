import signal
from pathlib import Path

import psutil
import pytest

from tests.support.commands import alive, plyhall, plyhall_json, wait_until
from tests.support.forked import run_forked
from tests.support.usergames import ALONE, FAILS_AT_FOUR, SEEDED, STICKS, write_dice, write_game

QUICK = ["--time", "10m", "--threads", 1, "--nodes", 5000, "--matches", 12]
ENDLESS = """
    def play(self, move):
        return replace(self, turn=1 - self.turn)
"""


def sticks(more=""):
    """An evaluation, however useless, spares the search its playouts."""
    return write_game(more, source=STICKS + "    evaluate = lambda self, seat: 0\n")


def balance(game, *flags):
    (report,) = plyhall_json("balance", game, *QUICK, *flags)
    assert sum(report["wins"]) + report["draws"] == report["matches"] == sum(report["lengths"].values())
    return report


@pytest.mark.parametrize(("left", "wins", "proof"), [(9, [12, 0], "win"), (8, [0, 12], "loss")])
def test_random_openings_do_not_hide_a_forced_win(left, wins, proof):
    report = balance(f"{sticks()},left={left}")
    assert (report["wins"], report["proof"], report["most_branching"]) == (wins, proof, 3)


def test_the_text_names_the_winner_and_the_winning_move():
    text = " ".join(plyhall("balance", sticks(), *QUICK).stdout.split())
    assert "The search proves that Player 1 wins with best play." in text
    assert "The search proves that 1 of them will win, and 2 of them will lose." in text
    assert "Some matches repeated others" in text


@pytest.mark.slow
def test_tic_tac_toe_is_drawn():
    report = balance("tictactoe")
    assert (report["draws"], report["mean_plies"], report["proof"]) == (12, 9, "draw")
    assert report["branching_by_ply"] == [9, 8, 7, 6, 5, 4, 3, 2, 1]


@pytest.mark.slow
def test_each_of_many_seats_has_its_figures():
    report = balance(sticks("players = 8\nleft: int = 30"), "--nodes", 20)
    assert [seat["name"] for seat in report["seats"]] == [f"Player {number}" for number in range(1, 9)]
    assert sum(seat["points"]["mean"] for seat in report["seats"]) == pytest.approx(1)


def test_a_game_for_one_has_a_utility_and_no_random_moves():
    report = balance(sticks(ALONE))
    assert (report["seats"][0]["utility"]["mean"], report["random_plies"], report["has_rivals"]) == (7, 0, False)


def test_rolls_make_every_match_a_sample_and_are_no_branches():
    report = balance(write_dice(), "--nodes", 20)
    assert (report["independent_matches"], report["mean_branching"], report["first_moves"]) == (12, 2, [])


def test_a_seeded_game_gets_many_starts():
    assert len(balance(sticks(SEEDED), "--nodes", 50)["lengths"]) > 1


def test_a_game_that_never_ends_is_cut_short():
    report = balance(sticks(ENDLESS), "--most-plies", 10, "--nodes", 10)
    assert (report["cut_short"], report["draws"]) == (12, 12)
    assert "12 matches reached 10 plies" in " ".join(report["cautions"])


def test_what_the_rules_print_stays_out_of_the_json():
    noisy = "def utility(self, seat):\n    print('hello')\n    return -1 if seat == self.turn else 1"
    assert balance(sticks(noisy))["wins"] == [12, 0]


@pytest.mark.slow
def test_it_chooses_its_own_nodes_and_stops_at_the_time():
    (report,) = plyhall_json("balance", "connect4", "--time", "4s", "--threads", 1)
    assert report["matches"] > 0
    assert report["nodes"] >= 10


@pytest.mark.slow
def test_rules_that_hang_do_not_hold_it_past_the_time():
    hangs = "def play(self, move):\n    __import__('time').sleep(60)"
    assert "no match ended within 1s" in plyhall("balance", sticks(hangs), "--time", "1s", code=1).stderr


def test_ctrl_c_gives_the_report_so_far_and_leaves_no_process(background):
    counting = """
        def utility(self, seat):
            with open(f"{__import__('os').getpid()}.ends", "a") as file:
                file.write(".")
            return self.sums[seat] - self.sums[1 - seat]
    """
    running = background("balance", write_dice(counting), "--time", "2m", "--nodes", 1, "--threads", 2)
    parent = psutil.Process(running.process.pid)
    wait_until(lambda: len(parent.children()) == 2)
    forks = parent.children()
    ends = [Path(f"{each.pid}.ends") for each in forks]
    wait_until(lambda: all(each.exists() and each.stat().st_size > 200 for each in ends))
    running.process.send_signal(signal.SIGINT)
    assert running.process.wait(30) == 130
    assert "Seats:" in running.output()
    assert not alive(forks)


def test_a_fault_in_the_rules_names_its_line():
    done = run_forked(["balance", str(sticks(FAILS_AT_FOUR))], "", timeout=100)
    assert done.returncode == 1
    assert "1 / (left - 4)" in done.stderr


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--output", "report.txt"], "end report.txt in .html"),
        (["--output", "absent/report.html"], "cannot write absent/report.html"),
        (["--bot", "random"], "random chooses its own moves"),
        (["--bot", "search,depth=2"], "leave out depth"),
        (["--time", "60"], "not a time with a unit"),
    ],
)
def test_wrong_usage_is_refused_before_any_match(flags, message):
    assert message in plyhall("balance", "connect4", *flags, code=2).stderr


def test_a_game_with_no_choice_is_explained():
    forced = "def moves(self):\n    return ['1'] if self.left else []"
    assert "no seat ever had two moves" in plyhall("balance", sticks(forced), code=1).stderr
