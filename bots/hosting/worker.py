"""The process in which a `MoveChooser` thinks, so that its host stays free to talk, and can kill it.

Orders come on standard input and reports leave on standard output, a line of JSON each:

    {"games": {...}}  comes first: the source of each user's game by its path, since the file may have changed
    {"turn": {...}}   any number of {"move", "info"}, then one with "done", and "forfeit" if it failed
    {"stop": true}    ends the present turn early
    {"forget": true}  {"done"}, which also says that the worker has started

It exits when its input closes, so it cannot outlive its host.
"""

from __future__ import annotations

import _thread
import gc
import json
import os
import queue
import signal
import sys
import threading
import time
from typing import Any, BinaryIO

from ...games import State, builtin_names, load_game
from ...games.catalog import add_sources, fault_in_game
from ...games.contract import played
from ...games.user.tracebacks import passed_through
from ..chooser import MoveChooser
from ..spec import parse_bot
from ..turn import Forfeit, Turn
from ..user.loader import crash

_REMEMBERED_MATCHES = 64


class Stopped(BaseException):
    """Raised inside a user's code when its time is up. `except Exception` does not catch it."""


class Worker:
    def __init__(self, spec_text: str) -> None:
        # Keep the pipes for ourselves: a bot's print() goes to standard error, and its input() finds nothing.
        orders = os.fdopen(os.dup(0), "rb")
        self._reports = os.dup(1)
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        add_sources(json.loads(orders.readline() or os._exit(0))["games"])
        self._spec = parse_bot(spec_text)
        self._orders: queue.SimpleQueue[dict[str, Any]] = queue.SimpleQueue()
        self._received = self._begun = self._stopped = 0  # counts of orders
        self._interruptible = False
        self._states: dict[str, tuple[int, State]] = {}
        signal.signal(signal.SIGINT, self._on_signal)
        threading.Thread(target=self._read, args=[orders], daemon=True).start()

    def run(self) -> None:
        try:
            chooser = MoveChooser(self._spec)
        except Forfeit as forfeit:
            return self._forfeit(forfeit)
        except (MemoryError, OSError):
            return self._forfeit(Forfeit("crashed", f"there is not enough memory for hash={self._spec.hash}"))
        for name in builtin_names():
            load_game(name)  # now, and not while a clock runs
        gc.freeze()
        while True:
            order = self._orders.get()
            self._begun += 1
            if "turn" in order:
                self._play(chooser, Turn(**order["turn"]))
            else:
                chooser.forget()
                self._states.clear()
                self._report(done=True)

    def _play(self, chooser: MoveChooser, turn: Turn) -> None:
        started_s = time.perf_counter()
        try:
            try:
                # The search looks for a stop only between calls to a user's code, and one call may take long.
                self._interruptible = self._spec.kind == "file" or load_game(turn.game).file is not None
                state = self._state(turn)
                turn = turn.after((time.perf_counter() - started_s) * 1000)
                answer = chooser.answer(state, turn, lambda better: self._report(**vars(better)), self._is_stopped)
            finally:
                self._interruptible = False
        except Stopped:
            self._report(done=True)
        except Forfeit as forfeit:
            self._forfeit(forfeit)
        except BaseException as error:
            self._forfeit(self._blame(error, turn))
        else:
            self._report(done=True, **vars(answer))

    def _blame(self, error: BaseException, turn: Turn) -> Forfeit:
        """If the bot's own code was running, it may have misused the rules, so the fault is the bot's."""
        path = self._spec.path
        if path is None or not passed_through(error, path):
            if fault := fault_in_game(error):
                return Forfeit("aborted", str(fault), fault.traceback)
            game = load_game(turn.game)
            if path is None and game.file is not None:  # the search could not use what the rules gave it
                return Forfeit("aborted", f"the rules of {game.name} failed: {crash(error, game.path)}")
        return crash(error, path)

    def _state(self, turn: Turn) -> State:
        """Replaying a long match from its start would cost more than a short turn has, so each step is kept."""
        known = self._states.pop(turn.match, None)
        ply, state = self._states[turn.match] = known or (0, load_game(turn.game).start(turn.start))
        if len(self._states) > _REMEMBERED_MATCHES:
            del self._states[next(iter(self._states))]
        for move in turn.moves[ply:]:
            if self._is_stopped():
                raise Stopped
            ply, state = self._states[turn.match] = ply + 1, played(state, move)
        return state

    def _is_stopped(self, _nodes: int = 0) -> bool:
        return self._stopped == self._begun

    def _on_signal(self, *_: object) -> None:
        if self._interruptible and self._is_stopped():
            self._interruptible = False
            raise Stopped

    def _read(self, orders: BinaryIO) -> None:
        for line in orders:
            order = json.loads(line)
            if "stop" not in order:
                self._received += 1
                self._orders.put(order)
                continue
            self._stopped = self._received
            if sys.platform == "win32":
                _thread.interrupt_main()
            else:
                signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGINT)  # also ends a sleep()
        os._exit(0)

    def _forfeit(self, forfeit: Forfeit) -> None:
        self._report(done=True, forfeit=forfeit.reason, detail=str(forfeit), log=forfeit.log[-4096:])

    def _report(self, **fields: object) -> None:
        line = json.dumps(fields).encode() + b"\n"
        while line:
            line = line[os.write(self._reports, line) :]


if __name__ == "__main__":
    Worker(sys.argv[1]).run()
