"""plyhall watch"""

from __future__ import annotations

import asyncio
import sys
import time
from collections.abc import AsyncGenerator
from contextlib import ExitStack, aclosing, suppress
from typing import Annotated

import aiomqtt
import typer
from rich.console import Console
from rich.live import Live

from ...games import Game
from ...protocol import events
from ...protocol.mqtt import RETRY_S, Broker
from .. import options
from ..errors import Failure, WrongUsage
from ..mqtt_options import URL_HELP, Authority, Prefix, read_broker
from ..runtime.event_loop import run
from ..terminal.output import note, print_json
from ..watch.matches import MATCH_ID, Gone, Matches, News, Status, fields_of
from ..watch.screen import Board, line

_SETTLE_S = 4.0  # by then an online server has published the state of each of its matches
_TICK_S = 0.2
_QUEUED = 20_000  # past that, messages are dropped, and it is a gap like any other


def command(
    mqtt: Annotated[str, typer.Option(envvar="PLYHALL_MQTT", metavar="URL", help=URL_HELP)],
    match: Annotated[
        str | None, typer.Argument(metavar="[MATCH]", help="Show this match's board, until it ends.")
    ] = None,
    mqtt_ca: Authority = None,
    mqtt_prefix: Prefix = "plyhall",
    game: Annotated[
        list[str] | None, typer.Option("--game", metavar="FILE.py", help="A user's game, to draw its board.")
    ] = None,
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
        run(_watch_all(broker, json) if match is None else _watch_one(broker, match, games, json))


async def _watch_all(broker: Broker, json: bool) -> None:
    async for news in _follow(broker, Matches(), None):
        if news is not None and json:
            print_json(fields_of(news))
        elif news is not None:
            print(line(news), flush=True)


async def _watch_one(broker: Broker, match: str, games: list[Game], json: bool) -> None:
    matches, board, console = Matches(), Board(games), Console()
    with ExitStack() as stack:
        live = (
            stack.enter_context(Live(console=console, auto_refresh=False)) if console.is_terminal and not json else None
        )
        async with aclosing(_follow(broker, matches, match)) as feed:
            async for news in feed:
                over = isinstance(news, events.Ended | Gone)
                if isinstance(news, events.Ended | Gone):
                    board.end(news)
                elif not json and (state := matches.running.get(match)) and state is not board.state:
                    board.show(state)
                if json and news is not None:
                    print_json(fields_of(news))
                elif isinstance(news, Status):
                    note(line(news))
                elif live is not None:
                    live.update(board.text(), refresh=True)
                elif news is not None:
                    console.print(board.text(), end="\n\n", soft_wrap=True)
                if over:
                    return


async def _follow(broker: Broker, matches: Matches, only: str | None) -> AsyncGenerator[News | None, None]:
    """Gives None when there has been no news for a moment. Only the first connection's failure ends it."""
    topics = ["servers/+/status", f"matches/{only or '+'}/state", f"matches/{only or '+'}"]
    said: set[str] | None = None
    while True:
        connected = False
        try:
            async with broker.client(max_queued_incoming_messages=_QUEUED) as client:
                granted = await client.subscribe([(f"{broker.prefix}/{topic}", 0) for topic in topics])
                if any(getattr(each, "is_failure", False) for each in granted):
                    raise Failure(f"the MQTT broker at {broker} does not let this user read {broker.prefix}/#")
                note(f"Watching through the MQTT broker at {broker}.")
                connected, said = True, set()
                matches.doubt()
                async for news in _listen(client, broker, matches, only):
                    yield news
        except aiomqtt.MqttError as error:
            why = broker.explain(error, connected)
            if said is None:
                raise Failure(f"the MQTT broker at {broker} {why}") from None
            if why not in said:
                note(f"The MQTT broker at {broker} {why}. Trying again.")
                said.add(why)
            await asyncio.sleep(RETRY_S)


async def _listen(
    client: aiomqtt.Client, broker: Broker, matches: Matches, only: str | None
) -> AsyncGenerator[News | None, None]:
    settle_at_s: float | None = time.monotonic() + _SETTLE_S
    complained = False
    arrival = asyncio.ensure_future(anext(client.messages))  # never cancelled by a tick, which could lose it
    try:
        while True:
            await asyncio.wait([arrival], timeout=_TICK_S)
            news = None
            if arrival.done():
                message, arrival = arrival.result(), asyncio.ensure_future(anext(client.messages))
                try:
                    news = matches.hear(message.topic.value.removeprefix(f"{broker.prefix}/"), message.payload)
                except ValueError:
                    if not complained:
                        note(f"Skipping messages that are not plyhall's, as on {message.topic.value[:200]!r}.")
                    complained = True
                if isinstance(news, Status) and news.online:
                    settle_at_s = time.monotonic() + _SETTLE_S
            yield news
            if settle_at_s is not None and time.monotonic() >= settle_at_s and not len(client.messages):
                settle_at_s = None
                for gone in matches.settle():
                    yield gone
                if not any(matches.servers.values()):
                    note(f"No server is online under {broker.prefix}/. Waiting for one; or check --mqtt-prefix.")
                elif only is not None and only not in matches.running:
                    raise Failure(
                        f"no match {only} is running, or its server is closed; "
                        f"for one that has ended, use `plyhall replay {only}` with that server's --server"
                    )
    finally:
        if not arrival.cancel() and not arrival.cancelled():
            arrival.exception()
