import asyncio
from contextlib import AsyncExitStack
from dataclasses import fields
from ipaddress import ip_network

import msgpack
import pytest
from prometheus_client.parser import text_string_to_metric_families
from websockets.client import ClientProtocol
from websockets.datastructures import Headers
from websockets.exceptions import ConnectionClosed
from websockets.uri import parse_uri

from plyhall.protocol import Client, requests
from plyhall.server.app import run_server
from plyhall.server.limits import Limits
from plyhall.server.net.addresses import client_address
from plyhall.server.settings import Settings
from tests.support import needs
from tests.support.commands import plyhall
from tests.support.wire import PATIENCE_S, Wire, get, play, start_match

LOOPBACK = (ip_network("127.0.0.1"),)


@pytest.fixture
async def limited(database):
    async with AsyncExitStack() as stack:

        async def start(proxies=(), **limits):
            settings = Settings(database, port=0, limits=Limits(**limits), proxies=proxies)
            return (await stack.enter_async_context(run_server(settings))).url

        yield start


async def from_address(url, address, name=None):
    """The answer to its hello, and the client."""
    wire = await Wire.open(url, additional_headers={"X-Forwarded-For": address})
    await wire.send("hello", protocol=1, name=name, token=name)
    return await wire.next(), wire


def test_the_table_in_the_docs_has_every_limit_with_its_default():
    page = (needs.ROOT / "docs/reference/server.md").read_text()
    assert [each.name for each in fields(Limits) if f"| `{each.name}` | {each.default:,} |" not in page] == []


@pytest.mark.parametrize(("setting", "words"), [("speed=3", "no limit 'speed'"), ("nesting=0", "from 4 to 200")])
def test_a_wrong_limit_is_named(setting, words):
    assert words in plyhall("serve", "--limit", setting, code=2).stderr
    assert Limits.parse(["Hello-S = 5, frame_bytes=65_536"]) == Limits(hello_s=5, frame_bytes=65536)


async def test_a_frame_may_be_only_so_large_and_so_deep(limited):
    ada = await Wire.join(await limited(frame_bytes=2000, nesting=4))
    assert (await ada.ask("ping", extra=[[[1]]]))["type"] == "pong"
    assert "at most 4 deep" in (await ada.ask("ping", extra=[[{"a": []}]]))["message"]
    await ada.send("ping", extra="x" * 2000)
    assert "at most 2,000 bytes" in (await ada.next())["message"]


@pytest.mark.slow
async def test_a_client_that_never_says_hello_is_told_and_closed(limited):
    silent = await Wire.open(await limited(hello_s=1))
    assert "within 1 s" in (await silent.next())["message"]
    with pytest.raises(ConnectionClosed):
        await silent.next()


async def test_a_flood_is_refused_but_never_a_legal_move(limited):
    url = await limited(message_burst=20, messages_per_s=1)
    ada, bo = await Wire.join(url, "Ada"), await Wire.join(url, "Bo")
    match = await start_match(ada, bo)
    await play(match, [ada, bo], "2577713147446472141745615326")
    assert [(await bo.ask("ping"))["type"] for _ in range(15)] == ["pong"] * 15  # its 14 moves used none of them
    for _ in range(1000):
        await ada.send("ping")
    assert (await ada.ask("move", match=match, ply=28, move="9"))["code"] == "rate_limited"
    await play(match, [ada, bo], "1", first_ply=28)
    assert sum(event.get("code") == "rate_limited" for event in ada.unread) > 950


async def test_matches_played_back_to_back_are_never_refused(limited):
    url = await limited(message_burst=10, messages_per_s=1)
    ada, bo = await Wire.join(url, "Ada"), await Wire.join(url, "Bo")
    for _ in range(40):
        assert (await bo.ask("resign", match=await start_match(ada, bo)))["type"] == "ok"


async def test_our_client_waits_out_the_limit(limited):
    async with Client(await limited(message_burst=2, messages_per_s=50)) as client:
        assert [(await client.request(requests.Ping())).type for _ in range(10)] == ["pong"] * 10


async def test_each_address_has_its_share_of_connections_and_new_names(limited):
    url = await limited(LOOPBACK, address_connections=2, address_accounts=3)
    (_, first), _ = await from_address(url, "192.0.2.1", "a"), (second := await from_address(url, "192.0.2.1"))
    crowded = await Wire.open(url, additional_headers={"X-Forwarded-For": "198.51.100.7, 192.0.2.1"})
    assert "2 connections" in (await crowded.next())["message"]
    assert (await from_address(url, "192.0.2.2"))[0]["type"] == "welcome"
    assert [(await Wire.join(url)).welcome["type"] for _ in range(5)] == ["welcome"] * 5  # direct, from this machine

    answers = []
    for wire in (first, second[1]):
        await wire.socket.close()
    for name in ("b", "c", "a"):
        answer, wire = await from_address(url, "192.0.2.1", name)
        answers.append(answer.get("code"))
        await wire.socket.close()
    assert answers == [None, "rate_limited", None]


