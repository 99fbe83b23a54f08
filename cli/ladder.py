"""plyhall ladder"""

from __future__ import annotations

import asyncio
import logging
import os
import shlex
import zlib
from contextlib import suppress
from datetime import datetime
from itertools import islice
from pathlib import Path
from typing import Annotated, Any

import typer

from ..bots.openings import openings
from ..bots.spec import BotSpec
from ..games import Game
from ..ladder.schedule import round_robin_size
from ..protocol import Client, Disconnected, Refused, events, limits, requests
from ..protocol.names import name_key
from . import options
from .children import Child
from .errors import Failure, WrongUsage
from .ladder_report import LadderProgress, print_results
from .output import note, show_log, warn_if_interpreted
from .running import first_of, run
from .where import open_venue, read_where


def command(
    context: typer.Context,
    game: options.GameArgument,
    bot: Annotated[list[str] | None, typer.Option("--bot", metavar="BOT", help=options.BOT_HELP)] = None,
    pairs: Annotated[
        int, typer.Option(min=1, max=limits.LADDER_PAIRS, metavar="N", help="Seat-swapped pairs for each pairing.")
    ] = 10,
    move_time: options.MoveTime = None,
    clock: options.Clock = None,
    name: Annotated[
        str | None, typer.Option("--name", metavar="NAME", help="Run again with the same name to go on.")
    ] = None,
    concurrency: Annotated[
        int | None, typer.Option(min=1, max=256, metavar="N", help="Matches at once.  [default: half the cores]")
    ] = None,
    seed: Annotated[
        int | None, typer.Option(min=0, max=2**53 - 1, metavar="N", help="For the openings.  [default: from the name]")
    ] = None,
    time_margin: Annotated[
        str, typer.Option(metavar="TIME", help="How late a move may be before it loses on time.")
    ] = "50ms",
    public: Annotated[bool, typer.Option("--public", help="Let watchers see the bots' scores as they play.")] = False,
    engine_log: options.EngineLog = None,
    db: options.Database = None,
    server: options.Server = None,
    admin_token: options.AdminToken = None,
    json: options.Json = False,
) -> None:
    """Play every bot against every other. Each opening is played from both seats, and every match is stored."""
    rules = options.read_game(game)
    entrants = options.name_bots([options.read_bot(text, rules) for text in bot or []])
    if len(entrants) < rules.seats:
        raise WrongUsage(f"{rules.name} needs at least {rules.seats} bots, as in --bot search --bot random")
    time = options.read_time(move_time, clock)
    if time is None and not all(spec.limits_itself for spec in entrants.values()):
        raise WrongUsage("give --move-time 100ms or --clock 10s+100ms, or give every bot depth= or nodes=")
    if (size := round_robin_size(len(entrants), rules.seats, pairs)) > limits.LADDER_MATCHES:
        raise WrongUsage(f"that is {size:,} matches, and a ladder has at most {limits.LADDER_MATCHES:,}")
    name = options.read_name(name or f"{rules.name}-{datetime.now():%Y%m%d-%H%M%S%f}"[:-4], "--name")
    seed = zlib.crc32(name_key(name).encode()) if seed is None else seed
    where = read_where(context, db, server)
    admin_token = options.read_token(admin_token, "--admin-token")
    log_path = options.check_engine_log(engine_log)
    plan = {
        "name": name,
        "game": rules.id,
        "time": time,
        "margin_ms": options.read_duration(time_margin, "--time-margin", least_ms=0),
        "seed": seed,
        "public": public,
        "entrants": [requests.Entrant(name=each, version=spec.version()) for each, spec in entrants.items()],
        "openings": [list(moves) for moves in islice(openings(rules, seed), pairs)],
        "concurrency": concurrency or max(1, (os.cpu_count() or 1) // 2),
    }

    show_log(logging.WARNING)
    warn_if_interpreted()
    note(f"Ladder {name}: {size} matches of {rules.id}, {time or 'no clock'}")
    progress = LadderProgress()
    try:
        with progress:
            run(_organise(where, rules, admin_token, plan, entrants, log_path, progress))
    except KeyboardInterrupt:
        note(f"Stopped. To go on, run the same command with --name {shlex.quote(name)}")
        if progress.latest is not None:
            print_results(progress.latest, json)
        raise
    assert progress.latest is not None
    print_results(progress.latest, json)


async def _organise(
    where: Path | str,
    game: Game,
    admin_token: str | None,
    plan: dict[str, Any],
    entrants: dict[str, BotSpec],
    engine_log: Path | None,
    progress: LadderProgress,
) -> None:
    async with open_venue(where, game, admin_token) as venue, venue.connect() as client:
        if venue.admin_token is None:
            raise Failure("a ladder on another machine's server needs its --admin-token")
        opening = requests.OpenLadder(admin_token=venue.admin_token, **plan)
        report = await _open(client, opening)
        progress.show(report)
        flags = [f"--server={venue.url}", f"--ladder={opening.name}", f"--capacity={opening.concurrency}"]
        flags += ["--supervised", *([f"--engine-log={engine_log}"] if engine_log else [])]
        bots = [
            Child(name, ["bot", f"--name={name}", *flags, "--", spec.text], {"PLYHALL_TOKEN": report.passes[name]})
            for name, spec in entrants.items()
            if report.passes and report.games < report.scheduled
        ]
        # The bots are stopped only after the ladder is closed, so that none loses a match by being stopped.
        hosting = asyncio.create_task(first_of(asyncio.Event().wait(), *(each.keep_running() for each in bots)))
        try:
            await first_of(_follow(client, opening, progress), _watch(hosting))
        finally:
            with suppress(Refused, ConnectionError, TimeoutError):
                async with asyncio.timeout(2):
                    closing = requests.CloseLadder(admin_token=venue.admin_token, name=opening.name)
                    progress.show(await client.request(closing, events.Ladder))
            hosting.cancel()
            await asyncio.gather(hosting, return_exceptions=True)


async def _open(client: Client, opening: requests.OpenLadder) -> events.Ladder:
    try:
        return await client.request(opening, events.Ladder)
    except Refused as refusal:
        if refusal.code == "not_found":
            raise Failure(f"{refusal}. Start it with --game {opening.game}, or use another --db") from None
        raise (WrongUsage if refusal.code == "bad_message" else Failure)(str(refusal)) from None


async def _watch(task: asyncio.Task[Any]) -> None:
    await asyncio.shield(task)


async def _follow(client: Client, opening: requests.OpenLadder, progress: LadderProgress) -> None:
    lost = False
    while not progress.done:
        match await anext(client):
            case events.Ladder() as report:
                progress.show(report)
            case Disconnected():
                lost = True
                note("The server is away. The ladder goes on when it is back.")
            case events.Welcome() if lost:
                progress.show(await _open(client, opening))
