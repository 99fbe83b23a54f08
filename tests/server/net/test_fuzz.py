"""Seeded noise against a real server: it may refuse anything, but must answer everything, and never fail.

`FUZZINGS=50` runs more seeds of the requests.
"""

import asyncio
import logging
import os
import random
import struct
import types
from contextlib import closing, suppress
from typing import Annotated, Literal, Union, get_args, get_origin

import msgpack
import pytest
from pydantic import BaseModel
from websockets.exceptions import ConnectionClosed

from plyhall.protocol.requests import AnyRequest, Role
from plyhall.server.app import run_server
from plyhall.server.limits import Limits
from plyhall.server.settings import Settings
from tests.support.parsers import FEN, OBF
from tests.support.wire import PATIENCE_S, Wire, get, play, start_match

pytestmark = pytest.mark.slow

WILD = {
    str: ["", " ", "\0", "a\0", "%", "'", "\\", "../a.py", "İß", "\u202e", "😀" * 32, "x" * 200, "guest-a", "house-1"],
    int: [-1, 7, 100, 20_000, 2**31, 2**53 - 1, 2**63 - 1, 2**64 - 1, -(2**63)],
    float: [-1.0, -0.0, 5e-324, 1e-9, 1.0, 1e39, 1e308, -1e308, float("inf"), float("nan")],
    bool: [False, True],
    bytes: [b"", b"\0", b"PK\3\4", b"\xff" * 1000],
}
PLAUSIBLE = {str: ["one", "two", "Cup"], int: [0, 1, 1, 2], float: [0.0, 0.05, 0.3, 5.0], bool: [False, True]}
PLAUSIBLE[bytes] = [b"x", b"xy"]


class Inventor:
    """Requests that have the right types, and mostly name things that exist, so that they get past the first check."""

    def __init__(self, seed):
        self.chance = random.Random(seed)
        self.known = {
            "game": ["connect4"] * 6 + ["chess", "othello", "tictactoe", "dotsandboxes", "dotsandboxes,rows=99"],
            "start": [None, None, FEN, OBF],
            "move": ["4", "1"],
            "moves": ["4", "1"],
            "pv": ["4", "1"],
            "protocol": [1],
            "move_ms": [1, 60_000],
            "base_ms": [1, 60_000],
            "admin_token": [None],
            "match": [],
            "challenge": ["none"],
        }
        self.known["before"] = self.known["after"] = self.known["match"]

    def request(self, kind):
        self._wildness = self.chance.choice([0, 0.1, 0.4])
        fields = self._value(kind, "")
        fields.pop("id", None)
        return fields | {"type": kind.model_fields["type"].default}

    def learn(self, events):
        for name in ("match", "challenge"):
            self.known[name] += [each[name] for each in events if each.get(name) and each["type"] != "error"]

    def _value(self, kind, name):
        chance, origin, parts = self.chance, get_origin(kind), get_args(kind)
        if origin is Annotated:
            return self._value(parts[0], name)
        if origin in (Union, types.UnionType):
            return self._value(chance.choice(parts), name)
        if origin is Literal:
            return chance.choice(parts)
        if origin is list:
            return [self._value(parts[0], name) for _ in range(chance.choice([0, 1, 1, 1, 2, 2, 8]))]
        if origin is dict:
            return {self._value(parts[0], ""): self._value(parts[1], "") for _ in range(chance.randrange(3))}
        if kind is types.NoneType:
            return None
        if issubclass(kind, BaseModel):
            fields = [each for each in kind.model_fields.items() if each[1].is_required() or chance.random() < 0.5]
            return {name: self._value(field.annotation, name) for name, field in fields}
        if chance.random() < self._wildness:
            return chance.choice(WILD[kind])
        return chance.choice(self.known.get(name, PLAUSIBLE[kind])[-12:])


@pytest.fixture
async def server(database, caplog):
    settings = Settings(database, port=0, limits=Limits(message_burst=10**6), ping_interval_s=600, ping_timeout_s=600)
    async with run_server(settings) as running:
        yield running
        assert (await get(running.url, "/healthz"))[0] == 200
    assert not [each.getMessage() for each in caplog.get_records("call") if each.levelno >= logging.ERROR]


