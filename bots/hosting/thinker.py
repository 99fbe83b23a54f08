"""The process in which a `MoveChooser` thinks, so that its host stays free to talk, and can kill it."""

import _thread
import gc
import json
import random
import signal
import sys
import threading
import time
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING

from ...games import State, builtin_names, load_game
from ...games.catalog import add_sources
from ...games.contract import played
from ...processes.parent import Parent
from ...processes.sandbox.confinement import limit_behind
from ..learned import Learned
from ..spec import BotSpec, parse_bot
from ..turn import Answer, Forfeit, Turn
from ..user.loader import crash, fault_of_rules, load_bot_file, run_choose
from .messages import FORGET, STACK_SIGNAL, STOP, ThinkerReport, decode_turn, encode

if TYPE_CHECKING:
    from ..chooser import MoveChooser

_REMEMBERED_MATCHES = 64
_LOG_CHARACTERS = 4096


class Stopped(BaseException):
    """Raised inside a user's code when its time is up. `except Exception` does not catch it."""


class OwnChooser:
    """Stands in for a `MoveChooser` where a bot must do its own search, so that ours is never loaded."""

    def __init__(self, spec: BotSpec) -> None:
        assert spec.path is not None
        choose = load_bot_file(spec.path, spec.folder, "choose").choose
        assert choose is not None
        self._spec, self._choose = spec, choose

    def forget(self) -> None:
        pass

    def ponder(self, *_: object) -> None:
        pass

    def load_builds(self, _: Mapping[str, str]) -> list[str]:
        return []

    def line_searched(self) -> list[str]:
        return []

    def answer(self, state: State, turn: Turn, offer: Callable[[Answer], None], _: object) -> Answer:
        if self._spec.plays_at_random(turn.game):
            return Answer(random.choice(turn.legal))
        return run_choose(self._choose, state, turn, offer)


def _make_chooser(spec: BotSpec, weights: Mapping[str, str]) -> "MoveChooser | OwnChooser":
    if spec.requires == "choose":
        return OwnChooser(spec)
    from ..chooser import MoveChooser

    return Learned.decoded(weights).given_to(MoveChooser(spec))


class Thinker:
    def __init__(self, spec_text: str) -> None:
        self._must_stop = False
        self._interruptible = False
        self._states: dict[str, tuple[list[str], State]] = {}  # by match: the moves replayed, and where they lead
        signal.signal(signal.SIGINT, self._on_signal)
        self._host = Parent(self._on_line)
        if STACK_SIGNAL:
            self._host.answer_with_stack(STACK_SIGNAL)
        setup = json.loads(self._host.read())
        self._is_confined = setup["is_confined"]
        self._builds = setup["builds"]
        self._weights = setup["weights"]
        add_sources(setup["games"])
        self._spec = parse_bot(spec_text)

    def run(self) -> None:
        try:
            chooser = _make_chooser(self._spec, self._weights)
        except Forfeit as forfeit:
            return self._forfeit(forfeit, forfeit.__context__)
        except (MemoryError, OSError):
            return self._forfeit(Forfeit("crashed", f"there is not enough memory for hash={self._spec.hash}"))
        for name in builtin_names():
            load_game(name)  # now, and not while a clock runs
        misfits = chooser.load_builds(self._builds)
        gc.freeze()
        while True:
            order = self._host.read()
            if order == FORGET:
                chooser.forget()
                self._states.clear()
                self._host.write(encode(ThinkerReport(done=True, misfits=misfits)))
            elif order != STOP:
                self._play(chooser, decode_turn(order))

    def _play(self, chooser: "MoveChooser | OwnChooser", turn: Turn) -> None:
        started_s = time.perf_counter()
        try:
            try:
                # The search looks for a stop only between calls to a user's code, and one call may take long.
                self._interruptible = self._spec.kind == "file" or load_game(turn.game).file is not None
                state = self._state(turn)
                turn = turn.after((time.perf_counter() - started_s) * 1000)
                answer = None
                if turn.ponder:
                    chooser.ponder(state, turn, lambda _: self._must_stop)
                else:
                    answer = chooser.answer(state, turn, self._report, lambda _: self._must_stop)
            finally:
                self._interruptible = False
        except Stopped:
            self._report(done=True)
        except Forfeit as forfeit:
            self._forfeit(forfeit)
        except BaseException as error:
            self._forfeit(self._blame(error, turn, chooser.line_searched()), error)
        else:
            self._report(answer, done=True)

    def _blame(self, error: BaseException, turn: Turn, line: list[str]) -> Forfeit:
        path, game = self._spec.path, load_game(turn.game)
        if fault := fault_of_rules(error, path):
            return Forfeit("aborted", str(fault), fault.traceback, line)
        if path is None and game.file is not None:  # the search could not use what the rules gave it
            return Forfeit("aborted", f"the rules of {game.name} failed: {crash(error, game.path)}")
        return crash(error, path)

    def _state(self, turn: Turn) -> State:
        """Replaying a long match from its start would cost more than a short turn has, so each step is kept."""
        known = self._states.pop(turn.match, None)
        if known is None or turn.moves[: len(known[0])] != known[0]:  # as after a takeback
            known = [], load_game(turn.game).start(turn.start)
        moves, state = self._states[turn.match] = known  # at the end, so that the first is the one used longest ago
        if len(self._states) > _REMEMBERED_MATCHES:
            del self._states[next(iter(self._states))]
        for move in turn.moves[len(moves) :]:
            if self._must_stop:
                raise Stopped
            moves, state = self._states[turn.match] = [*moves, move], played(state, move)
        return state

    def _on_line(self, line: str) -> None:
        """Runs in another thread. The host gives no new order until the last is done, so a stop is for the latest."""
        self._must_stop = line == STOP
        if self._must_stop:
            if sys.platform == "win32":
                _thread.interrupt_main()
            else:
                signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGINT)  # also ends a sleep()

    def _on_signal(self, *_: object) -> None:
        if self._interruptible and self._must_stop:
            self._interruptible = False
            raise Stopped

    def _forfeit(self, forfeit: Forfeit, cause: BaseException | None = None) -> None:
        if self._is_confined and cause and (limit := limit_behind(cause, self._spec.memory_limit_mib)):
            forfeit.detail += f"; {limit}"
        forfeit.log = forfeit.log[-_LOG_CHARACTERS:]
        self._host.write(encode(ThinkerReport(done=True, forfeit=forfeit)))

    def _report(self, answer: Answer | None = None, done: bool = False) -> None:
        self._host.write(encode(ThinkerReport(done, answer)))


if __name__ == "__main__":
    Thinker(sys.argv[1]).run()
