"""Asks a state for its moves and its result, and holds the answers to the contract of `State`."""

from __future__ import annotations

import dataclasses
import math
import numbers
from collections.abc import Collection

from .builtin import BuiltinState
from .errors import BreachOfContract
from .state import State

LONGEST_MOVE = 200  # characters


def open_moves(state: State) -> list[str]:
    """The legal moves, and none once the game is over. Raises `BreachOfContract`."""
    if isinstance(state, BuiltinState):
        return [] if state.is_over() else state.moves()
    moves: object = state.moves()
    if not isinstance(moves, list | tuple):
        kind = "None; is a `return` missing?" if moves is None else f"a {type(moves).__name__}"
        advice = "; use sorted(...)" if isinstance(moves, Collection) else "; use list(...)" if moves else ""
        raise BreachOfContract(f"moves() must return a list of texts, and it returned {kind}{advice}")
    for move in moves:
        if not isinstance(move, str):
            raise BreachOfContract(f"moves() must give texts, and it gave {move!r:.40}; use str(...)")
        if not (0 < len(move) <= LONGEST_MOVE and move.isprintable()):
            raise BreachOfContract(f"a move is 1 to {LONGEST_MOVE} printable characters, and moves() gave {move!r:.40}")
    if state.is_over():
        return []
    if type(state.turn) is not int or not 0 <= state.turn < state.players:
        raise BreachOfContract(f"turn is {state.turn!r:.40}, and the seats are 0 to {state.players - 1}")
    return list(moves)


def is_legal(state: State, move: str) -> bool:
    """Also where a rule has drawn the game, since an import may play on. Raises `BreachOfContract`."""
    return move in (state.moves() if isinstance(state, BuiltinState) or state.drawn() else open_moves(state))


def played(state: State, move: str) -> State:
    """Raises `BreachOfContract`."""
    after: object = state.play(move)
    if not isinstance(after, State):
        advice = "; is a `return` missing?" if after is None else ""
        raise BreachOfContract(f"play({move!r}) must return a new state, and it returned {after!r:.40}{advice}")
    if after.players != state.players:
        raise BreachOfContract(f"play({move!r}) changed players from {state.players} to {after.players!r:.40}")
    return after


def utilities_of(state: State) -> tuple[float, ...]:
    """Of a finished game, as plain numbers. Raises `BreachOfContract`."""
    given: list[object] = [state.utility(seat) for seat in range(state.players)]
    utilities = [plain_number(each) for each in given]
    finite = tuple(each for each in utilities if each is not None and math.isfinite(each))
    if len(finite) < len(given):
        raise BreachOfContract(f"utility() must give a finite number for each seat, and it gave {given!r:.80}")
    if state.zero_sum and abs(sum(finite)) > 1e-9 * max(1, *map(abs, finite)):
        raise BreachOfContract(
            f"zero_sum is true, but the utilities {list(finite)} do not add up to 0; "
            "give the loser minus what the winner gets, or set `zero_sum = False`"
        )
    return finite


def why_unhashable(state: State) -> str | None:
    if _is_hashable(state):
        return None
    for field in dataclasses.fields(state) if hasattr(state, "__dataclass_fields__") else ():  # type: ignore[arg-type]
        if not _is_hashable(value := getattr(state, field.name)):
            kind = "holds a list, set or dict" if isinstance(value, tuple) else f"is a {type(value).__name__}"
            return f"the state is not hashable, since `{field.name}` {kind}; use a tuple or a frozenset"
    return f"the state is not hashable; put @dataclass(frozen=True) above `class {type(state).__name__}`"


def _is_hashable(value: object) -> bool:
    try:
        hash(value)
    except TypeError:
        return False
    return True


def plain_number(value: object) -> float | None:
    """An int or a float that the wire can carry, from a bool, a fraction or one of numpy's too."""
    if not isinstance(value, numbers.Real):
        return None
    if isinstance(value, numbers.Integral) and abs(int(value)) < 1 << 53:
        return int(value)
    try:
        return float(value)
    except OverflowError:
        return None
