import itertools
import math
import random
import re
from dataclasses import dataclass
from fractions import Fraction

import pytest

from plyhall.bots.explain.notation import read_bounds, read_tree
from plyhall.bots.explain.position import estimate_nodes, game_tree
from plyhall.bots.explain.render.captions import Narration
from plyhall.bots.explain.render.figure import explain
from plyhall.bots.explain.render.sums import odds_texts
from plyhall.bots.explain.render.text import as_text
from plyhall.bots.explain.savings import measure_savings_with_chance
from plyhall.bots.explain.searches import Order
from plyhall.bots.explain.tree import Algorithm, BadTree, Bound, odds_of
from plyhall.games import BrokenGame, State, add_game
from tests.support import playouts
from tests.support.needs import ROOT

SEARCHES = [Algorithm.EXPECTIMINIMAX, Algorithm.ALPHABETA, Algorithm.STAR1, Algorithm.STAR2]


@dataclass
class Roll:
    weights: list
    outcomes: list

    def __repr__(self):
        return "{" + ", ".join(map("{}: {}".format, self.weights, self.outcomes)) + "}"


def search(tree, algorithm=None, bounds=None, order=Order.GIVEN, **options):
    return explain(read_tree(str(tree), algorithm, bounds and read_bounds(bounds)), order, **options)


def numbers(figure):
    return [number for _, number in figure.result.value]


def expectiminimax(tree, choices=0):
    if isinstance(tree, Roll):
        values = [expectiminimax(outcome, choices) for outcome in tree.outcomes]
        return sum(weight * value for weight, value in zip(tree.weights, values, strict=True)) / sum(tree.weights)
    if isinstance(tree, list):
        return (min if choices % 2 else max)(expectiminimax(child, choices + 1) for child in tree)
    return Fraction(str(tree))


def leaves_of_star1(tree, low, high):
    """Ballard's Star1, fail-hard, to differ from the code under test."""
    seen = []

    def value(node, alpha, beta, choices):
        if isinstance(node, Roll):
            done, left = 0, Fraction(1)
            if alpha >= high or beta <= low:
                return alpha if alpha >= high else beta
            for weight, outcome in zip(node.weights, node.outcomes, strict=True):
                odds = Fraction(weight, sum(node.weights))
                left -= odds
                least, most = (alpha - done - left * high) / odds, (beta - done - left * low) / odds
                found = value(outcome, max(least, low), min(most, high), choices)
                if found <= least or found >= most:
                    return alpha if found <= least else beta
                done += odds * found
            return done
        if not isinstance(node, list):
            seen.append(node)
            return Fraction(str(node))
        for child in node:
            found = value(child, alpha, beta, choices + 1)
            alpha, beta = (alpha, min(beta, found)) if choices % 2 else (max(alpha, found), beta)
            if alpha >= beta:
                break
        return beta if choices % 2 else alpha

    value(tree, -math.inf, math.inf, 0)
    return len(seen)


def ragged(rng, depth):
    """Few values, so that ties and equal subtrees are common. Rolls may follow each other, and so may choices."""
    if depth == 0 or rng.random() < 0.1:
        return rng.choice([-7, -1.5, 0, 0.1, 2, 3])
    children = [ragged(rng, depth - 1) for _ in range(rng.randint(1, 3))]
    return Roll([rng.choice([1, 1, 2, 7]) for _ in children], children) if rng.random() < 0.45 else children


def random_trees(count):
    rngs = map(random.Random, range(count))
    return [[Roll([1, 2], [ragged(rng, rng.randrange(5)) for _ in range(2)]) for _ in range(3)] for rng in rngs]


@pytest.mark.slow
def test_on_random_trees_the_value_and_the_move_are_those_of_expectiminimax_whatever_the_options():
    for tree in random_trees(40):
        values = [expectiminimax(child, 1) for child in tree]
        expected = [max(values)], (values.index(max(values)),), Bound.EXACT
        for algorithm, order, table in itertools.product(SEARCHES, Order, [False, True]):
            figure = search(tree, algorithm, order=order, table=table, levels=1)
            assert (numbers(figure), figure.result.path, figure.result.bound) == expected, tree


def test_star1_visits_the_leaves_that_ballards_does():
    for tree in random_trees(100):
        assert search(tree, Algorithm.STAR1, "-7,3", levels=0).result.leaves == leaves_of_star1(tree, -7, 3), tree


@pytest.mark.slow
def test_every_value_and_bound_that_is_written_at_any_step_is_true():
    for tree, algorithm, table in itertools.product(random_trees(40), SEARCHES[1:], [False, True]):
        narration = Narration(search(tree, algorithm, table=table, room=1000))
        parts = {narration.figure.root: (tree, 0)}
        for drawn in narration.figure.root.subtree():
            part, choices = parts[drawn]
            for place, child in enumerate(drawn.children):
                parts[child] = (part.outcomes[place], choices) if isinstance(part, Roll) else (part[place], choices + 1)
            true, history = expectiminimax(part, choices), narration.histories[drawn]
            bounds = [f"≥{each}" for each in history.lows.values()] + [f"≤{each}" for each in history.highs.values()]
            for text in [*history.values.values(), *bounds]:
                excess = float(text.lstrip("≥≤")) - true
                assert {"≥": excess, "≤": -excess}.get(text[0], abs(excess)) < 0.001, tree
            assert bool(history.cutoff) == (drawn.visit is None)
        assert len(narration.cutoffs) == narration.figure.result.cutoffs


