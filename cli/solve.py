"""plyhall solve"""

from __future__ import annotations

import sys
import time
from typing import Annotated

import typer

from ..bots.solver import solve
from ..bots.table import Table
from ..games import State
from ..games.adapter import position_of
from ..games.builtin import BuiltinState
from . import options
from .errors import Failure, WrongUsage
from .output import count_text, ms_text, note, warn_if_interpreted
from .positions import Row, for_each_position


def command(
    game: options.GameArgument,
    position: options.Position = None,
    file: options.PositionFile = None,
    hash: Annotated[int, typer.Option(min=1, max=65_536, metavar="MIB", help="The size of the table.")] = 128,
    json: options.Json = False,
) -> None:
    """Find the result of perfect play, for the seat to move, and a move that gets it."""
    rules = options.read_game(game)
    if rules.seats != 2:
        raise WrongUsage(f"only games for two can be solved, and {rules.id} has {rules.seats} seats")
    warn_if_interpreted()
    try:
        table = Table(hash)
    except (MemoryError, OSError):
        raise Failure(f"there is not enough memory for --hash {hash}") from None
    fields = ("score", "move", "nodes", "ms")
    for_each_position(rules, position, file, lambda state: _solve(state, table), fields, None if json else _text)


def _solve(state: State, table: Table) -> Row:
    assert isinstance(state, BuiltinState)
    position = position_of(state)
    if position.finished():
        return {"score": state.solved_score(position.margin(), 0), "move": None, "win_in": None, "nodes": 0, "ms": 0}
    progress = _Progress()
    try:
        solution = solve(position, table, progress)
    finally:
        progress.clear()
    if solution is None:
        raise Failure("play from here can go on for longer than the search can follow")
    return {
        "score": state.solved_score(solution.margin, solution.plies),
        "move": solution.move,
        "win_in": solution.plies * (1 if solution.margin > 0 else -1) or None,
        "nodes": solution.nodes,
        "ms": round(solution.ms, 3),
    }


def _text(row: Row) -> str:
    score = row["score"]
    verdict = "a draw" if score == 0 else "a win" if score > 0 else "a loss"
    if row["move"] is None:
        return f"score {score}: the game is over, and is {verdict} for the seat to move"
    distance = f" in {abs(row['win_in'])} plies" if row["win_in"] else ""
    effort = f"{count_text(row['nodes'])} nodes, {ms_text(row['ms'])}"
    return f"score {score}: {verdict}{distance}, by {row['move']} ({effort})"


class _Progress:
    """Speaks up once a position has taken a while: in place on a terminal, and seldom anywhere else."""

    def __init__(self) -> None:
        self._terminal = sys.stderr.isatty()
        self._started = time.monotonic()
        self._due = self._started + 2
        self._width = 0

    def __call__(self, nodes: int) -> bool:
        now = time.monotonic()
        if now >= self._due:
            self._due = now + (0.5 if self._terminal else 10)
            text = f"Solving: {count_text(nodes)} nodes in {now - self._started:.0f} s"
            self.clear()
            self._width = len(text)
            note(text, end="" if self._terminal else "\n")
        return False

    def clear(self) -> None:
        if self._terminal and self._width:
            print(f"\r{' ' * self._width}\r", end="", file=sys.stderr, flush=True)
