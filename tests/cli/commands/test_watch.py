"""plyhall watch"""

import json
import signal
from asyncio import to_thread

import aiomqtt

from plyhall.protocol.mqtt import Broker
from plyhall.server.app import run_server
from plyhall.server.settings import Settings
from tests.support.brokers import start_mosquitto
from tests.support.commands import free_port, plyhall
from tests.support.wire import Wire, play, start_match


async def test_watchers_start_late_and_follow_a_match_through_a_restart_of_the_broker(background, database):
    port = free_port()
    broker, url = start_mosquitto(background, port), f"mqtt://127.0.0.1:{port}"
    async with run_server(Settings(database, port=0, broker=Broker("127.0.0.1", port, "plyhall", "main"))) as server:
        players = [await Wire.join(server.url, name) for name in ("ann", "bob")]
        match = await start_match(*players)
        await play(match, players, "12")
        board, lines, as_json, lost = (
            background("watch", "--mqtt", url, *more) for more in ([match], [], [match.upper(), "--json"], ["nosuch"])
        )

        async def all_show(ply):
            for watcher, pattern in (
                (board, rf"{ply}\. \d"),
                (lines, rf"{match}.* {ply}\. \d"),
                (as_json, f'y": {ply}'),
            ):
                await to_thread(watcher.wait_for, pattern)

        await all_show(2)
        await to_thread(lost.wait_for, "Watching")  # only a watcher that has once connected outlasts its broker
        broker.stop(signal.SIGKILL)
        await to_thread(lines.wait_for, "has gone away")
        await play(match, players, "12", first_ply=2)
        start_mosquitto(background, port)
        await all_show(4)

        async with aiomqtt.Client("127.0.0.1", port) as stranger:
            await stranger.publish(f"plyhall/matches/{match}", b"\xc1", qos=1)
        await play(match, players, "121", first_ply=4)
        assert [await to_thread(each.process.wait, 20) for each in (board, as_json, lost)] == [0, 0, 1]

    detail = (await players[0].expect("ended"))["detail"]
    assert "1. 1  2. 2  3. 1  4. 2  5. 1  6. 2  7. 1\n" + detail in board.output()
    assert "no board" not in board.output()
    assert "Skipping messages" in board.output()
    assert "no match nosuch is running" in lost.output()
    told = [json.loads(each) for each in as_json.output().splitlines() if each.startswith("{")]
    assert [(each["type"], each["ply"]) for each in told[-3:]] == [("moved", 6), ("moved", 7), ("ended", 7)]
    lines.wait_for(f"(?s)connect4, no clock: ann v bob.*{match}  {detail}.*main is offline")
    assert lines.stop() == 0
    assert not [each for each in (board, lines, as_json, lost) if "Traceback" in each.output()]


def test_a_broker_that_is_not_there_is_an_error():
    assert "connection refused" in plyhall("watch", "--mqtt", f"mqtt://127.0.0.1:{free_port()}", code=1).stderr
