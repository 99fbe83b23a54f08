import itertools
import random
from dataclasses import dataclass

import pytest

from plyhall.bots.explain.notation import read_tree
from plyhall.bots.explain.position import PositionLimit, TooBig, game_tree
from plyhall.bots.explain.render.captions import Narration
from plyhall.bots.explain.render.figure import explain
from plyhall.bots.explain.savings import measure_savings
from plyhall.bots.explain.searches import Order, Search
from plyhall.bots.explain.tree import Algorithm, Bound
from plyhall.bots.search.alphabeta import Mode
from plyhall.bots.search.deepening import think
from plyhall.bots.search.stopping import Limit
from plyhall.bots.search.table import TranspositionTable
from plyhall.games import BrokenGame, State, builtin_names, load_game
from plyhall.games.user.adapter import position_of
from tests.support import playouts

TICTACTOE = load_game("tictactoe").start()


def search(lists, algorithm=None, order=Order.GIVEN, **options):
    return explain(read_tree(str(lists), algorithm), order, **options)


def numbers(value):
    return [number for _, number in value]


def minimax(lists, ply=0):
    """The value and the path, with the first of equal children."""
    if not isinstance(lists, list):
        return lists, ()
    found = [minimax(child, ply + 1) for child in lists]
    index = (min if ply % 2 else max)(range(len(found)), key=lambda index: found[index][0])
    return found[index][0], (index, *found[index][1])


def leaves_pruned_to(lists):
    """Fail-hard negamax, to differ from the code under test. Returns the leaves that it visits."""
    seen = []

    def negamax(node, alpha, beta, sign):
        if not isinstance(node, list):
            seen.append(node)
            return sign * node
        for child in node:
            alpha = max(alpha, -negamax(child, -beta, -alpha, -sign))
            if alpha >= beta:
                return beta
        return alpha

    negamax(lists, -99, 99, 1)
    return len(seen)


def ragged(chance, depth):
    """Few values, so that ties and equal subtrees are common."""
    if depth == 0 or chance.random() < 0.15:
        return chance.choice([-7, -1.5, 0, 0.25, 2, 3])
    return [ragged(chance, depth - 1) for _ in range(chance.randint(1, 3))]


def uniform(chance, width, depth):
    return [uniform(chance, width, depth - 1) for _ in range(width)] if depth else chance.randint(-50, 50)


def random_trees(count):
    return [[ragged(random.Random(f"{seed} {n}"), seed % 5) for n in range(3)] for seed in range(count)]


@dataclass(frozen=True)
class Lists(State):
    """Nested lists as a game. A leaf is a position to estimate, held by a forced move, so any depth reaches it."""

    node: object
    turn: int = 0

    def moves(self):
        return [str(index) for index in range(len(self.node))] if isinstance(self.node, list) else ["stay"]

    def play(self, move):
        return Lists(self.node if move == "stay" else self.node[int(move)], 1 - self.turn)

    def evaluate(self, seat):
        return 0 if isinstance(self.node, list) else -self.node if seat else self.node

    def key(self):
        return repr(self).encode()


def test_the_textbook_tree_gives_3_after_7_of_9_leaves():
    figure = search([[3, 12, 8], [2, 4, 6], [14, 5, 2]])
    assert (numbers(figure.result.value), figure.result.path) == ([3], (0, 0))
    assert (figure.result.leaves, figure.root.leaves, figure.result.cutoffs) == (7, 9, 1)


@pytest.mark.slow
def test_on_random_trees_the_value_and_the_line_are_those_of_minimax_whatever_the_options():
    for lists in random_trees(150):
        value, path = minimax(lists)
        for algorithm, order, table in itertools.product(["alphabeta", "minimax"], Order, [False, True]):
            result = search(lists, Algorithm(algorithm), order, table=table).result
            assert (numbers(result.value), result.path, result.bound) == ([value], path, Bound.EXACT), lists


def test_on_random_trees_the_value_is_that_of_the_real_search():
    for lists in random_trees(150):
        report = think(position_of(Lists(lists)), Limit(depth=5), TranspositionTable(1), mode=Mode.PLAIN)
        assert numbers(search(lists).result.value) == [report.score], lists


def test_the_leaves_visited_are_those_of_another_alpha_beta_however_much_is_drawn():
    for lists in random_trees(150):
        assert {search(lists, levels=levels).result.leaves for levels in (0, 1, None)} == {leaves_pruned_to(lists)}


def test_every_value_and_bound_that_is_written_at_any_step_is_true():
    holds = {"≥": lambda true, said: true >= said, "≤": lambda true, said: true <= said}
    for lists, table in itertools.product(random_trees(150), [False, True]):
        narration = Narration(search(lists, table=table))
        parts = {None: ([lists], -1)}
        for drawn in narration.figure.root.subtree():
            above, ply = parts[drawn.parent]
            parts[drawn] = above[drawn.parent.children.index(drawn) if drawn.parent else 0], ply + 1
            true, _ = minimax(*parts[drawn])
            for text in narration.histories[drawn].values.values():
                assert holds[text[0]](true, float(text[1:])) if text[0] in holds else true == float(text), lists
        assert narration.captions[-1].leaves == narration.figure.result.leaves
        assert len(narration.cutoffs) == narration.figure.result.cutoffs


