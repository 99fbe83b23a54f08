"""One client's WebSocket: reading it fairly, sending without waiting, measuring its lag, and noticing when it dies.

websockets' `ServerProtocol` and frames.py turn bytes into frames and back, and do no I/O. This module moves the bytes.
"""

from __future__ import annotations

import asyncio
import os
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from typing import Protocol

from websockets.frames import CloseCode, Frame, Opcode
from websockets.protocol import SEND_EOF, State
from websockets.server import ServerProtocol

from ...protocol import events
from ...protocol.codec import encode
from ..settings import Settings
from .frames import framed, short_message, size_sent

_BACKLOG_BYTES = 2 << 20  # a client with so much sent to it and not yet read is dropped
_CLOSE_S = 1  # for a client to answer our closing
_LAG_SAMPLES = 6

# One socket gets about this much of one iteration of the event loop, so that a flood holds up nobody else.
_SLICE_BYTES = 1024
_FRAMES_PER_ITERATION = 32

_SOCKETS_PER_FLUSH = 256  # so that a clock never runs for long before its player is told


class Reader(Protocol):
    def on_message(self, message: bytes | str) -> None:
        """Take the next message. A text message comes as an empty `str`, since the protocol has no use for one."""

    def on_closed(self) -> None: ...


class Outbox:
    """Has each socket's messages written together, at the end of the event loop's iteration.

    A client's messages then share one write. Writing at once would also wake a client on the same machine, which would
    compete with the server for the processor.
    """

    def __init__(self) -> None:
        self._sockets: list[Socket] = []

    def add(self, socket: Socket) -> None:
        if len(self._sockets) >= _SOCKETS_PER_FLUSH:
            self._flush()
        if not self._sockets:
            asyncio.get_running_loop().call_soon(self._flush)
        self._sockets.append(socket)

    def _flush(self) -> None:
        sockets, self._sockets = self._sockets, []
        for socket in sockets:
            socket.flush()


