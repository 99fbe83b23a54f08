"""The bot `mcts`, and `search` where it has no evaluation."""

import random
from dataclasses import dataclass, replace

import pytest

from plyhall.bots.chooser import MoveChooser
from plyhall.bots.search.montecarlo.search import MonteCarlo
from plyhall.bots.search.montecarlo.tree import ROOT
from plyhall.bots.selfplay.runner import play_matches
from plyhall.bots.spec import BadBot, parse_bot
from plyhall.games import State, add_game, builtin_names, load_game
from plyhall.protocol.info import clean_info
from tests.bots.matches import at_random, play, score, search
from tests.bots.search.test_chance import Bet
from tests.bots.search.test_maxn import RandomGraph, maxn
from tests.bots.search.test_users_games import Bare, Hoard, Ring
from tests.support.commands import plyhall, plyhall_json
from tests.support.needs import ROOT as PROJECT

CONNECT4 = load_game("connect4").start()
TICTACTOE = load_game("tictactoe").start()


@dataclass(frozen=True)
class Duel(RandomGraph):
    zero_sum = True

    def utility(self, seat):
        return (self.roll(4, self.spread) - self.spread // 2) * (1 - 2 * seat)


def chooser_of(bot):
    return MoveChooser(parse_bot(bot))


def sign(number):
    return (number > 0) - (number < 0)


@pytest.mark.parametrize("players", [1, 2, 3])
def test_it_proves_the_values_of_plain_recursion(players):
    for seed in range(25):
        state = RandomGraph(seed, players, ragged=True)
        report = search(state, "mcts,nodes=20000")
        assert report.proved
        assert report.values == pytest.approx(maxn(state, 5))
        assert maxn(state.play(report.move), 4) == maxn(state, 5)


@pytest.mark.parametrize("spread", [3, 7, 1000])
def test_it_proves_who_wins_a_duel_whose_greatest_utility_is_unknown(spread):
    for seed in range(60):
        state = Duel(seed, 2, ragged=True, spread=spread)
        report = search(state, "mcts,nodes=20000")
        assert report.proved
        assert sign(report.score) == sign(maxn(state, 5)[state.turn])
        for each in report.candidates:
            assert each.win_rate == (1 + sign(maxn(state.play(each.move), 4)[state.turn])) / 2


def test_it_stops_at_a_win_in_one():
    report = search(CONNECT4.from_text("121212"), "mcts,nodes=1000000")
    assert (report.move, report.win_in, report.bound, report.win_rate) == ("1", 1, None, 1)
    assert report.nodes <= 7


def test_it_proves_a_longer_win_and_a_loss_with_lines_that_reach_the_end():
    for text, result in (("4455", 1), ("44553", -1)):
        state = CONNECT4.from_text(text)
        report = search(state, "mcts,nodes=1000000")
        assert (report.proved, sign(report.win_in)) == (True, result)
        assert state.read_moves(" ".join(report.pv))[1].utility(state.turn) == result


def test_it_proves_that_tictactoe_is_a_draw():
    report = search(TICTACTOE, "mcts,nodes=5000000", chooser=chooser_of("mcts,nodes=5000000"))
    assert (report.proved, report.score, report.win_rate) == (True, 0, 0.5)


@dataclass(frozen=True)
class Patience(State):
    """A small win at once, or a bigger one after some forced moves."""

    line: str = ""
    turn: int = 0

    def moves(self):
        return ["now", "w"] if not self.line else ["w"] if self.line in "wwww" else []

    def play(self, move):
        return Patience(self.line + move, 1 - self.turn)

    def utility(self, seat):
        return len(self.line) * (1 - 2 * seat)


def test_it_waits_for_the_bigger_win():
    assert search(Patience(), "mcts,nodes=1000").move == "w"


@pytest.mark.parametrize(("players", "unit"), [(1, 1), (2, 1e-6), (2, 1e100), (3, 0.1)])
def test_it_prefers_the_better_moves_whatever_the_size_of_the_utilities(players, unit):
    picks = [search(Hoard(players, unit=unit), "mcts,nodes=10000", moves=[seed]).move for seed in "abcd"]
    assert picks.count("5") >= 3


@pytest.mark.parametrize("players", [1, 2, 3])
def test_its_win_rates_follow_the_weights_of_a_roll(players):
    report = search(Bet(players), "mcts,nodes=10000")
    assert (report.move, report.proved, report.score) == ("long", False, pytest.approx(7 / 11, abs=0.1))
    assert report.win_rate == (pytest.approx(9 / 11, abs=0.05) if players > 1 else None)


@pytest.mark.parametrize("players", [1, 2, 3])
def test_in_a_game_with_no_end_it_claims_nothing(players):
    report = search(Ring(players), "mcts,nodes=5000")
    assert (report.score, report.proved, report.win_rate, report.nodes) == (0, False, None, 5000)


@pytest.mark.parametrize("name", [*builtin_names(), "dotsandboxes,rows=3,columns=3,players=3"])
def test_a_limit_of_nodes_is_kept_and_gives_the_same_search_every_time(name):
    state = load_game(name).start()
    for nodes in (1, 30, 20_000):
        first, second = (replace(search(state, f"mcts,nodes={nodes}"), ms=0) for _ in range(2))
        assert first == second
        assert (first.nodes, first.move in state.moves()) == (nodes, True)
        assert clean_info(first.info()) is not None


@pytest.mark.parametrize("state", [Bare(CONNECT4), Hoard(1), Hoard(3), Bet(2)], ids=["duel", "solo", "three", "chance"])
def test_so_it_is_for_search_with_no_evaluation(state):
    for nodes in (1, 30, 3000):
        first, second = (replace(search(state, f"search,nodes={nodes}"), ms=0) for _ in range(2))
        assert first == second
        assert (first.nodes, first.move in state.moves()) == (nodes, True)


@pytest.mark.parametrize("bot", ["mcts", "search"])
def test_with_no_time_there_is_still_a_move(bot):
    assert search(Bare(CONNECT4), bot, ms=0).move in CONNECT4.moves()


@pytest.mark.parametrize("start", [CONNECT4, Bare(CONNECT4)], ids=["built-in", "user's"])
def test_the_tree_is_kept_along_a_match_and_nowhere_else(start):
    def inherited(state, moves):
        report = search(state, moves=moves, chooser=chooser)
        return sum(each.visits for each in report.candidates) - report.simulations

    chooser, after = chooser_of("mcts,nodes=5000"), start.play("4").play("4")
    assert inherited(start, []) == 0
    assert inherited(after, ["4", "4"]) > 0
    assert inherited(start.play("3"), ["3"]) == 0
    assert inherited(after, ["3", "4"]) == 0
    chooser.forget()
    assert inherited(after, ["3", "4"]) == 0


def test_a_full_tree_is_pruned_and_stays_a_tree_of_legal_moves():
    def count(node, state):
        children = {text(tree.moves[each]): each for each in tree.children(node)}
        assert not children or len(children) == len(state.moves())
        assert sum(tree.visits[each] for each in children.values()) <= tree.visits[node]
        return 1 + sum(count(child, state.play(move)) for move, child in children.items())

    monte_carlo = MonteCarlo(CONNECT4.position(), 0)
    tree, text = monte_carlo.tree, monte_carlo.position.move_text
    monte_carlo.run(500_000, lambda _: 10_000)
    assert tree.visits[ROOT] > 10 * tree.capacity
    assert count(ROOT, CONNECT4) == tree.size <= tree.capacity


def test_with_the_least_memory_it_still_beats_random_play_among_three():
    start = load_game("dotsandboxes,rows=3,columns=3,players=3").start()
    assert sum(map(score, play(start, "mcts,nodes=30000,hash=0", at_random, 6))) >= 5


@dataclass(frozen=True)
class Maze(State):
    """A walk on a line, which ends at 6. Every walk there is as good as any other, so means show no way."""

    place: int = 0
    players = 1

    def moves(self):
        return [] if self.place == 6 else ["on", "back"]

    def play(self, move):
        return Maze(self.place + 1 if move == "on" else max(self.place - 1, 0))

    def utility(self, seat):
        return self.place


@pytest.mark.parametrize("bot", ["mcts,nodes=3000", "search,depth=2"])
def test_a_seat_that_plays_alone_gets_to_an_ending_that_it_has_seen(bot):
    chooser, state, moves = chooser_of(bot), Maze(), []
    report = search(state, chooser=chooser)
    for _ in report.pv:
        if state.moves():
            moves.append(search(state, moves=moves, chooser=chooser).move)
            state = state.play(moves[-1])
    assert state.place == 6


@dataclass(frozen=True)
class Trap(State):
    """The bait wins against 29 replies out of 30, and loses to the other. The safe move is a long way to a draw."""

    line: tuple = ()

    @property
    def turn(self):
        return len(self.line) % 2

    def moves(self):
        if not self.line:
            return ["bait", "safe"]
        if self.line[0] == "safe":
            return ["a", "b"] if len(self.line) < 40 else []
        if len(self.line) == 1:
            return [str(each) for each in range(30)]
        return ["a"] if self.line[1] != "0" and len(self.line) < 40 else []

    def play(self, move):
        return Trap((*self.line, move))

    def utility(self, seat):
        return 0 if self.line[0] == "safe" else (1 if len(self.line) == 40 else -1) * (1 - 2 * seat)


def test_search_sees_through_a_trap_into_which_as_many_simulations_fall():
    assert {search(Trap(), "search,nodes=400", moves=[seed]).move for seed in "abcdef"} == {"safe"}
    assert "bait" in {search(Trap(), "mcts,nodes=400", moves=[seed]).move for seed in "abcdef"}


def test_search_with_no_evaluation_proves_a_short_win_exactly_and_at_once():
    @dataclass(frozen=True)
    class Bounded(Bare):
        max_utility = 1

        def play(self, move):
            return Bounded(self.game.play(move))

    report = search(Bounded(CONNECT4.from_text("4455")), "search,nodes=1000000")
    assert (report.win_in, report.bound) == (3, None)
    assert report.nodes < 1000


def test_search_with_no_evaluation_keeps_to_a_depth_and_gives_win_rates():
    report = search(Bare(CONNECT4), "search,depth=3")
    assert (report.depth, report.proved) == (3, False)
    assert sorted(each.move for each in report.candidates) == sorted(CONNECT4.moves())


@pytest.mark.parametrize("name", ["isolation", "pig"])
def test_it_beats_random_play_in_a_translated_game(name, translating):
    game = add_game(f"{PROJECT}/examples/{name}.py")
    results = list(play_matches(game, [parse_bot("mcts,nodes=20000"), parse_bot("random")], matches=6))
    assert sum(each.score(each.fixture.seating.index(0)) for each in results) >= 5


def test_it_slips_as_often_as_it_is_told_to():
    random.seed(0)
    assert 20 < sum(parse_bot("mcts,slip=30").plays_at_random("connect4") for _ in range(100)) < 40


def test_it_has_no_depth():
    with pytest.raises(BadBot, match="mcts has no option depth; its options are name, nodes, ms, hash"):
        parse_bot("mcts,depth=3")
    assert "give --move-time or --nodes" in plyhall("analyse", "othello", "--bot", "mcts", "--depth", 3, code=2).stderr


def test_analyse_shows_each_moves_win_rate():
    arguments = ("analyse", "connect4", "--position", "12121", "--bot", "mcts", "--nodes", 50_000)
    (row,) = plyhall_json(*arguments)
    blocking, *others = row["candidates"]
    assert (row["move"], blocking["move"], blocking["proved"]) == ("1", "1", False)
    assert {(each["win_rate"], each["proved"]) for each in others} == {(0, True)}
    assert plyhall(*arguments).stdout.count("0.0%           -1  proved") == 6
