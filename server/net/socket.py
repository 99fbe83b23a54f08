"""One client's socket: reading it fairly, sending without waiting, measuring its lag, and noticing when it dies.

websockets does the handshake, and parses all but the plainest frames. Its queue of messages is left out: a task
that wakes for each message, and another for each ping, would cost more than the rest of a move.
"""

from __future__ import annotations

import asyncio
import os
import struct
import time
from collections import Counter, deque
from collections.abc import Callable
from typing import Any

from websockets.frames import CloseCode, Frame, Opcode, apply_mask  # type: ignore[attr-defined]  # in C, where it can be
from websockets.protocol import Event, State

from ...protocol import events
from ...protocol.codec import encode
from .handshake import Handshake

# A client with this much sent to it and not yet read is dropped.
BACKLOG_BYTES = 2 << 20
_LAG_SAMPLES = 6

# One socket gets about this much of a turn of the loop, so that a flood holds up nobody else.
_SLICE_BYTES = 1024
_FRAMES_A_TURN = 32

# So that a clock never runs for long before its player is told.
_PEERS_A_FLUSH = 256

_OPEN, _BINARY = State.OPEN, Opcode.BINARY
_HEADS = [bytes((0x82, size)) for size in range(126)]

Listener = Callable[[bytes | str], None]


def framed(payload: bytes) -> bytes:
    """A message as it goes on a socket. It is the same for every client, so it is made once for all of them."""
    size = len(payload)
    if size < 126:
        return _HEADS[size] + payload
    return (struct.pack("!BBH", 0x82, 126, size) if size < 1 << 16 else struct.pack("!BBQ", 0x82, 127, size)) + payload


class Outbox:
    """Messages go out together, at the end of the loop's turn.

    A client's messages of one turn thus share a write. And a write wakes its reader, which on the same machine would
    take the processor and its caches between one move and the next.
    """

    def __init__(self) -> None:
        self._peers: list[Peer] = []

    def add(self, peer: Peer) -> None:
        if len(self._peers) >= _PEERS_A_FLUSH:
            self._flush()
        if not self._peers:
            peer.loop.call_soon(self._flush)
        self._peers.append(peer)

    def _flush(self) -> None:
        peers, self._peers = self._peers, []
        for peer in peers:
            peer.flush()


