"""Publishes matches to an MQTT broker. Play only ever adds to a bounded queue, so no broker can hold it up."""

from __future__ import annotations

import asyncio
import logging
import math
import secrets
import time
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import msgpack

from ...protocol import events
from ...protocol.codec import encode
from ...protocol.mqtt import RETRY_S, Broker
from .payload_limit import PayloadLimit, ladder_payload
from .queue import Message, PublishQueue

if TYPE_CHECKING:
    import aiomqtt

log = logging.getLogger(__name__)

# A batch takes a few turns of the loop, however long those are. So a busy server needs larger ones to keep its
# states fresh, and an idle one small ones to answer a move at once. At about 0.15 ms a publish, this rate leaves
# play more than half of the time.
_PUBLISHES_PER_S = 3_000
_SMALLEST_BATCH, _LARGEST_BATCH = 20, 1_000
_SWEEP_S = 3.0  # for the broker to send what it retains
_FLUSH_S = 1.0  # to publish what is left at the end
_SHORTEST_WAIT_S = 0.002


class Feed:
    """When the broker is away or slow, the oldest moves are dropped. Subscribers mend a gap from the state.

    Without `publishes_matches` it gives only the server's status, and takes back what an earlier run left retained.
    """

    def __init__(self, broker: Broker, publishes_matches: bool) -> None:
        self._broker = broker
        self._publishes_matches = publishes_matches
        self._limit = PayloadLimit()
        self._status_topic = f"{broker.prefix}/servers/{broker.server_name}/status"
        self._queue = PublishQueue()
        self._work = asyncio.Event()
        self._closed_at_s: float | None = None

    def match_began(self, match_id: str, state: Callable[[], events.State]) -> None:
        def signed() -> bytes:
            return encode(state(), server=self._broker.server_name)

        if self._publishes_matches:
            self._queue.keep(self._topic(match_id) + "/state", signed, time.monotonic())
            self.match_event(match_id, signed(), last=False)

    def match_event(self, match_id: str, frame: bytes, last: bool) -> None:
        if not self._publishes_matches:
            return
        topic = self._topic(match_id)
        self._queue.add(Message(topic, frame, last=last))
        if last:
            self._queue.clear(topic + "/state")
        else:
            self._queue.touch(topic + "/state", time.monotonic())
        self._work.set()

    def ladder_changed(self, report: events.Ladder) -> None:
        def payload() -> bytes:
            return ladder_payload(report, self._broker.server_name, self._limit.most_bytes)

        if self._publishes_matches:
            self._queue.keep(f"{self._broker.prefix}/ladders/{report.name}", payload, time.monotonic())
            self._work.set()

    def _topic(self, match_id: str) -> str:
        return f"{self._broker.prefix}/matches/{match_id}"

    def close(self) -> None:
        """Make `run` say that the server is offline, and return."""
        self._closed_at_s = time.monotonic()
        self._work.set()

    async def run(self) -> None:
        import aiomqtt  # only a server with a feed pays for the import

        broker = self._broker
        if not self._publishes_matches:
            log.warning(
                "This server is closed, so its feed has no matches or ladders. "
                "To show them to whoever can read the broker, add --mqtt-even-if-closed."
            )
        # With one id, a new link ends the last, whose will could otherwise come after our `online`.
        identifier = f"plyhall{secrets.token_hex(8)}"
        will = aiomqtt.Will(self._status_topic, "offline", qos=1, retain=True)
        said: set[str] = set()
        while self._closed_at_s is None:
            connected = False
            try:
                async with broker.client(identifier=identifier, will=will, max_inflight_messages=0) as client:
                    client.pending_calls_threshold = 2 * _LARGEST_BATCH
                    log.info("Publishing to the MQTT broker at %s", broker)
                    connected = True
                    said.clear()
                    try:
                        await self._publish_until_closed(client)
                    finally:
                        await self._sign_off(client)
            except aiomqtt.MqttError as error:
                if (why := broker.explain(error, connected)) not in said:
                    log.warning("The MQTT broker at %s %s. Play goes on, and the feed keeps trying.", broker, why)
                    said.add(why)
                if self._closed_at_s is None:
                    await asyncio.sleep(RETRY_S)

    async def _publish_until_closed(self, client: aiomqtt.Client) -> None:
        await client.publish(self._status_topic, "online", qos=1, retain=True)
        self._queue.renew()
        listener = asyncio.create_task(self._listen(client))
        listener.add_done_callback(lambda _: self._work.set())
        most = _SMALLEST_BATCH
        try:
            while self._closed_at_s is None or (self._queue and time.monotonic() < self._closed_at_s + _FLUSH_S):
                self._work.clear()
                if listener.done():
                    await listener
                now_s = time.monotonic()
                if batch := self._queue.take(most, now_s if self._closed_at_s is None else math.inf):
                    await self._publish(client, batch, listener)
                    earned = int((time.monotonic() - now_s) * _PUBLISHES_PER_S)
                    most = max(_SMALLEST_BATCH, min(_LARGEST_BATCH, earned))
                    continue
                due_s = self._queue.due_s()
                with suppress(TimeoutError):
                    async with asyncio.timeout(None if due_s is None else max(_SHORTEST_WAIT_S, due_s - now_s)):
                        await self._work.wait()
        finally:
            if not listener.cancel():
                listener.exception()  # or asyncio would log it as never retrieved

    async def _sign_off(self, client: aiomqtt.Client) -> None:
        """Leaving a client ends its link cleanly, and a broker then discards the will. So this must go out first.

        It is queued before anything is awaited, so a slow broker gets it even if the wait is cut short.
        """
        import aiomqtt

        with suppress(aiomqtt.MqttError):  # if the link is broken, the will says it
            await client.publish(self._status_topic, "offline", qos=1, retain=True)

    async def _publish(self, client: aiomqtt.Client, batch: list[Message], listener: asyncio.Task[None]) -> None:
        """aiomqtt waits out its timeout for an answer over a broken link, so the `listener` is asked too."""
        batch = [each for each in batch if len(each.payload) <= self._limit.most_bytes]
        largest = max((len(each.payload) for each in batch), default=0)
        sends = [
            asyncio.create_task(client.publish(each.topic, each.payload, qos=1, retain=each.retain, timeout=math.inf))
            for each in batch
        ]
        sent: asyncio.Future[Any] = asyncio.gather(*sends)
        try:
            await asyncio.wait([sent, listener], return_when=asyncio.FIRST_COMPLETED)
            await (sent if sent.done() else listener)
            self._limit.taken(largest)
        except BaseException:
            if self._closed_at_s is None and self._limit.broke(largest):
                log.warning(
                    "The MQTT broker at %s hangs up on large messages, so the feed keeps them under %s bytes.",
                    self._broker,
                    f"{self._limit.most_bytes:,}",
                )
            self._queue.put_back(batch)
            for each in sends:
                each.cancel()
            await asyncio.gather(sent, *sends, return_exceptions=True)
            raise

    async def _listen(self, client: aiomqtt.Client) -> None:
        """Clear the orphaned topics, then watch the link. Raises when it breaks, or a ping goes unanswered."""
        # A broker sends only so many at a time, so there may be more behind those that are cleared.
        cleared: set[str] = set()
        while orphans := await self._find_orphans(client) - cleared:
            for topic in orphans:
                if not self._queue.keeps(topic):
                    self._queue.clear(topic)
            cleared |= orphans
            self._work.set()
        async for _ in client.messages:
            pass

    async def _find_orphans(self, client: aiomqtt.Client) -> set[str]:
        """Find the topics that this server left retained and should not have.

        A crash or an outage may have prevented the clearing of a match's state. Once matches are not published, every
        state and ladder counts.
        """
        topics, ours = [self._topic("+") + "/state"], set()
        if not self._publishes_matches:
            topics.append(f"{self._broker.prefix}/ladders/+")
        await client.subscribe([(topic, 0) for topic in topics])
        with suppress(TimeoutError):
            async with asyncio.timeout(_SWEEP_S):
                async for message in client.messages:
                    if message.retain and self._is_ours(message):
                        ours.add(message.topic.value)
        await client.unsubscribe(topics)
        return {topic for topic in ours if not self._queue.keeps(topic)}

    def _is_ours(self, message: aiomqtt.Message) -> bool:
        """`server` is a payload's last field. A ladder that names no server may be anyone's, so it counts too."""
        field = msgpack.packb("server")
        if message.payload.endswith(field + msgpack.packb(self._broker.server_name)):
            return True
        return message.topic.matches(f"{self._broker.prefix}/ladders/+") and field not in message.payload
