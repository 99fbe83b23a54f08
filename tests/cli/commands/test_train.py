"""`plyhall train`, as a user runs it."""

import signal
import time
from pathlib import Path

import pytest

from plyhall.bots.selfplay.match import Fixture, Result
from plyhall.bots.training import checkpoints, closing_match
from plyhall.cli.terminal.training import Verdict
from plyhall.games import add_game
from plyhall.games.learning.file import read_weights
from tests.support.commands import plyhall, plyhall_json, wait_until
from tests.support.forked import run_forked
from tests.support.usergames import ALONE, FAILS_AT_FOUR, write_game
from tests.support.weights import trained

# The first seat wins whatever is played, so every pair of matches is drawn.
UNFAIR = """
    def utility(self, seat):
        return 1 - 2 * seat
"""
# Too long to search in a millisecond. Bots without weights are told to take the most, and whoever takes less wins.
MISLED = """
    left: int = 32
    lead: int = 0
    def play(self, move):
        return replace(self, left=self.left - 1, lead=self.lead - int(move) * (1 - 2 * self.turn), turn=1 - self.turn)
    def moves(self):
        return ["1", "2", "3"] if self.left else []
    def utility(self, seat):
        return self.lead * (1 - 2 * seat)
    def evaluate(self, seat):
        return -self.utility(seat)
"""


def test_weights_that_win_become_the_default(translating):
    game = add_game(str(write_game(MISLED)))
    plyhall("perft", "sticks.py", "--depth", 1)  # which translates it
    (result,) = plyhall_json("train", "sticks.py", "--time", "10s")
    assert result["won"] and result["native"]
    assert result["elo"] > 100 and result["elo_error"] > 0
    assert Path(result["output"]) == Path("sticks.weights").absolute()
    assert read_weights(Path("sticks.weights"), game).matches == result["matches"] > 0
    assert result["curve"]


@pytest.mark.slow
def test_weights_that_do_not_win_change_nothing_and_training_goes_on_from_them():
    write_game(UNFAIR)
    done = plyhall("train", "sticks.py", "--time", "1s")
    assert "run in Python" in done.stderr
    assert "nothing has changed" in done.stdout
    before = checkpoints.most_trained(add_game("sticks.py"), []).matches
    (result,) = plyhall_json("train", "sticks.py", "--time", "1s", "--output", "out.weights")
    assert not result["won"] and not Path("sticks.weights").exists()
    assert read_weights(Path("out.weights"), add_game("sticks.py")).matches == result["matches"] > before
    assert "Going on" not in plyhall("train", "sticks.py", "--time", "1s", "--fresh").stderr


@pytest.mark.slow
def test_what_the_rules_print_stays_out_of_the_json():
    write_game("def utility(self, seat):\n    print('over')\n    return -1 if seat == self.turn else 1")
    (result,) = plyhall_json("train", "sticks.py", "--time", "1s", "--threads", 1)
    assert "elo" in result


def test_ctrl_c_keeps_what_has_been_learned(background):
    game = add_game(str(write_game()))
    training = background("train", "sticks.py", "--time", "20s", "--threads", 1)
    saved = wait_until(lambda: checkpoints.most_trained(game, []))
    training.process.send_signal(signal.SIGINT)
    assert training.process.wait(30) == 130
    assert "will go on from there" in training.output()
    assert checkpoints.most_trained(game, []).matches >= saved.matches > 0
    assert not Path("sticks.weights").exists()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["connect4"], "built in"),
        (["sticks.py", "--output", "sticks.py"], "will not be replaced"),
        (["sticks.py", "--output", "missing/out.weights"], "no file can be written"),
        (["sticks.py", "--time", "60"], "with a unit"),
    ],
)
def test_what_cannot_work_is_refused_before_any_training(arguments, cause):
    text = write_game().read_text()
    assert cause in plyhall("train", *arguments, code=2).stderr
    assert Path("sticks.py").read_text() == text


@pytest.mark.slow
def test_a_fault_in_the_rules_is_reported_with_its_line():
    write_game(FAILS_AT_FOUR)
    done = run_forked(["train", "sticks.py", "--time", "2s"], "", timeout=60)
    assert done.returncode == 1
    assert done.stderr.endswith("ZeroDivisionError: division by zero (sticks.py, line 20)\n")


@pytest.mark.slow
def test_in_a_solo_game_each_bot_plays_alone(monkeypatch):
    monkeypatch.setattr(closing_match, "MOST_MATCHES", 6)
    game = add_game(str(write_game(ALONE)))
    assert list(closing_match.pair_scores(game, trained(game), None, 1, 1, time.monotonic() + 60, 0)) == [0.5] * 3


def test_in_a_solo_game_a_bot_that_never_finishes_loses_to_one_that_pays_to():
    game = add_game(str(write_game(ALONE)))
    wanders = Result(Fixture((0,), 1), game.id, (), (), 0, (0,), is_cut_short=True, ms=0)
    arrives = Result(Fixture((1,), 1), game.id, (), (), 0, (-418,), is_cut_short=False, ms=0)
    assert closing_match._score(game, wanders, arrives) == 0


@pytest.mark.parametrize(
    ("pentanomial", "is_won"),
    [
        ([0, 0, 0, 0, 50], True),
        ([0, 0, 0, 0, 5], True),
        ([5, 0, 30, 0, 15], True),
        ([9, 0, 30, 0, 11], False),
        ([0, 0, 0, 0, 3], False),
        ([0, 0, 15, 0, 2], False),
        ([0, 0, 900, 3, 0], False),
    ],
)
def test_only_a_clear_lead_in_enough_matches_is_a_win(pentanomial, is_won):
    verdict = Verdict("", 1, pentanomial)
    elo, error = verdict.elo
    assert verdict.is_won == is_won
    assert 0 < elo < 1000 and 0 < error < 1000
