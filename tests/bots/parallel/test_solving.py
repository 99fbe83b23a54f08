"""More threads never change what `solve` proves."""

import random
import zlib
from collections import Counter
from dataclasses import dataclass
from functools import cache

import pytest

from plyhall.bots.parallel import team_of
from plyhall.bots.search.parallel.team import Question
from plyhall.bots.search.scores import INFINITE, margin_of
from plyhall.bots.search.solving.solver import Solver
from plyhall.games import State, load_game
from plyhall.games.user.adapter import position_of
from plyhall.games.user.scoring.margins import MarginScale
from tests.bots.search.oracle import Plan, check_solution
from tests.support import needs
from tests.support.commands import plyhall, plyhall_json, wait_until

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("threads", [2, 4])
def test_connect_four_gets_the_published_scores_over_a_crowded_table(threads):
    game = load_game("connect4")
    solver, alone = Solver(game.initial, 1, team=team_of(threads, 1)), Solver(game.initial, 1)
    for line in needs.suite("connect4/Test_L2_R2").read_text().splitlines()[:25]:
        moves, score = line.split()
        state = game.read_position(moves).state
        solution = solver.solve(state)
        assert solution.score == int(score) == -alone.solve(state.play(solution.move)).score


def test_random_games_with_awkward_utilities_agree_with_brute_force():
    team, seen = team_of(3, 1), Counter()
    for seed in range(150):
        plan = Plan(seed, random.Random(seed).randint(18, 36))
        if plan.zero_sum:
            start, (best, options) = plan.rules()(), plan.outcomes()
            check_solution(Solver(start, 1, team=team).solve(start), start, best[0], options[0], seen)
    assert seen["proved"] > 50


@dataclass(frozen=True)
class Scramble(State):
    """A tree that is big enough to divide, with transpositions, extra turns, and wins that differ very little."""

    place: int
    plies: int = 0

    @property
    def turn(self):
        return (self.plies + (self.place % 7 == 0)) % 2

    def moves(self):
        return [] if self.plies == 9 or (self.plies > 5 and self.place % 11 == 0) else ["1", "2", "3", "4"]

    def play(self, move):
        return Scramble(zlib.crc32(f"{self.place}{move}".encode()) % 3001, self.plies + 1)

    def utility(self, seat):
        return (self.place % 3 * 4000 - 4000) * (1 + self.place % 5 / 4000 + self.place % 4) * (-1) ** seat


@cache
def first_seats_value(state):
    values = [first_seats_value(state.play(move)) for move in state.moves()]
    return (min if state.turn else max)(values) if values else state.utility(0)


def test_a_users_game_that_is_big_enough_to_divide_agrees_with_minimax():
    solver = Solver(Scramble(0), 1, team=team_of(3, 1))
    for state in map(Scramble, range(1, 13)):
        solution, value = solver.solve(state), first_seats_value(state)
        assert solution.proved
        assert solution.score * (-1) ** state.turn == value == first_seats_value(state.play(solution.move))


@dataclass(frozen=True)
class Prizes(State):
    """The two prizes are too close for the first scale to tell apart."""

    prize: int = 0
    turn = 0

    def moves(self):
        return [] if self.prize else ["5000", "5001"]

    def play(self, move):
        return Prizes(int(move))

    def utility(self, seat):
        return -self.prize if seat else self.prize


def test_the_leader_learns_what_lies_behind_a_margin_that_only_a_follower_has_met():
    scale = MarginScale()
    position = position_of(Prizes(), scale=scale)
    team = team_of(2, 1)
    with team.solving(position, scale):
        team.ask(Question(1, -INFINITE, INFINITE, 0, 0))
        wait_until(lambda: team.table.peek(position.key()))
        margin = margin_of(team.table.score)
        assert not position.is_blurred(margin)
        team.hear()
    assert position.is_blurred(margin)
    assert position.shown_margin(margin) in (5000, 5001)


def test_the_command_gives_the_same_score_for_a_translated_game(translating):
    game = needs.ROOT / "examples/nim.py"
    (one,), (two,) = (plyhall_json("solve", game, "--hash=4", "--threads", threads) for threads in (1, 2))
    assert two["native"]
    assert (two["score"], two["win_in"]) == (one["score"], one["win_in"])


@pytest.mark.parametrize(
    ("game", "why"), [(needs.ROOT / "examples/pig.py", "with chance"), ("dotsandboxes,players=3", "max^n")]
)
def test_the_command_refuses_threads_that_it_could_not_use(game, why):
    assert f"{why} uses only one thread" in plyhall("solve", game, "--threads=2", code=2).stderr
