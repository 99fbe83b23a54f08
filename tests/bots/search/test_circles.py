"""The search and `solve` in games that go round in circles, held to brute force on random graphs."""

import random
from collections import Counter
from dataclasses import replace
from functools import cache
from pathlib import Path

import pytest

from plyhall.bots.analysis.review import review
from plyhall.bots.chooser import MoveChooser
from plyhall.bots.search.solving.listing import Listing
from plyhall.bots.search.solving.solver import Solver
from plyhall.bots.spec import parse_bot
from plyhall.bots.translating.here import native_rules
from plyhall.bots.turn import Turn
from plyhall.games import State, add_game
from plyhall.games.contract import open_moves
from plyhall.games.random_play import random_move
from plyhall.games.user.adapter import position_of
from tests.support.commands import plyhall, plyhall_json
from tests.support.usergames import write_game, write_ring

PLACES, GRAPHS = 6, 60

MAZE = """\
import random
from dataclasses import dataclass, replace
from plyhall.games import State

def plan(seed):
    "Where each of six places leads, whose turn it is there, and what each of the four endings is worth."
    rng = random.Random(seed)
    ways = tuple(tuple(map(str, rng.sample(range(10), rng.randint(1, 3)))) for _ in range(6))
    return ways, tuple(rng.randrange(2) for _ in range(10)), tuple(rng.choice([-3, -1, -1, 0, 2, 5]) for _ in range(4))

PLANS = tuple(plan(seed) for seed in range(60))

@dataclass(frozen=True)
class Maze(State):
    graph: int = 0
    place: int = 0
    players: int = 2
    zero_sum: bool = True

    @property
    def turn(self):
        return PLANS[self.graph][1][self.place] % self.players

    def moves(self):
        return PLANS[self.graph][0][self.place] if self.place < 6 else ()

    def play(self, move):
        return replace(self, place=int(move))

    def utility(self, seat):
        return PLANS[self.graph][2][self.place - 6] * (-1 if seat and self.zero_sum else 1)

    def evaluate(self, seat):
        return 0
"""
RULE = "repetition = 3\n"
BOUND = "def max_utility(self): return max(map(abs if self.zero_sum else int, PLANS[self.graph][2]))"
ROLLS = "def chances(self): return {each: int(each) + 1 for each in self.moves()} if self.place % 3 == 2 else {}\n"
KINDS = ["", ",zero_sum=false", ",zero_sum=false,players=1"]


@pytest.fixture(params=[False, True], ids=["python", "translated"])
def is_native(request):
    if request.param:
        request.getfixturevalue("translating")
    return request.param


def exact(state, seen, depth):
    """Seat 0's value. `seen` counts each place, or is None without the rule. Play that outlasts `depth` is worth 0."""
    return _exact(type(state), state, seen, depth)


@cache
def _exact(_, state, seen, depth):
    if state.place >= PLACES:
        return state.utility(0)
    if not depth or (seen and seen[state.place] == 3):
        return 0
    values = {move: after(state, move, seen, depth) for move in state.moves()}
    if chances := state.chances():
        return sum(values[each] * weight for each, weight in chances.items()) / sum(chances.values())
    return (min if state.turn and state.zero_sum else max)(values.values())


def after(state, move, seen, depth):
    seen = seen and tuple(count + (place == int(move)) for place, count in enumerate(seen))
    return exact(state.play(move), seen, depth - 1)


def positions(path, options=""):
    """Yield each game with the moves, states and counts at each ply of a random match."""
    for graph in range(GRAPHS):
        game, moves, rng = add_game(f"{path},graph={graph}{options}"), [], random.Random(graph)
        while len(moves) < 9 and open_moves(state := (states := game.replay(None, moves))[-1]):
            counts = Counter(each.place for each in states)
            yield game, moves[:], states, tuple(map(counts.__getitem__, range(PLACES)))
            moves.append(random_move(state, state.moves(), rng))


def chooser_for(path, bot):
    chooser = MoveChooser(parse_bot(f"{bot},hash=1"))
    chooser.translate(add_game(str(path)))
    return chooser


def turn_after(game, moves, state):
    return Turn("m", game.id, None, moves, open_moves(state), state.turn)


