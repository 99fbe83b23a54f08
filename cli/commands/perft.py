import time
from typing import Annotated

from ...bots.search.deepening import COMPILED
from ...bots.translating.here import native_rules
from ...games import Setup
from ...games.fast.perft import perft
from ...games.native.positions import best_position, with_fallback
from ...games.state import real_state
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

    def count(setup: Setup) -> dict[str, float]:
        started = time.perf_counter()
        nodes, is_translated = with_fallback(
            native, lambda each: perft(best_position(real_state(setup.state), each), depth, lambda: None)
        )
        ms = round((time.perf_counter() - started) * 1000, 3)
        return {"nodes": nodes, "ms": ms, "native": is_translated if rules.file else COMPILED}

    rules = options.read_game(game)
    warn_if_interpreted()
    native = native_rules(rules)
    fields = ("nodes", "ms")
    for_each_position(rules, position, file, count, as_text=_text, as_json=dict if json else None, fields=fields)


def _text(row: dict[str, float]) -> str:
    return f"{row['nodes']} in {ms_text(row['ms'])}, {count_text(1000 * row['nodes'] / max(row['ms'], 0.001))} a second"
