from dataclasses import dataclass, field, replace

import pytest

from plyhall.games import State, builtin_names, load_game
from tests.support.playouts import check_game


@pytest.mark.slow
@pytest.mark.parametrize("name", builtin_names())
def test_every_builtin_game_conforms(name):
    assert check_game(load_game(name).start(), playouts=20) == []


@dataclass(frozen=True)
class Sticks(State):
    left: int = 7
    turn: int = 0

    def moves(self):
        return [str(n) for n in (1, 2, 3) if n <= self.left]

    def play(self, move):
        return replace(self, left=self.left - int(move), turn=1 - self.turn)

    def utility(self, seat):
        return -1 if seat == self.turn else 1


class Repeats(Sticks):
    def moves(self):
        return super().moves() * 2


class Endless(Sticks):
    def play(self, move):
        return replace(self, turn=1 - self.turn)


class EveryoneWins(Sticks):
    def utility(self, seat):
        return 1


class Forgetful(Sticks):
    def key(self):
        return bytes([self.left])


class Mutates(Sticks):
    def play(self, move):
        object.__setattr__(self, "left", self.left - int(move))
        return self


class ThirdSeat(Sticks):
    def play(self, move):
        return replace(super().play(move), turn=2)


@dataclass(frozen=True)
class HoldsAList(Sticks):
    taken: list = field(default_factory=list)


def test_a_sound_game_of_a_user_conforms():
    assert check_game(Sticks()) == []


@pytest.mark.parametrize(
    ("game", "fault"),
    [
        (Repeats, "the same move twice"),
        (Endless, "had not ended"),
        (EveryoneWins, "do not add up to 0"),
        (Forgetful, "key() is the same"),
        (Mutates, "changed the state"),
        (ThirdSeat, "turn is 2"),
        (HoldsAList, "not hashable"),
    ],
)
def test_each_kind_of_fault_is_found(game, fault):
    assert fault in check_game(game())[0]


def test_the_default_key_is_spelled_out_and_ignores_the_order_of_a_set():
    @dataclass(frozen=True)
    class Bag(Sticks):
        held: frozenset = frozenset({"pear", "fig", "yam"})

    assert Bag().key() == b"(7,0,{'fig','pear','yam'})"