@pytest.mark.slow
@pytest.mark.parametrize("rule", ["", RULE, BOUND], ids=["plain", "rule", "bound"])
def test_solve_agrees_with_brute_force(rule, is_native):
    path, met = write_game(rule, "maze", MAZE), Counter()
    native = native_rules(add_game(str(path)))
    for kind in KINDS:
        solver = Solver(add_game(f"{path}{kind}").initial, 1, native)
        for game, moves, (*earlier, state), counts in positions(path, kind):
            if moves and rule != RULE:
                continue
            seen, sign = counts if rule == RULE else None, -1 if state.turn and state.zero_sum else 1
            found, value = solver.solve(state, earlier=earlier), exact(state, seen, 20)
            assert (found.proved, found.score, found.native) == (True, sign * value, is_native), (state, moves)
            assert after(state, found.move, seen, 20) == value
            if found.win_in and state.zero_sum:  # the move brings the end nearer
                onward = solver.solve(state.play(found.move), earlier=[*earlier, state])
                assert abs(onward.win_in or 0) == abs(found.win_in) - 1
            elif found.line and not found.endless:
                assert game.replay(None, [*moves, *found.line.moves])[-1].utility(0) == value
            met["endless" if found.endless else found.score] += 1
            met["changed by the past"] += value != exact(state, None, 20)
    assert set(+met) >= {"endless", 0, -1, -3, 2, 5}
    assert bool(met["changed by the past"]) == (rule == RULE)


@pytest.mark.slow
@pytest.mark.parametrize("algorithm", ["alphabeta", "maxn"])
def test_the_search_agrees_with_brute_force_whatever_its_table_holds(algorithm, is_native):
    path, met = write_game(RULE, "maze", MAZE), Counter()
    chooser = chooser_for(path, f"search,depth=14,algorithm={algorithm}")
    for game, moves, (*_, state), seen in positions(path):
        report, value = chooser.search(state, turn_after(game, moves, state)), exact(state, seen, 20)
        own = -value if state.turn else value
        assert (report.score > 0, report.score < 0, report.native) == (own > 0, own < 0, is_native), (state, moves)
        assert after(state, report.move, seen, 20) == value
        if not value and 0 not in (state.utility(0) for state in (replace(state, place=end) for end in range(6, 10))):
            assert not report.proved
            met["a draw by repetition"] += 1
        met["changed by the past"] += value != exact(state, None, 20)
    assert len(+met) == 2


@pytest.mark.slow
@pytest.mark.parametrize("algorithm", ["alphabeta", "maxn"])
def test_with_chance_the_search_counts_just_as_the_rule_does(algorithm, is_native):
    path, changed = write_game(RULE + ROLLS, "maze", MAZE), 0
    chooser = chooser_for(path, f"search,depth=7,algorithm={algorithm}")
    for game, moves, (*_, state), seen in positions(path):
        report, value = chooser.search(state, turn_after(game, moves, state)), exact(state, seen, 7)
        assert report.score == pytest.approx(-value if state.turn else value), (state, moves)
        assert not report.proved or exact(state, None, 30) == pytest.approx(value)
        changed += value != exact(state, None, 7)
    assert changed


@pytest.mark.slow
def test_with_chance_solve_proves_what_no_circle_bears_on(is_native):
    path, met = write_game(ROLLS, "maze", MAZE), set()
    solver = Solver(add_game(str(path)).initial, 1, native_rules(add_game(str(path))))
    for state in (add_game(f"{path},graph={graph}").initial for graph in range(GRAPHS)):
        found = solver.solve(state)
        assert found.circular or found.score == pytest.approx(exact(state, None, 30) * (-1 if state.turn else 1))
        met.add((found.proved, found.circular))
    assert met == {(True, False), (False, True)}


LEAD = "def evaluate(self, seat): return 0.5 if seat == {leader} else -0.5\n"


@pytest.mark.parametrize(("players", "algorithm"), [(2, "alphabeta"), (3, "paranoid"), (3, "maxn")])
@pytest.mark.parametrize("is_ahead", [True, False])
def test_a_bot_that_is_ahead_avoids_the_repetition_and_one_that_is_behind_seeks_it(players, algorithm, is_ahead):
    """The wrong move comes first in the list, and only the repetition sets the two apart."""
    order = ["rest", "step"] if is_ahead else ["step", "rest"]
    more = f"players = {players}\ndef moves(self): return {order}\n" + LEAD.format(leader=(players - 1) * is_ahead)
    game, moves = add_game(str(write_ring(more))), ["rest"] * (2 * players - 1)
    state, chooser = game.replay(None, moves)[-1], chooser_for("ring.py", f"search,depth=1,algorithm={algorithm}")
    report = chooser.search(state, turn_after(game, moves, state))
    assert (report.move, report.proved) == (order[1], False)


