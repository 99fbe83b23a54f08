"""`solve` and the search give what they have proved, and no more."""

import subprocess
import sys
import time
from pathlib import Path

import pytest

from plyhall.games import State, add_game, load_game
from tests.bots.matches import search
from tests.support import needs
from tests.support.commands import plyhall, plyhall_json
from tests.support.usergames import write_game

# Seat 0 takes 1 at once, or sets out on a longer way that ends in 10.
PATIENCE = """
    left: int = -1
    def moves(self):
        return ["now", "later"] if self.left == -1 else ["on"] if self.left > 0 else []
    def play(self, move):
        left = {{"now": -2, "later": {steps}}}.get(move, self.left - 1)
        return replace(self, left=left, turn=(self.turn + 1) % self.players)
    def utility(self, seat):
        return (10 if self.left == 0 else 1) * (-1 if seat else 1)
"""

# The same choice, but the longer way is to tick 15 boxes in any order.
MANY_WAYS = """
    ticked: frozenset = frozenset()
    def moves(self):
        boxes = [str(box) for box in range(15) if str(box) not in self.ticked]
        return [] if "now" in self.ticked else boxes if self.ticked else ["now", *boxes]
    def play(self, move):
        return replace(self, ticked=self.ticked | {move}, turn=1 - self.turn)
    def utility(self, seat):
        return (1 if "now" in self.ticked else 10) * (-1 if seat else 1)
"""


def solved(more, *arguments):
    return plyhall_json("solve", write_game(more), "--hash", 8, *arguments)[0]


@pytest.mark.slow
def test_the_referee_the_search_and_an_oracle_agree_on_random_games():
    from tests.bots.search.oracle import check_seeds

    seen = check_seeds(range(100), 3) + check_seeds(range(100, 116), 400)
    assert (seen["proved"] > 100, seen["exact"] > 50, seen["past the longest line"] > 0) == (True, True, True)
    assert "not proved" not in seen


