"""Says in words what has just happened in a match. `states` has the state before each move, and after the last."""

from collections.abc import Sequence

from ...games import State
from ...games.contract import chances_of
from ...games.state import formatted


def last_choice(states: Sequence[State], seat: int | None) -> int | None:
    """Return the last ply at which the seat chose a move, if there is one."""
    plies = reversed(range(len(states) - 1))
    return next((ply for ply in plies if states[ply].turn == seat and not chances_of(states[ply])), None)


def start_of_last_turn(states: Sequence[State]) -> int:
    """Return the first of the plies that the last mover made in a row, since a turn can be several moves."""
    first = max(len(states) - 2, 0)
    while first and states[first - 1].turn == states[-2].turn:
        first -= 1
    return first


def sentences(states: Sequence[State], moves: Sequence[str], first: int) -> list[str]:
    """Tell the plies from `first` on. A roll has a sentence of its own, and a seat's moves in a row share one."""
    told: list[str] = []
    mover = None
    for state, move in zip(states[first:-1], moves[first:], strict=True):
        name = states[-1].seat_name(state.turn)
        if chances_of(state):
            told.append(f"{name} rolls {move}")
            mover = None
        elif state.turn == mover:
            told[-1] += f" {formatted(state, move)}"
        else:
            told.append(f"{name} played {formatted(state, move)}")
            mover = state.turn
    return [f"{each}." for each in told]