class Peer(Handshake):
    """It may not have said hello yet. Messages wait, and the socket is not read, while there is no listener."""

    # Past 30 attributes, which the base class nearly has, Python keeps the rest in a slower way.
    __slots__ = ("_fragments", "_holding", "_listener", "_parsing_bytes", "_reading", "_unsent", "lag_ms", "outbox")

    outbox: Outbox
    refusals: Counter[str]  # by code: the server's count, to add to

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.lag_ms = 0  # the smallest recent round trip. Nothing that the client says can change it
        self._unsent: list[bytes] = []
        self._holding = False
        self._parsing_bytes = 0  # given to websockets, and not yet come back as frames
        self._listener: Listener | None = None
        self._unparsed = memoryview(b"")
        self._fragments: bytearray | None = None
        self._fragmented = _BINARY
        self._unheard: deque[bytes | str] = deque()
        self._frames = 0
        self._reading = True
        self._next_turn: asyncio.Handle | None = None
        self._round_trips_ms: list[int] = []
        self._ping: tuple[bytes, float] | None = None
        self._ping_timer: asyncio.TimerHandle | None = None
        self._explain_oversize()

    def write(self, frame: bytes) -> None:
        """A message from `framed`."""
        if not self._unsent:
            self.outbox.add(self)
        self._unsent.append(frame)

    def hold(self) -> None:
        """Keep back all that is written from now until `release`."""
        self.flush()
        self._holding = True

    def release(self, first: bytes) -> None:
        """Send a message, and then what was kept back."""
        self._holding = False
        self._unsent.insert(0, framed(first))
        self.outbox.add(self)

    def flush(self) -> None:
        if self._holding:
            return
        frames, transport = b"".join(self._unsent), self.transport
        self._unsent.clear()
        if self.paused and transport.get_write_buffer_size() > BACKLOG_BYTES:
            transport.abort()
        elif frames and self.protocol.state is _OPEN and not transport.is_closing():
            transport.write(frames)

    def drop(self) -> None:
        self.flush()
        self.transport.abort()

    def write_one(self, payload: bytes) -> None:
        self.write(framed(payload))

    def listen(self, listener: Listener | None) -> None:
        """A listener gets each message in order, never from inside this call. A text frame comes as "" alone."""
        self._listener = listener
        if listener is not None and not self._reading:
            self._take_another_turn()

    def data_received(self, data: bytes) -> None:
        size = len(data) - 6
        # Nearly always it is just one short binary message, and then there is nothing for a parser to check.
        plain = 0 < size < 126 and data[0] == 0x82 and data[1] == 0x80 | size
        between = self._reading and not self._parsing_bytes and self._fragments is None
        if plain and between and self._listener is not None and self.protocol.state is _OPEN:
            return self._listener(apply_mask(data[6:], data[2:6]))
        self._frames = 0
        self._unparsed = memoryview(bytes(self._unparsed) + data)
        self._work_off()

    def process_event(self, event: Event) -> None:
        if not isinstance(event, Frame):
            return super().process_event(event)
        self._frames += 1
        # A client that pads its lengths leaves this above 0 for good, and only loses the short way.
        size = len(event.data)
        self._parsing_bytes -= size + (6 if size < 126 else 8 if size < 1 << 16 else 14)
        message = bytes(event.data) if event.opcode is _BINARY and event.fin else self._take_in(event)
        if message is None:
            return
        if self._listener is None or self._unheard or self._frames > _FRAMES_A_TURN:
            self._unheard.append(message)
        else:
            self._listener(message)

    def _take_in(self, frame: Frame) -> bytes | str | None:
        """The message, if this frame completes one."""
        if frame.opcode is Opcode.PONG:
            self._on_pong(bytes(frame.data))
        elif frame.opcode is Opcode.PING:
            self.flush()  # its pong has just gone into the buffer, whose size this checks
        elif frame.opcode is not Opcode.CLOSE:
            if self._fragments is None:
                self._fragments, self._fragmented = bytearray(), frame.opcode
            self._fragments += frame.data
            if frame.fin:
                whole, self._fragments = bytes(self._fragments), None
                return whole if self._fragmented is _BINARY else ""
        return None

    def _work_off(self) -> None:
        while self._frames <= _FRAMES_A_TURN:
            if self._unheard and self._listener is not None:
                self._frames += 1
                self._listener(self._unheard.popleft())
            elif self._unparsed and not self._unheard and self.protocol.state is not State.CLOSED:
                part, self._unparsed = self._unparsed[:_SLICE_BYTES], self._unparsed[_SLICE_BYTES:]
                self._parsing_bytes += len(part) if self.request is not None else 0
                super().data_received(bytes(part))
            else:
                break
        else:
            self._take_another_turn()
        caught_up = not self._unheard and not self._unparsed
        if caught_up:
            self._unparsed = memoryview(b"")  # even an empty slice keeps the whole alive
        if caught_up != self._reading and not self.transport.is_closing():
            self._reading = caught_up
            self.transport.resume_reading() if caught_up else self.transport.pause_reading()

    def _take_another_turn(self) -> None:
        def turn() -> None:
            self._next_turn, self._frames = None, 0
            self._work_off()

        self._next_turn = self._next_turn or self.loop.call_soon(turn)

    def keep_alive(self, interval_s: float, timeout_s: float) -> None:
        self._ping_interval_s, self._ping_timeout_s = interval_s, timeout_s
        self._beat()

    def _beat(self) -> None:
        now_s = time.perf_counter()
        if self._ping is None:
            self._ping = (os.urandom(4), now_s)  # so that no client can answer before it is asked
            self._unsent.append(b"\x89\x04" + self._ping[0])
            self.flush()
        left_s = self._ping[1] + self._ping_timeout_s - now_s
        if left_s <= 0:
            self.transport.abort()
        elif not self.connection_lost_waiter.done():
            self._ping_timer = self.loop.call_later(min(self._ping_interval_s, left_s + 0.001), self._beat)

    def _on_pong(self, payload: bytes) -> None:
        if self._ping is not None and payload == self._ping[0]:
            took_ms = round((time.perf_counter() - self._ping[1]) * 1000)
            self._round_trips_ms = [*self._round_trips_ms[1 - _LAG_SAMPLES :], took_ms]
            self._ping, self.lag_ms = None, min(self._round_trips_ms)

    def connection_lost(self, exc: Exception | None) -> None:
        if self._ping_timer is not None:
            self._ping_timer.cancel()
        super().connection_lost(exc)
        # Either would be a cycle, which only a collection that pauses every match could free.
        del self.protocol.fail
        if self.protocol.parser_exc is not None:
            self.protocol.parser_exc.__traceback__ = None

    def _explain_oversize(self) -> None:
        """websockets drops a link on the header of an oversized frame, and has no hook for a last word."""
        protocol = self.protocol
        fail: Callable[[int, str], None] = protocol.fail

        def explain_and_fail(code: int, reason: str = "") -> None:
            if code == CloseCode.MESSAGE_TOO_BIG and protocol.state is State.OPEN:
                message = f"a frame may have at most {protocol.max_message_size:,} bytes"
                protocol.send_binary(encode(events.Error(code="bad_message", message=message)))
            fail(code, reason)

        protocol.fail = explain_and_fail  # type: ignore[method-assign]
