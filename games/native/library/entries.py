"""The questions that a search asks. They are those of games/contract.py, and raise where it would."""

from typing import Any

from ...state import State
from .runtime import Function


def entry_play(state: State, move: str) -> tuple[State, int]:
    after = state.play(move)
    assert after.players == state.players
    return after, after.turn


def entry_moves(state: State, _: None) -> object:
    """The legal moves, or where a roll is due, the dict of its outcomes."""
    if state.has_chance:
        chances = state.chances()
        assert isinstance(chances, dict)
        if chances:
            return chances
    moves = state.moves()
    assert isinstance(moves, (list, tuple))
    if type(state).is_over is not State.is_over and moves and state.is_over() and not state.drawn():
        return ()
    return moves


def entry_is_cut_short(state: State, _: None) -> bool:
    """Whether play is over, where there are moves."""
    return bool(state.drawn() if type(state).is_over is State.is_over else state.is_over())


def entry_utility(state: State, seat: int) -> float:
    return state.utility(seat)


def entry_estimate(state: State, seat: int, evaluation: Function) -> Any:
    return evaluation(state, seat)
