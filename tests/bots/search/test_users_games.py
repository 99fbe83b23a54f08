"""The search, in games that give it no evaluation and awkward numbers."""

from dataclasses import dataclass, replace
from pathlib import Path

import pytest

from plyhall.games import BrokenGame, State, load_game
from tests.bots.matches import at_random, play, score, search
from tests.support.commands import plyhall, plyhall_json


@dataclass(frozen=True)
class Hoard(State):
    """Thirty picks, far too many to see the end. The higher the pick, the better."""

    players: int = 2
    piles: tuple = (0, 0, 0)
    picks: int = 0
    unit: float = 1

    @property
    def turn(self):
        return self.picks % self.players

    def moves(self):
        return ["2", "0", "5", "1"] if self.picks < 30 else []

    def play(self, move):
        piles = tuple(pile + int(move) * (seat == self.turn) for seat, pile in enumerate(self.piles))
        return replace(self, piles=piles, picks=self.picks + 1)

    def utility(self, seat):
        return self.unit * (self.piles[seat] - (self.piles[1 - seat] if self.players == 2 else 1000))


@pytest.mark.slow
@pytest.mark.parametrize(("players", "unit"), [(1, 1), (2, 1e-6), (2, 1e12), (3, 0.1)])
def test_with_no_evaluation_the_search_still_prefers_the_better_moves(players, unit):
    state = Hoard(players, unit=unit)
    picks = [search(state, "search,nodes=10000", moves=[seed]).move for seed in "abcdefgh"]
    assert picks.count("5") >= 6


@dataclass(frozen=True)
class Bare(State):
    """A built-in game without its evaluation."""

    game: State

    @property
    def turn(self):
        return self.game.turn

    def moves(self):
        return self.game.moves()

    def play(self, move):
        return Bare(self.game.play(move))

    def utility(self, seat):
        return self.game.utility(seat)

    def key(self):
        return self.game.key()


def test_with_no_evaluation_a_shallow_search_beats_random_play_at_connect_four():
    results = play(Bare(load_game("connect4").start()), "search,depth=2,hash=1", at_random, 6)
    assert sum(map(score, results)) == 6


def test_playouts_never_choose_a_move_that_the_search_has_seen_to_lose():
    state = Bare(load_game("connect4").start().from_text("12121"))
    assert {search(state, "search,depth=2", moves=[seed]).move for seed in "abcde"} == {"1"}


@dataclass(frozen=True)
class Needle(State):
    players: int = 2
    found: bool = False
    turn: int = 0

    def moves(self):
        return [] if self.found else [str(number) for number in range(40_000 if self.turn == 0 else 1)]

    def play(self, move):
        return replace(self, found=move == "39876", turn=(self.turn + 1) % self.players)

    def utility(self, seat):
        return -1 if seat else 1

    def evaluate(self, seat):
        return 0


def test_the_one_win_among_forty_thousand_moves_is_found():
    assert search(Needle(3), "search,depth=1").move == "39876"


@dataclass(frozen=True)
class Ring(State):
    players: int = 2
    turn: int = 0

    def moves(self):
        return ["left", "right"]

    def play(self, move):
        return replace(self, turn=(self.turn + 1) % self.players)


@pytest.mark.parametrize("players", [1, 2, 3])
def test_in_a_game_with_no_end_the_search_ends_and_varies_its_moves(players):
    reports = [search(Ring(players), "search,depth=9", moves=[seed]) for seed in "abcdef"]
    assert search(Ring(players)).depth == 250
    assert {(each.move, each.proved) for each in reports} == {("left", False), ("right", False)}


@pytest.mark.parametrize("players", [2, 3])
@pytest.mark.parametrize(
    ("methods", "words"),
    [
        ({"play": lambda self, move: replace(self, turn=7)}, "turn must be a seat"),
        ({"play": lambda self, move: None}, "must return the new state"),
        ({"moves": lambda self: [1, 2]}, "must give texts"),
        ({"evaluate": lambda self, seat: None}, "the game's evaluate must return a number"),
        ({"drawn": lambda self: self.turn == 1, "utility": lambda self, seat: "won"}, "a finite number"),
    ],
)
def test_rules_that_break_their_contract_are_told_how(players, methods, words):
    with pytest.raises(BrokenGame, match=words):
        search(type("Broken", (Ring,), methods)(players), "search,depth=2")


def write_game(players, paths, ends):
    """A game on a graph: `paths` lead from place to place, and `ends` has seat 0's utility where play ends."""
    Path("graph.py").write_text(f"""
from dataclasses import dataclass
from plyhall.games import State

@dataclass(frozen=True)
class Graph(State):
    place: str = "a"
    turn: int = 0
    players = {players}
    def moves(self): return list({paths}.get(self.place, ""))
    def play(self, move): return Graph(move, (self.turn + 1) % self.players)
    def utility(self, seat): return {ends}[self.place] * (-1 if seat else 1)
""")


@pytest.mark.parametrize(("soon", "late"), [(1, 10), (0.001, 0.002), (10**9, 10**9 + 1), (-7.5, -2.25)])
def test_solve_waits_for_the_better_result_and_gives_it_in_the_authors_units(soon, late):
    write_game(2, {"a": "sb", "b": "c", "c": "d", "d": "l"}, {"s": soon, "l": late})
    (row,) = plyhall_json("solve", "graph.py")
    assert (row["score"], row["move"]) == (late, "b")


def test_solve_finds_the_way_out_of_a_puzzle_with_cycles():
    write_game(1, {"a": "abx", "b": "ac", "c": "by"}, {"x": 3, "y": 9})
    (row,) = plyhall_json("solve", "graph.py")
    assert (row["score"], row["pv"], row["proved"]) == (9, ["b", "c", "y"], True)


def test_solve_says_when_best_play_never_ends():
    write_game(2, {"a": "bx", "b": "ay"}, {"x": -1, "y": 1})
    assert plyhall("solve", "graph.py").stdout.startswith(
        "score 0: a draw, since no seat can do better than endless play, beginning with b ("
    )


def test_analyse_blames_the_game_for_an_error_in_its_rules():
    write_game(3, {"a": "b"}, {})
    errors = plyhall("analyse", "graph.py", "--depth", 2, code=1).stderr
    assert "the rules of graph failed: KeyError: 'b' (graph.py, line 12)" in errors
