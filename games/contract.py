"""The one reader of a game. The referee, the checks, the searches and the playouts all ask their questions here.

Whose turn is it? Is a roll due? Which moves are there? Is the game over, and what is it worth? Is this the same
position as that one? Each answer is held to the contract of `State`, and a function raises `BreachOfContract` for one
that breaks it.

Where a roll is due, its outcomes count as the moves. Only `chances_of` tells that no seat may choose among them.
"""

import dataclasses
import math
import numbers
from collections.abc import Collection, Iterable, Mapping, Sequence
from types import MappingProxyType

from .errors import BreachOfContract
from .fast.builtin_state import BuiltinState
from .state import State, real_state, repetition_of
from .user.utility_scan import scanned_max_utility

LONGEST_MOVE = 200  # characters

_NO_CHANCES: Mapping[str, float] = MappingProxyType({})


def moves_and_end(state: State) -> tuple[Sequence[str], bool]:
    """The legal moves, and whether the game is over. A game that is `drawn` keeps its moves: an import may play on."""
    if isinstance(state, BuiltinState):
        return state.moves(), state.is_over()
    if chances := chances_of(state):
        return list(chances), False
    moves = _checked_moves(state.moves(), "moves()")
    if not moves:
        return moves, True
    if type(state).is_over is State.is_over:  # which would list the moves a second time
        return moves, bool(state.drawn())
    over = bool(state.is_over())
    if over and not state.drawn():
        return (), True
    return moves, over


def chances_of(state: State) -> Mapping[str, float]:
    """The weight of each outcome of the roll that is due. It is empty where a seat is to choose, and at the end."""
    if type(state).chances is State.chances or not state.has_chance:
        return _NO_CHANCES
    given: object = state.chances()
    if not (isinstance(given, dict) or isinstance(given, Mapping)):  # noqa: SIM101  # the first test is far quicker
        advice = "; return {} where no roll is due" if not given else ', such as {"heads": 1, "tails": 1}'
        raise BreachOfContract(f"chances() returned {given!r:.40}, but must return a dict of weights{advice}")
    if not given:
        return _NO_CHANCES
    _checked_moves(list(given), "chances()")
    weights, total = {}, 0.0
    for outcome, weight in given.items():
        number = plain_number(weight)
        if number is None or not number > 0:
            advice = "; leave out an outcome that cannot happen" if number == 0 else ""
            raise BreachOfContract(
                f"a weight is a positive number, and chances() gave {weight!r:.40} for {outcome!r}{advice}"
            )
        weights[outcome] = number
        total += number
    if total == math.inf:
        raise BreachOfContract("the weights of chances() must add up to a finite number")
    return weights


def open_moves(state: State) -> list[str]:
    """The legal moves, and none once the game is over."""
    moves, over = moves_and_end(state)
    if over:
        return []
    turn_of(state)
    return list(moves)


def is_over(state: State) -> bool:
    return moves_and_end(state)[1]


def is_legal(state: State, move: str) -> bool:
    """A move stays legal where a rule has drawn the game, since an imported match may play on."""
    return move in moves_and_end(state)[0]


def turn_of(state: State) -> int:
    """The seat to move. A finished game need not name one, and then it is seat 0."""
    turn = state.turn
    if type(turn) is int and 0 <= turn < state.players:
        return turn
    if is_over(state):
        return 0
    raise BreachOfContract(f"turn is {turn!r:.40}, but the turn must be a seat, from 0 to {state.players - 1}")


def played(state: State, move: str) -> State:
    after: object = state.play(move)
    if not isinstance(after, State):
        advice = "; is a `return` missing?" if after is None else ""
        raise BreachOfContract(f"play({move!r}) must return the new state, and it returned {after!r:.40}{advice}")
    if after.players != state.players:
        raise BreachOfContract(f"play({move!r}) changed players from {state.players} to {after.players!r:.40}")
    if type(after) is not type(state):
        _check_same_rules(state, after)
    return after


def _check_same_rules(state: State, after: State) -> None:
    """A game may have a class for each of its phases."""
    if after.has_chance != state.has_chance:
        lacking = type(state if after.has_chance else after).__name__
        raise BreachOfContract(f"in a game with chance, {lacking} must define chances() too; let it return {{}}")
    if repetition_of(after) != repetition_of(state):
        raise BreachOfContract(f"{type(state).__name__} and {type(after).__name__} must have the same `repetition`")


