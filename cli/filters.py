"""The options by which commands choose stored matches."""

from typing import Annotated

from ..games.catalog import id_or_name
from ..protocol import requests
from . import options

Game = Annotated[str | None, options.flag("--game", "GAME", "Only of this game.")]
Player = Annotated[str | None, options.flag("--player", "NAME", "Only with this player.")]
Ladder = Annotated[str | None, options.flag("--ladder", "NAME", "Only in this ladder.")]
Limit = Annotated[int | None, options.number("Only the newest N.", min=1)]


def read(game: str | None, player: str | None, ladder: str | None) -> requests.Matches:
    """Make the request for the matches that the options choose."""
    if game is not None:
        game = id_or_name(options.read_stored_game(game), game)
    player, ladder = (name and options.for_the_wire(name.strip()) for name in (player, ladder))
    return requests.Matches(game=game, player=player, ladder=ladder)
