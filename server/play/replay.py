"""Follows a line of moves, holding one state at a time. A line can be long, so do it in the background."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from ...games import Game, IllegalMove, State
from ...games.contract import is_legal, open_moves, played
from ...games.errors import BadPosition
from ...games.lines import end_of
from ...storage.background import give_way

_STRIDE = 200  # plies that compiled code takes in one call, during which no other thread runs


@dataclass(frozen=True)
class Reached:
    state: State
    last: tuple[State, str] | None  # the state before it, and the move from there


def reach(game: Game, start: str | None, moves: Sequence[str]) -> Reached:
    """It goes on past a draw that nobody claimed, like a real game of chess.

    Raises `BadPosition` for the start, `IllegalMove` and `BrokenGame`.
    """
    with game.guard(BadPosition, IllegalMove):
        state, last, done = game.start(start), None, 0
        with suppress(BadPosition):  # the plain way says which move is wrong
            while game.file is None and done + _STRIDE < len(moves):
                state = end_of(state, moves[done : done + _STRIDE])
                done += _STRIDE
                give_way()
        for number, move in enumerate(moves[done:], done + 1):
            last, state = (state, move), _after(state, move, number)
    return Reached(state, last)


def after_opening(game: Game, start: str | None, moves: Sequence[str], past_draws: bool = False) -> State:
    """Where a match begins. It raises as `reach` does, and is slower, but its state shares the texts of `moves`."""
    with game.guard(BadPosition, IllegalMove):
        state = game.start(start)
        for number, move in enumerate(moves, 1):
            state = _after(state, move, number, past_draws)
    return state


def movers(game: Game, start: str | None, moves: Sequence[str]) -> list[int]:
    """The seat behind each move of a stored match. Raises `GameError`."""
    seats = []
    with game.guard(BadPosition, IllegalMove):
        state = game.start(start)
        for number, move in enumerate(moves, 1):
            seats.append(state.turn)
            state = _after(state, move, number)
    return seats


def _after(state: State, move: str, number: int, past_draws: bool = True) -> State:
    give_way()
    if not (is_legal(state, move) if past_draws else move in open_moves(state)):
        raise IllegalMove(f"move {number}: {state.illegal(move)}")
    return played(state, move)
