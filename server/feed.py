"""Publishes matches to an MQTT broker. Play only ever adds to a bounded queue, so no broker can hold it up."""

from __future__ import annotations

import asyncio
import logging
import socket
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

if TYPE_CHECKING:
    import aiomqtt

log = logging.getLogger(__name__)

_QUEUED_EVENTS = 10_000
_AT_ONCE = 20  # publishes in flight; Mosquitto's default limit
_REFRESH_S = 1.0
_TIMEOUT_S = 5.0
_RETRY_S = 1.0


@dataclass(frozen=True)
class Broker:
    host: str
    port: int
    prefix: str
    server_name: str

    @classmethod
    def parse(cls, url: str, prefix: str, server_name: str) -> Broker:
        """Raises `ValueError`."""
        for part in (prefix, server_name):
            if not part or not part.isprintable() or set(part) & set("+#"):
                raise ValueError(f"{part!r} cannot be part of an MQTT topic")
        with suppress(ValueError):
            parts = urlsplit(url)
            if parts.scheme == "mqtt" and parts.hostname and parts.username is None and parts.port != 0:
                parts.hostname.encode("idna")
                return cls(parts.hostname, parts.port or 1883, prefix, server_name)
        raise ValueError("a broker's address is mqtt://HOST:PORT, with no user name or password")


class Feed:
    """When the broker is away or slow, the oldest events are dropped. Subscribers mend a gap from the state."""

    def __init__(self, broker: Broker) -> None:
        self._broker = broker
        self._status_topic = f"{broker.prefix}/servers/{broker.server_name}/status"
        self._events: deque[tuple[str, bytes]] = deque(maxlen=_QUEUED_EVENTS)
        self._retained: dict[str, Callable[[], bytes]] = {}  # by topic: how to make the present payload
        self._stale: dict[str, None] = {}  # retained topics to publish, or to clear, in order
        self._work = asyncio.Event()
        self._closing = False

    def match_began(self, match_id: str, state: Callable[[], bytes]) -> None:
        self._retained[self._topic(match_id) + "/state"] = state
        self.match_event(match_id, state(), last=False)

    def match_event(self, match_id: str, frame: bytes, last: bool) -> None:
        topic = self._topic(match_id)
        self._events.append((topic, frame))
        if last:
            del self._retained[topic + "/state"]
            self._events.append((topic + "/state", b""))  # at once, since after a crash nobody would clear it
        self._touch(topic + "/state")

    def ladder_changed(self, name: str, standings: bytes) -> None:
        topic = f"{self._broker.prefix}/ladders/{name}"
        self._retained[topic] = lambda: standings
        self._touch(topic)

    def _topic(self, match_id: str) -> str:
        return f"{self._broker.prefix}/matches/{match_id}"

    def _touch(self, topic: str) -> None:
        self._stale[topic] = None
        if len(self._stale) > _QUEUED_EVENTS + len(self._retained):
            # The oldest were retained before the broker went away, and must be cleared. This one never was.
            del self._stale[topic]
        self._work.set()

    def close(self) -> None:
        """Make `run` say that the server is offline, and return."""
        self._closing = True
        self._work.set()

    async def run(self) -> None:
        import aiomqtt  # only a server with a feed pays for the import

        broker = self._broker
        complained = False
        while not self._closing:
            client = aiomqtt.Client(
                broker.host,
                broker.port,
                will=aiomqtt.Will(self._status_topic, "offline", qos=1, retain=True),
                timeout=_TIMEOUT_S,
                keepalive=10,
                socket_options=[(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)],
                logger=_quiet_logger(),
            )
            client.pending_calls_threshold = _AT_ONCE
            try:
                async with client:
                    log.info("Publishing to the MQTT broker at %s:%d", broker.host, broker.port)
                    complained = False
                    await self._publish_until_closed(client)
            except aiomqtt.MqttError as error:
                if not complained:
                    log.warning("The MQTT broker is away (%s). Play goes on, and the feed keeps trying.", error)
                    complained = True
                if not self._closing:
                    await asyncio.sleep(_RETRY_S)

    async def _publish_until_closed(self, client: aiomqtt.Client) -> None:
        loop = asyncio.get_running_loop()
        await client.publish(self._status_topic, "online", qos=1, retain=True)
        self._stale |= dict.fromkeys(self._retained)  # a restarted broker has forgotten them
        # Nothing is subscribed to, so this ends only by raising, as soon as the link breaks.
        broken = asyncio.ensure_future(anext(client.messages))
        broken.add_done_callback(lambda _: self._work.set())
        refresh_at_s = 0.0
        try:
            while True:
                self._work.clear()
                if broken.done():
                    await broken
                closing = self._closing
                events = [self._events.popleft() for _ in range(min(len(self._events), _AT_ONCE))]
                await asyncio.gather(
                    *(client.publish(topic, frame, qos=1, retain=not frame) for topic, frame in events)
                )
                if self._stale and (closing or loop.time() >= refresh_at_s):
                    await self._refresh(client)
                    refresh_at_s = loop.time() + _REFRESH_S
                if self._events:
                    continue
                if closing:
                    break
                with suppress(TimeoutError):
                    async with asyncio.timeout_at(refresh_at_s if self._stale else None):
                        await self._work.wait()
            await client.publish(self._status_topic, "offline", qos=1, retain=True)
        finally:
            if not broken.cancel():
                broken.exception()

    async def _refresh(self, client: aiomqtt.Client) -> None:
        topics = list(self._stale)
        for start in range(0, len(topics), _AT_ONCE):
            payloads = {topic: self._retained.get(topic, bytes)() for topic in topics[start : start + _AT_ONCE]}
            for topic in payloads:
                self._stale.pop(topic, None)
            try:
                await asyncio.gather(*(client.publish(*each, qos=1, retain=True) for each in payloads.items()))
            except BaseException:
                self._stale |= dict.fromkeys(payloads)
                raise


def _quiet_logger() -> logging.Logger:
    """The library would log every failed try."""
    logger = logging.getLogger(f"{__name__}.client")
    logger.setLevel(logging.CRITICAL)
    return logger
