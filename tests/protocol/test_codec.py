import math
import tracemalloc
from contextlib import suppress

import msgpack
import pytest
from hypothesis import given
from hypothesis import strategies as st

from plyhall.protocol import Budget, MoveTime, events, requests
from plyhall.protocol.address import socket_url
from plyhall.protocol.codec import BadFrame, decode_event, decode_request, encode
from plyhall.protocol.names import clean_name, name_key


def decode(**fields):
    return decode_request(msgpack.packb(fields))


def nested(depth):
    return b"\x91" * depth + b"\x01"


@pytest.mark.parametrize(
    ("time", "expected"),
    [
        (None, None),
        ({"move_ms": 100, "later": 1}, MoveTime(move_ms=100)),
        ({"base_ms": 1, "increment_ms": 0}, Budget(base_ms=1, increment_ms=0)),
    ],
)
def test_a_time_is_read_and_unknown_fields_are_ignored(time, expected):
    assert decode(type="seek", game="chess", time=time, colour="blue").time == expected


@pytest.mark.parametrize(
    "time",
    [
        *({"move_ms": ms} for ms in (0, -1, 1.5, 100.0, True, "100", None, 30 * 86_400_000 + 1)),
        {},
        {"base_ms": 1000},
        {"base_ms": 1000, "increment_ms": -1},
        {"move_ms": 1, "base_ms": 1, "increment_ms": 1},
        100,
    ],
)
def test_any_other_time_is_a_bad_message_that_names_the_field(time):
    with pytest.raises(BadFrame, match="`time") as caught:
        decode(type="seek", id=7, game="chess", time=time)
    assert (caught.value.code, caught.value.id) == ("bad_message", 7)


@pytest.mark.parametrize(
    "info",
    [
        {"a": [1]},
        {"a": {}},
        {"a": math.nan},
        {"a": math.inf},
        {"a": b"x"},
        {1: 2},
        {"a": "x" * 1024},
        {"a": [1] * 25_000},
        [1],
        "text",
        3,
    ],
)
def test_an_unfit_report_is_dropped_and_the_move_stands(info):
    move = decode(type="move", match="m", ply=0, move="4", info=info)
    assert (move.move, move.info) == ("4", None)


def test_deep_nesting_in_a_report_harms_nothing():
    frame = b"\x85" + msgpack.packb({"type": "move", "match": "m", "ply": 0, "move": "4"})[1:] + b"\xa4info"
    assert decode_request(frame + nested(1000)).info is None
    with pytest.raises(BadFrame):
        decode_request(frame + nested(2000))


@pytest.mark.parametrize(
    "frame",
    [b"\xdc\x3f\xff" * 5000, b"\xdc\x01\xff" * 170, b"\xdc\x00\x32" + (b"\xdc\x4e\x20" + b"\x80" * 20_000) * 50],
    ids=["large promises", "small promises", "a million maps"],
)
def test_a_frame_cannot_take_much_memory(frame):
    tracemalloc.start()
    with pytest.raises(BadFrame):
        decode_request(frame)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8 << 20


def test_a_long_log_keeps_its_end_and_a_detail_loses_its_control_characters():
    resign = decode(type="resign", match="m", log="é" * 9000 + "end", detail="a\x1b[2Jb\nc")
    assert resign.log == "é" * 4094 + "end"
    assert resign.detail == "a [2Jb c"


FIELDS = sorted({name for kind in requests.AnyRequest.__args__ for name in kind.model_fields})
TYPES = [kind.model_fields["type"].default for kind in requests.AnyRequest.__args__]
values = st.recursive(
    st.none() | st.booleans() | st.integers(-(2**63), 2**64 - 1) | st.floats() | st.text() | st.binary(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3) | st.integers(0, 3), inner),
    max_leaves=5,
)


@pytest.mark.slow
@given(st.sampled_from(TYPES), st.dictionaries(st.sampled_from(FIELDS), values, max_size=6), st.data())
def test_any_frame_is_a_request_or_a_bad_frame(kind, fields, data):
    frame = bytearray(msgpack.packb({**fields, "type": kind}))
    if data.draw(st.booleans()):
        frame[data.draw(st.integers(0, len(frame) - 1))] = data.draw(st.integers(0, 255))
    with suppress(BadFrame):
        request = decode_request(bytes(frame))
        assert decode_request(encode(request)) == request


def test_a_required_null_is_sent_and_an_optional_one_is_not():
    assert msgpack.unpackb(encode(events.Position(turn=None, legal=[]))) == {
        "type": "position",
        "turn": None,
        "legal": [],
    }


def test_a_client_ignores_a_type_from_a_later_release():
    assert decode_event(msgpack.packb({"type": "fireworks"})) is None


@pytest.mark.parametrize("name", ["a", "Zoë O.", "李雷", "हिन्दी", "x_y-z.1", "n" * 32])
def test_a_name_may_be_in_any_script(name):
    assert clean_name(name) == name


@pytest.mark.parametrize("name", ["", " a", "a ", "n" * 33, "a/b", "<b>", "a\n", "a\u202e", "a\u3164", "🙂", "\u0301a"])
def test_other_names_are_refused(name):
    with pytest.raises(ValueError, match="1 to 32"):
        clean_name(name)


def test_names_that_differ_in_case_or_form_are_one_name():
    assert name_key("ZOE\u0308") == name_key("zoë")
    assert name_key("\uff48ouse-1") == "house-1"


@pytest.mark.parametrize(
    ("typed", "url"),
    [
        ("http://localhost:8765/", "ws://localhost:8765/ws"),
        ("ws://localhost:8765/ws", "ws://localhost:8765/ws"),
        (" localhost:8765", "ws://localhost:8765/ws"),
        ("https://example.org/hall", "wss://example.org/hall/ws"),
    ],
)
def test_an_address_may_be_the_browsers(typed, url):
    assert socket_url(typed) == url


def test_a_null_field_counts_as_left_out():
    seek = decode(type="seek", game="chess", rated=None, time={"move_ms": 5, "base_ms": None})
    assert (seek.rated, seek.time) == (False, MoveTime(move_ms=5))
