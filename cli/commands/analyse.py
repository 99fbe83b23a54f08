import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import asdict, replace
from typing import TYPE_CHECKING, Annotated

import typer

from ...bots.analysis.position import Analysis, analyse_here, ask_engine
from ...bots.learned import Learned
from ...bots.search.deepening import COMPILED, Report
from ...bots.search.montecarlo.report import Candidate, MonteCarloReport
from ...bots.spec import ENGINES, SEARCHES, BotSpec
from ...bots.turn import BookEntry, Forfeit, Turn
from ...games import Game, State
from ...games.contract import chances_of, open_moves
from ...games.lines import written_along
from .. import options
from ..errors import Failure, WrongUsage
from ..terminal.output import count_text, ms_text, note, plain, print_json, score_text, warn_if_interpreted

if TYPE_CHECKING:
    from ..connect.source import Source

_ROW = "{:>5}  {:>11}  {:>7}  {:>7}  {}"
_SHOWN_CANDIDATES = 10


def command(
    context: typer.Context,
    game: options.GameArgument,
    position: options.Position = None,
    bot: Annotated[str, options.flag("--bot", "BOT", options.BOT_HELP)] = "search",
    move_time: Annotated[str | None, options.flag("--move-time", "TIME", "Think for this long, such as 2s.")] = None,
    depth: Annotated[int | None, options.number("Search this many plies.", min=1, max=250)] = None,
    nodes: Annotated[int | None, options.number("Search this many nodes.", min=1, max=10**15)] = None,
    threads: options.Threads = None,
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
    setup = options.read_position_to_search(rules, position)
    state = setup.state
    spec = options.read_bot(bot, rules)
    if spec.kind == "gtp" and (depth or nodes):
        raise WrongUsage("GTP has no way to ask for a depth or for nodes; give --move-time")
    if spec.kind == "mcts" and depth:
        raise WrongUsage("mcts does not search depth by depth; give --move-time or --nodes")
    if threads and spec.kind not in (*SEARCHES, "file"):
        advice = "; give it option.Threads" if spec.kind in ("uci", "ugi") else ""
        raise WrongUsage(f"--threads is for the built-in searches, and {spec.name} is not one{advice}")
    spec = replace(spec, depth=depth or spec.depth, nodes=nodes or spec.nodes, threads=threads or spec.threads)
    options.note_idle_threads(spec, rules)
    ms = spec.ms if move_time is None else options.read_duration(move_time, "--move-time")
    if ms is None and not spec.limits_itself:
        by_depth = "" if spec.kind == "mcts" else ", --depth 12"
        raise WrongUsage(f"say how long to search: --move-time 2s{by_depth} or --nodes 1000000")
    rolling = bool(chances_of(state))
    if rolling and spec.kind not in SEARCHES:
        raise WrongUsage(f"a roll is due in this position, so {spec.name} has no choice; add an outcome to --position")
    turn = Turn("", rules.id, setup.start, list(setup.moves), open_moves(state), state.turn)
    turn = replace(turn, budget_ms=ms, soft_ms=ms, hard_ms=ms)

    learned = Learned.read(spec, [rules])
    with _output_set_aside() if json else nullcontext():
        if spec.kind in ENGINES:
            from ..runtime.event_loop import run  # only an engine needs the event loop

            analysis = run(ask_engine(spec, turn, options.check_engine_log(engine_log)))
        elif spec.book:
            from ..connect.source import read_source  # only the book needs the wire

            source = read_source(context, db, server, name, token, admin_token)
            analysis = _think_with_book(spec, learned, rules, state, turn, source)
        else:
            analysis = _think_aloud(spec, learned, state, turn)
    answer, report = analysis.answer, analysis.report
    if spec.threads > 1 and report is None:
        note(plain(f"{spec.name} chooses its own moves, so threads={spec.threads} had no effect."))
    if json:
        always = dict.fromkeys(("move", "score", "win_in", "depth", "nodes"))
        figures = asdict(report) if report else {**(answer.info or {}), "ms": analysis.ms, "pv": [answer.move]}
        chosen: dict[str, object] = {"move": None, "pv": []} if rolling else {"move": answer.move}
        native = COMPILED if rules.file is None else bool(report and report.native)
        used = {"compiled": COMPILED, "native": native, "weights": learned.digest(rules.id)}
        print_json({**always, **figures, **chosen, **used})
    elif rolling and report:
        print(plain(f"A roll is due. {state.seat_name(state.turn)} can expect {score_text(vars(report))}"))
    else:
        if isinstance(report, MonteCarloReport):
            _print_candidates(state, report.candidates)
        best = plain(f"Best move for {state.seat_name(state.turn)}: {state.format_move(answer.move)}")
        score = _score_text(report) if report else score_text(answer.info or {})
        print(f"{best} ({score})" if score else best)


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


def _think_aloud(spec: BotSpec, learned: Learned, state: State, turn: Turn) -> Analysis:
    has_heading = False

    def print_depth(report: Report) -> None:
        nonlocal has_heading
        if not has_heading:
            has_heading = True
            warn_if_interpreted()
            print(_ROW.format("Depth", "Score", "Nodes", "Time", "Best line"))
        line = "" if chances_of(state) else plain(" ".join(written_along(state, report.pv)))
        figures = (report.depth, _score_text(report), count_text(report.nodes), ms_text(report.ms))
        print(_ROW.format(*figures, line), flush=True)

    try:
        return analyse_here(spec, learned, state, turn, print_depth, lambda better: print(f"So far: {better.move}"))
    except Forfeit as forfeit:
        if spec.path is not None:
            note(forfeit.log, end="")
        raise Failure(f"{spec.name} failed: {forfeit}") from None


def _print_candidates(state: State, candidates: Sequence[Candidate]) -> None:
    shown = candidates[:_SHOWN_CANDIDATES]
    moves = [plain(state.format_move(each.move)) for each in shown]
    width = max(len("Move"), *map(len, moves))
    print(f"\n{'Move':{width}}  {'Visits':>7}  {'Win rate':>8}  {'Score':>11}")
    for move, each in zip(moves, shown, strict=True):
        win_rate = "" if each.win_rate is None else f"{each.win_rate:.1%}"
        score = "" if each.score is None else f"{each.score:+g}"
        row = f"{move:{width}}  {count_text(each.visits):>7}  {win_rate:>8}  {score:>11}"
        print(f"{row}  proved" if each.proved else row.rstrip())
    print(f"and {len(candidates) - len(shown)} more\n" if len(candidates) > len(shown) else "")


def _think_with_book(
    spec: BotSpec, learned: Learned, game: Game, state: State, turn: Turn, source: "Source"
) -> Analysis:
    """No server is held open while it thinks, since the search would keep that server's loop waiting."""
    from ...bots.book.client import BookClient
    from ..connect.server import open_server
    from ..runtime.event_loop import run

    async def store_and_look_up(better: BookEntry | None) -> Turn:
        async with open_server(source.target, game, source.admin_token) as handle, source.sign_in(handle) as client:
            book = BookClient(client, may_store=handle.admin_token is not None, learned=learned)
            if better is not None:
                await book.store(game.id, turn.start, turn.moves, better)
            return book.with_entry(turn, await book.look_up(game.id, turn.start, turn.moves, None))

    analysis = _think_aloud(spec, learned, state, run(store_and_look_up(None)))
    if analysis.answer.book_entry is not None:
        run(store_and_look_up(analysis.answer.book_entry))
    return analysis


def _score_text(report: Report) -> str:
    """Write the score, or after a max^n search, a number for each seat."""
    return ", ".join(f"{value:.7g}" for value in report.values) or score_text(vars(report))
