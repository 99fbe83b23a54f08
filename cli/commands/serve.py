"""plyhall serve"""

from __future__ import annotations

import asyncio
import logging
import socket
import sys
from contextlib import suppress
from ipaddress import ip_network
from typing import Annotated

import typer

from ...bots.house import HOUSE_BOTS
from ...games.errors import quoted
from ...protocol.address import page_url
from ...protocol.mqtt import Broker
from ...server.app import CannotListen, Running, run_server
from ...server.limits import Limits
from ...server.net.addresses import Network
from ...server.runtime.garbage import collect_garbage
from ...server.runtime.memory import keep_memory_small
from ...server.settings import Settings
from ...storage.errors import DatabaseInUse
from ...storage.server_file import ServerFile
from .. import options
from ..connect import game_paths
from ..connect.target import read_database, read_public_url
from ..connect.tokens import ADMIN, Tokens
from ..errors import Failure, WrongUsage
from ..mqtt_options import URL_HELP, Authority, EvenIfClosed, Prefix, read_broker
from ..runtime.event_loop import first_of, run
from ..runtime.supervisor import Child
from ..terminal.output import show_log, warn_if_interpreted


def command(
    host: Annotated[
        str, typer.Option(envvar="PLYHALL_HOST", metavar="ADDRESS", help="0.0.0.0 lets other machines in.")
    ] = "127.0.0.1",
    port: Annotated[
        int, typer.Option(envvar="PLYHALL_PORT", min=0, max=65535, metavar="N", help="0 takes any free one.")
    ] = 8765,
    public_url: Annotated[
        str | None, typer.Option(envvar="PLYHALL_PUBLIC_URL", metavar="URL", help="Where browsers reach it, for links.")
    ] = None,
    db: options.Database = None,
    game: Annotated[
        list[str] | None,
        typer.Option("--game", envvar="PLYHALL_GAME", metavar="GAME", help="Also host this file, or these options."),
    ] = None,
    no_house_bots: Annotated[
        bool, typer.Option("--no-house-bots", envvar="PLYHALL_NO_HOUSE_BOTS", help="Start no bots.")
    ] = False,
    closed: Annotated[
        bool, typer.Option("--closed", envvar="PLYHALL_CLOSED", help="Let only the roster in, even to read.")
    ] = False,
    admin_token: options.AdminToken = None,
    limit: Annotated[
        list[str] | None,
        typer.Option(
            "--limit", envvar="PLYHALL_LIMIT", metavar="NAME=N", help="Change a limit; see docs/reference/server.md."
        ),
    ] = None,
    proxy: Annotated[
        list[str] | None,
        typer.Option(
            "--proxy", envvar="PLYHALL_PROXY", metavar="ADDRESS", help="Believe this proxy's X-Forwarded-For."
        ),
    ] = None,
    mqtt: Annotated[
        str | None, typer.Option(envvar="PLYHALL_MQTT", metavar="URL", help=f"Publish to {URL_HELP}")
    ] = None,
    mqtt_ca: Authority = None,
    mqtt_even_if_closed: EvenIfClosed = False,
    mqtt_prefix: Prefix = "plyhall",
    mqtt_name: Annotated[
        str | None,
        typer.Option(envvar="PLYHALL_MQTT_NAME", metavar="NAME", help="This server's name.  [default: the machine's]"),
    ] = None,
) -> None:
    """Host matches, with house bots to play against. Ctrl-C stops it, and running matches go on at the next start."""
    if not host.strip():
        raise WrongUsage("--host is empty; give 127.0.0.1 for this machine alone, or 0.0.0.0 for every network")
    settings = Settings(
        read_database(db),
        host,
        port,
        public_url=public_url and read_public_url(public_url),
        games=tuple(options.read_games(game)),
        admin_token=options.read_token(admin_token, "--admin-token"),
        closed=closed,
        limits=_limits(limit or []),
        proxies=tuple(_proxy(part) for text in proxy or [] for part in text.split(",") if part.strip()),
        broker=_broker(mqtt, mqtt_prefix, mqtt_ca, mqtt_name or socket.gethostname()) if mqtt else None,
        mqtt_even_if_closed=mqtt_even_if_closed,
    )
    for each in settings.games:
        game_paths.remember(each)
    show_log(logging.INFO)
    _allow_many_connections()
    keep_memory_small()
    if not no_house_bots:
        warn_if_interpreted()
    with suppress(KeyboardInterrupt):
        run(_serve(settings, not no_house_bots))


def _limits(settings: list[str]) -> Limits:
    try:
        return Limits.parse(settings)
    except ValueError as error:
        raise WrongUsage(f"--limit: {error}") from None


def _proxy(text: str) -> Network:
    try:
        return ip_network(text.strip(), strict=False)
    except ValueError:
        raise WrongUsage(f"--proxy is an IP address or a network, such as 10.0.0.0/8, not {quoted(text)}") from None


def _allow_many_connections() -> None:
    """Each is an open file."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        for wanted in (hard, 10_240):  # macOS takes no more than the second
            with suppress(ValueError, OSError):
                return resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))


def _broker(url: str, prefix: str, authority: str | None, name: str) -> Broker:
    if sys.platform == "win32":
        raise WrongUsage("--mqtt does not work on Windows; run the server in WSL or Docker")
    return read_broker(url, prefix, authority, name)


async def _serve(settings: Settings, house_bots: bool) -> None:
    try:
        async with run_server(settings) as server:
            tokens = Tokens(server.url)
            tokens.belong_to(server.token_place)
            tokens.save(ADMIN, server.admin_token)
            ready = asyncio.Event()
            work = [_announce(settings, server, ready, house_bots)]
            if house_bots:
                files = [f"--game={each.spec}" for each in settings.games if each.file]
                house = Child(
                    "the house bots", ["house", server.url, *files], {"PLYHALL_ADMIN_TOKEN": server.admin_token}
                )
                server.health.watch("the house bots cannot play", lambda: house.trouble)
                work.append(house.keep_running(lambda _: ready.set(), failures_allowed=10))
            else:
                ready.set()
            await first_of(server.serve_forever(), collect_garbage(server.load), *work)
    except CannotListen as error:
        raise Failure(f"{error}; choose another with --port or --host") from None
    except DatabaseInUse as error:
        server_file = ServerFile.read(settings.database)
        at = f", at {server_file.url}" if server_file and server_file.url else ""
        raise Failure(f"{error}{at}; stop it, or name another database with --db") from None


async def _announce(settings: Settings, server: Running, ready: asyncio.Event, house_bots: bool) -> None:
    await ready.wait()
    address = page_url(server.url)
    lines = [f"plyhall is serving at {address}"]
    if settings.public_url or server.lan_url:
        lines.append(f"  for others  {settings.public_url or server.lan_url}")
    lines.append(f"  database    {settings.database}")
    if settings.games:
        lines.append(f"  also hosts  {'; '.join(each.id for each in settings.games)}")
    if server.recovered:
        lines.append(f"  resumed     {server.recovered} unfinished {'match' if server.recovered == 1 else 'matches'}")
    if settings.closed:
        lines.append("  closed      only the roster may come in; see plyhall admin roster --help")
    if house_bots:
        lines.append(f"  house bots  {', '.join(HOUSE_BOTS)} (weakest first)")
    lines.append(f"Open that address in a browser, or run: plyhall play connect4 --server {address}")
    print("\n".join(lines), flush=True)
    await asyncio.Future()