@pytest.mark.slow
def test_a_game_with_its_own_key_is_searched_by_that_key(translating):
    path = write_ring("def key(self): return bytes([self.over, self.turn])\n" + LEAD.format(leader=1))
    found = plyhall_json("analyse", path, "--position", "step step step", "--depth", 1)[0]
    assert (found["score"], found["native"]) == (0, False)


@pytest.mark.slow
def test_positions_that_only_python_takes_for_the_same_keep_a_game_in_python(translating):
    more = """
        clock: int = __import__("dataclasses").field(default=0, compare=False)
        def __eq__(self, other): return self is other
        def __hash__(self): return 0
        def play(self, move): return replace(self, clock=self.clock + 1, over=move == "quit", turn=1 - self.turn)
    """
    assert native_rules(add_game(str(write_ring(more)))) is None


@pytest.mark.slow
@pytest.mark.parametrize("more", ["", "def chances(self): return {}"])
def test_a_review_blames_the_move_that_throws_a_lead_away_by_repeating(more, monkeypatch):
    for module in ("review", "chance_review"):
        monkeypatch.setattr(f"plyhall.bots.analysis.{module}._BOT", "search,depth=1,hash=1")
    steps = sorted(
        review(add_game(str(write_ring(LEAD.format(leader=1) + more))), None, ["rest"] * 4), key=lambda s: s.ply
    )
    last = steps[-1].review
    assert (last.played.score, last.best.score, last.pv[0], last.verdict is None) == (0, 0.5, "step", False)
    assert [step.book_entry for step in steps] == [None] * 4


def test_endless_play_is_better_than_the_best_ending_if_that_is_a_loss():
    game = add_game(str(write_ring("repetition = None\nplayers = 1\ndef utility(self, seat): return -1")))
    found = Solver(game.initial, 1).solve(game.initial)
    assert (found.proved, found.score, found.move != "quit") == (True, 0, True)


@pytest.mark.slow
def test_solve_counts_the_moves_of_its_position():
    """The only way to win is back through place 1, where this line has been twice."""
    path = write_ring("""
        players = 1
        def moves(self): return [] if self.over else [["1"], ["2", "win"], ["1", "3"], ["1"]][self.place]
        def play(self, move): return replace(self, over=True) if move == "win" else replace(self, place=int(move))
        def utility(self, seat): return 7
    """)
    assert plyhall_json("solve", path, "--position", "1 2")[0]["score"] == 7
    assert plyhall("solve", path, "--position", "1 2 1 2").stdout.startswith("score 0, by 1 (")


GRID = """\
from dataclasses import dataclass, replace
from plyhall.games import State

STEPS = {"n": (0, 1), "e": (1, 0), "s": (0, -1), "w": (-1, 0)}

@dataclass(frozen=True)
class Grid(State):
    size: int = 150
    x: int = 0
    y: int = 0
    players = 1

    def moves(self):
        ways = [way for way, (x, y) in STEPS.items() if 0 <= self.x + x < self.size and 0 <= self.y + y < self.size]
        return [] if self.x == self.y == self.size - 1 else ways

    def play(self, move):
        return replace(self, x=self.x + STEPS[move][0], y=self.y + STEPS[move][1])

    def utility(self, seat):
        return 1
"""


@pytest.mark.slow
def test_a_search_in_circles_soon_gives_way_to_a_listing_that_fills_the_memory(translating):
    Path("grid.py").write_text(GRID)
    (found,) = plyhall_json("solve", "grid.py,size=330", "--hash", 8)
    assert (found["score"], len(found["pv"]), found["native"]) == (1, 2 * 329, True)
    assert found["nodes"] < 10 * 330**2


def test_the_listing_gives_up_when_its_memory_is_full():
    Path("grid.py").write_text(GRID)
    listing = Listing(position_of(add_game("grid.py").initial, State.evaluate), 100_000)
    listing.advance(10**6)
    assert (listing.has_given_up, listing.is_complete, 1000 < listing.graph.nodes.size < 2500) == (True, False, True)
