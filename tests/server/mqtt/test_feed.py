"""The MQTT feed, against a real Mosquitto."""

import asyncio
import os
import signal
import time
from functools import partial

import aiomqtt
import msgpack
import pytest

from benchmarks.load.tables import Crowd, Plyhall
from plyhall.protocol.mqtt import Broker
from plyhall.server.app import run_server
from plyhall.server.mqtt.queue import Message, PublishQueue
from plyhall.server.settings import Settings
from tests.server.ladders.test_ladders import enter, next_match, open_ladder
from tests.support import needs
from tests.support.brokers import password_file, retained, start_mosquitto, subscribed
from tests.support.certificates import self_signed
from tests.support.commands import free_port, plyhall
from tests.support.wire import Wire, play, start_match

pytestmark = pytest.mark.slow

STATUS = "plyhall/servers/test/status"
STATES = "plyhall/matches/+/state"


@pytest.fixture
def port():
    return free_port()


@pytest.fixture
def mosquitto(background, port):
    return partial(start_mosquitto, background, port)


@pytest.fixture
def settings(database, port):
    return Settings(database, port=0, broker=Broker("127.0.0.1", port, "plyhall", "test"))


async def two_players(server, *names):
    players = [await Wire.join(server.url, name) for name in names or ("one", "two")]
    return await start_match(*players), players


async def test_a_match_is_published_in_order_with_its_plies_and_no_secret(mosquitto, port, settings):
    mosquitto()
    async with subscribed(port, "plyhall/matches/+") as receive, run_server(settings) as server:
        match, (one, two) = await two_players(server)
        await one.ask("move", match=match, ply=0, move="4", info={"plan": "ambush"})
        await two.ask("resign", match=match)
        events = [msgpack.unpackb(await receive()) for _ in range(3)]
    assert [(each["type"], each["match"], each["ply"]) for each in events] == [
        ("state", match, 0),
        ("moved", match, 1),
        ("ended", match, 1),
    ]
    assert "ambush" not in str(events)


async def test_a_takeback_is_published_and_is_in_the_retained_state(mosquitto, port, settings):
    mosquitto()
    async with subscribed(port, "plyhall/matches/+") as receive, run_server(settings) as server:
        match, players = await two_players(server)
        await play(match, players, "12")
        for each in reversed(players):
            assert (await each.ask("takeback", match=match, to=1))["type"] == "ok"
        events = [msgpack.unpackb(await receive()) for _ in range(4)]
        assert [(each["ply"], each.get("takebacks")) for each in events] == [(0, None), (1, None), (2, None), (1, 1)]
        async with subscribed(port, STATES) as receive_state:
            while "takebacks" not in (state := msgpack.unpackb(await receive_state())):
                pass
        assert state["moves"] == ["1"]


async def test_the_retained_state_catches_up_and_is_cleared_after_the_end(mosquitto, port, settings):
    mosquitto()
    async with run_server(settings) as server:
        match, players = await two_players(server)
        topic = f"plyhall/matches/{match}/state"
        await play(match, players, "121212")
        async with subscribed(port, topic) as receive:
            refreshes = [msgpack.unpackb(await receive())]
            while refreshes[-1]["ply"] < 6:
                refreshes.append(msgpack.unpackb(await receive()))
            assert len(refreshes) < 6
            await play(match, players, "1", first_ply=6)
            await receive(b"")
        assert not await retained(port, topic)


async def test_standings_are_retained_without_the_passes(mosquitto, port, settings):
    mosquitto()
    async with run_server(settings) as server:
        await open_ladder(server)
    async with subscribed(port, "plyhall/ladders/Cup") as receive:
        report = msgpack.unpackb(await receive())
    assert [row["name"] for row in report["standings"]] == ["a", "b"]
    assert "passes" not in report


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGKILL])
async def test_the_status_goes_offline_however_the_server_ends(mosquitto, port, serve, how):
    mosquitto()
    async with subscribed(port, STATUS) as receive:
        server = serve("--no-house-bots", "--mqtt", f"mqtt://127.0.0.1:{port}", "--mqtt-name", "test")
        assert await receive() == b"online"
        server.stop(how)
        assert await receive() == b"offline"
    async with subscribed(port, STATUS) as receive:
        assert await receive() == b"offline"


