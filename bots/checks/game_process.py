"""Checks a user's game in a confined process, which runs this module, and stops it if one call to the rules hangs."""

import asyncio
import json
import sys
import threading
import time
import traceback
from dataclasses import asdict, replace
from pathlib import Path
from types import FrameType

from ...games import BrokenGame, Game, UnknownGame, add_game
from ...games.remote import messages
from ...games.remote.child import send_the_stack_when_dying
from ...games.remote.pool import CALL_S, LOAD_S
from ...games.remote.process import RulesProcess
from ...games.user.source import Source
from ...processes.parent import Parent
from ...processes.sandbox import Confinement, why_unavailable
from ..translating.order import Order
from .game import check_rules
from .result import CheckResult
from .translation import check_translation

_LOOK_S = 0.25


def check_confined(spec: str, path: Path, move_ms: int) -> CheckResult:
    """Check the game that `add_game(spec)` would load from `path`. Raises `UnknownGame`."""
    source = Source.read(path)
    result = _check_rules(source, spec, move_ms)
    if result.game is None or (speed := result.speed) is None:
        return result
    confinement = None if why_unavailable() else Confinement(source.readable)
    found = asyncio.run(check_translation(Order(source, result.game), confinement, speed.line, speed.move_ms))
    if found.depth is not None:
        speed = replace(speed, depth=found.depth, proved=found.proved)
    notes = [found.note(), *(speed.notes_for_python() if found.obstacle else speed.notes_if_translated())]
    return replace(result, notes=[*result.notes, *notes], speed=speed, translation=found)


def _check_rules(source: Source, spec: str, move_ms: int) -> CheckResult:
    from pydantic import TypeAdapter, ValidationError  # the child has no need of it

    path, process = source.path, RulesProcess(source, __name__)
    try:
        process.send(json.dumps([spec, str(path), move_ms]))
        line = _last_line(process)
        if line[0] == messages.ERROR:
            raise UnknownGame(line[1:])
        return TypeAdapter(CheckResult).validate_json(line[1:])
    except EOFError:
        summary, trace = process.explain_end()
        return CheckResult("game", None, [f"the rules of {path.stem} failed: {summary}\n{trace}".rstrip()])
    except ValidationError:
        return CheckResult("game", None, [f"the rules of {path.stem} wrote to a stream that is not theirs"])
    finally:
        process.close()


def _last_line(process: RulesProcess) -> str:
    """Wait for as long as the process shows progress. Raises `EOFError`."""
    limit_s = LOAD_S
    while True:
        timer = threading.Timer(limit_s + _LOOK_S, process.stop, [f"there was no answer within {limit_s} s"])
        timer.start()
        try:
            line = process.receive()
        finally:
            timer.cancel()
        if line != messages.PROGRESS:
            return line
        limit_s = CALL_S


def _show_progress(path: Path, parent: Parent) -> None:
    """Say so, again and again, unless the main thread is still in the same call to the file's code."""
    earlier: FrameType | None = None
    while True:
        stack = traceback.walk_stack(sys._current_frames()[threading.main_thread().ident or 0])
        *_, call = None, *(frame for frame, _ in stack if frame.f_code.co_filename == str(path))
        if call is None or call is not earlier:
            parent.write(messages.PROGRESS)
        earlier = call
        time.sleep(_LOOK_S)


def _check(spec: str, path: Path, move_ms: int, parent: Parent) -> CheckResult:
    game: Game | None = None
    try:
        game = add_game(spec)
        threading.Thread(target=_show_progress, args=[path, parent], daemon=True).start()
        with game.guard():
            return check_rules(game, move_ms)
    except BrokenGame as fault:
        return CheckResult("game", game.id if game else None, [f"{fault}\n{fault.traceback}".rstrip()])


def main() -> None:
    send_the_stack_when_dying()
    parent = Parent()
    spec, path, move_ms = json.loads(parent.read())
    try:
        parent.write(messages.ANSWER + json.dumps(asdict(_check(spec, Path(path), move_ms, parent))))
    except UnknownGame as error:
        parent.write(messages.ERROR + " ".join(messages.sendable(error).split()))


if __name__ == "__main__":
    main()
