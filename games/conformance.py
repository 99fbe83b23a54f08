"""The checks that every game must pass, run along random playouts."""

from __future__ import annotations

import math
import random
from collections.abc import Iterator
from contextlib import suppress

from .builtin import BuiltinState
from .errors import GameError
from .position import ESTIMATE_LIMIT, MoveList, Outlook, Position, legal_moves
from .state import State

LONGEST_PLAYOUT = 10_000


def check_game(start: State, playouts: int = 50, seed: int = 0) -> list[str]:
    """What is wrong with the game that begins at `start`: the faults of the first faulty position."""
    chance = random.Random(seed)
    meanings: dict[bytes, tuple[int, frozenset[str]]] = {}
    for _ in range(playouts):
        state = start
        line: list[str] = []
        while True:
            faults = [*_state_faults(state, chance), *_key_faults(state, meanings)]
            if isinstance(state, BuiltinState):
                faults += _position_faults(state.position())
            if len(line) == LONGEST_PLAYOUT:
                return [f"random play had not ended after {LONGEST_PLAYOUT:,} moves"]
            if faults:
                place = f"after {' '.join(line)}" if line else "at the start"
                return [f"{place}: {fault}" for fault in faults]
            if state.is_over():
                break
            line.append(chance.choice(state.moves()))
            state = state.play(line[-1])
    return []


def _state_faults(state: State, chance: random.Random) -> Iterator[str]:
    try:
        hash(state)
    except TypeError as error:
        yield f"the state is not hashable ({error}); use a frozen dataclass with tuples, not lists"
    moves = list(state.moves())
    if not all(isinstance(move, str) and move for move in moves):
        yield "moves() must give non-empty strings"
    elif len(set(moves)) < len(moves):
        yield "moves() gives the same move twice"
    elif state.is_over():
        yield from _result_faults(state)
    elif state.turn not in range(state.players):
        yield f"turn is {state.turn!r}, and the seats are 0 to {state.players - 1}"
    else:
        yield from _move_faults(state, chance.choice(moves))
        yield from _text_faults(state)
        yield from _view_faults(state)


def _result_faults(state: State) -> Iterator[str]:
    utilities = [state.utility(seat) for seat in range(state.players)]
    if not all(isinstance(each, int | float) and math.isfinite(each) for each in utilities):
        yield f"utility() must give a finite number for each seat, and gave {utilities}"
    elif state.zero_sum and not math.isclose(sum(utilities), 0, abs_tol=1e-9):
        yield f"zero_sum is true, but the utilities {utilities} do not add up to 0"


def _move_faults(state: State, move: str) -> Iterator[str]:
    before = (state.key(), list(state.moves()))
    after = state.play(move)
    if (state.key(), list(state.moves())) != before:
        yield f"play({move!r}) changed the state that it was called on"
    elif state.play(move).key() != after.key():
        yield f"play({move!r}) gave two different states"
    else:
        for spelling in (move, state.format_move(move)):
            with suppress(GameError):
                if state.parse_move(spelling) == move:
                    continue
            yield f"parse_move({spelling!r}) does not give {move!r}"


def _text_faults(state: State) -> Iterator[str]:
    try:
        text = state.to_text()
    except NotImplementedError:
        return
    if state.from_text(text).key() != state.key():
        yield f"from_text({text!r}) is not the state that to_text() described"


def _view_faults(state: State) -> Iterator[str]:
    view = state.view()
    if view is None:
        return
    widths = {len(row) for row in view.board}
    if len(widths) != 1 or not 0 < min(widths) <= 25:
        yield "view(): the board's rows must be equally long, with 1 to 25 cells"
        return
    places = {view.name(row, column) for row in range(len(view.board)) for column in range(min(widths))}
    named = {*view.marks, *(place for move in state.moves() for place in view.touches.get(move, ()))}
    if strays := named - places - view.edges.keys():
        yield f"view() names places that are not on its board: {' '.join(sorted(strays))}"


def _key_faults(state: State, meanings: dict[bytes, tuple[int, frozenset[str]]]) -> Iterator[str]:
    meaning = (state.turn, frozenset(state.moves()))
    if meanings.setdefault(state.key(), meaning) != meaning:
        yield "key() is the same as that of a position with other moves or another seat to move"


def _position_faults(position: Position) -> Iterator[str]:
    legal = legal_moves(position)
    out = MoveList(position.most_moves)
    if position.finished() != (not legal or position.drawn()):
        yield "finished() disagrees with generate() and drawn()"
    if position.count_moves(out) != len(legal):
        yield "count_moves() disagrees with generate()"
    if position.finished():
        return
    before = _snapshot(position)
    if _snapshot(position.copy()) != before:
        yield "copy() differs from its original"
    for text, move in legal.items():
        foreseen = position.key_after(move) if position.has_key_after else None
        position.push(move)
        if foreseen not in (None, position.key()):
            yield f"key_after() is wrong for {text}"
        position.pop()
        if _snapshot(position) != before:
            yield f"pop() does not undo {text}"
            return
    if position.has_null_move and position.may_skip():
        position.push_skip()
        position.pop_skip()
        if _snapshot(position) != before:
            yield "pop_skip() does not undo push_skip()"
    yield from _knowledge_faults(position, set(legal.values()), out)


def _knowledge_faults(position: Position, legal: set[int], out: MoveList) -> Iterator[str]:
    if abs(position.evaluate()) > ESTIMATE_LIMIT:
        yield "evaluate() is past the limit for estimates"
    position.candidates(out)
    if not out.count or not legal.issuperset(out.to_list()):
        yield "candidates() must give legal moves, and at least one"
    if position.has_noise and not position.threatened():
        position.noisy(out)
        if not legal.issuperset(out.to_list()):
            yield "noisy() gives an illegal move"
    if position.has_symmetry and any(position.from_canonical(position.to_canonical(m)) != m for m in legal):
        yield "from_canonical() does not undo to_canonical()"
    if position.has_outlook:
        outlook = Outlook()
        position.foresee(outlook)
        if outlook.worst > outlook.best:
            yield "foresee() puts the worst above the best"


def _snapshot(position: Position) -> tuple[object, ...]:
    out = MoveList(position.most_moves)
    position.generate(out)
    return position.turn, position.key(), position.evaluate(), out.to_list()
