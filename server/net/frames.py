"""Short WebSocket frames, of up to 125 bytes, as section 5.2 of RFC 6455 lays them out.

    0x82   size          payload                                 a whole binary message from the server
    0x82   0x80 + size   mask (4 bytes)   payload XOR the mask   a whole binary message from a client

A move and its news are nearly always that short. Handling those two here saves over a tenth of the cost of a move,
and websockets handles every other frame.
"""

from websockets.frames import Frame
from websockets.protocol import State
from websockets.server import ServerProtocol

_WHOLE_BINARY, _MASKED, _LONGEST_SHORT = 0x82, 0x80, 125
_HEAD_BYTES = 6

_framer = ServerProtocol(state=State.OPEN)


def framed(message: bytes) -> bytes:
    """Return the frame that sends a message. It is the same for every client, so a broadcast makes it only once."""
    if len(message) <= _LONGEST_SHORT:
        return bytes((_WHOLE_BINARY, len(message))) + message
    _framer.send_binary(message)
    return b"".join(_framer.data_to_send())


def short_message(data: bytes) -> bytes | None:
    """Return the message if `data` is exactly one short frame from a client."""
    size = len(data) - _HEAD_BYTES
    if not 0 < size <= _LONGEST_SHORT or data[0] != _WHOLE_BINARY or data[1] != _MASKED + size:
        return None
    mask = (data[2:_HEAD_BYTES] * size)[:size]
    return (int.from_bytes(data[_HEAD_BYTES:]) ^ int.from_bytes(mask)).to_bytes(size)


def size_sent(frame: Frame) -> int:
    """Return the fewest bytes in which a client can send this frame."""
    size = len(frame.data)
    return _HEAD_BYTES + size + (0 if size <= _LONGEST_SHORT else 2 if size < 1 << 16 else 8)
