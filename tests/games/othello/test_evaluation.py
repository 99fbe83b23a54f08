import random
import re
import statistics
import zlib

import pytest

from plyhall.bots.search.solving.exact import search_alphabeta
from plyhall.bots.search.table import TranspositionTable
from plyhall.games import load_game
from plyhall.games.othello.evaluation import DISC, FILE, Evaluation
from tests.support.playouts import playout

START = load_game("othello").start()
SQUARES = START.to_text().split()[0]


def test_the_evaluation_is_the_same_in_every_mirror_and_for_either_colour():
    for seed in range(10):
        for state in playout(START, seed)[:-1]:
            squares, side = state.to_text().split()
            rows = re.findall(".{8}", squares)
            for mirrored in ("".join(rows[::-1]), "".join(map("".join, zip(*rows, strict=True)))):
                assert START.from_text(mirrored + side).evaluate(0) == state.evaluate(0)
            swapped = START.from_text(state.to_text().translate(str.maketrans("XO", "OX")))
            assert swapped.evaluate(1) == state.evaluate(0)


def test_the_evaluation_likes_a_corner_and_fears_the_square_diagonally_next_to_it():
    corner, x_square = (START.from_text(f"{SQUARES[:at]}X{SQUARES[at + 1 :]} X").evaluate(0) for at in (0, 9))
    assert corner > START.evaluate(0) > x_square


def test_the_evaluation_foretells_the_margin_of_perfect_play():
    table, estimates, margins = TranspositionTable(1), [], []
    for seed in range(100):
        state = playout(START, seed)[-11:][0]
        estimates.append(state.evaluate(state.turn) / DISC)
        margins.append(search_alphabeta(state.position(), table).margin)
    errors = [estimate - margin for estimate, margin in zip(estimates, margins, strict=True)]
    assert statistics.pstdev(errors) < statistics.pstdev(margins) / 2


def test_a_square_changes_one_weight_for_each_place_that_holds_it():
    """For one, a1 is on two edges, in three corner blocks and on a long diagonal."""
    for square, places in {0: 6, 63: 6, 9: 8, 3: 5, 27: 4}.items():
        used = [
            START.from_text(f"{'-' * square}{disc}{'-' * (63 - square)} X").position().weights_used() for disc in "XO"
        ]
        assert sum(own != other for own, other in zip(used[0][:42], used[1][:42], strict=True)) == places


def test_any_layout_uses_only_weights_that_exist():
    size, chance = len(Evaluation(FILE.read_bytes()).weights), random.Random(1)
    layouts = [mark * 64 for mark in "XO-"] + ["".join(chance.choices("XO-", k=64)) for _ in range(100)]
    for layout in layouts:
        assert all(0 <= index < size for index in START.from_text(f"{layout} X").position().weights_used())


def test_weights_for_other_patterns_are_refused():
    with pytest.raises(ValueError, match="for other patterns"):
        Evaluation(zlib.compress(zlib.decompress(FILE.read_bytes())[:-1]))