@pytest.mark.slow
def test_they_also_agree_when_every_threshold_is_small_enough_to_be_crossed():
    scripts = (needs.ROOT / "benchmarks/interpreted.py", Path(__file__).with_name("oracle.py"))
    done = subprocess.run([sys.executable, *scripts, "100"], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    kinds = ["exact", "lower", "not proved", "past the longest line", "proved", "too far to count", "upper"]
    assert done.stdout.splitlines() == kinds


def test_a_bigger_win_is_found_however_many_nodes_lie_before_it():
    row = solved(MANY_WAYS)
    assert (row["score"], row["win_in"], row["nodes"] > 50_000) == (10, 15, True)
    report = search(add_game("sticks.py").initial)
    assert (report.win_in, report.move != "now") == (15, True)


@pytest.mark.parametrize(("players", "win_in"), [(1, None), (2, 301), (3, 301)])
def test_a_bigger_win_is_found_past_the_longest_line_that_the_search_follows(players, win_in):
    row = solved(PATIENCE.format(steps=300) + f"    players = {players}")
    assert (row["score"], row["move"], row["win_in"], row["proved"]) == (10, "later", win_in, True)


def test_a_win_that_may_be_bettered_is_not_given_as_the_result():
    done = plyhall("solve", write_game(PATIENCE.format(steps=10**9)), "--hash", 1, "--json", code=1)
    assert done.stdout == ""
    assert "not proved" in done.stderr and "at least 1, by now" in done.stderr and "`max_utility = 1`" in done.stderr
    report = search(add_game("sticks.py").initial, "search,depth=20")
    assert (report.win_in, report.info()["bound"]) == (1, "lower")


def test_a_declared_greatest_utility_lets_a_proof_stop_early():
    endless = PATIENCE.format(steps=10**9) + "    max_utility = 1\n"
    row = solved(endless)
    assert (row["score"], row["win_in"], row["nodes"]) == (1, 1, 3)
    alone = solved(endless + "    players = 1")
    assert (alone["pv"], alone["proved"], alone["nodes"]) == (["now"], True, 3)


def test_a_game_that_returns_only_wins_and_losses_need_declare_nothing():
    row = solved("def moves(self): return ['1', '9', '-1'] if self.left else []")
    assert (row["score"], row["move"], row["win_in"], row["nodes"] < 10) == (1, "9", 1, True)


def test_the_search_ends_a_game_where_its_own_is_over_does():
    row = solved("def is_over(self): return self.left <= 3")  # so six sticks are in play, and two must be taken
    assert (row["score"], row["move"], row["win_in"]) == (1, "2", 3)


def test_pieces_that_differ_only_in_their_class_are_not_one_position():
    Path("duel.py").write_text("""
from dataclasses import dataclass
from plyhall.games import State

@dataclass(frozen=True)
class Lead: pass

@dataclass(frozen=True)
class Gold: pass

@dataclass(frozen=True)
class Caskets(State):
    held: object = None
    ply: int = 0
    turn: int = 0
    def moves(self): return [] if self.ply == 3 else ["pass"] if self.ply else ["lead", "gold"]
    def play(self, move):
        return Caskets({"lead": Lead(), "gold": Gold()}.get(move, self.held), self.ply + 1, 1 - self.turn)
    def utility(self, seat): return 1 if (seat == 0) == (self.held == Gold()) else -1
""")
    (row,) = plyhall_json("solve", "duel.py")
    assert (row["score"], row["move"]) == (1, "gold")


@pytest.mark.parametrize("command", [("solve",), ("analyse", "--depth", 9)])
def test_utilities_that_do_not_add_up_to_0_are_a_fault_for_the_search_too(command):
    path = write_game("def utility(self, seat): return int(seat != self.turn)")
    assert "do not add up to 0" in plyhall(command[0], path, *command[1:], code=1).stderr


def test_a_long_line_for_one_seat_is_solved():
    row = solved("players = 1\nleft: int = 90\ndef moves(self): return ['1'] * bool(self.left)")
    assert (row["score"], len(row["pv"]), row["proved"]) == (-1, 90, True)


def test_a_loss_too_far_away_to_count_keeps_its_size_and_states_no_distance():
    row = solved("""
        left: int = -1
        def moves(self): return [str(n) for n in range(1200)] if self.left < 0 else ["on"] * bool(self.left)
        def play(self, move): return replace(self, left=self.left - 1 if move == "on" else int(move), turn=1)
        def utility(self, seat): return 3 if seat else -3
    """)
    assert (row["score"], row["win_in"], row["proved"]) == (-3, None, True)


@pytest.mark.parametrize(("less", "more"), [(5000, 5001), (10**9, 10**9 + 1), (0.5, 0.50001), (1e30, 2e30)])
def test_the_search_tells_apart_utilities_however_close(less, more):
    path = write_game(PATIENCE.format(steps=2).replace("(10 if", f"({more} if").replace("else 1) *", f"else {less}) *"))
    report = search(add_game(str(path)).initial)
    assert (report.move, report.win_in) == ("later", 3)


class Slow(State):
    """Listing the moves takes 40 ms of made-up time, once the game has begun. One of the 100 moves wins at once."""

    now_s = 0.0

    def __init__(self, line=()):
        self.line, self.turn = line, len(line) % 2

    def moves(self):
        Slow.now_s += 0.04 * bool(self.line)
        return [] if self.line == (77,) else [str(number) for number in range(100)]

    def play(self, move):
        return Slow((*self.line, int(move)))

    def utility(self, seat):
        return -1 if seat else 1

    def evaluate(self, seat):
        Slow.now_s += 0.0001
        return {60: 5, 77: 4}.get(self.line[0], 0) * (1 - 2 * seat)


@pytest.fixture
def made_up_time(monkeypatch):
    monkeypatch.setattr(time, "perf_counter", lambda: Slow.now_s)


def test_where_listing_moves_is_slow_the_search_finishes_a_depth_and_stops_in_time(made_up_time):
    report = search(Slow(), ms=600)
    assert report.depth >= 1
    assert report.ms <= 600
    assert (report.move, report.win_in) == ("77", 1)


def test_the_clock_is_read_after_every_slow_node_however_many_quick_ones_came_before(made_up_time):
    class SlowLater(Slow):
        def moves(self):
            Slow.now_s += 0.04 * (len(self.line) > 1)
            return [str(number) for number in range(200)]

        def play(self, move):
            return SlowLater((*self.line, int(move)))

        def evaluate(self, seat):
            Slow.now_s += 0.04 * (len(self.line) > 1)
            return 0

    assert search(SlowLater(), ms=200).ms <= 200


def test_a_search_that_is_stopped_as_a_move_fails_high_says_that_its_score_is_a_bound():
    state = load_game("chess").read_position("e4 e5 Nf3 Nc6 Bc4 Nd4 Nxe5").state
    bounds = {search(state, f"search,nodes={nodes}").info().get("bound") for nodes in range(1000, 12_000, 500)}
    assert bounds == {None, "lower"}


def test_a_search_that_stops_within_a_depth_never_calls_a_won_position_lost():
    """Its first move is refuted at the depth where the limit falls, before the winning move is tried."""
    state = load_game("connect4").read_position("662267742373673216").state
    reports = [search(state, f"search,nodes={nodes}") for nodes in range(40, 200, 5)]
    assert [each for each in reports if each.proved and each.score <= 0] == []


def test_with_slow_rules_and_no_evaluation_a_win_at_once_is_still_seen(made_up_time):
    class Blind(Slow):
        evaluate = State.evaluate

        def play(self, move):
            return Blind((*self.line, int(move)))

    assert search(Blind(), ms=5000).move == "77"


def test_seats_are_not_taken_to_cooperate_because_random_play_never_showed_them_apart():
    """Only at the end of a long way can seat 1 keep all. Seat 0 may also wait, so play goes round in circles."""
    path = write_game("""
        left: int = 12
        zero_sum = False
        def moves(self):
            return [] if self.left < 0 else ["on", "stop", "wait"] if self.left else ["share", "keep"]
        def play(self, move):
            left = {"on": self.left - 1, "wait": self.left, "stop": -1, "share": -2, "keep": -3}[move]
            return replace(self, left=left, turn=int(left == 0))
        def utility(self, seat):
            return {-1: (1, 1), -2: (5, 5), -3: (0, 10)}[self.left][seat]
    """)
    assert "not proved" in plyhall("solve", path, "--hash", 1, code=1).stderr
