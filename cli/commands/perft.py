import time
from typing import Annotated

from ...games import State
from ...games.fast.perft import perft
from ...games.user.adapter import position_of
from .. import options
from ..runtime.batch import for_each_position
from ..terminal.output import count_text, ms_text, warn_if_interpreted


def command(
    game: options.GameArgument,
    depth: Annotated[int, options.number("The length of the sequences.", min=0, max=250)],
    position: options.Position = None,
    file: options.PositionFile = None,
    json: options.Json = False,
) -> None:
    """Count the move sequences of exactly one length. A pass is a move, and rules that call a draw are ignored."""

    def count(state: State) -> dict[str, float]:
        started = time.perf_counter()
        nodes = perft(position_of(state), depth, lambda: None)
        return {"nodes": nodes, "ms": round((time.perf_counter() - started) * 1000, 3)}

    rules = options.read_game(game)
    warn_if_interpreted()
    fields = ("nodes", "ms")
    for_each_position(rules, position, file, count, as_text=_text, as_json=dict if json else None, fields=fields)


def _text(row: dict[str, float]) -> str:
    return f"{row['nodes']} in {ms_text(row['ms'])}, {count_text(1000 * row['nodes'] / max(row['ms'], 0.001))} a second"
