"""plyhall log"""

from __future__ import annotations

from typing import Annotated

import typer

from ..protocol import events, requests
from . import options
from .output import plain, print_json
from .running import run
from .where import Where, open_venue, read_where, require_database


def command(
    context: typer.Context,
    match: Annotated[str, typer.Argument(metavar="ID", help="The match that the bot forfeited.")],
    name: Annotated[
        str | None,
        typer.Option("--name", envvar="PLYHALL_NAME", metavar="NAME", help="Its author. An organiser needs none."),
    ] = None,
    token: options.Token = None,
    db: options.Database = None,
    server: options.Server = None,
    admin_token: options.AdminToken = None,
    json: options.Json = False,
) -> None:
    """Show a bot's traceback and last output from a match that it forfeited, or that of a game that failed."""
    where = require_database(read_where(context, db, server))
    name = name and options.read_name(name, "--name")
    secrets = (options.read_token(token, "--token"), options.read_token(admin_token, "--admin-token"))
    log = run(_fetch(where, options.read_match_id(match), name, *secrets))
    if json:
        return print_json(log.model_dump(include={"match", "detail", "log"}))
    print(plain(log.detail or "The match is still running."), plain(log.log, keep="\n").rstrip(), sep="\n")


async def _fetch(where: Where, match: str, name: str | None, token: str | None, admin_token: str | None) -> events.Log:
    async with open_venue(where, None, admin_token) as venue, venue.connect(name, token) as client:
        return await client.request(requests.Log(match=match), events.Log)