def utilities_of(state: State) -> tuple[float, ...]:
    """What a finished game is worth to each seat, as plain numbers."""
    given: list[object] = [state.utility(seat) for seat in range(state.players)]
    utilities = tuple([each for each in map(plain_number, given) if each is not None and math.isfinite(each)])
    if len(utilities) < len(given):
        raise BreachOfContract(f"utility() must give a finite number for each seat, and it gave {given!r:.80}")
    if (total := sum(utilities)) and state.zero_sum and abs(total) > 1e-9 * max(1, *map(abs, utilities)):
        raise BreachOfContract(
            f"zero_sum is true, but the utilities {list(utilities)} do not add up to 0; "
            "give the loser minus what the winner gets, or set `zero_sum = False`"
        )
    if max(utilities) > (greatest := _declared_max_utility(state)):
        raise BreachOfContract(
            f"max_utility is {greatest}, but utility() gave {max(utilities)}; raise it, or leave it out"
        )
    return utilities


def best_rival(values: Sequence[float], seat: int) -> float:
    """Return the highest of the other seats' values. A seat that plays alone is its own rival."""
    return max((*values[:seat], *values[seat + 1 :]), default=values[seat])


def max_utility_of(state: State) -> float:
    """Return the most that `utility` gives any seat, or infinity where nothing is known."""
    declared = _declared_max_utility(state)
    if declared < math.inf or isinstance(state, BuiltinState):
        return declared
    return scanned_max_utility(type(state))


def can_repeat(state: State) -> bool:
    """Return whether the game has a rule on repeated positions that the search knows of."""
    return isinstance(state, BuiltinState) and state.position().can_repeat


def depends_on_history(state: State) -> bool:
    """Return whether such a rule could give this position another value, had other moves led to it."""
    return state.depends_on_history() if isinstance(state, BuiltinState) else repetition_of(state) > 0


def plies_left(state: State) -> int:
    """Return the most plies that play can last, passes aside, or 0 if the game cannot tell."""
    return state.position().plies_left() if isinstance(state, BuiltinState) else 0


def clear_lead(state: State) -> float | None:
    """Return a score at which the leader should win, or None if the game names none."""
    return state.clear_lead if isinstance(state, BuiltinState) else None


def position_key(state: State, start: State) -> bytes:
    """Return bytes that are equal just for equal positions of the game that begins at `start`.

    A game may have a class for each of its phases, which `key` leaves out.
    """
    state = real_state(state)
    key: object = state.key()
    if not isinstance(key, bytes):
        raise BreachOfContract(f"key() must return bytes, and it returned {key!r:.40}; use .encode()")
    return key if type(state) is type(start) else f"{type(state).__qualname__}\0".encode() + key


def _checked_moves(moves: object, method: str) -> Sequence[str]:
    """A search asks at every node, so the moves are checked together, and one by one only to name a fault."""
    if isinstance(moves, (list, tuple)):
        try:
            joined = "".join(moves)
        except TypeError:
            raise BreachOfContract(_fault_in_moves(moves, method)) from None
        if (
            all(moves)
            and joined.isprintable()
            and (len(joined) <= LONGEST_MOVE or max(map(len, moves)) <= LONGEST_MOVE)
        ):
            return moves
    raise BreachOfContract(_fault_in_moves(moves, method))


def _fault_in_moves(moves: object, method: str) -> str:
    if not isinstance(moves, list | tuple):
        kind = "None; is a `return` missing?" if moves is None else f"a {type(moves).__name__}"
        advice = "; use list(...)" if isinstance(moves, Iterable) else ""
        if isinstance(moves, Collection):
            advice = "; use sorted(...)"
        return f"moves() must return a list of texts, and it returned {kind}{advice}"
    wrong = next(
        each for each in moves if not (isinstance(each, str) and 0 < len(each) <= LONGEST_MOVE and each.isprintable())
    )
    if not isinstance(wrong, str):
        return f"{method} must give texts, and it gave {wrong!r:.40}; use str(...)"
    return f"a move is 1 to {LONGEST_MOVE} printable characters, and {method} gave {wrong!r:.40}"


def _declared_max_utility(state: State) -> float:
    declared: object = state.max_utility
    number = plain_number(declared() if callable(declared) else declared)
    if number is None or math.isnan(number):
        raise BreachOfContract(f"max_utility must be a number, as in `max_utility = 1`, not {declared!r:.40}")
    return number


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
    """Return an int or a float that the wire can carry, from a bool, a fraction or one of numpy's too."""
    if type(value) is float or (type(value) is int and abs(value) < 1 << 53):
        return value
    if not isinstance(value, numbers.Real):
        return None
    if isinstance(value, numbers.Integral) and abs(int(value)) < 1 << 53:
        return int(value)
    try:
        return float(value)
    except OverflowError:
        return None