class TestOnEitherDatabase:
    @pytest.fixture
    def database(self, either):
        return either

    @pytest.mark.parametrize("seed", range(int(os.environ.get("FUZZINGS", 1))))
    async def test_every_request_with_wild_values_is_answered_and_none_fails(self, server, join, seed):
        inventor = Inventor(seed)
        organiser = await join(admin_token=server.admin_token)
        failures, taken = [], set()
        kinds = get_args(AnyRequest)
        for _ in range(5):
            # Wild requests reset tokens, so each round has players of its own.
            names = [f"player {inventor.chance.getrandbits(32)}" for _ in range(2)]
            players = [await join(names[0], views=True), await join(names[1], bot=True, capacity=9)]
            inventor.known["opponents"] = names
            over = await start_match(*players, rated=True)
            await play(over, players, "4141414")
            inventor.known["match"] += [over, await start_match(*players)] * 3
            for kind in inventor.chance.sample(kinds * 3, 3 * len(kinds)):
                fields = inventor.request(kind)
                wire = organiser if kind.role in (Role.HOUSE, Role.ORGANISER) else inventor.chance.choice(players)
                if fields["type"] == "hello":
                    answer = await (wire := await Wire.open(server.url)).ask(**fields)
                    await wire.socket.close()
                elif fields["type"] in ("take_review", "take_hint"):  # whose answers wait for work
                    await wire.send(**fields)
                    continue
                else:
                    answer = await wire.ask(**fields)
                if answer.get("code") == "internal" or "database" in answer.get("message", ""):
                    failures.append(fields)
                elif answer["type"] != "error":
                    taken.add(fields["type"])
                inventor.learn([answer, *wire.unread])
                wire.unread.clear()
        assert failures == []
        assert len(taken) > len(kinds) / 2

    async def test_a_wild_path_is_no_failure(self, server):
        for path in (b"/api/matches/\xff", b"/static/\0", b"/" + b"a" * 9000, b"*", b"/api/matches/\0"):
            reader, writer = await asyncio.open_connection("127.0.0.1", server.port)
            writer.write(b"GET " + path + b" HTTP/1.1\r\nHost: 127.0.0.1\r\n\r\n")
            with closing(writer), suppress(ConnectionResetError):
                assert not (await asyncio.wait_for(reader.read(), PATIENCE_S)).startswith(b"HTTP/1.1 5"), path


def frame(first_byte, payload):
    """Masked with zeros."""
    size = len(payload)
    length = (
        bytes([0x80 | size])
        if size < 126
        else struct.pack("!BQ" if size >> 16 else "!BH", 0xFE + (size >> 16 > 0), size)
    )
    return bytes([first_byte]) + length + bytes(4) + payload


def in_fragments(payload, chance):
    """With pings and stray pongs between them, as the standard allows."""
    cuts = sorted(chance.choices(range(len(payload) + 1), k=chance.choice([0, 0, 1, 5, 60])))
    parts = [payload[begin:end] for begin, end in zip([0, *cuts], [*cuts, None], strict=True)]
    return b"".join(
        chance.choice([b"", b"", b"", frame(0x89, b"?"), frame(0x8A, b"!")])
        + frame((0x02 if index == 0 else 0) | (0x80 if index == len(cuts) else 0), part)
        for index, part in enumerate(parts)
    )


async def test_a_flood_cut_anywhere_into_fragments_and_packets_is_answered_whole_and_in_order(server):
    chance = random.Random(1)
    wire = await Wire.open(server.url)
    messages = [{"type": "hello", "protocol": 1, "id": 0}]
    messages += [
        {"type": "ping", "id": n, "pad": "x" * chance.choice([0, 0, 0, 100, 1024, 3000])} for n in range(1, 1000)
    ]
    messages.append({"type": "ping", "id": 1000, "pad": "x" * 500_000})
    stream = memoryview(b"".join(in_fragments(msgpack.packb(each), chance) for each in messages))
    await wire.ask("ping")  # so that the client's own pong has gone, and does not land in the middle of a frame
    while stream:
        size = chance.choice([1, 2, 7, 1023, 1024, 1025, 9000])
        wire.socket.transport.write(stream[:size])
        stream = stream[size:]
        await asyncio.sleep(0)
    assert [(await wire.next())["re"] for _ in messages] == list(range(len(messages)))
    await wire.socket.close()


async def test_damaged_frames_end_at_most_their_own_connection(join):
    chance = random.Random(1)
    players = [await join("one"), await join("two")]
    match = await start_match(*players)
    request = msgpack.packb({"type": "move", "id": 1, "match": match, "ply": 0, "move": "4", "info": {"a": [1.5]}})
    for _ in range(60):
        wire = await join("noise")
        stream = bytearray(b"".join(in_fragments(request, chance) for _ in range(chance.choice([1, 40]))))
        stream += frame(chance.randrange(256), chance.randbytes(chance.choice([0, 1, 2, 126, 2000])))
        for _ in range(chance.randrange(4)):
            stream[chance.randrange(len(stream))] = chance.randrange(256)
        wire.socket.transport.write(stream)
        wire.socket.transport.write_eof()
        with pytest.raises(ConnectionClosed):
            await wire.expect("error", code="internal")
    await play(match, players, "4141414")
    async with asyncio.timeout(PATIENCE_S):
        while (await players[0].ask("player", name="noise"))["online"]:
            await asyncio.sleep(0.01)


@pytest.mark.parametrize("unit", [frame(0x82, b"\xc1"), frame(0x81, b"a"), frame(0x82, b"\x81\xa4type\xa5lobby")])
async def test_a_flood_whose_answers_are_never_read_holds_up_no_match(join, unit):
    players, flooder = [await join("one"), await join("two")], await join("noise")
    match = await start_match(*players)
    flooder.socket.transport.pause_reading()
    flooder.socket.transport.write(unit * 20_000)
    await play(match, players, "4141414")
    await players[1].expect("ended", reason="rules")
