"""Asks one bot about one position, with no server and no match."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from ...games import State, load_game
from ..chooser import MoveChooser
from ..learned import Learned
from ..search.deepening import Report
from ..spec import BotSpec
from ..turn import Answer, Forfeit, Turn
from ..user.loader import crash, fault_of_rules


@dataclass(frozen=True)
class Analysis:
    answer: Answer
    ms: float
    report: Report | None = None  # if the built-in search chose the move


def analyse_here(
    spec: BotSpec,
    learned: Learned,
    state: State,
    turn: Turn,
    on_depth: Callable[[Report], None],
    on_move: Callable[[Answer], None],
) -> Analysis:
    """Think in this process. `on_move` is for a bot that does not search. Raises `Forfeit` or `BrokenGame`."""
    try:
        chooser = learned.given_to(MoveChooser(spec))
        if chooser.searches:
            chooser.translate(load_game(turn.game))
            report, entry = chooser.search_with_book(state, turn, on_depth)
            return Analysis(Answer(report.move, report.info(), entry), report.ms, report)
        started_s = time.perf_counter()
        return Analysis(chooser.answer(state, turn, on_move), _ms_since(started_s))
    except Forfeit:
        raise
    except (Exception, SystemExit) as error:
        raise fault_of_rules(error, spec.path) or crash(error, spec.path) from None


async def ask_engine(spec: BotSpec, turn: Turn, log_path: Path | None) -> Analysis:
    """Start an engine, and ask it for one move. Raises `Forfeit`."""
    from ..engines import make_engine  # slow to import

    async with make_engine(spec, log_path) as engine:
        started_s = time.perf_counter()
        return Analysis(await engine.think(turn), _ms_since(started_s))


def _ms_since(started_s: float) -> float:
    return round((time.perf_counter() - started_s) * 1000, 3)
