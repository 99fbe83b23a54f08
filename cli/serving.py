"""Runs a server with its house bots and its workers until it is stopped, and tells the operator where it is."""

import asyncio
import sys
from collections.abc import Callable
from contextlib import AsyncExitStack, suppress
from functools import cache

from ..bots.house import LEVEL_BOTS
from ..bots.spec import parse_bot
from ..games.text import counted
from ..processes.cores import usable_cores
from ..processes.sandbox import why_unavailable
from ..protocol.address import page_url
from ..protocol.constants import WORKER_SLOTS
from ..protocol.passes import organiser_link
from ..protocol.skills import SKILLS, skill_name
from ..server.app import CannotListen, Running, run_server
from ..server.runtime.garbage import collect_garbage
from ..server.runtime.memory import keep_memory_small
from ..server.settings import Settings
from ..server.standby import taking_over
from ..storage.database import serving_epoch
from ..storage.errors import DatabaseInUse
from ..storage.server_file import ServerFile
from .connect import game_paths
from .connect.tokens import ADMIN, Tokens
from .errors import Failure
from .runtime.event_loop import first_of, run
from .runtime.supervisor import SupervisedCommand
from .terminal.output import warn_if_interpreted
from .weights import check_weights

_MOST_FILES_ON_MACOS = 10_240
_LOOKS_FOR_THE_TOKEN = 30
_HOUSE_BOTS_TEXT = f"{skill_name(SKILLS[0])} to {skill_name(SKILLS[-1])}, and {', '.join(LEVEL_BOTS)} (weakest first)"


def serve(settings: Settings, *, house_bots: bool, standby: bool, workers: int) -> None:
    for game in settings.games:
        game_paths.remember(game)
    _allow_many_connections()
    keep_memory_small()
    if house_bots:
        warn_if_interpreted()
        for game in settings.games:
            check_weights(parse_bot("search"), game)
    try:
        run(_serve(settings, house_bots, standby, workers))
    except CannotListen as error:
        raise Failure(f"{error}; choose another with --port or --host") from None
    except DatabaseInUse as error:
        server_file = ServerFile.read(settings.database)
        at = f", at {server_file.url}" if server_file and server_file.url else ""
        raise Failure(f"{error}{at}; stop it, name another database with --db, or add --standby") from None


def _allow_many_connections() -> None:
    """Raise the limit on open files, since each connection is one."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        for wanted in (hard, _MOST_FILES_ON_MACOS):
            with suppress(ValueError, OSError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))
                return


async def _start(stack: AsyncExitStack, settings: Settings, standby: bool) -> Running:
    """A standby that finds no server serves at once, so both of a pair can be started in the same way."""
    try:
        return await stack.enter_async_context(run_server(settings))
    except DatabaseInUse:
        if not standby:
            raise
    await _require_admin_token(settings)
    print(f"plyhall is standing by, and takes over when the server of {settings.database} stops.", flush=True)
    return await stack.enter_async_context(taking_over(settings))


async def _require_admin_token(settings: Settings) -> None:
    """With a token of its own, a standby would turn away the organisers and every running ladder's bots."""
    for _ in range(_LOOKS_FOR_THE_TOKEN):  # a server that is starting has the lock before it writes its file
        server_file, epoch = ServerFile.read(settings.database), serving_epoch(settings.database)
        if settings.admin_token or (server_file and epoch in (None, server_file.epoch)):
            return
        await asyncio.sleep(0.1)
    raise Failure("the server is on another machine or is another user's; give both it and this the same --admin-token")


async def _serve(settings: Settings, house_bots: bool, standby: bool, workers: int) -> None:
    async with AsyncExitStack() as stack:
        server = await _start(stack, settings, standby)
        tokens = Tokens(server.url)
        tokens.belong_to(server.token_place)
        tokens.save(ADMIN, server.admin_token)

        @cache  # so that it prints once, however often the house bots are started again
        def announce() -> None:
            print(_banner(settings, server, house_bots, workers), flush=True)

        work = [] if why_unavailable() else [_keep_worker(server, _slots_for_each(workers)) for _ in range(workers)]
        if house_bots:
            work.append(_keep_house_bots(server, announce))
        else:
            announce()
        await first_of(server.serve_forever(), collect_garbage(server.load), *work)


async def _keep_house_bots(server: Running, on_ready: Callable[[], None]) -> None:
    """They are started again after a game has been uploaded, so that they can play that too."""
    server.health.watch("the house bots cannot play", lambda: house.trouble)
    while True:
        games = server.users_games()
        arguments = ["house", server.url, *(f"--game={game.spec}" for game in games)]
        house = SupervisedCommand("the house bots", arguments, {"PLYHALL_ADMIN_TOKEN": server.admin_token})
        await first_of(server.next_upload(games), house.keep_running(lambda _: on_ready(), failures_allowed=10))


def _slots_for_each(workers: int) -> int:
    """One core is left to the server."""
    return min(max(1, (usable_cores() - 1) // workers), WORKER_SLOTS)


async def _keep_worker(server: Running, slots: int) -> None:
    arguments = ["worker", f"--server={server.url}", f"--slots={slots}", "--supervised"]
    worker = SupervisedCommand("a worker", arguments, {"PLYHALL_TOKEN": server.worker_token})
    await worker.keep_running(lambda _: None, failures_allowed=sys.maxsize)  # people can play without it


def _workers_text(workers: int) -> str:
    if workers and not (why := why_unavailable()):
        return f"{workers} here, with {counted(workers * _slots_for_each(workers), 'slot')} for detached ladders"
    return f"none here{f', since {why}' if workers else ''}; see plyhall worker --help"


def _banner(settings: Settings, server: Running, house_bots: bool, workers: int) -> str:
    address = page_url(server.url)
    facts = {
        "for others": settings.public_url or server.lan_url,
        "database": settings.database,
        "also hosts": "; ".join(game.id for game in dict.fromkeys([*settings.games, *server.users_games()])),
        "resumed": server.recovered and counted(server.recovered, "unfinished match", "unfinished matches"),
        "closed": settings.closed and "only the roster may come in; see plyhall admin roster --help",
        "house bots": house_bots and _HOUSE_BOTS_TEXT,
        "workers": _workers_text(workers),
        "organiser": organiser_link(settings.public_url or address, server.admin_token) + " (keep it to yourself)",
    }
    rows = "".join(f"  {label:<12}{fact}\n" for label, fact in facts.items() if fact)
    advice = f"Open that address in a browser, or run: plyhall play connect4 --server {address}"
    return f"plyhall is serving at {address}\n{rows}{advice}"
