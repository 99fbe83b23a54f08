"""Loads a user's bot, and runs its `choose`."""

import os
import sys
import time
from collections.abc import Callable, Generator, Sequence
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

from ... import bots
from ...games import BrokenGame, State
from ...games.catalog import fault_in_game
from ...games.state import list_moves
from ...games.text import decode_text
from ...games.user.tracebacks import explain, passed_through, run_source
from ..timing import UNTIMED_MS
from ..turn import Answer, Forfeit, Turn
from .submissions import Requirement

_LACKS = {
    None: "defines neither choose(state, clock) nor evaluate(state, seat)",
    "choose": "must define choose(state, clock); the built-in search is not allowed here",
    "evaluate": "must define evaluate(state, seat); a search of its own is not allowed here",
}


class MoveClock:
    """The `clock` that `choose` is given. Every time is in milliseconds."""

    def __init__(self, turn: Turn) -> None:
        self.increment_ms = turn.increment_ms
        self.moves_to_go = turn.moves_to_go
        self._started = time.perf_counter()
        self._budget_ms = UNTIMED_MS if turn.budget_ms is None else turn.budget_ms
        self._total_ms = self._budget_ms if turn.clocks_ms is None else turn.clocks_ms[turn.seat]

    def remaining_ms(self) -> float:
        """What is left of this move's budget. Time for the move's way to the server is already set aside."""
        return self._left(self._budget_ms)

    def total_ms(self) -> float:
        """What is left for the whole match; with a limit for each move, or no clock, this move's budget."""
        return self._left(self._total_ms)

    def _left(self, ms: float) -> float:
        return max(0.0, ms - (time.perf_counter() - self._started) * 1000)


class BotFunctions(NamedTuple):
    """What a user's file gives. A `choose` is used if there is one, and otherwise the built-in search."""

    choose: Callable[..., object] | None = None
    evaluate: Callable[[State, int], float] | None = None


def load_bot_file(path: Path, folder: Path | None, requires: Requirement | None = None) -> BotFunctions:
    """Run the file as a module, with its own folder on the import path. Raises `Forfeit`."""
    sys.path.insert(0, str(path.parent))
    if folder is not None:
        sys.path.append(str(folder))  # the file may be part of a package that lies there
    if requires == "choose":
        _hide_package(bots)
    try:
        source = decode_text(path.read_bytes())
        if folder is not None:
            os.chdir(folder)
        module = run_source(source, path, "plyhall_bot")
    except (Exception, SystemExit) as error:
        raise crash(error, path) from None
    usable = BotFunctions._fields if requires is None else (requires,)
    functions = {name: function for name in usable if callable(function := getattr(module, name, None))}
    if not functions:
        raise Forfeit("crashed", f"{path.name} {_LACKS[requires]}")
    return BotFunctions(**functions)


def _hide_package(package: ModuleType) -> None:
    """Make any later import from it fail. This stops a shortcut, and not a determined cheat."""
    for name in [*sys.modules]:
        if f"{name}.".startswith(f"{package.__name__}."):
            sys.modules[name] = None  # type: ignore[assignment]


def run_choose(choose: Callable[..., object], state: State, turn: Turn, offer: Callable[[Answer], None]) -> Answer:
    """A generator's moves are offered as they come, until it ends or its budget does."""
    clock = MoveClock(turn)
    chosen = choose(state, clock)
    if not isinstance(chosen, Generator):
        return _legal(chosen, turn.legal, "returned")
    best: Answer | None = None
    while best is None or clock.remaining_ms() > 0:
        try:
            answer = _legal(next(chosen), turn.legal, "yielded")
        except StopIteration as end:
            if end.value is not None or best is None:
                return _legal(end.value, turn.legal, "yielded nothing and returned")
            break
        if answer != best:
            best = answer
            offer(best)
    return best


def _legal(move: object, legal: Sequence[str], verb: str) -> Answer:
    if isinstance(move, str | int) and str(move) in legal:
        return Answer(str(move))
    raise Forfeit("illegal", f"it {verb} {move!r:.60}, and the legal moves were {list_moves(legal)}")


def fault_of_rules(error: BaseException, path: Path | None) -> BrokenGame | None:
    """The error as a fault of a user's game, unless the bot's own code was running and may have misused the rules."""
    return None if path is not None and passed_through(error, path) else fault_in_game(error)


def crash(error: BaseException, path: Path | None) -> Forfeit:
    """Say what went wrong in a bot, and on which of its author's lines."""
    return Forfeit("crashed", *explain(error, path))