async def test_play_is_untouched_by_a_missing_and_then_restarted_broker(mosquitto, port, settings):
    needs.program("mosquitto")
    async with run_server(settings) as server:
        match, players = await two_players(server)
        for ply in (0, 2):
            await play(match, players, "12", first_ply=ply)
            broker = mosquitto()
            async with subscribed(port, f"plyhall/matches/{match}/state") as receive:
                assert msgpack.unpackb(await receive())["ply"] == ply + 2
            broker.stop(signal.SIGKILL)


async def test_a_frozen_broker_holds_up_neither_play_nor_the_shutdown(mosquitto, port, settings):
    broker = mosquitto()
    async with run_server(settings) as server:
        async with subscribed(port, STATUS) as receive:
            await receive(b"online")
        broker.process.send_signal(signal.SIGSTOP)
        match, players = await two_players(server)
        await play(match, players, "1212121")
    assert not [task for task in asyncio.all_tasks() if "Feed." in repr(task) or "publish" in repr(task)]


async def test_nothing_secret_is_published(mosquitto, port, settings):
    mosquitto()
    async with aiomqtt.Client("127.0.0.1", port) as client:
        await client.subscribe("#", qos=1)
        async with run_server(settings) as server:
            host, guest = await Wire.join(server.url, "host", token="hosts-token"), await Wire.join(server.url)
            invitation = (await host.ask("challenge", game="connect4", time=None, opponents=[None], seat=0))[
                "challenge"
            ]
            await guest.ask("accept", challenge=invitation)
            match = (await host.expect("state"))["match"]
            await host.ask("move", match=match, ply=0, move="4", info={"plan": "ambush"})  # it runs on

            _, report = await open_ladder(server)
            bots = await enter(server, report)
            fixture = (await next_match(bots))["match"]
            await bots[1].ask("move", match=fixture, ply=1, move="4", info={"plan": "ambush"})
            await bots[0].ask("resign", match=fixture, reason="crashed", detail="it broke", log="my own source")
        heard = b""
        async for message in client.messages:
            heard += message.topic.value.encode() + message.payload
            if message.payload == b"offline":
                break
    for public in (f"{match}/state", fixture, "ladders/Cup", "crashed", guest.welcome["name"]):
        assert public.encode() in heard
    tokens = ["hosts-token", guest.welcome["token"], server.admin_token, *report["passes"].values()]
    for secret in (*tokens, invitation, "ambush", "my own source"):
        assert secret.encode() not in heard


async def test_a_state_that_a_crash_left_behind_is_cleared_and_no_other(mosquitto, port, serve):
    broker = mosquitto()
    options = ("--no-house-bots", "--mqtt", f"mqtt://127.0.0.1:{port}", "--mqtt-name", "test")
    server = serve(*options)
    async with subscribed(port, STATES) as receive:
        (ended, players), (running, _) = await two_players(server), await two_players(server, "three", "four")
        await receive(), await receive()
    async with aiomqtt.Client("127.0.0.1", port) as other:
        await other.publish("plyhall/matches/theirs/state", msgpack.packb({"server": "other"}), qos=1, retain=True)

    # With one publish unanswered the feed sends no more, so the end is stored and never published.
    broker.process.send_signal(signal.SIGSTOP)
    await play(ended, players, "12")
    await players[0].ask("resign", match=ended)
    server.stop(signal.SIGKILL)
    broker.process.send_signal(signal.SIGCONT)
    assert len(await retained(port, STATES)) == 3

    async with subscribed(port, f"plyhall/matches/{ended}/state") as receive:
        serve(*options)
        await receive(b"")
    assert {topic.split("/")[2] for topic in await retained(port, STATES)} == {running, "theirs"}


def test_the_outbox_is_bounded_and_loses_moves_before_results_and_states():
    outbox = PublishQueue()
    outbox.keep("running/state", lambda: b"fresh", now_s=0)
    outbox.add(Message("over", b"ended", last=True))
    outbox.clear("over/state")
    for ply in range(100_000):
        outbox.add(Message("running", b"%d" % ply))
        outbox.touch("running/state", now_s=0.5)
    assert len(outbox) == 10_003
    assert [each.payload for each in outbox.take(4, now_s=1)] == [b"ended", b"", b"90000", b"fresh"]

    for match in range(50_000):
        outbox.keep(f"{match}/state", bytes, now_s=1)
        outbox.clear(f"{match}/state")
    assert len(outbox) == 30_000


