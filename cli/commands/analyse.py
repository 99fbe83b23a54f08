"""plyhall analyse"""

from __future__ import annotations

import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ...bots.book.entries import BookEntry
from ...bots.chooser import MoveChooser
from ...bots.search.deepening import COMPILED, Report
from ...bots.spec import ENGINES, BotSpec
from ...bots.turn import Answer, Forfeit, Turn
from ...bots.user.loader import crash
from ...games import Game, State
from ...games.catalog import fault_in_game
from ...games.contract import is_over, open_moves
from ...games.lines import written_along
from ...games.user.tracebacks import passed_through
from .. import options
from ..errors import Failure, WrongUsage
from ..terminal.output import count_text, ms_text, note, plain, print_json, score_text, warn_if_interpreted

if TYPE_CHECKING:
    from ..connect.source import Source

Found = dict[str, Any]


def command(
    context: typer.Context,
    game: options.GameArgument,
    position: options.Position = None,
    bot: Annotated[str, typer.Option("--bot", metavar="BOT", help=options.BOT_HELP)] = "search",
    move_time: Annotated[str | None, typer.Option(metavar="TIME", help="Think for this long, such as 2s.")] = None,
    depth: Annotated[int | None, typer.Option(min=1, max=250, metavar="N", help="Search this many plies.")] = None,
    nodes: Annotated[int | None, typer.Option(min=1, max=10**15, metavar="N", help="Search this many nodes.")] = None,
    engine_log: options.EngineLog = None,
    db: options.Database = None,
    server: options.Server = None,
    name: options.Name = None,
    token: options.Token = None,
    admin_token: options.AdminToken = None,
    json: options.Json = False,
) -> None:
    """Search one position, with a line for each depth. A bot's file runs in this process, so breakpoints work.

    With --bot search,book=on it starts from the search stored in --db or --server, and stores a better one.
    """
    rules = options.read_game(game)
    setup = options.read_position(rules, position)
    state = setup.state
    if is_over(state):
        raise WrongUsage("--position: the game is over there, so there is nothing to search")
    spec = options.read_bot(bot, rules)
    if spec.kind == "gtp" and (depth or nodes):
        raise WrongUsage("GTP has no way to ask for a depth or for nodes; give --move-time")
    spec = replace(spec, depth=depth or spec.depth, nodes=nodes or spec.nodes)
    ms = spec.ms if move_time is None else options.read_duration(move_time, "--move-time")
    if ms is None and not spec.limits_itself:
        raise WrongUsage("say how long to search: --move-time 2s, --depth 12 or --nodes 1000000")
    turn = Turn("", rules.id, setup.start, list(setup.moves), open_moves(state), state.turn, ms, ms, ms)

    with _output_set_aside() if json else nullcontext():
        if spec.kind in ENGINES:
            found = _ask_engine(spec, turn, options.check_engine_log(engine_log))
        elif spec.book:
            from ..connect.source import read_source  # only the book needs the wire

            source = read_source(context, db, server, name, token, admin_token)
            found = _think_with_book(spec, rules, state, turn, source)
        else:
            found, _ = _think_here(spec, state, turn)
    if json:
        return print_json(dict.fromkeys(("move", "score", "win_in", "depth", "nodes")) | found | {"compiled": COMPILED})
    score = _score_text(found)
    print(plain(f"Best move for {state.seat_name(state.turn)}: {state.format_move(found['move'])}"), end="")
    print(f" ({score})" if score else "")


@contextmanager
def _output_set_aside() -> Iterator[None]:
    """Send the live lines, and whatever the bot or its children print, to standard error."""
    kept = os.dup(1)
    os.dup2(2, 1)
    try:
        yield
    finally:
        sys.stdout.flush()
        os.dup2(kept, 1)


def _think_here(spec: BotSpec, state: State, turn: Turn) -> tuple[Found, BookEntry | None]:
    try:
        chooser = MoveChooser(spec)
        if chooser.searches:
            warn_if_interpreted()
            print(f"{'Depth':>5}  {'Score':>11}  {'Nodes':>7}  {'Time':>7}  Best line")
            report, finding = chooser.study(state, turn, lambda report: _print_depth(state, report), None)
            return asdict(report), finding
        started = time.perf_counter()
        return _found(chooser.answer(state, turn, lambda better: print(f"So far: {better.move}")), started), None
    except (Exception, SystemExit) as error:
        if (fault := fault_in_game(error)) and not (spec.path and passed_through(error, spec.path)):
            raise fault from None
        forfeit = error if isinstance(error, Forfeit) else crash(error, spec.path)
        if spec.path is not None:
            note(forfeit.log, end="")
        raise Failure(f"{spec.name} failed: {forfeit}") from None


def _think_with_book(spec: BotSpec, game: Game, state: State, turn: Turn, source: Source) -> Found:
    """No server is held open while it thinks, since the search would keep that server's loop waiting."""
    from ...bots.book.client import BookClient
    from ..connect.server import open_server
    from ..runtime.event_loop import run

    async def visit(finding: BookEntry | None) -> Turn:
        async with open_server(source.target, game, source.admin_token) as handle, source.sign_in(handle) as client:
            book = BookClient(client, handle.admin_token is not None)
            if finding is not None:
                await book.store(game.id, turn.start, turn.moves, finding)
            stored = await book.look_up(game.id, turn.start, turn.moves, None)
            return book.with_finding(turn, stored)

    found, better = _think_here(spec, state, run(visit(None)))
    if better is not None:
        run(visit(better))
    return found


def _ask_engine(spec: BotSpec, turn: Turn, log_path: Path | None) -> Found:
    from ...bots.hosting.host import make_crew  # only an engine needs the event loop
    from ..runtime.event_loop import run

    async def ask() -> Found:
        async with make_crew(spec, 1, engine_log=log_path) as pool:
            started = time.perf_counter()
            return _found(await pool.think(turn.match, lambda _: turn), started)

    return run(ask())


def _found(answer: Answer, started: float) -> Found:
    ms = round((time.perf_counter() - started) * 1000, 3)
    return (answer.info or {}) | {"move": answer.move, "ms": ms, "pv": [answer.move]}


def _score_text(found: Found) -> str:
    """Max^n has a number for each seat."""
    values = found.get("values")
    return ", ".join(f"{value:.7g}" for value in values) if isinstance(values, tuple) and values else score_text(found)


def _print_depth(state: State, report: Report) -> None:
    line = written_along(state, report.pv)
    figures = (
        f"{report.depth:>5}  {_score_text(vars(report)):>11}  {count_text(report.nodes):>7}  {ms_text(report.ms):>7}"
    )
    print(figures, "", plain(" ".join(line)), flush=True)
