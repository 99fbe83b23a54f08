"""The least of a WebSocket client. A full one costs as much CPU as the server, and would be what is measured."""

import asyncio
import struct

_HANDSHAKE = (
    "GET {} HTTP/1.1\r\nHost: 127.0.0.1\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
    "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\nSec-WebSocket-Version: 13\r\n\r\n"
)
TEXT, BINARY, _CLOSE, _PING, _PONG = 1, 2, 8, 9, 10


class Link(asyncio.Protocol):
    """A subclass has `opened()` and `heard(payload)`."""

    path = "/ws"

    def __init__(self):
        self.transport = None
        self.lost = False
        self._unread = b""
        self._open = False

    async def connect(self, port):
        await asyncio.get_running_loop().create_connection(lambda: self, "127.0.0.1", port)

    def connection_made(self, transport):
        self.transport = transport
        transport.write(_HANDSHAKE.format(self.path).encode())

    def connection_lost(self, error):
        self.lost = True

    def send(self, payload, opcode=BINARY):
        size = len(payload)
        head = bytes((128 | opcode, 128 | size)) if size < 126 else struct.pack("!BBH", 128 | opcode, 254, size)
        self.transport.write(head + b"\0\0\0\0" + payload)  # a mask of zeros changes nothing

    def data_received(self, data):
        data = self._unread + data
        if not self._open:
            _, found, rest = data.partition(b"\r\n\r\n")
            if not found:
                self._unread = data
                return
            data, self._open = rest, True
            self.opened()
        at = 0
        while len(data) >= at + 2:
            size, start = data[at + 1], at + 2
            if size > 125:
                start += 2 if size == 126 else 8
                size = int.from_bytes(data[at + 2 : start])
            if len(data) < start + size:
                break
            opcode, payload, at = data[at] & 15, data[start : start + size], start + size
            if opcode == _PING:
                self.send(payload, _PONG)
            elif opcode != _CLOSE:
                self.heard(payload)
        self._unread = data[at:]
