"""Keeps the running matches up to date from the feed's messages, which may be missing, repeated, or anybody's."""

import json
import re
from collections import OrderedDict
from typing import Literal

import msgpack

from ...protocol import constants, events
from ..terminal.board import after_move

MATCH_ID = re.compile("[0-9a-z]{1,64}")

_REMEMBERED = 50_000  # matches or servers, so that a flood of them cannot fill the memory
_DROPPED_FIELDS = {"re", "view", "written", "movers", "notice"}


class FeedState(events.State):
    server: str | None = None


class Gone(events.Event):
    """A match that has left the feed, whose `ended` was missed."""

    type: Literal["gone"] = "gone"
    match: str


class Status(events.Event):
    type: Literal["status"] = "status"
    server: str
    online: bool


_Published = FeedState | events.Moved | events.Ended
News = _Published | Gone | Status

_KINDS: dict[str, type[_Published]] = {"state": FeedState, "moved": events.Moved, "ended": events.Ended}


def fields_of(news: News) -> dict[str, object]:
    return {"type": news.type} | news.model_dump(exclude=_DROPPED_FIELDS)


class LiveMatches:
    def __init__(self) -> None:
        self.running: OrderedDict[str, FeedState] = OrderedDict()
        self.servers: OrderedDict[str, bool] = OrderedDict()  # whether each is online
        self._ended: OrderedDict[str, None] = OrderedDict()
        self._unconfirmed: set[str] = set()

    def receive(self, topic: str, payload: bytes) -> News | None:
        """Take a message, whose `topic` has no prefix. Raise `ValueError` for what no plyhall server would publish."""
        try:
            match topic.split("/"):
                case ["servers", name, "status"]:
                    return self._status(name[:200], payload)
                case ["matches", match, "state"] if not payload:
                    return self._drop(match)
                case ["matches", match] | ["matches", match, "state"]:
                    event = _read(match, payload)
                    return None if event is None or match in self._ended else self._apply(event)
            return None
        finally:
            for table in (self.running, self.servers, self._ended):
                if len(table) > _REMEMBERED:
                    table.popitem(last=False)

    def mark_unconfirmed(self) -> None:
        """Note that the link was broken, so that any match may have ended unheard."""
        self._unconfirmed = set(self.running)
        self.servers.clear()

    def drop_unconfirmed(self) -> list[Gone]:
        """Drop the matches that an online server has not published again. Call it once there has been time for that."""
        online = {name for name, is_online in self.servers.items() if is_online}
        silent = [each for each in self.running.values() if each.match in self._unconfirmed and each.server in online]
        return [gone for each in silent if (gone := self._drop(each.match))]

    def _status(self, name: str, payload: bytes) -> Status | None:
        online = payload == b"online"
        if self.servers.get(name) == online:
            return None
        self.servers[name] = online
        return Status(server=name, online=online)

    def _drop(self, match: str) -> Gone | None:
        self._unconfirmed.discard(match)
        return Gone(match=match) if self.running.pop(match, None) else None

    def _apply(self, event: _Published) -> News | None:
        known = self.running.get(event.match)
        self._unconfirmed.discard(event.match)
        if isinstance(event, events.Ended):
            self._drop(event.match)
            self._ended[event.match] = None
        elif isinstance(event, FeedState):
            if known is not None and event.takebacks < known.takebacks:
                return None
            if known is not None and event.takebacks > known.takebacks:
                known = None  # its plies are another line's
            if known is None or event.ply >= known.ply:
                self.running[event.match] = event  # at the same ply, for its clocks
            if known is not None and event.ply <= known.ply:
                return None
        elif known is None or event.ply != known.ply + 1:
            return None  # a repeat; or a gap, which the next state mends
        else:
            self.running[event.match] = _checked(after_move(known, event))
        return event


def _read(match: str, payload: bytes) -> _Published | None:
    """Unpack and check a message. Return None for a type from a later release."""
    if len(payload) > constants.FRAME_BYTES or not MATCH_ID.fullmatch(match):
        raise ValueError
    try:
        # Unpacking allocates whatever a header promises. Skipping fails unless it is all there.
        reader = msgpack.Unpacker(max_buffer_size=constants.FRAME_BYTES)
        reader.feed(payload)
        reader.skip()
        fields = msgpack.unpackb(payload)
        if not isinstance(fields, dict) or fields.get("match") != match:
            raise ValueError
        if (kind := _KINDS.get(fields.get("type", ""))) is None:
            return None
        event = kind.model_validate({name: value for name, value in fields.items() if name not in _DROPPED_FIELDS})
        json.dumps(fields_of(event), allow_nan=False)
    except (TypeError, RecursionError, msgpack.UnpackException):
        raise ValueError from None
    return _checked(event) if isinstance(event, FeedState) else event


def _checked(state: FeedState) -> FeedState:
    seats = len(state.players)
    if not seats or state.ply != len(state.moves) or state.ply > constants.MOVES:
        raise ValueError
    if state.turn not in (None, *range(seats)) or (state.clocks_ms is not None and len(state.clocks_ms) != seats):
        raise ValueError
    return state
