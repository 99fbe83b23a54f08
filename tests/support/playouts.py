"""Seeded random play, and the plain minimax that the search is compared with."""

import random

from plyhall.games.checks.conformance import Inspection
from plyhall.games.contract import open_moves
from plyhall.games.fast.builtin_state import BuiltinState
from plyhall.games.lines import states_along
from plyhall.games.random_play import random_move
from tests.support.position_checks import position_faults


def playout(start, seed):
    """Every state of one random game, the last included."""
    chance = random.Random(seed)
    states = [start]
    while not states[-1].is_over():
        states.append(states[-1].play(random_move(states[-1], open_moves(states[-1]), chance)))
    return states


def late_positions(start, plies, count):
    """`count` unfinished positions, each `plies` into a game in which nobody takes a win that is on offer."""
    found, seed = [], 0
    while len(found) < count:
        seed += 1
        chance, state = random.Random(seed), start
        for _ in range(plies):
            onward = [after for after in map(state.play, state.moves()) if not after.is_over()]
            if not onward:
                break
            state = chance.choice(onward)
        else:
            found.append(state)
    return found


def minimax(state, depth, seat, by_margin=False, ply=0):
    """The value for `seat`, as a tuple that sorts losses, then estimates and draws, then wins.

    A win is (1, -plies), or (1, margin) in a game played for the margin; a loss is its negation.
    """
    if state.is_over():
        utility = state.utility(seat)
        sign = (utility > 0) - (utility < 0)
        return (sign, utility if by_margin else -sign * ply)
    if depth == 0:
        return (0, state.evaluate(seat))
    values = [minimax(state.play(move), depth - 1, seat, by_margin, ply + 1) for move in state.moves()]
    return max(values) if state.turn == seat else min(values)


def value_of(report, by_margin=False):
    """A search's report in the form that `minimax` gives."""
    if report.win_in is None:
        return (0, report.score)
    sign = 1 if report.win_in > 0 else -1
    return (sign, report.score - sign * 100_000 if by_margin else -report.win_in)


def check_game(start, playouts=50):
    """The faults that the conformance checks find. A built-in game's `Position` is checked along the same lines."""
    inspection = Inspection(start)
    faults = inspection.run(playouts)
    for line in inspection.lines if isinstance(start, BuiltinState) else ():
        for state in (start, *states_along(start, line)):
            faults += position_faults(state.position())
    return faults
