import logging
import socket
import sys
from contextlib import suppress
from ipaddress import ip_network
from typing import Annotated

from ...games.errors import quoted
from ...server.limits import Limits
from ...server.settings import Network, Settings
from .. import options
from ..connect.target import read_database, read_public_url
from ..errors import WrongUsage, as_wrong_usage
from ..mqtt_options import URL_HELP, Authority, Prefix, read_broker
from ..options import setting
from ..serving import serve
from ..terminal.output import show_log

_EVEN_IF_CLOSED_HELP = "Show a closed server's names and moves to whoever can read the broker."


def command(
    host: Annotated[str, setting("--host", "ADDRESS", "0.0.0.0 lets other machines in.")] = "127.0.0.1",
    port: Annotated[int, setting("--port", "N", "0 takes any free one.", min=0, max=65535)] = 8765,
    public_url: Annotated[str | None, setting("--public-url", "URL", "Where browsers reach it, for links.")] = None,
    db: options.Database = None,
    game: Annotated[list[str] | None, setting("--game", "GAME", "Also host this file, or these options.")] = None,
    no_house_bots: Annotated[bool, setting("--no-house-bots", None, "Start no bots.")] = False,
    closed: Annotated[bool, setting("--closed", None, "Let only the roster in, even to read.")] = False,
    standby: Annotated[bool, setting("--standby", None, "Wait, and take over when the server stops.")] = False,
    workers: Annotated[int, setting("--workers", "N", "Workers to start on this machine.", min=0, max=256)] = 1,
    admin_token: options.AdminToken = None,
    worker_token: Annotated[str | None, setting("--worker-token", "TOKEN", "The workers' secret.")] = None,
    limit: Annotated[
        list[str] | None, setting("--limit", "NAME=N", "Change a limit; see docs/reference/server.md.")
    ] = None,
    proxy: Annotated[list[str] | None, setting("--proxy", "ADDRESS", "Believe this proxy's X-Forwarded-For.")] = None,
    mqtt: Annotated[str | None, setting("--mqtt", "URL", f"Publish to {URL_HELP}")] = None,
    mqtt_ca: Authority = None,
    mqtt_even_if_closed: Annotated[bool, setting("--mqtt-even-if-closed", None, _EVEN_IF_CLOSED_HELP)] = False,
    mqtt_prefix: Prefix = "plyhall",
    mqtt_name: Annotated[
        str | None, setting("--mqtt-name", "NAME", "This server's name.  [default: the machine's]")
    ] = None,
) -> None:
    """Host matches, with house bots to play against. Ctrl-C stops it, and running matches go on at the next start."""
    if not host.strip():
        raise WrongUsage("--host is empty; give 127.0.0.1 for this machine alone, or 0.0.0.0 for every network")
    if mqtt and sys.platform == "win32":
        raise WrongUsage("--mqtt does not work on Windows; run the server in WSL or Docker")
    with as_wrong_usage(ValueError, "--limit"):
        limits = Limits.parse(limit or [])
    settings = Settings(
        database=read_database(db),
        host=host,
        port=port,
        public_url=public_url and read_public_url(public_url),
        games=tuple(options.read_games(game)),
        admin_token=options.read_token(admin_token, "--admin-token"),
        worker_token=options.read_token(worker_token, "--worker-token"),
        closed=closed,
        limits=limits,
        proxies=tuple(_proxy(part) for text in proxy or [] for part in text.split(",") if part.strip()),
        broker=read_broker(mqtt, mqtt_prefix, mqtt_ca, mqtt_name or socket.gethostname()) if mqtt else None,
        mqtt_even_if_closed=mqtt_even_if_closed,
    )
    if settings.worker_token is not None and settings.worker_token == settings.admin_token:
        raise WrongUsage("--worker-token is the admin token, which would let every worker do anything; give another")
    show_log(logging.INFO)
    with suppress(KeyboardInterrupt):
        serve(settings, house_bots=not no_house_bots, standby=standby, workers=workers)


def _proxy(text: str) -> Network:
    try:
        return ip_network(text.strip(), strict=False)
    except ValueError:
        raise WrongUsage(f"--proxy is an IP address or a network, such as 10.0.0.0/8, not {quoted(text)}") from None
