import random
from dataclasses import dataclass

import pytest

from plyhall.bots.search.alphabeta import Mode
from plyhall.bots.search.deepening import think
from plyhall.bots.search.solving.exact import search_alphabeta
from plyhall.bots.search.stopping import Limit
from plyhall.bots.search.table import TranspositionTable
from plyhall.games import State, builtin_names, load_game
from plyhall.games.user.adapter import position_of
from tests.support.playouts import late_positions, minimax, playout, value_of

CONNECT4 = load_game("connect4").start()
TICTACTOE = load_game("tictactoe").start()


@pytest.mark.slow
@pytest.mark.parametrize("name", builtin_names())
def test_the_plain_search_equals_minimax_at_equal_depth(name):
    for seed in range(4):
        states = playout(load_game(name).start(), seed)[:-1]
        for state in states[:: len(states) // 4] + states[-3:]:
            position = position_of(state)
            for depth in range(1, 5 if len(state.moves()) < 10 else 3):
                report = think(position, Limit(depth=depth), TranspositionTable(0), mode=Mode.PLAIN)
                expected = minimax(state, depth, state.turn, position.by_margin)
                assert value_of(report, position.by_margin) == expected
                assert minimax(state.play(report.move), depth - 1, state.turn, position.by_margin, 1) == expected


@pytest.mark.slow
@pytest.mark.parametrize("mode", list(Mode))
def test_with_a_kept_table_a_search_to_the_end_equals_minimax(mode):
    table = TranspositionTable(1)
    for state in late_positions(CONNECT4, 32, 30) + late_positions(TICTACTOE, 2, 15):
        while not state.is_over():
            report = think(position_of(state), Limit(), table, mode=mode)
            assert report.proved
            assert value_of(report) == minimax(state, 42, state.turn)
            state = state.play(random.Random(report.nodes).choice(state.moves()))


@pytest.mark.slow
def test_the_solver_equals_minimax():
    for state in late_positions(CONNECT4, 31, 40) + late_positions(TICTACTOE, 2, 15):
        solution = search_alphabeta(position_of(state), TranspositionTable(1))
        expected = minimax(state, 42, state.turn)
        assert (solution.margin, -solution.margin * solution.plies) == expected
        assert minimax(state.play(solution.move), 42, state.turn, ply=1) == expected


@dataclass(frozen=True)
class RandomGraph(State):
    """A game of six moves whose lines transpose, and in which a seat often moves twice."""

    seed: int
    level: int = 0
    place: int = 0

    def chance(self):
        return random.Random(f"{self.seed} {self.level} {self.place}")

    @property
    def turn(self):
        return self.chance().randrange(2)

    def moves(self):
        count = 0 if self.level == 6 else self.chance().randrange(0 if self.level > 2 else 1, 5)
        return [str(place) for place in self.chance().sample(range(8), count)]

    def play(self, move):
        return RandomGraph(self.seed, self.level + 1, int(move))

    def utility(self, seat):
        return self.chance().choice([-1, 0, 0, 1]) * (1 - 2 * seat)

    def evaluate(self, seat):
        return self.chance().randrange(-50, 50) + 7 * seat


@pytest.mark.slow
@pytest.mark.parametrize("depth", [1, 3, 4, 6])
def test_alpha_beta_agrees_with_minimax_on_random_games_with_extra_turns(depth):
    for seed in range(60):
        state = RandomGraph(seed)
        report = think(position_of(state), Limit(depth=depth), TranspositionTable(1), mode=Mode.PLAIN)
        assert value_of(report) == minimax(state, depth, state.turn)


@pytest.mark.parametrize("seat", [0, 1])
def test_the_search_never_loses_tictactoe_against_any_play(seat):
    table = TranspositionTable(1)

    def worst(state):
        if state.is_over():
            return state.utility(seat)
        if state.turn == seat:
            return worst(state.play(think(position_of(state), Limit(), table).move))
        return min(worst(state.play(move)) for move in state.moves())

    assert worst(TICTACTOE) == 0


def test_no_estimate_outranks_a_proven_win():
    state = CONNECT4.from_text("121212")
    report = think(position_of(state, lambda state, seat: float("inf")), Limit(depth=3), TranspositionTable(1))
    assert (report.move, report.win_in) == ("1", 1)


def test_an_error_in_a_users_evaluation_passes_through_the_compiled_search():
    with pytest.raises(ZeroDivisionError):
        think(position_of(CONNECT4, lambda state, seat: 1 / 0), Limit(depth=3), TranspositionTable(1))


@pytest.mark.parametrize("nodes", [1, 2, 50, 5000])
def test_a_node_limit_is_exact_and_still_gives_a_legal_move(nodes):
    report = think(position_of(CONNECT4), Limit(nodes=nodes), TranspositionTable(1))
    assert report.nodes == nodes
    assert report.move in CONNECT4.moves()


def test_a_deadline_that_has_passed_still_gives_a_legal_move():
    assert think(position_of(CONNECT4), Limit(hard_ms=0), TranspositionTable(1)).move in CONNECT4.moves()


def test_no_new_depth_begins_after_the_soft_deadline():
    assert think(position_of(CONNECT4), Limit(soft_ms=0), TranspositionTable(1)).depth == 1


def test_the_best_line_is_legal_and_each_depth_is_reported():
    seen = []
    report = think(position_of(CONNECT4), Limit(depth=9), TranspositionTable(4), on_depth=seen.append)
    assert [each.depth for each in seen] == list(range(1, 10))
    assert len(report.pv) >= 7
    assert CONNECT4.from_text("".join(report.pv)).history() == list(report.pv)


def test_the_table_saves_work_within_a_search_and_between_searches():
    table = TranspositionTable(4)
    without = think(position_of(CONNECT4), Limit(depth=10), TranspositionTable(0))
    first = think(position_of(CONNECT4), Limit(depth=10), table)
    again = think(position_of(CONNECT4), Limit(depth=10), table)
    assert again.nodes * 10 < first.nodes < without.nodes
    assert 0 < first.table_cutoffs < first.table_hits < first.table_probes
    assert 0 < first.table_fill < 1
    table.clear()
    assert think(position_of(CONNECT4), Limit(depth=10), table).nodes == first.nodes


def test_a_finished_game_is_refused():
    with pytest.raises(ValueError, match="the game is over"):
        think(position_of(CONNECT4.from_text("1212121")), Limit(), TranspositionTable(0))