@pytest.mark.slow
def test_every_sum_in_a_caption_comes_out_and_the_leaves_are_counted_alike_however_much_is_drawn():
    sums = 0
    for tree, algorithm in itertools.product(random_trees(20), SEARCHES):
        narrations = [Narration(search(tree, algorithm, levels=levels)) for levels in (0, 1, 2, 3, 9)]
        assert {each.captions[-1].leaves for each in narrations} == {narrations[0].figure.result.leaves}
        for caption in narrations[-1].captions:
            for terms, total in re.findall(
                r"([-\d(][-\d()./×÷+ ]*[×÷][-\d()./×÷+ ]*) = (-?[\d.]*\d)", caption.sentence
            ):
                sums += 1
                assert eval(terms.replace("×", "*").replace("÷", "/")) == pytest.approx(float(total), abs=0.02), terms
    assert sums > 500


def test_the_order_of_the_leaves_is_not_enough_once_they_are_averaged():
    small = search("[{0.9: [2,2], 0.1: [3,3]}, {0.9: [1,1], 0.1: [4,4]}]")
    large = search("[{0.9: [20,20], 0.1: [30,30]}, {0.9: [1,1], 0.1: [400,400]}]")
    assert (numbers(small), small.result.path) == ([Fraction("2.1")], (0,))
    assert (numbers(large), large.result.path) == ([Fraction("40.9")], (1,))


def test_star1_cuts_off_an_average_that_cannot_reach_alpha():
    figure = search("[{4,6}, {3: 2, 1: [9,8]}]", bounds="0,10")
    assert (figure.result.leaves, figure.result.chance_cutoffs) == (3, 1)
    assert Narration(figure).cutoffs == [
        "C is worth at most 0.75 × 2 + 0.25 × 10 = 4 whatever is still unseen, but MAX can already get 5 at A, "
        "so MAX need not let play reach C, and 2 leaves are pruned."
    ]
    assert "at least: 0 → 1.5   at most: 10 → 4" in as_text(figure)


def test_star1_cuts_off_an_average_that_cannot_come_down_to_beta():
    (reason,) = Narration(search("[[-2, {8,0,1}]]", bounds="-5,10")).cutoffs
    assert reason.startswith("C is worth at least 1/3 × 8 + 2/3 × (-5) = -0.6667 whatever is still unseen, but MIN can")


def test_star1_narrows_the_window_of_an_outcome():
    (reason,) = Narration(search("[4.5, {1, [7,4]}]", bounds="0,10")).cutoffs
    assert (
        reason == "C is worth at most 7, and it takes more than 8 for the average at B to matter, so 1 leaf is pruned."
    )


def test_a_tie_is_a_cutoff_although_floats_would_round_past_it():
    assert 0.5 * 0.2 + 0.5 * 0.4 > 0.3
    assert search("[0.3, {0.2, 0.4}]").result.leaves == 2


def test_star2_needs_one_leaf_of_each_outcome_where_star1_needs_most():
    tree = "[5, {[4,9,8], [4,7,8], [4,6,8]}]"
    assert [search(tree, each, "0,10").result.leaves for each in SEARCHES] == [10, 10, 8, 4]


def test_star2_searches_no_leaf_twice_when_its_probes_fail():
    figure = search("[1, {[9,4], [8,6]}]", Algorithm.STAR2, "0,10")
    assert (numbers(figure), figure.result.leaves, figure.result.nodes) == ([5], 5, 9)
    assert sum("Star2 probes" in caption.sentence for caption in Narration(figure).captions) == 2


@pytest.mark.parametrize(("levels", "line"), [(0, "A → …"), (1, "A → B")])
def test_the_best_line_ends_at_a_chance_node_whether_or_not_that_is_drawn(levels, line):
    assert f"Best line: {line}, and then chance decides." in as_text(search("[1, {2,3}]", levels=levels))


def test_maxn_averages_each_players_number():
    figure = search("[(2,9), {3: [(4,1), (0,0)], 1: (0,5)}]")
    assert (numbers(figure), figure.result.path) == ([3, 2], (1,))


def test_bounds_that_a_leaf_breaks_are_refused_even_if_it_would_be_pruned():
    with pytest.raises(BadTree, match="the leaves go from 0 to 99"):
        search("[9, {0, 99}]", bounds="0,10")


def test_equal_leaves_are_searched_with_no_bounds():
    assert "Nothing is pruned at chance nodes" in as_text(search("[{2,2}, {2,2}]"))


