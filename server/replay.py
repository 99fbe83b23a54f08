"""Follows a line of moves, holding one state at a time. A line can be long, so do it in the background."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from ..games import Game, IllegalMove, State
from ..games.contract import is_legal, open_moves, played
from ..games.errors import BadPosition
from ..games.lines import end_of

_STRIDE = 200  # plies that compiled code takes in one call, during which no other thread runs


@dataclass(frozen=True)
class Reached:
    state: State
    last: tuple[State, str] | None  # the state before it, and the move from there


def reach(game: Game, start: str | None, moves: Sequence[str], in_match: bool = False) -> Reached:
    """Raises `BadPosition` for the start, `IllegalMove` and `BrokenGame`.

    Unless `in_match`, it goes on past a draw that nobody claimed, like a real game of chess.
    """
    with game.guard(BadPosition, IllegalMove):
        state, last, done = game.start(start), None, 0
        with suppress(BadPosition):  # the plain way says which move is wrong
            while game.file is None and not in_match and done + _STRIDE < len(moves):
                state = end_of(state, moves[done : done + _STRIDE])
                done += _STRIDE
        for number, move in enumerate(moves[done:], done + 1):
            if not (move in open_moves(state) if in_match else is_legal(state, move)):
                raise IllegalMove(f"move {number}: {state.illegal(move)}")
            last, state = (state, move), played(state, move)
    return Reached(state, last)


def movers(game: Game, start: str | None, moves: Sequence[str]) -> list[int]:
    """The seat behind each move of a stored match. Raises `GameError`."""
    seats = []
    with game.guard(BadPosition, IllegalMove):
        state = game.start(start)
        for move in moves:
            if not is_legal(state, move):
                raise state.illegal(move)
            seats.append(state.turn)
            state = played(state, move)
    return seats
