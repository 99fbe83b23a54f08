import asyncio
import sys
from contextlib import suppress
from typing import Annotated

import typer

from .. import options
from ..errors import WrongUsage
from ..mqtt_options import URL_HELP, Authority, Prefix, read_broker
from ..runtime.event_loop import run
from ..watch.matches import MATCH_ID
from ..watch.screen import print_news, show_match


def command(
    mqtt: Annotated[str, options.setting("--mqtt", "URL", URL_HELP)],
    match: Annotated[
        str | None, typer.Argument(metavar="[MATCH]", help="Show this match's board, until it ends.")
    ] = None,
    mqtt_ca: Authority = None,
    mqtt_prefix: Prefix = "plyhall",
    game: Annotated[list[str] | None, options.flag("--game", "FILE.py", "A user's game, to draw its board.")] = None,
    json: options.Json = False,
) -> None:
    """Follow live matches through an MQTT broker, with no connection to their server."""
    broker = read_broker(mqtt, mqtt_prefix, mqtt_ca)
    games = options.read_games(game)
    if match is not None and not MATCH_ID.fullmatch(match := options.read_match_id(match)):
        raise WrongUsage("MATCH is a match's id, of letters and digits; leave it out to see the running ones")
    if sys.platform == "win32":  # aiomqtt needs `add_reader`
        asyncio.set_event_loop_policy(asyncio.WindowsSelectorEventLoopPolicy())
    with suppress(KeyboardInterrupt):
        run(show_match(broker, match, games) if match and not json else print_news(broker, match, json))
