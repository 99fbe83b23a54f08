"""Random play, by which the traits of a game are found out."""

import random
from collections.abc import Sequence

from .contract import chances_of, is_over, open_moves, played, utilities_of
from .errors import RulesStopped
from .fast.builtin_state import BuiltinState
from .lines import History
from .state import RepeatedState, State

_PLAYOUTS = 40
_LONGEST = 500  # plies


def random_move(state: State, moves: Sequence[str], rng: random.Random) -> str:
    """Any of the state's `moves`, or where a roll is due, an outcome by its weight."""
    if chances := chances_of(state):
        return rng.choices(list(chances), list(chances.values()))[0]
    return rng.choice(moves)


def playout(start: State, rng: random.Random, most_plies: int = _LONGEST) -> list[State]:
    """The start, and the state after each random move."""
    states, history = [start], History.beginning_at(start)
    while len(states) <= most_plies and (moves := open_moves(states[-1])):
        history, state = history.adding(played(states[-1], random_move(states[-1], sorted(moves), rng)))
        states.append(state)
    return states


def has_rivals(start: State) -> bool:
    """Whether there are several seats, and they do not cooperate."""
    if start.players == 1 or isinstance(start, BuiltinState) or start.zero_sum:
        return start.players > 1
    declared = getattr(start, "cooperative", None)
    return not (_seems_cooperative(start) if declared is None else declared)


def _seems_cooperative(start: State) -> bool:
    """Whether random play always ends with one utility for all. A line that fails or repeats shows nothing."""
    rng, shown = random.Random(0), False
    for _ in range(_PLAYOUTS):
        try:
            end = playout(start, rng)[-1]
            if is_over(end) and not isinstance(end, RepeatedState):
                if len(set(utilities_of(end))) > 1:
                    return False
                shown = True
        except RulesStopped:
            break  # each further hang would take seconds
        except (Exception, SystemExit):
            continue
    return shown
