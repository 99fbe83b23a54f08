"""The MQTT feed, against a real Mosquitto."""

import asyncio
import signal
from contextlib import asynccontextmanager

import aiomqtt
import msgpack
import pytest

from plyhall.server.app import run_server
from plyhall.server.feed import Broker
from plyhall.server.settings import Settings
from tests import needs
from tests.commands import free_port
from tests.server.test_ladders import open_ladder
from tests.wire import Wire, play, start_match

STATUS = "plyhall/servers/test/status"


@pytest.fixture
def port():
    return free_port()


@pytest.fixture
def mosquitto(background, port):
    def start():
        broker = background("-p", port, program=needs.program("mosquitto"))
        broker.wait_for("running")
        return broker

    return start


@pytest.fixture
def settings(database, port):
    return Settings(database, port=0, broker=Broker("127.0.0.1", port, "plyhall", "test"))


@asynccontextmanager
async def subscribed(port, topic):
    """Gives a function that waits for the next payload, or for a certain one."""
    async with aiomqtt.Client("127.0.0.1", port) as client:
        await client.subscribe(topic, qos=1)

        async def receive(wanted=None):
            async with asyncio.timeout(20):
                async for message in client.messages:
                    if wanted in (None, message.payload):
                        return message.payload

        yield receive


async def nothing_retained(port, topic):
    async with subscribed(port, topic) as receive, aiomqtt.Client("127.0.0.1", port) as other:
        await other.publish(topic, "later")
        return await receive() == b"later"


async def two_players(server):
    players = [await Wire.join(server.url, name) for name in ("one", "two")]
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
        assert await nothing_retained(port, topic)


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