async def test_states_stay_fresh_while_the_server_is_saturated(mosquitto, port, serve):
    mosquitto()
    server = serve("--no-house-bots", "--mqtt", f"mqtt://127.0.0.1:{port}")
    match, players = await two_players(server)
    crowd = Crowd()
    await crowd.seat(Plyhall, server.port, 200)
    async with subscribed(port, f"plyhall/matches/{match}/state") as receive:
        await crowd.begin()
        async with asyncio.timeout(60):
            while crowd.matches < 50:
                await asyncio.sleep(0.1)
        began_s = time.monotonic()
        await play(match, players, "12")
        moved_at_s = time.monotonic()
        while msgpack.unpackb(await receive())["ply"] < 2:
            pass
        # Its own second, and a few turns of a loop that is as slow as the moves found it.
        assert time.monotonic() - moved_at_s < 2 + 3 * (moved_at_s - began_s)
    crowd.leave()


def test_tls_and_a_password_work_and_each_mistake_is_named_without_the_password(mosquitto, port, background):
    certificate, key = self_signed("broker")
    mosquitto(f"certfile {certificate}", f"keyfile {key}", password_file("ann", "s3cret/@"))
    at, trust = f"127.0.0.1:{port}", ("--mqtt-ca", certificate)

    def start(name, url, *options, **variables):
        command = ("serve", "--port=0", "--no-house-bots", f"--db={name}.db", "--mqtt-name", name, "--mqtt", url)
        return background(*command, *options, env=os.environ | variables)

    servers = {
        "Publishing": start("good", f"mqtts://ann@{at}", *trust, PLYHALL_MQTT_PASSWORD="s3cret/@"),
        "refused the user name or password": start("wrong", f"mqtts://ann:s3cret-not@{at}", *trust),
        "certificate that cannot be trusted .self.signed.*--mqtt-ca": start("wary", f"mqtts://ann:s3cret%2F%40@{at}"),
    }
    for words, server in servers.items():
        server.wait_for(words)
        server.wait_for("serving")
    watcher = background("watch", "--mqtt", f"mqtts://ann:s3cret%2F%40@{at}", *trust)
    watcher.wait_for("The server good is online")
    assert "wants a user name and password" in plyhall("watch", "--mqtt", f"mqtts://{at}", *trust, code=1).stderr
    assert "mismatch" in plyhall("watch", "--mqtt", f"mqtts://localhost:{port}", *trust, code=1).stderr
    assert not [
        each for each in (watcher, *servers.values()) if "s3cret" in each.output() or "Traceback" in each.output()
    ]


@pytest.mark.parametrize(
    "url",
    [
        "http://ann:s3cret@host",
        "http://ann:s3cret@host:80",
        "ann:s3cret@host",
        "mqtt://ann:s3cret",
        "mqtt://s3cret:1/x@host",
        "mqtt://s3cret:1?x@host",
        "mqtt://s3cret:1#x@host",
        "mqtt://ann:[s3cret@host",
        "mqtt://ann:s3cret%ff@host",
        "mqtt://ann:s3cret%00@host",
        "mqtt://:s3cret@host",
        "mqtt://ann:s3cret@host:0",
        "mqtt://ann:s3cret@a..b",
    ],
)
def test_a_bad_address_is_refused_without_being_repeated(url):
    with pytest.raises(ValueError) as refusal:
        Broker.parse(url, "plyhall", "test")
    assert "s3cret" not in str(refusal.value)


def test_a_password_is_in_no_repr_and_no_usage_error(database):
    broker = Broker.parse("mqtts://ann:s3cret@host", "plyhall", "test", password="outranked")
    assert (broker.port, broker.password) == (8883, "s3cret")
    assert "s3cret" not in repr(Settings(database, broker=broker))
    assert "s3cret" not in plyhall("serve", "mqtt://ann:s3cret@127.0.0.1", code=2).stderr
