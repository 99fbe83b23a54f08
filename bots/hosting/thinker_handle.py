"""The host's end of a thinker process, in which `search`, `random` or a user's file thinks."""

import asyncio
import json
import random
import sys
import time
import traceback
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from ...games.catalog import added_sources
from ...games.text import decode_text
from ...games.user.dependencies import python_files, with_imports
from ...processes.child import OnOutput, python_command
from ...processes.stacks import read_stack
from ..bot_process import BotProcess
from ..spec import BotSpec
from ..translating.builds import Builds
from ..turn import Answer, Forfeit, Turn, Whereabouts
from . import thinker
from .faults import confirmed
from .messages import FORGET, STACK_SIGNAL, STOP, encode
from .reports import decode_report

_SILENCE_S = 10  # how long past its cutoff a built-in bot may say nothing, before it is taken to have hung
_STACK_S, _STACK_LINES = 1, 10_000


class ThinkerHandle(BotProcess):
    ready_s = 20
    stop_s = 0.25  # for code that a signal does not stop; a restart is quicker than a longer wait

    def __init__(self, spec: BotSpec, builds: Builds | None = None, on_output: OnOutput | None = None) -> None:
        super().__init__(spec, python_command(thinker.__name__, spec.text), None, on_output)
        self._builds = builds or Builds(spec)
        self._translated: set[str] = set()  # the names of the games whose builds its process was given
        self._searches_ahead = spec.ponder and not spec.chooses_own_moves  # any other is merely left running
        self._misfits: Sequence[str] = ()
        self._is_blameless = False  # whether its process has died where translated code may be the cause
        self._cutoff_s: float | None = None
        self._needed_s: float | None = None  # when another match needs the thinker
        self._timer: asyncio.Timeout | None = None  # ends the turn, once there is a move to play

    async def start(self) -> None:
        await self._builds.fetch()
        await self.prepare(fresh=True)
        if await self._builds.renew(self._misfits):
            await self.close()
            await self.prepare(fresh=True)

    async def prepare(self, fresh: bool) -> None:
        """One that does not start with its builds is tried once more without them."""
        try:
            await super().prepare(fresh)
        except Forfeit:
            if not self._translated:
                raise
            self._builds.give_up()
            await self.close()
            await super().prepare(fresh)

    @property
    def must_wait_for_its_turn(self) -> bool:
        return super().must_wait_for_its_turn and not self._is_blameless

    async def greet(self) -> None:
        builds = self._builds.encoded()
        self._translated, self._is_blameless = {_name_of(game) for game in builds}, False
        setup = {"games": added_sources(), "builds": builds, "weights": self._builds.learned.encoded()}
        self.child.write(json.dumps(setup | {"is_confined": self._is_confined}))

    async def new_match(self) -> None:
        self.child.last_output = ""
        self.child.write(FORGET)
        try:
            await self._latest_answer()
        except Forfeit as forfeit:
            forfeit.reason = "crashed"  # no move has been asked for, so the rules cannot be to blame
            raise

    async def interrupt(self) -> bool:
        self.child.write(STOP)
        while self._busy:
            await self._latest_answer()
        return True

    async def ponder(self, turn: Turn) -> None:
        """The search looks at every reply, and what it leaves in its table or its tree speeds up the next."""
        if self._searches_ahead and not self._is_pondering:
            self.child.resume()
            self.child.write(encode(replace(turn, soft_ms=None, hard_ms=None)))
            self._is_pondering = True

    async def _after_pondering(self, turn: Turn) -> Turn:
        """Stop it, on its own time. If it has failed meanwhile, the turn itself shows whether that matters."""
        started_s, self._busy, self._is_pondering = time.perf_counter(), True, False
        with suppress(Forfeit):
            await self.interrupt()
        if not self.ready:
            await self.prepare(fresh=False)
        return turn.after((time.perf_counter() - started_s) * 1000)

    async def play(self, turn: Turn) -> Answer:
        if self._is_pondering:
            turn = await self._after_pondering(turn)
        try:
            return await self._legal_answer(turn)
        except Forfeit as forfeit:
            if forfeit.reason == "aborted" and self.spec.kind == "file" and not self.spec.trust:
                raise await asyncio.to_thread(confirmed, forfeit, turn) from None
            raise

    async def _legal_answer(self, turn: Turn) -> Answer:
        answer = await self._best_in_time(turn)
        if answer is None and (turn.cutoff_ms if self._is_blameless else turn.fallback_ms) is not None:
            return Answer(random.choice(turn.legal))
        if answer is None:
            await self.prepare(fresh=True)
            self.child.resume()
            answer = await self._best_in_time(turn)
        if answer is None:
            raise Forfeit("crashed", "its process stopped answering")
        if answer.move not in turn.legal:
            raise self.illegal(answer.move, turn)
        return answer

    async def whereabouts(self) -> Whereabouts | None:
        """A confined process is frozen just now, so it meets the signal before it can read that it should stop."""
        spec, child, lines = self.spec, self._child, list[str]()
        if spec.path is None or child is None or not child.alive or sys.platform == "win32":
            return None
        child.lines.clear()
        child.send_signal(STACK_SIGNAL)
        child.resume()
        with suppress(EOFError, TimeoutError):
            async with asyncio.timeout(_STACK_S):
                while len(lines) < _STACK_LINES:
                    lines.append(await child.read())
        await self.close()
        return await asyncio.to_thread(_own_place, lines, spec.path, spec.root)

    def hurry(self, at_s: float | None) -> None:
        self._needed_s = at_s
        if self._timer is not None and not self._timer.expired():
            self._timer.reschedule(min((each for each in (at_s, self._cutoff_s) if each is not None), default=None))

    async def _best_in_time(self, turn: Turn) -> Answer | None:
        """The best move by the cutoff, or None if no move at all has come by the end of `_patience_s`.

        If the process dies while it searches a translated game, the game is left to Python, which shows a real fault.
        """
        self.child.write(encode(turn))
        self._busy = True
        self._cutoff_s = None if turn.cutoff_ms is None else asyncio.get_running_loop().time() + turn.cutoff_ms / 1000
        best = None
        try:
            async with asyncio.timeout(self._patience_s(turn)) as timer:
                while self._busy:
                    best = await self._latest_answer()
                    if self._timer is None:  # The cutoff holds only once there is a move to play.
                        self._timer = timer
                        self.hurry(self._needed_s)
        except TimeoutError:
            pass
        except Forfeit:
            if self.child.alive or _name_of(turn.game) not in self._translated:
                raise
            self._builds.give_up(_name_of(turn.game))
            self._is_blameless = True
            return None if turn.cutoff_ms is None else best
        finally:
            self._timer = None
            if self._busy and self._child is not None:
                self._child.write(STOP)
        return best

    def _patience_s(self, turn: Turn) -> float | None:
        """How long to wait for the first move. A user's bot keeps its own time, and is waited for however late."""
        if turn.fallback_ms is not None:
            return turn.fallback_ms / 1000
        if self.spec.kind == "file" or turn.cutoff_ms is None:
            return None
        return turn.cutoff_ms / 1000 + _SILENCE_S

    async def _latest_answer(self) -> Answer | None:
        """Each report outdates those before it, so a bot that yields without pause costs no time here."""
        line = await self.read()
        if self.child.lines:
            line = self.child.lines.pop()
            self.child.lines.clear()
        report = decode_report(line)
        self._busy = not report.done
        self._misfits = report.misfits
        if report.forfeit is not None:
            report.forfeit.log = self.last_words() + report.forfeit.log
            raise report.forfeit
        return report.answer


def _own_place(lines: list[str], path: Path, root: Path | None) -> Whereabouts | None:
    """The main thread is written last, and its frames are the ones that count."""
    del lines[: max((at for at, line in enumerate(lines) if not line), default=0)]
    texts = {each: decode_text(each.read_bytes()) for each in (python_files(root) if root else with_imports(path))}
    if not (own := [frame for frame in read_stack(lines, texts) if Path(frame.filename) in texts]):
        return None
    stack = "".join(["Where it was when its time ran out (most recent call last):\n", *traceback.format_list(own)])
    return Whereabouts(f"{Path(own[-1].filename).name}, line {own[-1].lineno}", stack)


def _name_of(game_id: str) -> str:
    return game_id.partition(",")[0]
