"""The checks that every game must pass, run along random playouts. Each fault is told in its author's terms."""

import math
import random
import sys
import time
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from ..contract import chances_of, open_moves, plain_number, played, position_key, utilities_of, why_unhashable
from ..errors import BreachOfContract, GameError
from ..fast.builtin_state import BuiltinState
from ..keys import fields_text
from ..lines import History
from ..random_play import random_move
from ..state import RepeatedState, State, has_own_text, list_moves, repetition_of
from ..user.tracebacks import explain
from ..view import describe
from ..view.layout import lay_out, stack_on

LONGEST_PLAYOUT = 10_000
_ASKINGS = 3
_REPETITION = "write `repetition = 3` in the class, with no annotation"
_RULE_TO_END = "give drawn() a rule that ends it"


class Inspection:
    def __init__(self, start: State, seed: int = 0) -> None:
        self.lines: list[list[str]] = []  # those that were played to the end with no fault
        self.results: set[tuple[float, ...]] = set()
        self._start = start
        self._rng = random.Random(seed)
        self._meanings: dict[bytes, object] = {}
        self._movers: set[int] = set()

    def run(self, playouts: int, most_s: float = math.inf) -> list[str]:
        """Return what is wrong with the game: the faults of the first faulty position, each with any traceback."""
        deadline_s = time.monotonic() + most_s
        while len(self.lines) < playouts and (not self.lines or time.monotonic() < deadline_s):
            line: list[str] = []
            try:
                faults = self._play_out(line)
            except BreachOfContract as breach:
                faults = [str(breach)]
            except (Exception, SystemExit) as error:
                file = getattr(sys.modules.get(type(self._start).__module__), "__file__", None)
                faults = ["\n".join(explain(error, Path(file) if file else None)).rstrip()]
            if len(line) == LONGEST_PLAYOUT:
                if not self._movers:
                    return [f"{LONGEST_PLAYOUT:,} rolls followed each other; chances() must return {{}} after a roll"]
                advice = _RULE_TO_END if repetition_of(self._start) else f"{_REPETITION}, or {_RULE_TO_END}"
                return [f"random play had not ended after {LONGEST_PLAYOUT:,} moves; {advice}"]
            if faults:
                where = f"after {list_moves(line, 300)}" if line else "at the start"
                return [f"{where}: {each}" for each in faults]
            self.lines.append(line)
        if not any(self.lines):
            return ["at the start: moves() is empty, so the game is over before it begins"]
        if not self._movers:
            return ["no seat ever has a choice; chances() must return {} once the roll has been made"]
        if self._start.players > 1 and len(self._movers) == 1 and max(map(len, self.lines)) > 1:
            return [f"only seat {min(self._movers)} ever moves; play() must set `turn`, or else say `players = 1`"]
        return []

    def _play_out(self, line: list[str]) -> list[str]:
        state, keys, history = self._start, [], History.beginning_at(self._start)
        while len(line) < LONGEST_PLAYOUT:
            before = _snapshot(state)
            moves = open_moves(state)
            faults = list(_state_faults(state, moves)) or list(self._key_faults(state, moves))
            if not faults and _snapshot(state) != before:
                faults.append("looking at the state changed it; only play() may give anything new")
            keys.append(state.key())
            if faults or not moves:
                return faults or list(self._history_faults(line, keys))
            if not chances_of(state):
                self._movers.add(state.turn)
            move = random_move(state, moves, self._rng)
            if faults := list(_move_faults(state, move)):
                return faults
            history, state = history.adding(played(state, move))
            line.append(move)
            if isinstance(state, RepeatedState):
                return list(self._history_faults(line, [*keys, state.key()]))
        return []

    def _key_faults(self, state: State, moves: list[str]) -> Iterator[str]:
        key = position_key(state, self._start)
        if key != position_key(state, self._start):
            yield "key() gives different bytes each time that it is called"
        meaning: object = (state.turn, frozenset(moves), dict(chances_of(state)))
        if not moves:
            meaning = utilities_of(state)
            self.results.add(meaning)
        # A built-in game's key leaves out the history on which a draw by rule depends.
        drawn_by_history = isinstance(state, BuiltinState) and state.drawn()
        if not drawn_by_history and self._meanings.setdefault(key, meaning) != meaning:
            yield "key() is the same as that of a position with other moves, chances, seat to move or result"

    def _history_faults(self, line: list[str], keys: list[bytes]) -> Iterator[str]:
        """Finds what is kept outside the state: in a global, a class attribute, or the random generator."""
        state = self._start
        for ply, key in enumerate(keys):
            moves, goes_on = open_moves(state), ply < len(line)
            if state.key() != key or (goes_on and moves.count(line[ply]) != 1):
                yield "the same moves, played again, led elsewhere; keep all that changes in the state's own fields"
                return
            if goes_on:
                state = played(state, line[ply])


def _snapshot(state: State) -> object:
    return state.key() if isinstance(state, BuiltinState) else fields_text(state)


def _state_faults(state: State, moves: list[str]) -> Iterator[str]:
    if why := why_unhashable(state):
        yield why
    if len(set(moves)) < len(moves):
        yield f"moves() gives the same move twice: {next(move for move in moves if moves.count(move) > 1)!r}"
    yield from _chance_faults(state)
    yield from _view_faults(state)
    state.diagram()
    state.ending()
    if not moves:
        return
    for seat in range(state.players):
        state.can_win(seat)
        estimate = state.evaluate(seat)
        if (number := plain_number(estimate)) is None or math.isnan(number):
            yield f"evaluate({seat}) must return a number, and it returned {estimate!r:.40}"
            break
    yield from _text_faults(state)


def _view_faults(state: State) -> Iterator[str]:
    describe(state)
    view = state.view()
    for name, place in lay_out(view).by_name().items() if view else ():
        for piece in stack_on(place):
            if (seat := piece["seat"]) not in (None, *range(state.players)):
                yield f"view() has {seat} on {name}, which is no seat; use None for empty, or a Pile for a count"
                return


def _chance_faults(state: State) -> Iterator[str]:
    if not state.has_chance and isinstance(state.chances, Mapping):
        yield "chances must be a plain method, as in `def chances(self):`"
    first, *later = ([*chances_of(state).items()] for _ in range(_ASKINGS))
    if any(each != first for each in later):
        yield "chances() gives another answer each time that it is called; list every outcome, and let the server roll"


def _move_faults(state: State, move: str) -> Iterator[str]:
    before = (_snapshot(state), open_moves(state))
    after = played(state, move)
    if (_snapshot(state), open_moves(state)) != before:
        yield f"play({move!r}) changed the state that it was called on; return a new one, with dataclasses.replace"
    elif _snapshot(again := state.play(move)) != _snapshot(after):
        yield f"play({move!r}) gave two different states; chance belongs in chances() or a `seed` option"
    elif again.key() != after.key():
        yield f"key() differs between two equal states, both reached by {move!r}; build it from the fields alone"
    elif not chances_of(state):
        for spelling in {move, state.format_move(move)}:
            with suppress(GameError):
                if state.parse_move(spelling) == move:
                    continue
            yield f"parse_move({spelling!r}) does not give {move!r}"


def _text_faults(state: State) -> Iterator[str]:
    try:
        text = state.to_text()
    except NotImplementedError:
        return
    if not isinstance(state, BuiltinState) and not has_own_text(state):
        return
    if state.from_text(text).key() != state.key():
        yield f"from_text({text!r}) is not the state that to_text() described"