@pytest.mark.parametrize(("width", "depth"), [(2, 1), (2, 8), (3, 4), (3, 5), (4, 3), (5, 4)])
def test_with_perfect_order_a_uniform_tree_visits_the_least_that_knuth_and_moore_allow(width, depth):
    figure = search(uniform(random.Random(depth), width, depth), order=Order.BEST)
    assert figure.result.leaves == width ** -(-depth // 2) + width ** (depth // 2) - 1
    assert figure.root.leaves == width**depth


def test_with_the_worst_order_the_textbook_tree_has_no_cutoff():
    assert search([[3, 12, 8], [2, 4, 6], [14, 5, 2]], order=Order.WORST).result.leaves == 9


def test_tic_tac_toe_has_255168_games_and_is_a_draw():
    figure = explain(game_tree(TICTACTOE, algorithm=Algorithm.MINIMAX))
    assert (figure.result.leaves, figure.root.leaves, figure.result.nodes) == (255_168, 255_168, 549_946)
    assert numbers(figure.result.value) == [0]


def test_a_table_expands_each_unfinished_position_of_tic_tac_toe_once():
    tree = game_tree(TICTACTOE, algorithm=Algorithm.MINIMAX)
    result = Search(tree, table=True).visit(tree.root)
    assert result.nodes - result.leaves - result.table_hits == 5478 - 958


def test_the_memo_counts_what_a_literal_search_visits():
    tree = game_tree(TICTACTOE)
    quick, literal = (Search(tree, memo=memo).visit(tree.root) for memo in (True, False))
    assert (quick.leaves, quick.cutoffs, quick.path) == (literal.leaves, literal.cutoffs, literal.path)
    assert quick.nodes == literal.nodes == 18_297


@pytest.mark.parametrize("name", builtin_names())
def test_a_game_has_the_value_of_minimax_through_wins_passes_and_extra_turns(name):
    states = playouts.playout(load_game(name).start(), 1)[:-1]
    for state in [states[len(states) // 2], *states[-4:]]:
        depth = 3 if len(state.moves()) < 10 else 2
        expected = playouts.minimax(state, depth, state.turn, by_margin=True)
        for table in (False, True):
            assert explain(game_tree(state, depth), table=table, levels=1).result.value == (expected,)


def test_after_an_extra_turn_max_follows_max():
    state = load_game("dotsandboxes,rows=1,columns=2").read_position("a1-b1 a1-a2 a2-b2").state
    assert {drawn.move for drawn in explain(game_tree(state)).root.children if drawn.node.turn == 0} == {"b1-b2"}


def test_a_pass_is_a_move():
    games = (playouts.playout(load_game("othello").start(), seed) for seed in itertools.count())
    state = next(state for game in games for state in game if state.moves() == ["pass"])
    (only,) = explain(game_tree(state, 2)).root.children
    assert (only.move, only.node.turn) == ("pass", 1)


def test_maxn_lets_each_player_choose_by_its_own_number():
    lists = [[[(1, 2, 6), (4, 2, 3)], [(6, 1, 2), (7, 4, 1)]], [[(5, 1, 1), (1, 5, 2)], [(7, 7, 1), (5, 4, 5)]]]
    result = search(lists).result
    assert (numbers(result.value), result.path, result.leaves) == ([1, 2, 6], (0, 0, 0), 8)


def test_maxn_on_a_zero_sum_game_is_minimax():
    state = TICTACTOE.play("b2").play("b1")
    assert numbers(explain(game_tree(state, algorithm=Algorithm.MAXN)).result.value) == [1, -1]


@dataclass(frozen=True)
class Sticks(State):
    left: int
    turn: int = 0

    def moves(self):
        return [str(n) for n in (1, 2) if n <= self.left]

    def play(self, move):
        return type(self)(self.left - int(move), 1 - self.turn)

    def utility(self, seat):
        return -1 if seat == self.turn else 1


def test_a_vast_tree_of_few_positions_is_counted_exactly():
    limit = PositionLimit()
    limit.tighten_if_vast(Sticks(99), None)
    figure = explain(game_tree(Sticks(99), limit=limit))
    assert figure.root.leaves == 354_224_848_179_261_915_075  # the 100th Fibonacci number
    assert numbers(figure.result.value) == [-1]


def test_a_search_stops_at_its_limits():
    with pytest.raises(TooBig, match="more than 200 moves"):
        explain(game_tree(Sticks(500)))
    with pytest.raises(TooBig, match="more than 1,000 positions"):
        explain(game_tree(TICTACTOE, limit=PositionLimit(1000)))


def test_no_estimate_outranks_a_win():
    class Boastful(Sticks):
        def evaluate(self, seat):
            return float("inf")

    narration = Narration(explain(game_tree(Boastful(2), 1)))
    assert narration.summary[0] == "Value: win. Best line: 2."


@pytest.mark.parametrize(
    ("flaw", "words"),
    [
        ({"utility": lambda self, seat: 1}, "do not add up to 0"),
        ({"utility": lambda self, seat: None}, "must give a finite number"),
        ({"evaluate": lambda self, seat: float("nan")}, "evaluate must return a number"),
        ({"play": lambda self, move: Sticks(5, 2)}, "turn must be a seat, from 0 to 1"),
    ],
)
def test_a_game_that_breaks_its_contract_is_told_how(flaw, words):
    with pytest.raises(BrokenGame, match=words):
        explain(game_tree(type("Flawed", (Sticks,), flaw)(3), 2))


def test_every_step_of_the_savings_finds_the_value_of_minimax():
    state = load_game("connect4").read_position("4453").state
    rows = {step: cost for step, _, cost in measure_savings(state, 4, 100_000)}
    whole = rows.pop("minimax")
    assert whole.estimated
    assert 10**18 < whole.positions < 7**38
    assert {row.value for row in rows.values()} == {(playouts.minimax(state, 4, state.turn),)}
    assert rows["depth"].positions > rows["alphabeta"].positions > rows["ordering"].positions
