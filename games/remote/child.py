"""The program of a rules process. It loads one user's file, and answers questions about the states of its games."""

import faulthandler
import importlib
import json
import os
import signal
import sys
import time
from collections import OrderedDict
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NoReturn

from ...processes.parent import Parent
from ..catalog import add_source, load_game
from ..contract import chances_of, moves_and_end, played, position_key, turn_of, utilities_of
from ..errors import BadPosition, GameError, IllegalMove, RulesStopped
from ..game import Game
from ..lines import states_along
from ..state import State, repetition_of
from ..user.source import Source
from ..user.tracebacks import explain
from ..view import describe
from . import messages
from .messages import sendable

Route = tuple[str, str | None, list[str]]

_KEPT_STATES = 4096
_PROGRESS_S = 0.02
_TEXT_METHODS = ("format_move", "to_text", "__str__")
# The errors that are answers to a question, and not faults in the rules.
_EXPECTED: dict[str, tuple[type[GameError], ...]] = {
    "parse_move": (IllegalMove,),
    "read_position": (BadPosition,),
    "keys": (BadPosition,),
}

_encode = json.JSONEncoder(ensure_ascii=False, check_circular=False, separators=(",", ":")).encode


class Answerer:
    def __init__(self, source: Source, write: Callable[[str], None]) -> None:
        """Raises `GameError`."""
        self._file = add_source(source)
        self._write = write
        self._states: OrderedDict[str, tuple[Game, State]] = OrderedDict()  # by token, the least recently used first
        self._progress_due_s = 0.0

    def answer_batch(self, batch: list[Any]) -> None:
        for number, request in enumerate(batch, 1):
            began_s = time.monotonic()
            self._progress_due_s = began_s + _PROGRESS_S
            try:
                self._write(self._answer(*request))
            except GameError as error:
                self._write(_error_line(error, self._file.source))
            if time.monotonic() - began_s > messages.SLOW_S / 2 and number < len(batch):
                return self._write(messages.REST_DROPPED)

    def _answer(self, question: str, arguments: list[Any], token: str, route: Route | None) -> str:
        if question == "defaults":
            return messages.ANSWER + _encode(self._file.defaults)
        if token in self._states:
            self._states.move_to_end(token)
            game, state = self._states[token]
        elif route is None:
            return messages.FORGOTTEN
        else:
            game, state = self._follow(*route)
            self._keep(token, game, state)
        try:
            line = messages.ANSWER + _encode(self._ask(game, state, question, arguments))
            line.encode()  # so that what cannot be sent fails here, as the game's fault
        except _EXPECTED.get(question, ()):
            raise
        except BaseException as error:
            if isinstance(error, MemoryError):
                _limit_memory(None)  # or it might not be enough to describe the error
            raise game.fault_from(error) from error
        return line

    def _follow(self, identity: str, layout: str | None, moves: list[str]) -> tuple[Game, State]:
        game = load_game(identity)
        with game.guard(BadPosition):
            state = game.start(layout)
            for move in moves:
                self._note_progress()
                state = played(state, move)
        self._note_progress()
        return game, state

    def _keep(self, token: str, game: Game, state: State) -> None:
        self._states[token] = game, state
        if len(self._states) > _KEPT_STATES:
            self._states.popitem(last=False)

    def _note_progress(self) -> None:
        if time.monotonic() > self._progress_due_s:
            self._write(messages.PROGRESS)
            self._progress_due_s = time.monotonic() + _PROGRESS_S

    def _ask(self, game: Game, state: State, question: str, arguments: list[Any]) -> object:
        """asking.py has the type of each answer."""
        match question, *arguments:
            case "play", move, token:
                after = played(state, move)
                self._keep(token, game, after)
                return _facts(after, game)
            case ("facts",):
                return _facts(state, game)
            case ("traits",):
                return _traits(state)
            case ("can_win",):
                return [bool(state.can_win(seat)) for seat in range(state.players)]
            case ("view",):
                return describe(state)
            case "view", move:
                return describe(played(state, move), (state, move))
            case ("key",):
                return position_key(state, game.initial).hex()
            case "keys", _:
                return self._keys(game, state, arguments[0])
            case "read_position", text:
                setup = game.read_position(text)
                return setup.start, setup.moves
            case "measure", module, function:
                return getattr(importlib.import_module(module), function)(state)
        answer = getattr(state, question)(*arguments)
        return str(answer) if question in _TEXT_METHODS else answer

    def _keys(self, game: Game, start: State, moves: list[str]) -> list[str]:
        keys = [position_key(start, game.initial).hex()]
        for state in states_along(start, moves):
            self._note_progress()
            keys.append(position_key(state, game.initial).hex())
        return keys


def _facts(state: State, game: Game) -> tuple[object, ...]:
    """The fields of `asking.Facts`."""
    moves, over = moves_and_end(state)
    names = None
    if type(state).seat_name is not State.seat_name:
        names = [sendable(state.seat_name(seat)) for seat in range(state.players)]
    key = position_key(state, game.initial).hex() if game.counts_repetitions else None
    if not over:
        chances = dict(chances_of(state))
        return turn_of(state), () if chances else moves, chances, names, None, "", key
    return turn_of(state), moves, {}, names, utilities_of(state), sendable(state.ending() or ""), key


def _traits(start: State) -> tuple[object, ...]:
    """The fields of `asking.Traits`."""
    cooperative, opening_plies = getattr(start, "cooperative", None), getattr(start, "opening_plies", None)
    return (
        start.players,
        bool(start.zero_sum),
        start.has_chance,
        repetition_of(start),
        None if cooperative is None else bool(cooperative),
        int(opening_plies) if isinstance(opening_plies, int) else None,
    )


def _error_line(error: GameError, source: Source) -> str:
    cause = error.__context__
    if not isinstance(cause, MemoryError):
        return messages.error_line(error)
    _limit_memory(None)
    message = f"{error}; they may use at most {messages.MEMORY_MIB} MiB of memory"
    return messages.error_line(RulesStopped(message, explain(cause, source.path)[1]), messages.LAST_ERROR)


def _limit_memory(most_mib: int | None) -> None:
    """Past this limit the rules get a `MemoryError`, which tells the line. The sandbox's own limit only kills."""
    if sys.platform == "linux":
        import resource

        hard = resource.getrlimit(resource.RLIMIT_DATA)[1]
        with suppress(ValueError):  # the limit is lower already
            resource.setrlimit(resource.RLIMIT_DATA, (hard if most_mib is None else most_mib << 20, hard))


def send_the_stack_when_dying() -> None:
    """On a crash, on `os._exit`, and on the SIGABRT that ends a hang. It works in the midst of C code too."""
    output, leave = os.dup(1), os._exit

    def leave_with_stack(status: int) -> NoReturn:
        with suppress(OSError):
            faulthandler.dump_traceback(output, all_threads=False)
        leave(status)

    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    faulthandler.enable(output, all_threads=False)
    os._exit = leave_with_stack


def main() -> None:
    signal.signal(signal.SIGTERM, signal.SIG_IGN)  # A service manager sends it to all, and the parent then stops this.
    send_the_stack_when_dying()
    parent = Parent()
    source = Source.from_fields(json.loads(parent.read()))
    _limit_memory(messages.MEMORY_MIB)
    try:
        answerer = Answerer(source, parent.write)
    except GameError as error:
        return parent.write(_error_line(error, source))
    parent.write(messages.ANSWER)
    while True:
        answerer.answer_batch(json.loads(parent.read()))


if __name__ == "__main__":
    main()
