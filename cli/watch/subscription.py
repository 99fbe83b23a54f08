"""Subscribes to the feed on a broker, again whenever the link breaks, and passes on what is news."""

import asyncio
import time
from collections.abc import AsyncGenerator

import aiomqtt

from ...protocol.mqtt import RETRY_S, Broker
from ..errors import Failure
from ..terminal.output import note
from .matches import LiveMatches, News, Status

_REPUBLISH_S = 4.0  # by then an online server has published the state of each of its matches
_TICK_S = 0.2
_QUEUED = 20_000  # past that, messages are dropped, and it is a gap like any other


async def follow(broker: Broker, matches: LiveMatches, only: str | None) -> AsyncGenerator[News | None, None]:
    """Yield the news of one match or of all, and None after a moment with none. Only the first connection may fail."""
    topics = ["servers/+/status", f"matches/{only or '+'}/state", f"matches/{only or '+'}"]
    troubles_told: set[str] | None = None  # since the last connection, if there has been one
    while True:
        connected = False
        try:
            async with broker.client(max_queued_incoming_messages=_QUEUED) as client:
                granted = await client.subscribe([(f"{broker.prefix}/{topic}", 0) for topic in topics])
                if any(getattr(each, "is_failure", False) for each in granted):
                    raise Failure(f"the MQTT broker at {broker} does not let this user read {broker.prefix}/#")
                note(f"Watching through the MQTT broker at {broker}.")
                connected, troubles_told = True, set()
                matches.mark_unconfirmed()
                async for news in _listen(client, broker.prefix, matches, only):
                    yield news
        except aiomqtt.MqttError as error:
            why = broker.explain(error, connected)
            if troubles_told is None:
                raise Failure(f"the MQTT broker at {broker} {why}") from None
            if why not in troubles_told:
                note(f"The MQTT broker at {broker} {why}. Trying again.")
                troubles_told.add(why)
            await asyncio.sleep(RETRY_S)


async def _listen(
    client: aiomqtt.Client, prefix: str, matches: LiveMatches, only: str | None
) -> AsyncGenerator[News | None, None]:
    complete_at_s: float | None = time.monotonic() + _REPUBLISH_S
    has_warned = False
    arrival = asyncio.ensure_future(anext(client.messages))  # never cancelled by a tick, which could lose it
    try:
        while True:
            await asyncio.wait([arrival], timeout=_TICK_S)
            news = None
            if arrival.done():
                message, arrival = arrival.result(), asyncio.ensure_future(anext(client.messages))
                try:
                    news = matches.receive(message.topic.value.removeprefix(f"{prefix}/"), message.payload)
                except ValueError:
                    if not has_warned:
                        note(f"Skipping messages that are not plyhall's, as on {message.topic.value[:200]!r}.")
                    has_warned = True
                if isinstance(news, Status) and news.online:
                    complete_at_s = time.monotonic() + _REPUBLISH_S
            yield news
            if complete_at_s is not None and time.monotonic() >= complete_at_s and not len(client.messages):
                complete_at_s = None
                for gone in matches.drop_unconfirmed():
                    yield gone
                if not any(matches.servers.values()):
                    note(f"No server is online under {prefix}/. Waiting for one; or check --mqtt-prefix.")
                elif only is not None and only not in matches.running:
                    raise Failure(
                        f"no match {only} is running, or its server is closed; "
                        f"for one that has ended, use `plyhall replay {only}` with that server's --server"
                    )
    finally:
        if not arrival.cancel() and not arrival.cancelled():
            arrival.exception()  # or asyncio would log that nobody looked at it
