"""The browser's codec against the Python one."""

import json
import random

import msgpack

EDGES = [sign * (2**bits + step) for bits in (5, 7, 8, 15, 16, 31, 32, 52) for step in (-1, 0, 1) for sign in (1, -1)]
LENGTHS = [0, 15, 16, 31, 32, 255, 256, 65_535, 65_536]
VALUES = [
    *(None, True, False, 0, 0.5, -1e300, 5e-324, "Zoë 李 🙂", "\ufeffa", {"__proto__": {"a": [1, None]}}),
    [{"a": {"__proto__": 1, "constructor": None, "nine_long": 2, "\ufeffsix_on": 3}}],
    *EDGES,
    *("x" * length for length in LENGTHS),
    *([7] * length for length in LENGTHS),
    *({f"k{key}": 0 for key in range(length)} for length in LENGTHS),
]


async def with_codec(site, body, argument):
    """Values cross as JSON, and frames as hexadecimal."""
    script = f"""async (text) => {{
        const {{ encode, decode }} = await import("/static/net/codec.js");
        const bytes = (hex) => Uint8Array.from(hex.match(/../g) ?? [], (pair) => parseInt(pair, 16));
        const hex = (frame) => Array.from(frame, (byte) => byte.toString(16).padStart(2, "0")).join("");
        return JSON.stringify(JSON.parse(text).map((item) => {{ {body} }}));
    }}"""
    return json.loads(await (await site.empty_page()).evaluate(script, json.dumps(argument)))


async def test_it_writes_the_same_bytes(site):
    assert await with_codec(site, "return hex(encode(item));", VALUES) == [msgpack.packb(each).hex() for each in VALUES]


async def test_it_reads_what_python_writes(site):
    frames = [*(msgpack.packb(each).hex() for each in VALUES), msgpack.packb(1.5, use_single_float=True).hex()]
    assert await with_codec(site, "return decode(bytes(item));", frames) == [*VALUES, 1.5]


async def test_binary_data_goes_both_ways(site):
    frames = [msgpack.packb(b"\xff" * length).hex() for length in LENGTHS]
    assert await with_codec(site, "return hex(encode(decode(bytes(item))));", frames) == frames


async def test_an_undefined_field_is_left_out_and_an_undefined_item_is_nil(site):
    body = "return hex(encode({ game: undefined, time: null, moves: [undefined] }));"
    assert await with_codec(site, body, [None]) == [msgpack.packb({"time": None, "moves": [None]}).hex()]


async def test_the_largest_integers_are_read_as_the_nearest_numbers(site):
    frames = [msgpack.packb(each).hex() for each in (2**53 - 1, 2**64 - 1, -(2**63))]
    read = await with_codec(site, "return decode(bytes(item));", frames)
    assert list(map(float, read)) == [2.0**53 - 1, 2.0**64, -(2.0**63)]


async def test_only_a_whole_frame_is_read_and_a_damaged_one_does_not_spoil_the_next(site):
    whole = msgpack.packb({"type": "moved", "legal": ["a1", "é"], "clocks_ms": [70_000, -200, 0.5], "turn": None})
    damaged = [whole[:length] for length in range(len(whole))]
    damaged += [whole + b"\0", b"\xdd\xff\xff\xff\xff", b"\x91" * 5000]
    body = "try { return decode(bytes(item)).type; } catch { return 'refused'; }"
    read = await with_codec(site, body, [each.hex() for each in (*damaged, whole)])
    assert read == ["refused"] * len(damaged) + ["moved"]


async def test_a_randomly_damaged_frame_that_python_reads_is_read_too(site):
    """The others may be read or refused, since the library checks no UTF-8, but none may hang the page."""
    chance = random.Random(1)
    whole = msgpack.packb({"type": "moved", "legal": ["a1", "é"], "clocks_ms": [70_000, -200, 0.5], "turn": None})
    places = [chance.randrange(len(whole)) for _ in range(3000)]
    frames = [whole[:at] + chance.randbytes(1) + whole[at + 1 :] for at in places]

    def python_reads(frame):
        try:
            return b"\xc4" not in frame and msgpack.unpackb(frame, max_ext_len=0) is not None  # \xc4 begins binary data
        except ValueError:
            return False

    body = "try { decode(bytes(item)); return true; } catch { return false; }"
    read = await with_codec(site, body, [each.hex() for each in frames])
    sound = [was_read for frame, was_read in zip(frames, read, strict=True) if python_reads(frame)]
    assert len(sound) > 1000
    assert all(sound)
