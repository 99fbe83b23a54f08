"""The connections that hear of one match. A message is encoded once, however many of them are sent it."""

from collections.abc import Callable, Sequence, Set

import msgpack

from ...protocol import events
from ...protocol.codec import encode
from ..net.connection import Connection
from ..net.frames import framed

_pack = msgpack.Packer().pack  # `packb` would allocate a new buffer for each move


class Audience:
    def __init__(self, players: Sequence[Set[Connection]]) -> None:
        self._players = players
        self.watchers: set[Connection] = set()

    def everyone(self) -> set[Connection]:
        return self.watchers.union(*self._players)

    def wants_views(self) -> bool:
        return any(each.views for each in self.everyone())

    def tell(self, event: events.Event) -> bytes:
        """Returns the message, for the feed."""
        frame = framed(message := encode(event))
        for connection in self.everyone():
            connection.socket.send_frame(frame)
        return message

    def tell_move(self, moved: dict[str, object], view_fields: Callable[[], dict[str, object]]) -> bytes:
        """Those who want views get the `view_fields` too. Returns the message without them, for the feed."""
        plain = _pack(moved)
        frames = {False: framed(plain)}
        for connection in self.everyone():
            if connection.views not in frames:
                frames[True] = framed(_pack(moved | view_fields()))
            connection.socket.send_frame(frames[connection.views])
        return plain

    def tell_state(self, state: Callable[[int | None, bool], events.State]) -> None:
        """`state` is given a seat, or None for the watchers, and whether views are wanted."""
        for seat, connections in [*enumerate(self._players), (None, self.watchers)]:
            messages = {views: encode(state(seat, views)) for views in {each.views for each in connections}}
            for connection in connections:
                connection.socket.send(messages[connection.views])
