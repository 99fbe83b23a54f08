import math
from collections import Counter, namedtuple
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from plyhall.bots.search.alphabeta import Mode
from plyhall.bots.search.deepening import think
from plyhall.bots.search.stopping import Limit
from plyhall.bots.search.table import TranspositionTable
from plyhall.games import State, load_game
from plyhall.games.fast.position import ESTIMATE_LIMIT, MARGIN_LIMIT, legal_moves
from plyhall.games.user.adapter import position_of
from plyhall.games.user.hashing import hash_of
from plyhall.games.user.scoring.score_scale import from_estimate, to_estimate, to_margin

numbers = st.floats(allow_nan=False) | st.integers(-(10**400), 10**400)


@given(numbers, numbers)
def test_estimates_keep_the_order_of_any_numbers_and_stay_below_a_win(a, b):
    low, high = sorted([a, b])
    assert -ESTIMATE_LIMIT <= to_estimate(low) <= to_estimate(high) <= ESTIMATE_LIMIT


@given(numbers, numbers)
def test_margins_keep_the_order_of_any_numbers_and_are_0_only_for_a_draw(a, b):
    low, high = sorted([a, b])
    assert -MARGIN_LIMIT <= to_margin(low) <= to_margin(high) <= MARGIN_LIMIT
    assert (to_margin(a) == 0) == (a == 0)


def test_margins_tell_apart_the_whole_numbers_up_to_4096():
    assert len({to_margin(number) for number in range(4097)}) == 4097


@pytest.mark.parametrize("number", [0, 1, -1, 0.001, 1e-9, -12.5, 1_000_001, 3e20])
def test_a_score_is_shown_in_the_authors_own_units(number):
    assert from_estimate(to_estimate(number)) == number


@pytest.mark.parametrize("answer", [None, "3", math.nan])
def test_an_evaluation_that_is_no_number_is_named(answer):
    with pytest.raises(TypeError, match=f"must return a number, and it returned {answer!r}"):
        position_of(load_game("connect4").start(), lambda state, seat: answer).evaluate()


def test_a_draw_by_the_fifty_move_rule_is_not_remembered_as_the_boards_value():
    start, table = load_game("chess").start(), TranspositionTable(1)
    for clock in (98, 0):
        state = start.from_text(f"8/8/8/4k3/8/8/8/R3K3 w - - {clock} 90")
        report = think(position_of(state, lambda state, seat: state.evaluate(seat)), Limit(depth=3), table)
    assert report.score > 300
    assert not report.proved


@dataclass(frozen=True)
class Walk(State):
    """Many orders of moves reach each place."""

    place: object = 0
    plies: int = 0
    turn: int = 0

    def moves(self):
        return ["1", "2", "3"] if self.plies < 9 else []

    def play(self, move):
        return type(self)(self.place + int(move), self.plies + 1, 1 - self.turn)

    def utility(self, seat):
        return (self.place % 3 - 1) * (1 - 2 * seat)

    def evaluate(self, seat):
        return (self.place * 7 % 11 - 5) * (1 - 2 * seat)


def minimax(state, depth):
    if depth == 0:
        return state.evaluate(0)
    return (min if state.turn else max)(minimax(state.play(move), depth - 1) for move in state.moves())


def test_a_search_evaluates_each_state_once():
    asked = Counter()

    def evaluation(state, seat):
        asked[state] += 1
        return state.evaluate(seat)

    report = think(position_of(Walk(), evaluation), Limit(depth=6), TranspositionTable(0), mode=Mode.PLAIN)
    assert report.score == minimax(Walk(), 6)
    assert set(asked.values()) == {1}
    assert report.nodes > 3 * len(asked)


def test_a_field_of_the_authors_own_class_is_searched_all_the_same():
    start = Walk(Fraction(0))
    assert think(position_of(start), Limit(depth=6), TranspositionTable(1), mode=Mode.PLAIN).score == minimax(start, 6)


def test_states_that_differ_only_in_a_field_left_out_of_the_comparison_keep_their_own_moves():
    @dataclass(frozen=True)
    class NoRepeats(Walk):
        last: str = field(default="", compare=False)

        def moves(self):
            return [move for move in "123" if move != self.last]

        def play(self, move):
            return NoRepeats(self.place + int(move), self.plies + 1, 1 - self.turn, move)

    position = position_of(NoRepeats())
    for line, onward in (("12", {"1", "3"}), ("21", {"2", "3"})):
        for move in line:
            position.push(legal_moves(position)[move])
        assert set(legal_moves(position)) == onward
        position.pop()
        position.pop()


def test_a_game_may_have_a_class_for_each_phase():
    @dataclass(frozen=True)
    class Pick(State):
        turn: int = 0

        def moves(self):
            return ["1", "2", "3"]

        def play(self, move):
            return Take(1, int(move))

        def utility(self, seat):
            return -1 if seat == self.turn else 1

    @dataclass(frozen=True)
    class Take(Pick):
        left: int = 0

        def moves(self):
            return ["take"] if self.left else []

        def play(self, move):
            return Take(1 - self.turn, self.left - 1)

    report = think(position_of(Pick()), Limit(depth=6), TranspositionTable(1))
    assert (report.pv, report.win_in) == (("2", "take", "take"), 3)


def test_move_lists_that_later_ones_have_overwritten_are_asked_for_again():
    @dataclass(frozen=True)
    class Wide(Walk):
        def moves(self):
            return [str(number) for number in range(self.place, self.place + 3000)]

    position = position_of(Wide())
    first = legal_moves(position)
    for move in list(first.values())[:200]:
        position.push(move)
        assert not position.finished()
        position.pop()
    assert legal_moves(position) == first


plain_values = st.recursive(
    st.none() | st.integers() | st.text(max_size=3) | st.sampled_from([0, 1, -1, -2, 2**60, 2**64, 0.5, b"a"]),
    lambda parts: st.lists(parts, max_size=3).map(tuple) | st.frozensets(parts, max_size=3),
    max_leaves=6,
)


@pytest.mark.slow
@given(st.lists(plain_values, min_size=2, max_size=20))
def test_hashes_are_equal_just_when_the_values_are(values):
    assert len({hash_of(value) for value in values}) == len(set(values))


def test_fingerprints_tell_apart_values_that_look_alike():
    values = [0, -1, -2, None, "", (), frozenset(), (0,), ((),), ((), ()), (((),),), (0, 0), frozenset([0]), "\0"]
    values += [(1, 2), (2, 1), ((1,), 2), (1, (2,)), 2**64, hex(2**64), 0.5, "0.5", ("a", "b"), ("ab", ""), "ab"]
    values += [
        (0, 0, (1, 1)),
        (1, 1, (0, 0)),
        "0.5\0",
        namedtuple("Rook", "x y")(1, 2),
        namedtuple("King", "x y")(1, 2),
    ]
    assert len({hash_of(value) for value in values}) == len(values)


def test_no_two_small_nests_of_tuples_share_a_fingerprint():
    values = {0, 1, ()}
    for _ in range(2):
        values |= {row for length in (1, 2, 3) for row in product(values, repeat=length)}
    assert len({hash_of(value) for value in values}) == len(values) > 70_000
