"""What the feed keeps back: a closed server's matches, and messages too large for the broker."""

import asyncio
from urllib.parse import urlsplit

import aiomqtt
import msgpack
import pytest

from plyhall.protocol import events
from plyhall.protocol.mqtt import Broker
from plyhall.server.app import run_server
from plyhall.server.settings import Settings
from tests.server.ladders.test_ladders import enter, next_match, open_ladder
from tests.support.brokers import retained, start_mosquitto, subscribed
from tests.support.commands import free_port
from tests.support.relay import Relay
from tests.support.wire import Wire, play, start_match

STATUS = "plyhall/servers/test/status"


@pytest.fixture
def port():
    return free_port()


@pytest.fixture
def serving(database, port, monkeypatch):
    monkeypatch.setattr("plyhall.server.mqtt.feed._SWEEP_S", 1)
    monkeypatch.setattr("plyhall.server.mqtt.feed.RETRY_S", 0.05)
    monkeypatch.setattr("plyhall.server.mqtt.queue.REFRESH_S", 0.05)

    def serving(broker_port=port, **settings):
        broker = Broker("127.0.0.1", broker_port, "plyhall", "test")
        return run_server(Settings(database, port=0, broker=broker, **settings))

    return serving


async def begin_a_match_and_a_ladder(server):
    players = [await Wire.join(server.url, name, admin_token=server.admin_token) for name in ("student", "other")]
    match = await start_match(*players)
    await play(match, players, "44")
    _, report = await open_ladder(server)
    await next_match(await enter(server, report))
    return match


async def heard_from(port, serving):
    """Every message of a server's life."""
    heard = []
    async with aiomqtt.Client("127.0.0.1", port) as client, asyncio.timeout(20):
        await client.subscribe("#", qos=1)
        async with serving as server:
            await begin_a_match_and_a_ladder(server)
            heard.append(await anext(client.messages))
        while heard[-1].payload != b"offline":
            heard.append(await anext(client.messages))
    return [(each.topic.value, each.payload) for each in heard]


async def test_a_closed_server_publishes_nothing_but_its_status(background, port, serving, caplog):
    start_mosquitto(background, port)
    assert await heard_from(port, serving(closed=True)) == [(STATUS, b"online"), (STATUS, b"offline")]
    assert "--mqtt-even-if-closed" in caplog.text


async def test_an_organiser_can_have_a_closed_server_published(background, port, serve):
    start_mosquitto(background, port)
    options = ("--no-house-bots", "--closed", "--admin-token", "key", "--mqtt", f"mqtt://127.0.0.1:{port}")
    async with subscribed(port, "plyhall/matches/+") as receive:
        server = serve(*options, "--mqtt-even-if-closed")
        await start_match(*[await Wire.join(server.url, name, admin_token="key") for name in ("student", "other")])
        assert msgpack.unpackb(await receive())["players"] == ["student", "other"]


async def test_a_server_that_is_closed_takes_back_what_it_published_while_open(background, port, serving):
    start_mosquitto(background, port)
    await heard_from(port, serving())
    async with aiomqtt.Client("127.0.0.1", port) as other:
        for name, fields in {"theirs": {"server": "other"}, "unsigned": {"standings": []}}.items():
            await other.publish(f"plyhall/ladders/{name}", msgpack.packb(fields), qos=1, retain=True)
    assert b"student" in b"".join((await retained(port, "plyhall/matches/#")).values())
    assert "plyhall/ladders/Cup" in await retained(port, "#")
    async with subscribed(port, "plyhall/ladders/Cup") as receive, serving(closed=True):
        await receive(b"")
    assert set(await retained(port, "plyhall/#")) == {STATUS, "plyhall/ladders/theirs"}


async def test_a_report_that_the_broker_will_not_take_is_cut_and_the_feed_goes_on(background, port, serving, caplog):
    start_mosquitto(background, port, "allow_anonymous true", "max_packet_size 10000")
    entrants = [{"name": f"entrant-{number}", "version": "1"} for number in range(150)]
    async with subscribed(port, "plyhall/ladders/Cup") as receive, serving() as server:
        await open_ladder(server, entrants=entrants)
        report = msgpack.unpackb(await receive())
        assert (report["more"], report["standings"][0]["name"]) == (True, "entrant-0")
        async with subscribed(port, "plyhall/matches/+") as receive_match:
            match = await start_match(await Wire.join(server.url, "one"), await Wire.join(server.url, "two"))
            assert msgpack.unpackb(await receive_match())["match"] == match
    assert "hangs up on large messages" in caplog.text


def test_the_report_of_150_entrants_who_have_all_met_fits_the_composed_broker_with_whole_standings():
    from plyhall.server.mqtt.payload_limit import PayloadLimit, ladder_payload

    standings = [{"name": f"entrant-{number}"} for number in range(150)]
    pairings = [{"figures": "x" * 200}] * (150 * 149 // 2)
    fields = {"name": "Cup", "game": "chess", "time": None, "status": "running", "games": 0, "scheduled": None}
    report = events.Ladder(**fields, seconds_left=None, repeats=0, standings=standings, pairings=pairings, sprt=None)
    payload = ladder_payload(report, "test", PayloadLimit().most_bytes)
    assert len(payload) < 2 << 20
    assert msgpack.unpackb(payload)["standings"] == standings


def test_a_break_under_a_size_that_was_taken_before_or_a_single_one_lowers_no_limit():
    from plyhall.server.mqtt.payload_limit import PayloadLimit

    limit = PayloadLimit()
    limit.taken(50_000)
    assert [limit.broke(size) for size in (50_000, 50_000, 80_000)] == [False] * 3
    limit.taken(80_000)
    assert [limit.broke(200_000), limit.most_bytes] == [False, 1 << 20]
    assert [limit.broke(200_000), limit.most_bytes] == [True, 100_000]


async def test_a_server_that_stops_while_the_broker_is_slow_is_shown_offline(background, port, serving, monkeypatch):
    monkeypatch.setattr("plyhall.server.app._GOODBYE_S", 0.2)
    start_mosquitto(background, port)
    async with subscribed(port, STATUS) as receive, Relay(f"mqtt://127.0.0.1:{port}") as relay:
        async with serving(urlsplit(relay.url).port) as server:
            await receive(b"online")
            relay.silence(to_server=False)  # the broker hears everything, and its answers never come
            await start_match(await Wire.join(server.url, "one"), await Wire.join(server.url, "two"))
        assert await receive() == b"offline"
    assert await retained(port, STATUS) == {STATUS: b"offline"}
