"""The options by which commands choose stored matches."""

from typing import Annotated

import typer

from ..games.catalog import id_or_name
from ..protocol import requests
from . import options
from .terminal.output import plain

Game = Annotated[str | None, typer.Option("--game", metavar="GAME", help="Only of this game.")]
Player = Annotated[str | None, typer.Option(metavar="NAME", help="Only with this player.")]
Ladder = Annotated[str | None, typer.Option(metavar="NAME", help="Only in this ladder.")]
Limit = Annotated[int | None, typer.Option(min=1, metavar="N", help="Only the newest N.")]


def read(game: str | None, player: str | None, ladder: str | None) -> requests.Matches:
    """Make the request for the matches that the options choose."""
    if game is not None:
        game = id_or_name(options.read_stored_game(game), game)
    player, ladder = (name and plain(name.strip())[:200] for name in (player, ladder))
    return requests.Matches(game=game, player=player, ladder=ladder)