class Socket(asyncio.Protocol):
    """It takes a transport over once the opening handshake is done."""

    def __init__(
        self, transport: asyncio.Transport, settings: Settings, outbox: Outbox, on_lost: Callable[[Socket], None]
    ) -> None:
        self.lag_ms = 0  # the smallest recent round trip. Nothing that the client says can change it
        self._transport = transport
        self._settings = settings
        self._outbox = outbox
        self._on_lost = on_lost
        self._protocol = ServerProtocol(state=State.OPEN, max_size=settings.limits.frame_bytes)
        self._reader: Reader | None = None

        self._unparsed = bytearray()
        self._bytes_in_parser = 0  # of a frame that it has begun
        self._is_in_message = False  # whether one has begun, and more of its frames must follow
        self._fragments: bytearray | None = None  # of such a message, if it is binary
        self._messages: deque[bytes | str] = deque()  # parsed, and not yet given to the reader
        self._pauses = 0
        self._caught_up = False  # the transport is read only while this is true
        self._next_read: asyncio.Handle | None = None
        self._unsent: list[bytes] = []  # frames
        self._held: list[bytes] | None = None

        self._ping: tuple[bytes, float] | None = None  # the one that is unanswered, and when it was sent
        self._round_trips_ms: list[int] = []
        self._timer: asyncio.TimerHandle | None = None  # for the next ping, or to give up on a closing handshake

    def start(self, reader: Reader, early: bytes) -> None:
        """Begin to read. `early` came with the handshake."""
        self._reader = reader
        self._transport.set_protocol(self)
        if self._protocol.state is State.OPEN:  # a client for whom there is no room has been sent away already
            self._keep_alive()
        self.data_received(early)

    # Reading

    def data_received(self, data: bytes) -> None:
        is_idle = self._caught_up and not (self._pauses or self._bytes_in_parser or self._is_in_message)
        if is_idle and self._protocol.state is State.OPEN and (message := short_message(data)) is not None:
            assert self._reader is not None
            return self._reader.on_message(message)
        self._unparsed += data
        self._read()

    def pause(self) -> None:
        """Give the reader no more messages until each `pause` has had its `resume`."""
        self._pauses += 1

    def resume(self) -> None:
        """Messages that have waited are given in a later iteration of the loop, never from inside this call."""
        self._pauses -= 1
        if not self._caught_up:
            self._read_soon()

    def _read(self) -> None:
        """Parse and deliver a limited number of frames. While paused it parses up to the next message, to see pongs."""
        frames = 0
        while self._reader is not None:
            if frames >= _FRAMES_PER_ITERATION:
                self._read_soon()
                break
            if self._messages and not self._pauses:
                frames += 1
                self._reader.on_message(self._messages.popleft())
            elif self._unparsed and not self._messages:
                frames += self._parse_a_slice()
            else:
                break
        caught_up = not self._messages and not self._unparsed
        if caught_up != self._caught_up and not self._transport.is_closing():
            self._caught_up = caught_up
            if caught_up:
                self._transport.resume_reading()
            else:
                self._transport.pause_reading()

    def _read_soon(self) -> None:
        def read() -> None:
            self._next_read = None
            self._read()

        if self._next_read is None:
            self._next_read = asyncio.get_running_loop().call_soon(read)

    def _parse_a_slice(self) -> int:
        """Returns how many of its frames completed no message."""
        if self._protocol.state is State.CLOSED:
            self._unparsed.clear()
            return 0
        part = self._unparsed[:_SLICE_BYTES]
        self._bytes_in_parser += len(part)
        self._protocol.receive_data(part)
        del self._unparsed[:_SLICE_BYTES]
        frames = self._protocol.events_received()
        for frame in frames:
            assert isinstance(frame, Frame)
            self._bytes_in_parser -= size_sent(frame)
            self._on_frame(frame)
        self.flush()  # the protocol itself answers a ping, a closing and a faulty frame
        return len(frames) - len(self._messages)

    def _on_frame(self, frame: Frame) -> None:
        if frame.opcode is Opcode.PONG:
            self._on_pong(bytes(frame.data))
        elif frame.opcode in (Opcode.BINARY, Opcode.TEXT, Opcode.CONT):
            if frame.opcode is Opcode.BINARY:
                self._fragments = bytearray()
            if self._fragments is not None:
                self._fragments += frame.data
            self._is_in_message = not frame.fin
            if frame.fin:
                self._messages.append("" if self._fragments is None else bytes(self._fragments))
                self._fragments = None

    # Sending

    def send(self, message: bytes) -> None:
        """It never waits. Once the socket is closing, the message is dropped."""
        self.send_frame(framed(message))

    def send_frame(self, frame: bytes) -> None:
        if self._held is not None:
            self._held.append(frame)
        elif self._protocol.state is State.OPEN:
            if not self._unsent:
                self._outbox.add(self)
            self._unsent.append(frame)

    def hold(self) -> None:
        """Keep back all that is sent from now until `release`."""
        self._held = []

    def release(self, first: bytes) -> None:
        """Send a message, and then what was kept back."""
        held, self._held = self._held or [], None
        for frame in (framed(first), *held):
            self.send_frame(frame)

    def flush(self) -> None:
        writes, self._unsent = self._unsent + self._protocol.data_to_send(), []
        if not writes or self._transport.is_closing():
            return
        if self._transport.get_write_buffer_size() > _BACKLOG_BYTES:
            self._transport.abort()
        elif writes[-1] == SEND_EOF:
            self._hang_up(writes)
        else:
            self._transport.write(b"".join(writes))

    # Pings

    def _keep_alive(self) -> None:
        """Send a ping unless one is unanswered, and drop a client that has left one so for too long."""
        now_s = time.perf_counter()
        if self._ping is None:
            self._ping = (os.urandom(4), now_s)  # random, so that no client can answer before it is asked
            self._protocol.send_ping(self._ping[0])
            self.flush()
        left_s = self._ping[1] + self._settings.ping_timeout_s - now_s
        if left_s > 0:
            self._set_timer(min(self._settings.ping_interval_s, left_s), self._keep_alive)
        else:
            self._transport.abort()

    def _on_pong(self, payload: bytes) -> None:
        if self._ping is not None and payload == self._ping[0]:
            took_ms = round((time.perf_counter() - self._ping[1]) * 1000)
            self._round_trips_ms = [*self._round_trips_ms, took_ms][-_LAG_SAMPLES:]
            self.lag_ms = min(self._round_trips_ms)
            self._ping = None

    def _set_timer(self, delay_s: float, callback: Callable[[], None]) -> None:
        if self._timer is not None:
            self._timer.cancel()
        self._timer = asyncio.get_running_loop().call_later(delay_s, callback)

    # Closing

    def close(self, code: CloseCode = CloseCode.NORMAL_CLOSURE, reason: str = "") -> None:
        """Begin the closing handshake, after all that has been sent."""
        if self._protocol.state is State.OPEN:
            self._protocol.send_close(code, reason)
            self._set_timer(_CLOSE_S, self._transport.abort)
            self.flush()

    def drop(self) -> None:
        """End the connection with no closing handshake."""
        self.flush()
        self._transport.abort()

    def _hang_up(self, writes: list[bytes]) -> None:
        """Send the protocol's last `writes`, which end with any close frame and `SEND_EOF`."""
        self._protocol.receive_eof()  # it parses nothing more, and only a closed one says why it closed
        closing = self._protocol.close_exc
        if closing.rcvd is None and closing.sent is not None and closing.sent.code == CloseCode.MESSAGE_TOO_BIG:
            why = f"a frame may have at most {self._settings.limits.frame_bytes:,} bytes"
            writes.insert(-2, framed(encode(events.Error(code="bad_message", message=why))))
        self._transport.write(b"".join(writes))
        with suppress(OSError):  # the client may have gone already
            self._transport.write_eof()
        self._set_timer(_CLOSE_S, self._transport.abort)

    def connection_lost(self, exc: Exception | None) -> None:
        self._protocol.receive_eof()
        # Each of these three would make a cycle, which only a collection that pauses every match could free.
        if (cause := self._protocol.close_exc.__cause__) is not None:
            cause.__traceback__ = None
        if self._timer is not None:
            self._timer.cancel()
        reader, self._reader = self._reader, None
        self._on_lost(self)
        if reader is not None:
            reader.on_closed()
