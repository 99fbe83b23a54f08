"""The maps inside events are typed for mypy, and plain dicts for programs."""

import msgpack

from plyhall.protocol import events
from plyhall.protocol.codec import decode_event, encode


def test_a_map_keeps_the_keys_that_a_later_release_adds_in_their_order():
    results = [{"byes": 2, "game": "chess", "wins": 1, "draws": 0, "losses": 0}]
    frame = msgpack.packb({"type": "player", "name": "Ada", "online": False, "results": results})
    event = decode_event(frame)
    assert isinstance(event, events.Player) and type(event.results[0]) is dict
    assert event.results == results
    assert encode(event) == frame
