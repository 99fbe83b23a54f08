"""Follows a line of moves, holding one state at a time.

A line can be long, so the server does this in the background. It passes `between`, which is called between steps and
may rest. As in a real game of chess, a line goes on past a draw that nobody claimed.
Each function raises `BadPosition` for the start, `IllegalMove` for a move, and `BrokenGame`.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

from ...games import Game, IllegalMove, State
from ...games.contract import turn_of
from ...games.errors import BadPosition
from ...games.lines import end_of, states_along

_STRIDE = 200  # plies that compiled code takes in one call, during which no other thread runs


@dataclass(frozen=True)
class Reached:
    state: State
    last: tuple[State, str] | None  # the state before it, and the move from there


def states(game: Game, start: str | None, moves: Sequence[str], between: Callable[[], None]) -> Iterator[State]:
    """Yield the start, and the state after each move."""
    with game.guard(BadPosition, IllegalMove):
        first = game.start(start)
        yield first
        try:
            for state in states_along(first, moves):
                yield state
                between()
        except BadPosition as error:
            raise IllegalMove(str(error)) from None


def reach(game: Game, start: str | None, moves: Sequence[str], between: Callable[[], None]) -> Reached:
    """Find where the moves lead."""
    if game.file is None and len(moves) > _STRIDE:
        with suppress(BadPosition), game.guard(BadPosition):  # the slow way below says which move is wrong
            return _reach_by_strides(game.start(start), moves, between)
    along = states(game, start, moves, between)
    reached = Reached(next(along), None)
    for move, state in zip(moves, along, strict=True):
        reached = Reached(state, (reached.state, move))
    return reached


def _reach_by_strides(state: State, moves: Sequence[str], between: Callable[[], None]) -> Reached:
    *earlier, last = moves
    for done in range(0, len(earlier), _STRIDE):
        state = end_of(state, earlier[done : done + _STRIDE])
        between()
    return Reached(end_of(state, [last]), (state, last))


def movers(game: Game, start: str | None, moves: Sequence[str], between: Callable[[], None]) -> list[int]:
    """Find the seat behind each move."""
    with game.guard(BadPosition, IllegalMove):
        along = states(game, start, moves, between)
        return [turn_of(state) for ply, state in enumerate(along) if ply < len(moves)]
