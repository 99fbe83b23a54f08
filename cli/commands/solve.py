import sys
import time
from contextlib import closing
from dataclasses import replace
from typing import Annotated

import typer

from ...bots.parallel import team_of
from ...bots.search.algorithms import best_suited, objection_to_threads
from ...bots.search.deepening import COMPILED
from ...bots.search.scores import MOST_PLIES
from ...bots.search.solving.solver import Solution, Solver
from ...bots.translating.here import native_rules
from ...games import Setup
from .. import options
from ..errors import Failure, WrongUsage
from ..runtime.batch import for_each_position
from ..terminal.output import count_text, ms_text, note, plain, warn_if_interpreted


def command(
    game: options.GameArgument,
    position: options.Position = None,
    file: options.PositionFile = None,
    hash: Annotated[int, typer.Option(min=1, max=65_536, metavar="MIB", help="The size of the table.")] = 128,
    threads: options.Threads = None,
    json: options.Json = False,
) -> None:
    """Prove the result of perfect play, for the seat to move, and find a move that gets it."""
    rules = options.read_game(game)
    warn_if_interpreted()
    threads = threads or 1
    if why := objection_to_threads(threads, best_suited(rules.initial), rules.initial):
        raise WrongUsage(f"{rules.id} cannot be solved with --threads {threads}: {why}")
    native = native_rules(rules)
    try:
        solver = Solver(rules.initial, hash, native, team_of(threads, hash))
    except (MemoryError, OSError):
        raise Failure(f"there is not enough memory for --hash {hash}") from None

    def solve(setup: Setup) -> Solution:
        earlier = rules.replay(setup.start, setup.moves)[:-1] if rules.counts_repetitions else []
        with closing(_Progress()) as progress:
            found = solver.solve(setup.state, progress, earlier)
        if not found.proved and found.line is None:
            raise Failure(f"not proved: {_obstacle(found, setup.state.has_chance)}")
        if found.listed and threads > 1:
            note("This result came from listing every position, which only one of the threads does.")
        return found if rules.file else replace(found, native=COMPILED)

    fields = ("score", "move", "nodes", "ms")
    for_each_position(rules, position, file, solve, as_text=_text, as_json=_json if json else None, fields=fields)


def _json(solution: Solution) -> dict[str, object]:
    row = {name: getattr(solution, name) for name in ("score", "move", "win_in", "proved", "nodes", "ms", "native")}
    if solution.line is not None:
        row |= {"utilities": list(solution.line.utilities), "pv": list(solution.line.moves)}
    return row


def _obstacle(found: Solution, has_chance: bool) -> str:
    if found.circular:
        kind = "a game with chance" if has_chance else "a game between rivals that is not zero-sum for two"
        return f"play can go round in circles, which is not solved in {kind}; a limit on moves in the state ends them"
    return (
        f"best play from here does not end within {MOST_PLIES} plies.{_bound_text(found)} "
        "A larger --hash or a later position may let every position be listed"
    )


def _bound_text(known: Solution) -> str:
    if known.score is None:
        return ""
    bound = f"at least {known.score}, by {known.move}" if known.score > 0 else f"at most {known.score}"
    return f" The score is {bound}. If no win is bigger, add `max_utility = {abs(known.score)}` to the game's class."


def _text(solution: Solution) -> str:
    score, line = solution.score or 0, solution.line
    effort = f"{count_text(solution.nodes)} nodes, {ms_text(solution.ms)}"
    if solution.endless:
        how = "" if solution.move is None else f", beginning with {solution.move}"
        return f"score 0: a draw, since no seat can do better than endless play{how} ({effort})"
    if solution.expected:
        by_seat = f" (by seat: {', '.join(map(str, line.utilities))})" if line and len(line.utilities) > 1 else ""
        how = "before the roll" if solution.move is None else f"by {solution.move}"
        return f"score {score}{by_seat}: the expected utility, {how} ({effort})"
    if line is None:
        verdict = "a win" if score > 0 else "a loss" if score < 0 else "a draw"
        if solution.move is None:
            return f"score {score}: the game is over, and is {verdict} for the seat to move"
        distance = f" in {abs(solution.win_in)} plies" if solution.win_in else ""
        return f"score {score}: {verdict}{distance}, by {solution.move} ({effort})"
    result = f"score {score}" if solution.proved else f"not proved: the best ending found has score {score}"
    if len(line.utilities) > 1:
        result += f" (by seat: {', '.join(map(str, line.utilities))})"
    if solution.move is None:
        return f"{result}: the game is over"
    return f"{result}, by {' '.join(line.moves)} ({effort}{'' if solution.proved else '; some lines had not ended'})"


class _Progress:
    """Speaks up once a position has taken a while: in place on a terminal, and seldom anywhere else."""

    def __init__(self) -> None:
        self._terminal = sys.stderr.isatty()
        self._started = time.monotonic()
        self._due = self._started + 2
        self._width = 0
        self._told: float | None = None

    def __call__(self, nodes: int, known: Solution) -> None:
        now = time.monotonic()
        if now < self._due:
            return
        self._due = now + (0.5 if self._terminal else 10)
        self.close()
        if known.score != self._told:
            self._told = known.score
            note(plain(f"Not proved yet.{_bound_text(known)}"))
        text = f"Solving: {count_text(nodes)} nodes in {now - self._started:.0f} s"
        self._width = len(text)
        note(text, end="" if self._terminal else "\n")

    def close(self) -> None:
        if self._terminal and self._width:
            print(f"\r{' ' * self._width}\r", end="", file=sys.stderr, flush=True)
