"""plyhall standings"""

from __future__ import annotations

from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Annotated, TypeVar

import typer
from rich.console import Console
from rich.text import Text

from ...protocol import Refused, events, requests
from .. import options
from ..connect.archive import Ask, open_archive
from ..connect.ladder_pages import whole_ladder
from ..connect.server import running_server
from ..connect.source import Source, with_source
from ..errors import WrongUsage
from ..runtime.event_loop import run
from ..terminal.ladder_tables import elo_text, print_results
from ..terminal.output import note, plain, print_json
from ..terminal.tables import new_table

T = TypeVar("T")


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
        name = options.read_name(ladder, "a ladder")
        return print_results(run(_read(source, lambda ask: whole_ladder(ask, name))), source, json)
    query = requests.Leaderboard(game=options.read_stored_game(game or ""))
    board: events.Leaderboard = run(_read(source, lambda ask: ask(query, events.Leaderboard)))
    if json:
        return print_json(board.model_dump(include={"game", "standings"}))
    if not board.standings:
        return note(f"No rated match of {board.game} is stored.")
    table = new_table(">", "Player", "Version", ">Elo", ">Played")
    for place, row in enumerate(board.standings, 1):
        texts = (Text(plain(row[field] or "")) for field in ("name", "version"))
        table.add_row(str(place), *texts, elo_text(row["elo"], row["elo_error"]), str(row["games"]))
    Console().print(table)


async def _read(source: Source, reading: Callable[[Ask], Awaitable[T]]) -> T:
    # Only a server knows whether a ladder runs, and who is absent.
    if not isinstance(source.target, str) and (handle := await running_server(source.target)) is not None:
        with suppress(Refused, ConnectionError):
            async with handle.connect() as client:
                return await reading(client.request)
    async with open_archive(source) as ask:
        return await reading(ask)
