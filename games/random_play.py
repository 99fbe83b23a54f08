"""Random play, by which the traits of a game are found out."""

import random
from collections.abc import Iterator, Sequence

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
    return list(random_states(start, rng, most_plies))


def random_states(start: State, rng: random.Random, most_plies: int = _LONGEST) -> Iterator[State]:
    """The same, with each move made only when its state is asked for."""
    state, history = start, History.beginning_at(start)
    yield state
    for _ in range(most_plies):
        if not (moves := open_moves(state)):
            return
        history, state = history.adding(played(state, random_move(state, sorted(moves), rng)))
        yield state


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
