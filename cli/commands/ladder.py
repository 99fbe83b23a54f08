"""plyhall ladder"""

from __future__ import annotations

import logging
import math
import os
import shlex
import sys
import zlib
from contextlib import redirect_stdout
from pathlib import Path
from typing import Annotated

import typer

from ...protocol import limits, requests
from ...protocol.names import name_key
from .. import options
from ..connect.source import read_source
from ..errors import Failure, WrongUsage
from ..organiser import options as ladder_plan
from ..organiser.entrants import Entrants
from ..organiser.estimate import print_estimate
from ..organiser.openings import OpeningSupply
from ..organiser.organiser import Organiser
from ..runtime.event_loop import run
from ..terminal.ladder_progress import LadderProgress
from ..terminal.ladder_tables import print_results
from ..terminal.output import note, show_log, warn_if_interpreted

_PAIRS = 10
_PAIRS_IN_A_TEST = 20_000

Texts = list[str] | None


def command(
    context: typer.Context,
    game: options.GameArgument,
    bot: Annotated[
        Texts, typer.Option("--bot", metavar="BOT", help=f"{options.BOT_HELP} Or a folder of files.")
    ] = None,
    against: Annotated[Texts, typer.Option(metavar="BOT", help="Fixed opponents; the others play only these.")] = None,
    entrant: Annotated[Texts, typer.Option(metavar="NAME", help="A bot that connects with `bot --ladder`.")] = None,
    roster: Annotated[bool, typer.Option("--roster", help="Each member of the roster is such an entrant.")] = False,
    standing: Annotated[bool, typer.Option("--standing", help="Never end; bots may join and leave.")] = False,
    pairs: Annotated[
        int | None,
        typer.Option(min=1, max=limits.LADDER_MATCHES, metavar="N", help="Pairs for each pairing.  [default: 10]"),
    ] = None,
    sprt: Annotated[
        str | None, typer.Option(metavar="ELO0,ELO1", help="Stop once the first bot is shown to be ELO0 or ELO1 ahead.")
    ] = None,
    move_time: options.MoveTime = None,
    clock: options.Clock = None,
    time_margin: Annotated[str, typer.Option(metavar="TIME", help="How late a move may be.")] = "50ms",
    name: Annotated[str | None, typer.Option("--name", metavar="NAME", help="Use it again to go on.")] = None,
    concurrency: Annotated[
        int | None, typer.Option(min=1, max=256, metavar="N", help="Matches at once.  [default: half the cores]")
    ] = None,
    seed: Annotated[
        int | None, typer.Option(min=0, max=2**53 - 1, metavar="N", help="For the openings.  [default: from the name]")
    ] = None,
    openings: Annotated[Path | None, typer.Option(metavar="FILE", help="PGN, EPD, or a line of moves each.")] = None,
    win_score: Annotated[
        float | None, typer.Option(min=1e-9, max=1e30, metavar="N", help="A win once both bots agree on such a lead.")
    ] = None,
    max_plies: Annotated[
        int | None, typer.Option(min=1, max=limits.MOVES, metavar="N", help="A draw at this length.")
    ] = None,
    memory: Annotated[
        str | None, typer.Option(metavar="SIZE", help="For each local bot, such as 512M.  [default: 1G in a folder]")
    ] = None,
    require: Annotated[str | None, typer.Option(metavar="choose", help="Files must do their own search.")] = None,
    anchor: Annotated[str | None, typer.Option(metavar="NAME=ELO", help="Fix one bot's rating.")] = None,
    public: Annotated[bool, typer.Option("--public", help="Let watchers see the bots' scores as they play.")] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only say how many matches and hours are left.")] = False,
    engine_log: options.EngineLog = None,
    db: options.Database = None,
    server: options.Server = None,
    admin_token: options.AdminToken = None,
    json: options.Json = False,
) -> None:
    """Play bots against one another, each opening from both seats. Ctrl-C lets running matches finish.

    Bots given with --bot and --against run on this machine, with your rights.
    """
    rules = options.read_game(game)
    time = options.read_time(move_time, clock)
    if standing and (pairs or sprt or against):
        raise WrongUsage("a standing ladder pairs whoever is present, so it takes no --pairs, --sprt or --against")
    if require not in (None, "choose"):
        raise WrongUsage("the only thing that --require takes is choose")
    if standing and dry_run:
        raise WrongUsage("a standing ladder never ends, so it has no --dry-run")
    if win_score is not None and math.isnan(win_score):
        raise WrongUsage("--win-score needs a number, such as 900")
    memory_mib = ladder_plan.read_memory(memory)
    remote = [options.read_name(each, "--entrant") for each in entrant or []]
    entrants = Entrants(rules, bot or [], against or [], remote, memory_mib, require is not None)
    if time is None and (
        standing or remote or roster or not all(each.limits_itself for each in entrants.specs.values())
    ):
        raise WrongUsage("give --move-time 100ms or --clock 10s+100ms, or give every bot depth= or nodes=")
    name = options.read_name(name or ladder_plan.default_name(rules), "--name")
    seed = zlib.crc32(name_key(name).encode()) if seed is None else seed
    plan = requests.OpenLadder(
        name=name,
        game=rules.id,
        time=time,
        margin_ms=options.read_duration(time_margin, "--time-margin", least_ms=0),
        seed=seed,
        entrants=entrants.listing(),
        pairs=None if standing else pairs or (_PAIRS_IN_A_TEST if sprt else _PAIRS),
        openings=[],
        sprt=ladder_plan.read_sprt(sprt),
        win_score=win_score,
        most_plies=max_plies,
        public=public,
        conditions={"memory": str(memory_mib or "unset"), "require": require or "unset"},
        anchor=ladder_plan.read_anchor(anchor, None if standing or roster else entrants.names()),
        concurrency=concurrency
        or (100 if not entrants.specs and not entrants.folders else max(1, (os.cpu_count() or 1) // 2)),
    )
    size = None if roster else ladder_plan.count_matches(plan, rules)
    supply = OpeningSupply(rules, plan, openings)
    if supply.has_boards() and any(each.kind == "gtp" for each in entrants.specs.values()):
        raise WrongUsage("a GTP engine cannot be given a board; write the openings as lines of moves")
    source = read_source(context, db, server, admin_token=admin_token)
    show_log(logging.WARNING)
    progress = LadderProgress()
    organiser = Organiser(plan, entrants, supply, roster, options.check_engine_log(engine_log), progress)
    if dry_run:
        with redirect_stdout(sys.stderr):
            left = run(organiser.find_bounds(source, rules))
        return print_estimate(plan, rules, left, json)

    warn_if_interpreted()
    amount = "any number of matches" if size is None else f"{'at most ' if sprt else ''}{size:,} matches"
    note(f"Ladder {name}: {amount} of {rules.id}, {time or 'no clock'}")
    if entrants.folders:
        note("The bots in a folder run on this machine with your rights. They can read and change all that you can.")
    interrupted = False
    try:
        with redirect_stdout(sys.stderr), progress:  # a user's game may print
            run(organiser.run(source, rules), wind_down=organiser.wind_down)
    except KeyboardInterrupt:
        interrupted = True
    if (report := progress.latest) is not None:
        print_results(report, source, json)
    if progress.faults:
        count = f"{progress.faults} {'match was' if progress.faults == 1 else 'matches were'}"
        raise Failure(f"{count} aborted by a fault in the rules of {rules.name}; `plyhall check` helps to find it")
    if report is None or report.status != "finished":
        note(f"Stopped. To go on, run the same command with --name {shlex.quote(name)}")
        if (interrupted or organiser.winding_down) and not standing:
            raise KeyboardInterrupt