@pytest.mark.parametrize(
    ("weights", "texts"),
    [([9, 1], "0.9 0.1"), ([1, 4, 3], "1/8 1/2 3/8"), ([1 / 6, 5 / 6], "1/6 5/6"), ([1, 9999], "0.0001 0.9999")],
)
def test_probabilities_are_written_in_their_shortest_form(weights, texts):
    assert odds_texts(odds_of(weights)) == texts.split()


def value_of_game(state, depth, seat):
    if state.is_over() or depth == 0:
        return state.utility(seat) if state.is_over() else state.evaluate(seat)
    if chances := state.chances():
        total = sum(weight * value_of_game(state.play(each), depth - 1, seat) for each, weight in chances.items())
        return total / sum(chances.values())
    return (max if state.turn == seat else min)(
        value_of_game(state.play(move), depth - 1, seat) for move in state.moves()
    )


def positions(spec):
    """The start, two from the middle, and the last few of one match."""
    states = playouts.playout(add_game(f"{ROOT}/examples/{spec}").start(), 1)[:-1]
    return [states[0], *states[len(states) // 2 :][:2], *states[-3:]]


@pytest.mark.slow
@pytest.mark.parametrize("spec", ["pig.py,goal=12", "ur.py"])
def test_a_game_has_the_value_of_expectiminimax_through_endings_and_extra_turns(spec):
    for state, algorithm, table in itertools.product(positions(spec), SEARCHES, [False, True]):
        figure = explain(game_tree(state, 4, algorithm), table=table, levels=2)
        assert figure.tree.algorithm is algorithm
        assert numbers(figure) == [pytest.approx(value_of_game(state, 4, state.turn), abs=1e-6)]


@pytest.mark.slow
@pytest.mark.parametrize("spec", ["pig.py,goal=12", "ur.py"])
def test_every_step_of_the_savings_finds_the_value_of_expectiminimax(spec):
    for state in positions(spec):
        rows = {step: cost for step, _, cost in measure_savings_with_chance(state, 4, 100_000, pytest.fail)}
        assert list(rows) == ["depth", "alphabeta", "star1", "ordering", "star2", "deepening", "table"]
        (((_, value),),) = {row.value for row in rows.values()}
        assert value == pytest.approx(value_of_game(state, 4, state.turn), abs=1e-6)
        assert {row.move is None for row in rows.values()} == {bool(state.chances())}


def test_a_game_for_one_seat_is_searched_by_expectimax():
    state = positions("2048.py,goal=16")[1]
    assert numbers(explain(game_tree(state, 2))) == [pytest.approx(value_of_game(state, 2, 0))]


@dataclass(frozen=True)
class Wager(State):
    """Take 0.5, or toss a coin. Tails loses 1, and after heads play goes on."""

    line: str = ""
    heads: float = 0.9
    turn: int = 0

    max_utility = 1

    def chances(self):
        return {"tails": 1, "heads": 1} if self.line == "toss" else {}

    def moves(self):
        return {"": ["take", "toss"], "heads": ["wait"]}.get(self.line, [])

    def play(self, move):
        return type(self)(move, self.heads)

    def utility(self, seat):
        return (0.5 if self.line == "take" else -1) * (-1) ** seat

    def evaluate(self, seat):
        return self.heads * (-1) ** seat


def test_a_games_greatest_utility_bounds_its_values():
    figure = explain(game_tree(Wager(), 2))
    assert (numbers(figure), figure.result.leaves, figure.tree.bounds) == ([0.5], 2, (-1, 1))


@pytest.mark.parametrize(
    ("rules", "why"),
    [
        (Wager, "the leaves go from -1 to 40, beyond the utilities of -1 to 1"),
        (type("Boundless", (Wager,), {"max_utility": math.inf}), "the game has no max_utility"),
    ],
)
def test_with_no_sound_bounds_no_average_is_cut_off_and_an_estimate_outweighs_an_ending(rules, why):
    figure = explain(game_tree(rules(heads=40), 2))
    assert (numbers(figure), figure.result.cutoffs) == ([19.5], 0)
    assert f"Nothing is pruned at chance nodes, since {why}" in as_text(figure)


def test_savings_leave_out_the_steps_that_have_no_sound_bounds():
    notes = []
    rows = {step: cost.value for step, _, cost in measure_savings_with_chance(Wager(heads=40), 2, 100, notes.append)}
    assert rows == dict.fromkeys(["depth", "alphabeta", "ordering", "deepening", "table"], ((0, 19.5),))
    assert "beyond the utilities" in notes[0]


def test_the_size_of_a_tree_is_estimated_without_regard_to_the_weights():
    class Loaded(Wager):
        def chances(self):
            return {"tails": 10**6, "heads": 1} if self.line == "toss" else {}

        def moves(self):
            return list(map(str, range(1000))) if self.line == "heads" else []

    assert 800 < estimate_nodes(Loaded("toss"), 2) < 1200  # it has 1,003


def test_an_infinite_estimate_cannot_be_averaged():
    with pytest.raises(BrokenGame, match="evaluate must return a finite number"):
        explain(game_tree(Wager(heads=math.inf), 2))
