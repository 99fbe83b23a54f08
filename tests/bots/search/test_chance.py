"""The searches of games with chance, against plain expectiminimax."""

import math
import random
from dataclasses import dataclass, replace
from fractions import Fraction

import pytest

from plyhall.bots.search.alphabeta import Mode
from plyhall.bots.search.chance.deepening import think_with_chance
from plyhall.bots.search.chance.expectiminimax import Expectiminimax
from plyhall.bots.search.multiplayer.vector_table import VectorTable
from plyhall.bots.search.solving.solver import Solver
from plyhall.bots.search.stopping import Limit
from plyhall.games import State, add_game
from plyhall.games.user.adapter import vector_position_of
from tests.bots.matches import search
from tests.support import needs
from tests.support.commands import plyhall, plyhall_json

EXAMPLES = needs.ROOT / "examples"
LEAVES = set()


@dataclass(frozen=True)
class Tree(State):
    """A random tree, in which rolls, moves and seats come in any order. `coarse` values make many ties."""

    seed: int = 0
    players: int = 2
    height: int = 6
    coarse: bool = False
    loudness: float = 1  # the size of the estimates
    max_utility: float = 1
    path: str = ""

    def rng(self, topic):
        return random.Random(f"{self.seed} {self.path} {topic}")

    def value(self, topic, seat):
        LEAVES.add(self.path)
        rng = self.rng((topic, 0 if self.zero_sum else seat))
        return (rng.randint(-3, 3) / 3 if self.coarse else rng.uniform(-1, 1)) * (-1 if seat and self.zero_sum else 1)

    @property
    def turn(self):
        return self.rng("turn").randrange(self.players)

    def branches(self):
        ends = len(self.path) == self.height or (self.path and self.rng("end").random() < 0.1)
        return [] if ends else list("abcd"[: self.rng("width").randint(1, 4)])

    def chances(self):
        rng = self.rng("roll")
        return {name: rng.choice([1, 2, 7, 0.3]) for name in self.branches()} if rng.random() < 0.4 else {}

    def moves(self):
        assert not self.chances()
        return self.branches()

    def play(self, move):
        return replace(self, path=self.path + move)

    def utility(self, seat):
        return self.value("utility", seat)

    def evaluate(self, seat):
        return self.value("estimate", seat) * self.loudness


def expectiminimax(state, depth=99, paranoid=None):
    """Each seat's value."""
    seats = range(state.players)
    if state.is_over():
        return [state.utility(seat) for seat in seats]
    if depth == 0:
        return [state.evaluate(seat) for seat in seats]
    chances = state.chances()
    values = [expectiminimax(state.play(move), depth - 1, paranoid) for move in chances or state.moves()]
    if chances:
        weights = list(chances.values())
        return [sum(w * each[seat] for w, each in zip(weights, values, strict=True)) / sum(weights) for seat in seats]
    if paranoid not in (None, state.turn):
        return min(values, key=lambda each: each[paranoid])
    return max(values, key=lambda each: each[state.turn])


def close(value):
    return pytest.approx(value, abs=1e-9, rel=0)


@pytest.mark.parametrize(
    "options",
    [
        {"players": 1},
        {"players": 1, "coarse": True},
        {"players": 2},
        {"players": 2, "coarse": True},
        {"players": 2, "max_utility": math.inf},
        {"players": 3},
    ],
    ids=str,
)
def test_the_search_equals_plain_expectiminimax_on_random_trees(options):
    for seed in range(30):
        tree, depth = Tree(seed, **options), 1 + seed % 6
        report, values = search(tree, f"search,depth={depth}"), expectiminimax(tree, depth)
        assert report.score == close(values[tree.turn]), seed
        if tree.players == 3:
            assert report.values == close(values), seed
        if not tree.chances():
            assert expectiminimax(tree.play(report.move), depth - 1)[tree.turn] == close(report.score), seed
        if report.proved:
            assert expectiminimax(tree)[tree.turn] == close(report.score), seed


def test_a_paranoid_search_has_the_others_make_its_utility_the_least():
    for seed in range(20):
        tree = Tree(seed, players=3)
        report = search(tree, "search,depth=5,algorithm=paranoid")
        assert report.score == close(expectiminimax(tree, 5, paranoid=tree.turn)[tree.turn]), seed


def test_estimates_beyond_the_best_ending_count_in_full():
    for seed in range(20):
        tree = Tree(seed, loudness=50)
        assert search(tree, "search,depth=4").score == close(expectiminimax(tree, 4)[tree.turn]), seed


@pytest.mark.slow
def test_star_pruning_visits_fewer_leaves_than_alpha_beta_alone_and_that_fewer_than_none():
    def leaves(work):
        LEAVES.clear()
        work()
        return sum(len(path) == 6 for path in LEAVES)

    def think(tree, mode):
        think_with_chance(Expectiminimax, vector_position_of(tree), Limit(depth=6), VectorTable(1), mode=mode)

    trees = [Tree(seed) for seed in range(40)]
    every = sum(leaves(lambda tree=tree: expectiminimax(tree)) for tree in trees)
    plain, star = (sum(leaves(lambda t=t, m=mode: think(t, m)) for t in trees) for mode in (Mode.PLAIN, Mode.FULL))
    assert star < 0.9 * plain < 0.9 * every


