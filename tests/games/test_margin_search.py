"""What Othello and dots and boxes tell the search must never change an exact result."""

import random
import re
from functools import cache

import pytest

from plyhall.bots.search.alphabeta import Mode
from plyhall.bots.search.deepening import think
from plyhall.bots.search.solving.exact import search_alphabeta
from plyhall.bots.search.stopping import Limit
from plyhall.bots.search.table import TranspositionTable
from plyhall.games import load_game
from tests.support import needs
from tests.support.playouts import playout, value_of

OTHELLO = load_game("othello").start()


def boxes_start(rows, columns):
    return load_game(f"dotsandboxes,rows={rows},columns={columns}").start()


def othello_margin(state):
    """Plain minimax, for the seat to move."""
    if state.is_over():
        return state.utility(state.turn)
    return max(-othello_margin(state.play(move)) for move in state.moves())


@cache
def boxes_minimax(rows, columns):
    """Plain minimax with rules of its own: a function from a state to its margin for the seat to move."""
    bits, boxes = {}, []
    for left, right in zip("abcdefghij"[:columns], "bcdefghijk", strict=False):
        for low in range(1, rows + 1):
            sides = [f"{left}{y}-{right}{y}" for y in (low, low + 1)]
            sides += [f"{x}{low}-{x}{low + 1}" for x in (left, right)]
            boxes.append(sum(bits.setdefault(side, 1 << len(bits)) for side in sides))
    beside = {line: [box for box in boxes if box & line] for line in bits.values()}

    @cache
    def still_to_gain(undrawn):
        gains, untried = [], undrawn
        while untried:
            line = untried & -untried
            untried ^= line
            taken = [box & undrawn for box in beside[line]].count(line)
            rest = still_to_gain(undrawn ^ line)
            gains.append(taken + rest if taken else -rest)
        return max(gains, default=0)

    def margin(state):
        owners = sum(state.board, ())
        lead = owners.count(state.turn) - owners.count(1 - state.turn)
        return lead + still_to_gain(sum(bits[move] for move in state.moves()))

    return margin


def check_exact(state, margin_of, table):
    solution = search_alphabeta(state.position(), table)
    answers = [(solution.margin, solution.move)]
    for mode in Mode:
        table.clear()
        report = think(state.position(), Limit(), table, mode=mode)
        assert report.proved
        answers.append((value_of(report, by_margin=True)[1], report.move))
    expected = margin_of(state)
    for margin, move in set(answers):
        after = state.play(move)
        assert margin == expected, state
        assert margin_of(after) * (1 if after.turn == state.turn else -1) == expected, state


def careful_move(state, chance):
    """Take a box if there is one, and otherwise give none if that can be helped."""

    def merit(move):
        sides = [count for row in state.play(move).sides for count in row]
        return sides.count(4), -sides.count(3), chance.random()

    return max(state.moves(), key=merit)


@pytest.mark.slow
def test_the_solver_is_right_in_the_ffo_endgames():
    table = TranspositionTable(16)
    lines = needs.suite("othello/fforum-1-19.obf").read_text().strip().splitlines()
    assert len(lines) == 19
    for line in lines:
        scores = {move.lower(): int(score) for move, score in re.findall(r"(\w\d):([-+]\d+)", line)}
        solution = search_alphabeta(OTHELLO.from_text(line).position(), table)
        assert solution.margin == scores[solution.move] == max(scores.values())


def test_late_othello_positions_agree_with_minimax():
    table = TranspositionTable(1)
    for seed in range(25):
        for state in playout(OTHELLO, seed)[-8:-1]:
            check_exact(state, othello_margin, table)


@pytest.mark.slow
@pytest.mark.parametrize(("rows", "columns"), [(1, 1), (1, 4), (2, 2), (2, 3), (3, 2)])
def test_small_boards_of_boxes_agree_with_minimax_from_the_start(rows, columns):
    table = TranspositionTable(1)
    for seed in range(3):
        for state in playout(boxes_start(rows, columns), seed)[:-1]:
            check_exact(state, boxes_minimax(rows, columns), table)


@pytest.mark.slow
@pytest.mark.parametrize(("rows", "columns"), [(3, 3), (2, 6), (4, 4), (5, 5)])
@pytest.mark.parametrize("play", ["careful", "random", "never taking"])
def test_late_positions_of_boxes_agree_with_minimax(rows, columns, play):
    """Careful play leaves chains and loops. Play that takes nothing leaves several of them open at once."""
    table = TranspositionTable(1)
    for seed in range(10):
        chance, state = random.Random(seed), boxes_start(rows, columns)
        while not state.is_over():
            moves = state.moves()
            if len(moves) <= 12:
                check_exact(state, boxes_minimax(rows, columns), table)
            if play == "never taking":
                moves = [move for move in moves if state.play(move).turn != state.turn] or moves
            state = state.play(careful_move(state, chance) if play == "careful" else chance.choice(moves))


def test_the_second_seat_wins_three_by_three_boxes_by_six_to_three():
    assert search_alphabeta(boxes_start(3, 3).position(), TranspositionTable(16)).margin == -3


def test_the_last_two_boxes_of_a_chain_are_declined_to_win_a_longer_one():
    walls = " ".join(f"{left}{y}-{right}{y}" for y in (1, 2, 3) for left, right in ("ab", "bc", "cd", "de"))
    state = boxes_start(2, 4).from_text(f"{walls} a1-a2 b1-b2 c1-c2")
    assert think(state.position(), Limit(depth=1), TranspositionTable(1)).move == "e1-e2"


def test_of_several_pairs_on_offer_the_one_that_can_still_be_declined_is_kept_for_last():
    pair = "a1-a2 b1-b2"
    chain = "a2-a3 b2-b3 c2-c3 d2-d3 e2-e3 f2-f3"
    three_pairs_at_one_box = "b3-b4 c3-c4 d3-d4 e3-e4 c4-d4 c5-d5"
    undrawn = f"{pair} {chain} {three_pairs_at_one_box}".split()
    start = boxes_start(5, 5)
    state = start.from_text(" ".join(move for move in start.moves() if move not in undrawn))
    check_exact(state, boxes_minimax(5, 5), TranspositionTable(1))


def test_the_first_depth_is_cheap_on_the_largest_board_however_many_boxes_are_on_offer():
    for state in playout(boxes_start(10, 10), 0)[:-1:5]:
        assert think(state.position(), Limit(depth=1, nodes=5000), TranspositionTable(0)).depth == 1


@pytest.mark.parametrize("game", ["othello", "dotsandboxes"])
def test_the_search_beats_random_play(game):
    table = TranspositionTable(1)
    for seed in range(10):
        chance, state, seat = random.Random(seed), load_game(game).start(), seed % 2
        while not state.is_over():
            if state.turn == seat:
                state = state.play(think(state.position(), Limit(nodes=3000), table).move)
            else:
                state = state.play(chance.choice(state.moves()))
        assert state.utility(seat) > 0
