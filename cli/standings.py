"""plyhall standings"""

from __future__ import annotations

from contextlib import suppress
from typing import Annotated, Any

import typer
from rich.console import Console
from rich.text import Text

from ..protocol import Refused, events, requests
from . import options
from .errors import WrongUsage
from .ladder_tables import elo_text, print_results
from .output import note, plain, print_json
from .records import Query, ask_once
from .running import run
from .source import Source, with_source
from .tables import new_table
from .where import running_venue


@with_source
def command(
    source: Source,
    ladder: Annotated[str | None, typer.Argument(metavar="[LADDER]", help="A ladder's name.")] = None,
    game: Annotated[str | None, typer.Option("--game", metavar="GAME", help="Rate all its rated matches.")] = None,
    json: options.Json = False,
) -> None:
    """Show a ladder's results, or with --game, the ratings of everyone who has played a game."""
    if (ladder is None) == (game is None):
        raise WrongUsage("give either a ladder's name or --game")
    if ladder is not None:
        return print_results(run(_ask(source, requests.Ladder(name=options.read_name(ladder, "a ladder")))), json)
    board: events.Leaderboard = run(_ask(source, requests.Leaderboard(game=options.read_stored_game(game or ""))))
    if json:
        return print_json(board.model_dump(include={"game", "standings"}))
    if not board.standings:
        return note(f"No rated match of {board.game} is stored.")
    table = new_table(">", "Player", "Version", ">Elo", ">Played")
    for place, row in enumerate(board.standings, 1):
        texts = (Text(plain(row[field] or "")) for field in ("name", "version"))
        table.add_row(str(place), *texts, elo_text(row["elo"], row["elo_error"]), str(row["games"]))
    Console().print(table)


async def _ask(source: Source, query: Query) -> Any:
    # Only a server knows whether a ladder runs, and who is absent.
    if not isinstance(source.where, str) and (venue := await running_venue(source.where)) is not None:
        with suppress(Refused, ConnectionError):
            async with venue.connect() as client:
                return await client.request(query)
    return await ask_once(source, query)
