"""The one reader of a game: when it is over, what it is worth, and which positions are the same."""

import math
from dataclasses import dataclass, replace
from enum import Enum
from functools import cached_property
from typing import NamedTuple

import pytest

from plyhall.games import BadPosition, BrokenGame, State, add_game
from plyhall.games.contract import is_legal, max_utility_of, open_moves, utilities_of
from plyhall.games.digests import digest_of, digests_along
from plyhall.games.user.utility_scan import max_utility_in
from tests.support.playouts import check_game
from tests.support.usergames import STICKS, write_game

ENDS_AT_FOUR = """
    def is_over(self):
        return self.left <= 4
"""


def test_no_move_is_legal_once_a_games_own_is_over_says_so():
    game = add_game(str(write_game(ENDS_AT_FOUR)))
    end = game.read_position("3 2").state
    assert (open_moves(end), is_legal(end, "1")) == ([], False)
    with pytest.raises(BadPosition, match=r"move 3: .*the game is over"):
        game.read_position("3 2 1")
    with pytest.raises(BadPosition, match=r"move 3: .*the game is over"):
        game.replay(None, ["3", "2", "1"])


def test_the_moves_are_listed_once_to_learn_both_them_and_the_end():
    calls = []

    class Counted(State):
        def moves(self):
            calls.append(1)
            return ["a"]

    assert (open_moves(Counted()), len(calls)) == (["a"], 1)


@pytest.mark.parametrize("move", ["", "a\nb", "x" * 201])
def test_a_move_that_cannot_be_shown_is_named(move):
    rules = type("Odd", (State,), {"moves": lambda self: ["fine" * 50, move]})
    with pytest.raises(BrokenGame, match="1 to 200 printable characters") as caught:
        open_moves(rules())
    assert repr(move)[:20] in str(caught.value)


@dataclass(frozen=True)
class Holds(State):
    held: object = None


@dataclass(frozen=True)
class Sword:
    edge: int = 1


@dataclass(frozen=True)
class Stick:
    edge: int = 1


class Rook(NamedTuple):
    edge: int = 1


class Colour(Enum):
    RED = 1


class Pawn:
    """Its `repr` leaves out what matters."""

    __slots__ = ("__dict__", "moved")

    def __init__(self, moved):
        self.moved = moved

    def __repr__(self):
        return "P"

    def __eq__(self, other):
        return self.moved == other.moved

    def __hash__(self):
        return hash(self.moved)

    @cached_property
    def reach(self):
        return 1 if self.moved else 2


def test_pieces_that_differ_only_in_their_class_or_in_what_repr_hides_have_different_keys():
    pieces = [Sword(), Stick(), Rook(), (1,), Sword, Stick, Colour.RED, 1, Pawn(False), Pawn(True)]
    assert len({Holds(frozenset([(piece,)])).key() for piece in pieces}) == len(pieces)


def test_equal_pieces_have_one_key_whatever_they_have_cached():
    used = Pawn(False)
    assert used.reach == 2
    assert Holds(used).key() == Holds(Pawn(False)).key()


def test_objects_that_refer_to_one_another_have_a_key_that_is_free_of_addresses_and_of_order():
    class Town:
        def __init__(self, name):
            self.name, self.roads = name, set()

        def __repr__(self):
            return self.name

    def capital():
        towns = [Town(name) for name in "abcdef"]
        for town in towns:
            town.roads.update(towns)
        return towns[0]

    assert Holds(capital()).key() == Holds(capital()).key()


def test_the_stored_digest_of_a_game_with_plain_fields_never_changes():
    game = replace(add_game(str(write_game())), rules_version="1")
    assert game.initial.key() == b"(9,0)"
    assert digest_of(game, game.initial).hex() == "9e5195fb71e276b7b8a659488558581f"


def test_phases_with_the_same_fields_are_stored_apart(tmp_path):
    (tmp_path / "phases.py").write_text(
        STICKS + "class Opening(Sticks):\n    def play(self, move):\n        return Sticks(self.left, self.turn)\n"
    )
    assert len(set(digests_along(add_game("phases.py"), None, ["1"]))) == 2


@pytest.mark.parametrize(
    ("more", "greatest"),
    [
        ("", 1),
        ("max_utility = 7", 7),
        ("def max_utility(self): return 7", 7),
        ("def utility(self, seat):\n    if self.left: return 0\n    return +2.5 if seat else -2.5", 2.5),
        ("def utility(self, seat): return self.left", math.inf),
        ("def utility(self, seat): return -(1 if seat else -3)", math.inf),
        ("utility = lambda self, seat: 5 - 10 * seat", math.inf),
    ],
)
def test_the_greatest_utility_is_declared_or_plain_to_read(more, greatest):
    assert max_utility_of(add_game(str(write_game(more))).initial) == greatest


@pytest.mark.parametrize(
    "more",
    [
        "import bonus_round",
        "from bonus_round import Final",
        "Sticks.utility = lambda self, seat: 9",
        "setattr(Sticks, 'utility', abs)",
        "class Doubled(Sticks):\n    @double\n    def utility(self, seat): return 1",
        "class Final(Sticks):\n    def utility(self, seat): return self.left",
        "half a line (",
    ],
)
def test_nothing_is_read_off_a_file_whose_utilities_may_come_from_elsewhere(more):
    assert (max_utility_in(STICKS), max_utility_in(STICKS + more)) == (1, math.inf)


@pytest.mark.parametrize(("declared", "words"), [("0.5", "utility() gave 1"), ("'one'", "must be a number")])
def test_a_false_greatest_utility_is_a_fault(declared, words):
    start = add_game(str(write_game(f"max_utility = {declared}"))).initial
    assert words in check_game(start)[0]
    with pytest.raises(BrokenGame):
        utilities_of(replace(start, left=0))
