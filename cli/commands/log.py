from typing import Annotated

import typer

from ...protocol import events, requests
from .. import options
from ..connect.source import Source, with_source
from ..connect.target import require_database
from ..runtime.event_loop import run
from ..terminal.output import plain, print_json


@with_source
def command(
    source: Source,
    match: Annotated[str, typer.Argument(metavar="ID", help="The match that the bot forfeited.")],
    json: options.Json = False,
) -> None:
    """Show a bot's traceback and last output from a match that it forfeited, or that of a game that failed.

    It is for the organiser, and for the bot's author, who gives --name.
    """
    require_database(source.target)
    log = run(_fetch(source, options.read_match_id(match)))
    if json:
        return print_json(log.model_dump(include={"match", "detail", "log"}))
    print(plain(log.detail or "The match is still running."), plain(log.log, keep="\n").rstrip(), sep="\n")


async def _fetch(source: Source, match: str) -> events.Log:
    async with source.connect() as client:
        return await client.request(requests.Log(match=match), events.Log)
