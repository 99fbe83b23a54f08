"""Finds out whether the search runs a user's game as machine code, and how much that gains.

The two forms are timed in a confined process, which runs this module.
"""

import asyncio
import json
import time
from dataclasses import asdict, dataclass

from ...games import Game, load_game
from ...games.catalog import add_sources
from ...games.contract import open_moves
from ...games.native.packing import PackedBuild
from ...processes.child import ChildProcess, python_command
from ...processes.parent import Parent
from ...processes.sandbox import Confinement
from .. import timing
from ..chooser import MoveChooser
from ..search.deepening import Report
from ..spec import parse_bot
from ..translating.fetching import fetch
from ..translating.order import Order
from ..turn import Turn

_LEAST_TIMING_S = 0.05  # a search that ends sooner is run again
_PATIENCE_S = 60
_MISFIT = "its constants differ from one process to the next"


@dataclass(frozen=True)
class Translation:
    """The figures are the built-in search's. There are none if there is an `obstacle`."""

    obstacle: str | None = None  # why the search runs in Python
    has_rules: bool = False  # whether the rules are translated, even if the evaluation is not
    positions_a_second: int | None = None  # at the start
    positions_a_second_in_python: int | None = None
    depth: int | None = None  # in the position that was asked about
    proved: bool = False

    def note(self) -> str:
        if self.obstacle is None:
            return (
                f"It is translated to machine code. From the start, the search visits about {self.positions_a_second:,}"
                f" positions a second, against {self.positions_a_second_in_python:,} in Python."
            )
        if self.has_rules:
            return f"The rules are translated, but not evaluate(), so the search runs in Python: {self.obstacle}."
        return f"It is not translated to machine code, so the search runs in Python: {self.obstacle}."


async def check_translation(
    order: Order, confinement: Confinement | None, line: list[str], move_ms: int
) -> Translation:
    """Try it at the start, and in the position after `line`."""
    packed = await fetch(order, confinement)
    found = await _try(order, confinement, packed, line, move_ms)
    if found.obstacle == _MISFIT:
        found = await _try(order, confinement, await fetch(order, confinement, misfit=packed), line, move_ms)
    return found


async def _try(
    order: Order, confinement: Confinement | None, packed: PackedBuild, line: list[str], move_ms: int
) -> Translation:
    from pydantic import TypeAdapter, ValidationError  # the child has no need of it

    if obstacle := packed.obstacle or packed.evaluation_obstacle:
        return Translation(obstacle, has_rules=not packed.obstacle)
    bot = order.bot.text if order.bot else "search"
    child = await ChildProcess.start(python_command(__name__), confinement=confinement)
    try:
        child.write(json.dumps([order.source.fields(), order.game_id, bot, packed.encode(), line, move_ms]))
        async with asyncio.timeout(_PATIENCE_S):
            return TypeAdapter(Translation).validate_json(await child.read())
    except TimeoutError:
        return Translation(f"a trial had not finished after {_PATIENCE_S} s")
    except (EOFError, ValidationError):
        return Translation(f"in a trial, its process {'sent nonsense' if child.alive else child.fate()}")
    finally:
        await child.close()


def _compare(game: Game, chooser: MoveChooser, packed: str, line: list[str], move_ms: int) -> Translation:
    def search(moves: list[str]) -> Report:
        state = game.replay(None, moves)[-1]
        turn = Turn("", game.id, None, moves, open_moves(state), state.turn)
        chooser.forget()
        return chooser.search(state, turn.within(timing.for_one_move(move_ms)))

    def rate() -> int:
        reports, deadline_s = list[Report](), time.monotonic() + _LEAST_TIMING_S
        while not reports or time.monotonic() < deadline_s:
            reports.append(search([]))
        exact = 1000 * sum(each.nodes for each in reports) / max(sum(each.ms for each in reports), 0.001)
        return round(float(f"{exact:.2g}"))  # to two figures

    in_python = rate()
    if chooser.load_builds({game.id: packed}):
        return Translation(_MISFIT)
    translated, report = rate(), search(line)
    if why := chooser.why_handed_back(game.id):
        return Translation(why)
    return Translation(None, True, translated, in_python, report.depth, report.proved)


def main() -> None:
    parent = Parent()
    source, game_id, bot, packed, line, move_ms = json.loads(parent.read())
    add_sources([source])
    found = _compare(load_game(game_id), MoveChooser(parse_bot(bot)), packed, line, move_ms)
    parent.write(json.dumps(asdict(found)))


if __name__ == "__main__":
    main()
