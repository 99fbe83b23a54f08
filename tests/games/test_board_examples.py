"""Hex, Morris, Kalah and checkers, against published counts and against OpenSpiel's rules."""

import random
import re
from dataclasses import replace

import pytest

from tests.support import needs
from tests.test_examples import start


def perft(state, depth):
    return sum(perft(state.play(move), depth - 1) for move in state.moves()) if depth > 1 else len(state.moves())


def test_checkers_has_the_known_counts():
    assert [perft(start("checkers.py"), depth) for depth in range(1, 7)] == [7, 49, 302, 1469, 7361, 36768]


def checkers(**squares):
    board = "".join(squares.get(file + rank, ".") for rank in "12345678" for file in "abcdefgh")
    return replace(start("checkers.py"), board=board)


def test_a_king_may_jump_round_to_where_it_began_and_a_man_stops_when_it_is_crowned():
    ring = checkers(c1="B", d2="w", d4="w", b4="w", b2="w")
    assert sorted(ring.moves()) == ["c1xa3xc5xe3xc1", "c1xe3xc5xa3xc1"]
    assert ring.play("c1xa3xc5xe3xc1").board == checkers(c1="B").board
    assert checkers(b6="b", c7="w", e7="w").moves() == ["b6xd8"]


def test_white_may_take_over_the_first_stone_of_hex():
    swapped = start("hex.py,size=3").play("c1").play("swap")
    assert (swapped.cells[6], swapped.cells.count(None), swapped.turn) == (1, 8, 0)
    assert "swap" not in swapped.play("a1").moves()


MORRIS_POINTS = "a7 d7 g7 b6 d6 f6 c5 d5 e5 a4 b4 c4 e4 f4 g4 c3 d3 e3 b2 d2 f2 a1 d1 g1".split()  # noqa: SIM905


def morris_move(actions):
    names = [MORRIS_POINTS[int(number)] for number in re.findall(r"\d+", " ".join(actions))]
    step = 2 if actions[0].startswith("Move") else 1
    return "x".join(["-".join(names[:step]), *names[step:]])


def checkers_move(actions):
    names = [actions[0][:2], *(action[2:] for action in actions)]
    return ("x" if abs(int(names[0][1]) - int(names[1][1])) == 2 else "-").join(names)


def turns(state, actions=()):
    """Each whole turn of OpenSpiel's, which takes a jump or a capture as an action of its own, and where it leads."""
    for action in state.legal_actions():
        after, line = state.child(action), (*actions, state.action_to_string(action))
        if after.current_player() == state.current_player() and "mancala" not in str(state.get_game()):
            yield from turns(after, line)
        else:
            yield line, after


@pytest.mark.slow
@pytest.mark.parametrize(
    ("ours", "theirs", "spell"),
    [
        ("hex.py,size=5", "hex(board_size=5,swap=true)", lambda actions: actions[0]),
        ("kalah.py", "mancala", lambda actions: str(int(actions[0]) % 7)),
        ("morris.py", "nine_mens_morris", morris_move),
        ("checkers.py", "checkers", checkers_move),
    ],
)
def test_random_matches_have_the_moves_and_the_winner_that_openspiel_gives(ours, theirs, spell):
    """Its limits on a match's length are its own, so a draw by one of those is not compared."""
    game = needs.module("pyspiel").load_game(theirs)
    for seed in range(20):
        chance, state, other = random.Random(seed), start(ours), game.new_initial_state()
        while not (state.is_over() or other.is_terminal()):
            after = {spell(actions): child for actions, child in turns(other)}
            assert sorted(state.moves()) == sorted(after)
            move = chance.choice(state.moves())
            state, other = state.play(move), after[move]
        if other.returns()[0]:
            assert state.is_over() and state.utility(0) * other.returns()[0] > 0