@dataclass(frozen=True)
class Probed(State):
    """After `risk` and either outcome, the other seat's first reply is already too bad. Star1 would try all three."""

    path: str = ""
    max_utility = 1

    @property
    def turn(self):
        return 1 if self.path.startswith("risk") else 0

    def chances(self):
        return {"1": 1, "2": 1} if self.path == "risk" else {}

    def moves(self):
        return {"": ["safe", "risk"], "risk1": ["a", "b", "c"], "risk2": ["a", "b", "c"]}.get(self.path, [])

    def play(self, move):
        return Probed(self.path + move)

    def utility(self, seat):
        LEAVES.add(self.path)
        return (0 if self.path == "safe" else -0.25) * (1 - 2 * seat)

    def evaluate(self, seat):
        return 0


def test_star2_cuts_off_a_roll_after_one_reply_to_each_outcome():
    LEAVES.clear()
    assert search(Probed(), "search,depth=3").move == "safe"
    assert {"safe", "risk1a", "risk2a"} == LEAVES


@pytest.mark.parametrize("players", [1, 2, 3])
def test_solve_gives_the_expected_utility(players):
    for seed in range(12):
        tree = Tree(seed, players)
        solution = Solver(tree, 1).solve(tree)
        assert (solution.proved, solution.score) == (True, close(expectiminimax(tree)[tree.turn])), seed
        assert (solution.move is None, solution.win_in) == (bool(tree.chances()), None)


@dataclass(frozen=True)
class Walk(State):
    """A fair coin is tossed 300 times, further than the tree search follows. It pays the square of the lead."""

    tosses: int = 300
    lead: int = 0
    players = 1

    def chances(self):
        return {"heads": Fraction(1, 2), "tails": Fraction(1, 2)} if self.tosses else {}

    def moves(self):
        return []

    def play(self, move):
        return Walk(self.tosses - 1, self.lead + (1 if move == "heads" else -1))

    def utility(self, seat):
        return self.lead**2


@pytest.mark.slow
def test_solve_follows_a_long_game_back_from_its_endings():
    solution = Solver(Walk(), 128).solve(Walk())
    assert (solution.proved, solution.score) == (True, close(300))


@pytest.mark.slow
def test_solve_says_so_where_play_can_go_round_in_circles():
    done = plyhall("solve", f"{EXAMPLES}/pig.py,goal=10", code=1)
    assert ("not proved" in done.stderr, "circles" in done.stderr) == (True, True)
    (row,) = plyhall_json("solve", f"{EXAMPLES}/pig.py,goal=10", "--position", "roll 6 roll 5")
    assert (row["score"], row["move"], row["proved"]) == (1, "hold", True)


@dataclass(frozen=True)
class Lottery(State):
    """`odd` pays 1 on each odd ticket of 2,000, and `rare` on the last fifth. There are two draws."""

    bet: str = ""
    draws: int = 0
    won: int = 0
    players = 1

    def chances(self):
        return dict.fromkeys(map(str, range(2000)), 1) if self.bet and self.draws < 2 else {}

    def moves(self):
        return [] if self.bet else ["rare", "odd"]

    def play(self, move):
        if not self.bet:
            return Lottery(move)
        return Lottery(self.bet, self.draws + 1, self.won + (int(move) % 2 if self.bet == "odd" else int(move) >= 1600))

    def utility(self, seat):
        return self.won

    evaluate = utility


def test_a_roll_with_too_many_outcomes_is_sampled_and_then_is_no_proof():
    report = search(Lottery(), "search,depth=3")
    assert (report.move, report.proved, report.score) == ("odd", False, pytest.approx(1, abs=0.3))
    assert report.nodes < 1000


def test_a_deeper_search_samples_more_until_it_is_exact():
    report = search(Lottery(), "search,depth=20")
    assert (report.proved, report.score) == (True, close(1))


@dataclass(frozen=True)
class Bet(State):
    """With no evaluation, and too long to search: `long` wins on 1 outcome in 3 but has 9 parts in 11 of the weight."""

    players: int = 2
    bet: str = ""
    face: str = ""
    path: str = ""

    def chances(self):
        return {"a": 9, "b": 1, "c": 1} if self.bet and not self.face else {}

    def moves(self):
        return ["short", "long"] if not self.bet else ["x", "y"] if len(self.path) < 20 else []

    def play(self, move):
        if not self.bet:
            return replace(self, bet=move)
        return replace(self, path=self.path + move) if self.face else replace(self, face=move)

    def utility(self, seat):
        return (1 if (self.bet == "long") == (self.face == "a") else -1) * (1 if seat == 0 else -1)


@pytest.mark.parametrize("players", [1, 2, 3])
def test_playouts_roll_by_the_weights(players):
    report = search(Bet(players), "search,depth=5")
    assert (report.move, report.score) == ("long", pytest.approx(7 / 11, abs=0.2))


def test_a_sure_win_is_taken_although_an_estimate_is_higher():
    state = add_game(f"{EXAMPLES}/pig.py").start()
    game = type(state)

    class Boastful(game):
        max_utility = 1

        def moves(self):
            return ["roll", "hold"] if super().moves() else []

        def evaluate(self, seat):
            return self.points(seat) - self.points(1 - seat)

    report = search(Boastful(at_stake=100), "search,depth=3")
    assert (report.move, report.score, report.proved) == ("hold", 1, True)


@pytest.mark.slow
def test_analyse_at_a_roll_gives_the_expectation_and_no_move():
    (row,) = plyhall_json("analyse", f"{EXAMPLES}/2048.py,goal=4", "--position", "a1=2", "--depth", 1)
    assert (row["move"], row["pv"]) == (None, [])
    assert "A roll is due" in plyhall("analyse", f"{EXAMPLES}/ur.py", "--depth", 2).stdout
    assert "has no choice" in plyhall("analyse", f"{EXAMPLES}/ur.py", "--bot", "random", "--depth", 1, code=2).stderr
