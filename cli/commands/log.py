from typing import Annotated, TypeVar

import typer

from ...protocol import events, requests
from .. import options
from ..connect.source import Source, with_source
from ..connect.target import require_database
from ..errors import Failure
from ..runtime.event_loop import run
from ..terminal.output import plain, print_json

E = TypeVar("E", bound=events.Event)


@with_source
def command(
    source: Source,
    match: Annotated[str, typer.Argument(metavar="ID", help="The match.")],
    prints: Annotated[bool, typer.Option("--prints", help="Show what a submission printed at each move.")] = False,
    json: options.Json = False,
) -> None:
    """Show a bot's traceback and last output from a match that it forfeited, or that of a game that failed.

    It is for the organiser, and for the bot's author, who gives --name.
    """
    require_database(source.target)
    match = options.read_match_id(match)
    if prints:
        return _show_prints(run(_fetch(source, requests.Prints(match=match), events.Prints)), json)
    log = run(_fetch(source, requests.Log(match=match), events.Log))
    if json:
        return print_json(log.model_dump(include={"match", "detail", "log"}))
    print(plain(log.detail or "The match is still running."), plain(log.log, keep="\n").rstrip(), sep="\n")


async def _fetch(source: Source, request: requests.Request, answer: type[E]) -> E:
    async with source.connect() as client:
        return await client.request(request, answer)


def _show_prints(prints: events.Prints, as_json: bool) -> None:
    if not prints.seats:
        raise Failure("prints are only for the organiser, and for the author of a bot in the match")
    if as_json:
        return print_json(prints.model_dump(include={"match", "seats"}))
    for seat in prints.seats:
        parts = [f"Seat {seat['seat']}, move {int(ply) + 1}:\n{text}" for ply, text in seat["plies"]]
        for part in [*parts, *([f"Seat {seat['seat']}, when it forfeited:\n{seat['log']}"] if seat["log"] else [])]:
            print(plain(part.rstrip(), keep="\n").replace("\n", "\n  "))
