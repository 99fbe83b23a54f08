import random
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from pathlib import Path

import psutil
import pytest

from plyhall.bots.analysis.openings import openings
from plyhall.games import BadPosition, BrokenGame, GameError, IllegalMove, add_game
from plyhall.games.contract import open_moves, utilities_of
from plyhall.games.digests import digest_of, digests_along
from plyhall.games.errors import RulesStopped
from plyhall.games.remote import pool
from plyhall.games.remote.game import add_remote_game
from plyhall.games.view import describe
from tests.support import needs
from tests.support.commands import wait_until
from tests.support.sandboxes import linux_only
from tests.support.usergames import STICKS, write_game

pytestmark = pytest.mark.slow

HANGS_AT_SIX = """
    def moves(self):
        import time
        time.sleep(60 if self.left == 6 else 0)
        return [str(n) for n in (1, 2, 3) if n <= self.left]
"""


@pytest.fixture(autouse=True)
def time_for_last_words(monkeypatch):
    """A process that is stopped says where it was, however busy the machine is."""
    monkeypatch.setattr("plyhall.games.remote.process._LAST_WORDS_S", 10)


@pytest.mark.parametrize("example", ["nim.py,heaps=2/3", "noughts.py", "harvest.py", "queens.py", "prisoners.py"])
def test_a_stand_in_answers_as_the_real_game_does(example):
    real, remote = (add(str(needs.ROOT / "examples" / example)) for add in (add_game, add_remote_game))
    assert [(each.id, each.rules_version, each.seats, each.has_rivals, each.file.defaults) for each in (remote,)] == [
        (real.id, real.rules_version, real.seats, real.has_rivals, real.file.defaults)
    ]
    chance, line, state, stand_in = random.Random(1), [], real.start(), remote.start()
    while moves := open_moves(state):
        line.append(move := chance.choice(moves))
        assert (open_moves(stand_in), stand_in.turn, stand_in.diagram()) == (moves, state.turn, state.diagram())
        assert (stand_in.format_move(move), stand_in.parse_move(move)) == (state.format_move(move), move)
        last, last_stand_in = (state, move), (stand_in, move)
        state, stand_in = state.play(move), stand_in.play(move)
        assert stand_in.describe(last_stand_in) == describe(state, last)
    assert (utilities_of(stand_in), stand_in.ending()) == (utilities_of(state), state.ending())
    assert digests_along(remote, None, line) == digests_along(real, None, line)
    assert digest_of(remote, stand_in) == digest_of(real, state)
    assert list(islice(openings(remote, 1), 5)) == list(islice(openings(real, 1), 5))


def test_what_a_person_types_wrongly_is_no_fault_of_the_game():
    game = add_remote_game(str(write_game()))
    assert game.read_position("1. 3 2").moves == ("3", "2")
    with pytest.raises(BadPosition, match="move 2: '7' is not legal"):
        game.read_position("3 7")
    with pytest.raises(BadPosition, match="not a sticks layout"):
        game.start("9")
    with pytest.raises(IllegalMove, match="the legal moves are 1 2 3"):
        game.start().parse_move("7")


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("x = 1", "no subclass of plyhall.games.State"),
        ("def f(:", r"does not load: SyntaxError.*g.py, line 1"),
        (STICKS + "    players = 0", "players must be"),
        ("import os\nos._exit(3)", r"does not load: their process exited with status 3 \(g.py, line 2\)"),
        pytest.param("\nsum(range(10**10))", r"does not load: .* within 3 s \(g.py, line 2\)", marks=pytest.mark.slow),
    ],
)
def test_a_file_that_does_not_load_is_refused(monkeypatch, source, words):
    monkeypatch.setattr(pool, "LOAD_S", 3 if "sum" in source else pool.LOAD_S)
    Path("g.py").write_text(source)
    with pytest.raises(GameError, match=words):
        add_remote_game("g.py")


def test_none_of_the_file_runs_here_and_what_it_prints_is_no_answer(capfd):
    game = add_remote_game(str(write_game("import sys; sys.ran_here = True; print('=[]')")))
    assert open_moves(game.start().play("3")) == ["1", "2", "3"]
    assert not hasattr(sys, "ran_here")
    printed = []
    wait_until(lambda: printed.append(capfd.readouterr()) or "=[]\n" in "".join(each.err for each in printed))
    assert not any(each.out for each in printed)


@linux_only
def test_the_rules_read_their_own_files_and_no_others():
    for name in ("words.txt", "grades"):
        Path(name).write_text(name)
    more = "def format_move(self, move): return open('words.txt' if move == '1' else 'sedarg'[::-1]).read()"
    start = add_remote_game(str(write_game(more))).start()
    assert start.format_move("1") == "words.txt"
    with pytest.raises(BrokenGame, match="PermissionError"):
        start.format_move("2")


@pytest.mark.parametrize(
    ("more", "words"),
    [("def diagram(self): return [7]", "of the wrong kind"), ("def __str__(self): return 'x' * 5_000_000", "4 MiB")],
)
def test_an_answer_is_checked_and_bounded(more, words):
    start = add_remote_game(str(write_game(more))).start()
    with pytest.raises(BrokenGame, match=words):
        start.diagram()
    assert start.play("1").turn == 1


@linux_only
def test_idle_rules_are_paused_until_the_next_request(monkeypatch):
    monkeypatch.setattr(pool, "_PAUSE_AFTER_S", 0.05)
    state = add_remote_game(str(write_game("def __str__(self): return str(__import__('os').getpid())"))).start()
    process = psutil.Process(int(str(state)))
    wait_until(lambda: process.status() == psutil.STATUS_STOPPED)
    assert str(state.play("1")) == str(process.pid)


def test_a_hang_is_stopped_where_nothing_can_be_confined(monkeypatch):
    monkeypatch.setattr(pool, "CALL_S", 0.3)
    monkeypatch.setattr("plyhall.games.remote.process.why_unavailable", lambda: "it is another system")
    with pytest.raises(RulesStopped, match=r"within 0.3 s \(sticks.py, line 20\)"):
        add_remote_game(str(write_game(HANGS_AT_SIX))).start().play("3")


def test_the_limit_is_for_each_call_and_not_for_a_whole_line(monkeypatch):
    monkeypatch.setattr(pool, "CALL_S", 1)
    game = add_remote_game(str(write_game("def key(self): __import__('time').sleep(0.15); return bytes(self.left)")))
    assert len(set(game.keys_along(None, ["1"] * 9))) == 10


def test_many_hangs_take_few_processes_and_each_is_waited_for_once(monkeypatch):
    monkeypatch.setattr(pool, "CALL_S", 0.4)
    monkeypatch.setattr(pool, "MOST_PROCESSES", 2)
    game, started, start_lane = add_remote_game(str(write_game(HANGS_AT_SIX))), [], pool.Lane
    monkeypatch.setattr(pool, "Lane", lambda owner: started.append(len(owner.lanes)) or start_lane(owner))
    with ThreadPoolExecutor(5) as threads:
        replays = [threads.submit(game.replay, None, line) for line in ("3", "12", "21", "111", "2232")]
    assert [type(each.exception()) for each in replays] == [*[RulesStopped] * 4, type(None)]
    assert max(started) == 1
    started.clear()
    with pytest.raises(RulesStopped):
        game.start().play("3")
    assert not started


def test_openings_stop_short_of_a_hang(monkeypatch):
    monkeypatch.setattr(pool, "CALL_S", 0.3)
    game = add_remote_game(str(write_game(HANGS_AT_SIX + "    opening_plies = 1")))
    assert set(islice(openings(game, 1), 6)) <= {(), ("1",), ("2",)}