@pytest.mark.slow
async def test_a_client_that_is_turned_away_is_sent_nothing_after_the_close_and_is_dropped(limited):
    url = await limited(LOOPBACK, address_connections=1)
    _, first = await from_address(url, "192.0.2.1")
    reader, writer = await asyncio.open_connection(*first.socket.remote_address)
    client = ClientProtocol(parse_uri(url))
    request = client.connect()
    request.headers["X-Forwarded-For"] = "192.0.2.1"
    writer.write(request.serialize())
    async with asyncio.timeout(PATIENCE_S):
        sent = await reader.read()  # to the end, though this client never answers the closing
    writer.close()
    assert sent.endswith(b"no hello was accepted")


@pytest.mark.slow
async def test_a_class_of_200_behind_one_address_fits_the_defaults(limited):
    url = await limited(LOOPBACK)
    names = [name for number in range(200) for name in (None, f"student {number}", f"bot {number}")]
    joined = []
    for start in range(0, len(names), 100):
        joined += await asyncio.gather(*(from_address(url, "192.0.2.1", name) for name in names[start : start + 100]))
    assert {answer["type"] for answer, _ in joined} == {"welcome"}
    for _, wire in joined:
        wire.socket.transport.abort()


@pytest.mark.parametrize(
    ("peer", "forwarded", "counted_as"),
    [
        ("127.0.0.1", None, None),
        ("::ffff:127.0.0.1", None, None),
        ("127.0.0.1", "192.0.2.1", "127.0.0.1"),  # a proxy that was not named
        ("192.0.2.9", "192.0.2.1", "192.0.2.9"),
        ("10.0.0.1", "198.51.100.7, 192.0.2.1:4000", "192.0.2.1"),
        ("10.0.0.1", "192.0.2.1, 10.0.0.2", "192.0.2.1"),
        ("10.0.0.1", "127.0.0.1", "127.0.0.1"),
        ("10.0.0.1", "nonsense", "10.0.0.1"),
        ("10.0.0.1", "[2001:db8::5]:80", "2001:db8::/64"),
    ],
)
def test_a_forwarded_address_is_believed_only_from_a_named_proxy(peer, forwarded, counted_as):
    headers = Headers({"X-Forwarded-For": forwarded} if forwarded else {})
    assert client_address(peer, headers, [ip_network("10.0.0.0/8")]) == counted_as


async def test_a_players_seeks_and_matches_are_counted_over_all_their_connections(limited):
    url = await limited(player_seeks=2, player_matches=2, bot_matches=1)
    tabs, bo = [await Wire.join(url, "Ada") for _ in range(3)], await Wire.join(url, "Bo")
    answers = [await tab.ask("seek", game="chess", time={"move_ms": 1000 + n}) for n, tab in enumerate(tabs)]
    assert [each.get("message") for each in answers] == [
        None,
        None,
        "a player may have 2 seeks open; cancel them first",
    ]
    hosts = [await Wire.join(url, "Deep", bot=True, capacity=5) for _ in range(2)]
    await start_match(hosts[0], tabs[0])
    assert "may have 1 matches" in (await hosts[1].ask("challenge", game="chess", opponents=["Bo"]))["message"]
    await start_match(tabs[0], bo)
    assert "may have 2 matches" in (await tabs[1].ask("challenge", game="chess", opponents=["Bo"]))["message"]
    assert (await bo.ask("challenge", game="chess", opponents=["Ada"]))["code"] == "busy"


async def test_a_match_is_drawn_at_its_greatest_length(limited):
    url = await limited(match_plies=4)
    ada, bo = await Wire.join(url, "Ada"), await Wire.join(url, "Bo")
    assert "4 plies" in (await ada.ask("challenge", game="connect4", opponents=["Bo"], moves=list("1234")))["message"]
    await play(await start_match(ada, bo), [ada, bo], "1234")
    assert (await bo.expect("ended", reason="adjudicated"))["scores"] == [0.5, 0.5]


async def test_a_message_is_read_whole_however_it_is_cut(server, join):
    ada = await join("Ada")
    ping = msgpack.packb({"type": "ping", "id": 7})
    frame = bytes([0x82, 0x80 | len(ping), 0, 0, 0, 0]) + ping
    # This one's tail looks like a whole frame.
    wrapped = msgpack.packb({"type": "ping", "id": 8, "extra": frame})
    head = bytes([0x82, 0x80 | len(wrapped), 0, 0, 0, 0]) + wrapped.removesuffix(frame)
    for part in (head, frame, frame[:1], frame[1:] + frame[:9], frame[9:], frame):
        ada.socket.transport.write(part)
        await asyncio.sleep(0.02)
    await ada.socket.send([ping[:3], ping[3:]])
    assert [event["re"] for event in await ada.drain()] == [8, 7, 7, 7, 7]


async def test_metrics_count_what_happened(server, join):
    ada, bo = await join("Ada"), await join("Bo")
    await play(await start_match(ada, bo), [ada, bo], "1212121")
    await ada.ask("move", match=await start_match(ada, bo), ply=0, move="9")
    status, page = await get(server.url, "/metrics")
    samples = {
        (s.name, *s.labels.values()): s.value for each in text_string_to_metric_families(page) for s in each.samples
    }
    assert status == 200
    assert {
        ("plyhall_moves_total",): 7,
        ("plyhall_matches_ended_total", "rules"): 1,
        ("plyhall_refusals_total", "illegal_move"): 1,
        ("plyhall_connections",): 2,
        ("plyhall_matches_running",): 1,
        ("plyhall_database_up",): 1,
        ("plyhall_commit_seconds_count",): 11,
    }.items() <= samples.items()
