import random
from dataclasses import dataclass, replace
from functools import cache

import pytest

from plyhall.bots.search.alphabeta import Mode
from plyhall.bots.search.deepening import think
from plyhall.bots.search.multiplayer.deepening import think_maxn
from plyhall.bots.search.multiplayer.paranoid import Paranoid
from plyhall.bots.search.multiplayer.vector_table import VectorTable
from plyhall.bots.search.solving.exact import search_maxn
from plyhall.bots.search.stopping import Limit
from plyhall.bots.search.table import TranspositionTable
from plyhall.bots.spec import parse_bot
from plyhall.games import State, load_game
from plyhall.games.user.adapter import vector_position_of
from tests.bots.matches import play, score, search, take_every_box
from tests.support.playouts import playout

FOR_THREE = "dotsandboxes,rows=3,columns=3,players=3"


@cache
def dice(*place):
    chance = random.Random(repr(place))
    return [chance.randrange(10**6) for _ in range(16)]


@dataclass(frozen=True)
class RandomGraph(State):
    """Five moves long, with lines that transpose, and seats that move in any order."""

    seed: int
    players: int
    ragged: bool = False
    spread: int = 10**6  # of the numbers; a small one brings ties
    level: int = 0
    place: int = 0

    zero_sum = False

    def roll(self, which, sides):
        return dice(self.seed, self.level, self.place)[which] % sides

    @property
    def turn(self):
        return self.roll(0, self.players)

    def moves(self):
        ended = self.level == 5 or (self.ragged and self.level > 1 and self.roll(1, 4) == 0)
        return [] if ended else [str((self.roll(2, 8) + 3 * step) % 8) for step in range(1 + self.roll(3, 4))]

    def play(self, move):
        return replace(self, level=self.level + 1, place=int(move))

    def utility(self, seat):
        return (self.roll(4 + seat, self.spread) - self.spread // 2) / 4

    def evaluate(self, seat):
        return self.roll(10 + seat, self.spread) - 7


def maxn(state, depth):
    """The textbook's, which keeps the first of equal children."""
    if state.is_over() or depth == 0:
        return tuple(map(state.utility if state.is_over() else state.evaluate, range(state.players)))
    return max((maxn(state.play(move), depth - 1) for move in state.moves()), key=lambda values: values[state.turn])


def paranoid(state, depth, seat):
    """Losses, then estimates and draws, then wins."""
    if state.is_over():
        lead = state.utility(seat) - max(state.utility(other) for other in range(state.players) if other != seat)
        return (lead > 0) - (lead < 0), lead
    if depth == 0:
        return 0, state.evaluate(seat)
    values = [paranoid(state.play(move), depth - 1, seat) for move in state.moves()]
    return max(values) if state.turn == seat else min(values)


@pytest.mark.parametrize("players", [1, 2, 3, 6])
@pytest.mark.parametrize("mebibytes", [0, 1])
def test_maxn_agrees_with_plain_recursion_on_random_games(players, mebibytes):
    table = VectorTable(mebibytes)
    for seed in range(30):
        state = RandomGraph(seed, players, spread=4 if seed % 2 else 10**6)
        for depth in (1, 3, 5):
            report = think_maxn(vector_position_of(state), Limit(depth=depth), table, mode=Mode.PLAIN)
            assert report.values == maxn(state, depth) == maxn(state.play(report.move), depth - 1)
            assert (report.score, report.proved) == (report.values[state.turn], depth == 5)


@pytest.mark.parametrize("players", [1, 2, 4])
def test_the_solver_plays_out_the_line_of_plain_recursion_on_ragged_games(players):
    for seed in range(40):
        state = RandomGraph(seed, players, ragged=True)
        line, _ = search_maxn(vector_position_of(state), VectorTable(seed % 2))
        end = state.read_moves(" ".join(line.moves))[1]
        assert line.proved
        assert end.is_over()
        assert line.utilities == maxn(state, 5) == maxn(end, 0)


@pytest.mark.parametrize("players", [2, 3, 4])
def test_the_paranoid_search_agrees_with_plain_recursion_on_random_games(players):
    for seed in range(30):
        state = RandomGraph(seed, players, ragged=True, spread=40)
        for depth in (1, 3, 5):
            position = Paranoid(vector_position_of(state), state.turn)
            report = think(position, Limit(depth=depth), TranspositionTable(1), mode=Mode.PLAIN)
            outcome, size = expected = paranoid(state, depth, state.turn)
            assert paranoid(state.play(report.move), depth - 1, state.turn) == expected
            assert report.win_in * outcome > 0 if outcome else report.score == size


@pytest.mark.parametrize("players", [3, 4])
def test_the_compiled_dots_and_boxes_agrees_with_plain_recursion(players):
    start = load_game(f"dotsandboxes,rows=2,columns=3,players={players}").start()
    for seed in range(6):
        state = playout(start, seed)[-7]
        assert search_maxn(state.position(), VectorTable(1))[0].utilities == maxn(state, 6)
        assert (search(state, "search,algorithm=paranoid").margin or 0) == paranoid(state, 6, state.turn)[1]


@pytest.mark.slow
def test_the_search_clearly_outscores_two_bots_that_take_every_box():
    results = list(play(load_game(FOR_THREE).start(), "search,nodes=50000,hash=1", take_every_box, 45))
    own, *rivals = (sum(score(each, place) for each in results) for place in range(3))
    assert own > 2 * max(rivals)


def test_pruning_lets_the_paranoid_search_go_deeper():
    state = load_game(FOR_THREE).start()
    limit = Limit(nodes=20_000)
    plain = think_maxn(state.position(), limit, VectorTable(1), mode=Mode.PLAIN)
    assert think(Paranoid(state.position(), 0), limit, TranspositionTable(1), mode=Mode.PLAIN).depth > plain.depth


def test_the_table_saves_work_and_serves_games_of_different_sizes():
    table, state = VectorTable(1), load_game(FOR_THREE).start()
    without = think_maxn(state.position(), Limit(depth=4), VectorTable(0))
    assert think_maxn(state.position(), Limit(depth=4), table).nodes < without.nodes / 3
    for players in (6, 2):
        state = RandomGraph(1, players)
        assert think_maxn(vector_position_of(state), Limit(), table).values == maxn(state, 5)


@pytest.mark.parametrize("algorithm", ["maxn", "paranoid"])
def test_every_limit_is_kept_and_still_gives_a_legal_move(algorithm):
    state = load_game("dotsandboxes,rows=10,columns=10,players=4").start()
    for nodes in (1, 2, 5000):
        report = search(state, f"search,algorithm={algorithm},nodes={nodes}")
        assert (report.nodes, report.move in state.moves()) == (nodes, True)
    for ms in (0, 20):
        report = search(state, f"search,algorithm={algorithm}", ms=ms)
        assert report.ms < 1000
        assert report.move in state.moves()


@pytest.mark.parametrize("algorithm", ["maxn", "paranoid"])
@pytest.mark.parametrize("number", ["float('inf')", "10 ** 400"])
def test_no_estimate_of_a_users_outranks_a_win_among_three(algorithm, number, tmp_path):
    @dataclass(frozen=True)
    class Race(State):
        winner: int | None = None
        turn: int = 0
        players = 3

        def moves(self):
            return ["wait", "win"] if self.winner is None else []

        def play(self, move):
            return Race(self.turn if move == "win" else None, (self.turn + 1) % 3)

        def utility(self, seat):
            return int(seat == self.winner)

    (tmp_path / "hopeful.py").write_text(f"def evaluate(state, seat): return {number}")
    assert search(Race(), f"{tmp_path}/hopeful.py,depth=1,algorithm={algorithm}").move == "win"


def test_a_users_evaluation_is_asked_for_every_seat(tmp_path):
    (tmp_path / "mine.py").write_text("def evaluate(state, seat): return seat + ('c3-d3' in state.lines)")
    report = search(load_game(FOR_THREE).start(), f"{tmp_path}/mine.py,depth=1")
    assert (report.move, report.values) == ("c3-d3", (1, 2, 3))


def test_alpha_beta_is_refused_where_it_would_be_wrong():
    assert parse_bot("search").unsuited(FOR_THREE) is None
    assert parse_bot("search,algorithm=alpha-beta").unsuited("connect4") is None
    assert "has 3 seats; use algorithm=maxn" in parse_bot("search,algorithm=alphabeta").unsuited(FOR_THREE)
    with pytest.raises(ValueError, match="is not zero-sum"):
        search(RandomGraph(0, 2), "search,algorithm=alphabeta")
    with pytest.raises(ValueError, match="needs an opponent"):
        search(RandomGraph(0, 1), "search,algorithm=paranoid")


def test_maxn_finds_the_value_of_a_zero_sum_game_too():
    report = search(load_game("tictactoe").start().from_text("a1 a2"), "search,algorithm=maxn")
    assert (report.values, report.win_in) == ((1, -1), 5)
