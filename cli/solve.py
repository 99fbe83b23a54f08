"""plyhall solve"""

from __future__ import annotations

import sys
import time
from contextlib import closing
from functools import partial
from typing import Annotated

import typer

from ..bots import scores
from ..bots.algorithms import best_suited
from ..bots.maxn_deepening import plain_number
from ..bots.solver import Line, solve, solve_maxn
from ..bots.table import Table
from ..bots.vector_table import VectorTable
from ..games import State
from ..games.adapter import AdaptedPosition, checked_utility, position_of, vector_position_of
from ..games.builtin import BuiltinState
from . import options
from .errors import Failure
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
    warn_if_interpreted()
    try:
        vectors = VectorTable(hash)
        if best_suited(rules.initial) == "maxn":
            vectors.begin_search(rules.seats)
            work, text = partial(_solve_maxn, table=vectors), _line_text
        else:
            work, text = partial(_solve, table=Table(hash), vectors=vectors), _text
    except (MemoryError, OSError):
        raise Failure(f"there is not enough memory for --hash {hash}") from None
    for_each_position(rules, position, file, work, ("score", "move", "nodes", "ms"), None if json else text)


def _solve(state: State, table: Table, vectors: VectorTable) -> Row:
    position = position_of(state, None if isinstance(state, BuiltinState) else State.evaluate)
    if position.finished():
        if isinstance(state, BuiltinState):
            return _row(state.solved_score(position.margin(), 0))
        return _row(position.utility(state.turn))
    with closing(_Progress()) as progress:
        solution = solve(position, table, progress)
    if solution is None:
        raise _too_long()
    if isinstance(state, BuiltinState):
        score: float | None = state.solved_score(solution.margin, solution.plies)
    else:
        assert isinstance(position, AdaptedPosition)
        score = position.lead_of(solution.margin)
    if score is None:  # utilities too close for alpha-beta's integers
        return _solve_maxn(state, vectors)
    return _row(score, solution.move, solution.plies * (1 if solution.margin > 0 else -1), solution.nodes, solution.ms)


def _solve_maxn(state: State, table: VectorTable) -> Row:
    if state.is_over():
        line: Line | None = Line((), tuple(checked_utility(state, seat) for seat in range(state.players)), True, 0, 0)
    else:
        with closing(_Progress()) as progress:
            position = vector_position_of(state, None if isinstance(state, BuiltinState) else State.evaluate)
            line = solve_maxn(position, table, progress)
    # Between rivals, a line that never ends may be what one of them would choose.
    if line is None or not (line.proved or len(set(line.utilities)) == 1):
        raise _too_long()
    own = line.utilities[state.turn]
    rival = max((each for seat, each in enumerate(line.utilities) if seat != state.turn), default=own)
    win_in = len(line.moves) * (1 if own > rival else -1 if own < rival else 0)
    row = _row(own, next(iter(line.moves), None), win_in, line.nodes, line.ms)
    utilities = [plain_number(float(each)) for each in line.utilities]
    return row | {"utilities": utilities, "pv": list(line.moves), "proved": line.proved}


def _row(score: float, move: str | None = None, win_in: int = 0, nodes: int = 0, ms: float = 0) -> Row:
    score = plain_number(float(score))
    return {"score": score, "move": move, "win_in": win_in or None, "nodes": nodes, "ms": round(ms, 3)}


def _too_long() -> Failure:
    return Failure(
        f"best play from here does not end within {scores.MOST_PLIES} plies, which is as far as the search follows; "
        "try a later position, or plyhall analyse"
    )


def _text(row: Row) -> str:
    score = row["score"]
    verdict = "a draw" if score == 0 else "a win" if score > 0 else "a loss"
    if row["move"] is None:
        return f"score {score}: the game is over, and is {verdict} for the seat to move"
    distance = f" in {abs(row['win_in'])} plies" if row["win_in"] else ""
    return f"score {score}: {verdict}{distance}, by {row['move']} ({_effort(row)})"


def _line_text(row: Row) -> str:
    result = f"score {row['score']}"
    if len(row["utilities"]) > 1:
        result += f" (by seat: {', '.join(map(str, row['utilities']))})"
    if row["move"] is None:
        return f"{result}: the game is over"
    doubt = "" if row["proved"] else f"; lines of more than {scores.MOST_PLIES} plies were left out"
    return f"{result}, by {' '.join(row['pv'])} ({_effort(row)}{doubt})"


def _effort(row: Row) -> str:
    return f"{count_text(row['nodes'])} nodes, {ms_text(row['ms'])}"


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
            self.close()
            self._width = len(text)
            note(text, end="" if self._terminal else "\n")
        return False

    def close(self) -> None:
        if self._terminal and self._width:
            print(f"\r{' ' * self._width}\r", end="", file=sys.stderr, flush=True)
