import os
import sys
import time
from contextlib import closing, redirect_stdout
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from ...bots.balance.page import as_page
from ...bots.balance.plan import Plan, is_plain
from ...bots.balance.report import Tally
from ...bots.balance.study import OutOfTime, Study
from ...bots.balance.survey import NoChoice
from ...bots.balance.wording import cautions
from ...bots.learned import Learned
from ...bots.selfplay.match import Result
from ...bots.spec import ENGINES, BotSpec
from ...bots.turn import Forfeit
from ...games import Game
from ...processes.forks import ForkDied, usable_cores
from .. import options
from ..errors import Failure, WrongUsage
from ..terminal.balance_text import print_report
from ..terminal.output import note, print_json

_KEPT_BACK = 0.03  # of the time, for writing the report
_INTERRUPTED = 130


def command(
    game: options.GameArgument,
    duration: Annotated[str, options.flag("--time", "TIME", "How long to take in all.")] = "60s",
    output: Annotated[Path | None, options.flag("--output", "FILE.html", "Also write a page with charts.")] = None,
    bot: Annotated[str, options.flag("--bot", "BOT", "search, mcts, or a file with an evaluate.")] = "search",
    nodes: Annotated[int | None, options.number("For a move.  [default: to suit the time]", min=1, max=10**12)] = None,
    matches: Annotated[int | None, options.number("Stop after this many between equal bots.", min=1, max=10**9)] = None,
    most_plies: Annotated[int | None, options.number("End a match after this many.", min=1, max=100_000)] = None,
    threads: Annotated[int | None, options.number("Matches at once.  [default: all cores]", min=1, max=256)] = None,
    seed: Annotated[int, options.number("For the openings and rolls.", min=0, max=2**32 - 1)] = 0,
    json: options.Json = False,
) -> None:
    """Have a bot play itself, and report on the seats, draws, length, first moves and the worth of deeper thought.

    Ctrl-C stops it early, with a report of the matches so far.
    """
    started_s = time.monotonic() - time.process_time()  # the imports count too
    deadline_s = started_s + options.read_duration(duration, "--time") / 1000 * (1 - _KEPT_BACK)
    too_slow = Failure(f"no match ended within {duration}; give a longer --time, or try the rules with `plyhall check`")
    if output is not None:
        _check_output(output)
    with redirect_stdout(sys.stderr):  # whatever a user's game prints
        rules = options.read_game(game)
        spec = _read_searcher(bot, rules)
        study = Study(rules, spec, Learned.read(spec, [rules]), deadline_s, threads or usable_cores())
        try:
            plan = study.plan(nodes or spec.nodes, most_plies)
            results, is_interrupted = _play(study, plan, seed, matches)
        except OutOfTime:
            raise too_slow from None
        except (Forfeit, ForkDied, NoChoice) as error:
            note(error.log if isinstance(error, Forfeit) else "", end="")
            raise Failure(str(error)) from None
    if not any(is_plain(each.fixture) for each in results):
        raise typer.Exit(_INTERRUPTED) if is_interrupted else too_slow
    report = Tally(rules, plan, results).report(spec.name, study.learned.digest(rules.id))
    try:
        if json:
            print_json({**asdict(report), "cautions": cautions(report)})
        else:
            print_report(report)
    finally:  # a reader such as `head` may have closed the pipe
        if output is not None:
            options.write_output(output, as_page(report))
    if is_interrupted:
        raise typer.Exit(_INTERRUPTED)


def _check_output(path: Path) -> None:
    if path.suffix.lower() not in (".html", ".htm"):
        raise WrongUsage(f"--output writes a page, so end {path} in .html")
    if os.path.isdir(path) or not os.access(path if os.path.exists(path) else path.parent, os.W_OK):
        raise WrongUsage(f"--output: cannot write {path}; name a file in a folder that exists and is yours")


def _read_searcher(text: str, game: Game) -> BotSpec:
    spec = options.read_bot(text, game)
    if spec.kind in ("random", *ENGINES) or spec.chooses_own_moves:
        raise WrongUsage(f"--bot: {spec.name} chooses its own moves, and balance must set how deeply its bot thinks")
    if spec.depth or spec.ms or spec.level or spec.skill or spec.random_move_percent or spec.book:
        raise WrongUsage("--bot: balance sets its bot's strength, so leave out depth, ms, level, skill, slip and book")
    return spec


def _play(study: Study, plan: Plan, seed: int, matches: int | None) -> tuple[list[Result], bool]:
    """Return the results, and whether Ctrl-C ended them."""
    results: list[Result] = []
    is_shown, shown_s = sys.stderr.isatty(), 0.0
    try:
        with closing(study.results(plan, seed, matches)) as playing:
            for result in playing:
                results.append(result)
                if is_shown and time.monotonic() > shown_s + 0.2:
                    shown_s = time.monotonic()
                    line = f"{len(results):,} matches played, {study.deadline_s - shown_s:.0f} s left"
                    print(f"\r{line}\x1b[K", end="", file=sys.stderr, flush=True)
    except KeyboardInterrupt:
        return results, True
    finally:
        if is_shown:
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)
    return results, False
