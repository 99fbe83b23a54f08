"""Clocks against real time, real links and a real process."""

import asyncio
import signal
import sqlite3

import pytest

from plyhall.server.app import run_server
from plyhall.server.settings import Settings
from tests.support.relay import Relay
from tests.support.wire import Wire, get, play, record, start_match

pytestmark = pytest.mark.slow


async def bots(url, *names):
    return [await Wire.join(url, name, bot=True) for name in names]


async def test_a_mover_who_has_gone_is_flagged_unprompted_and_the_others_hear(server):
    one, two, three = await bots(server.url, "one", "two", "three")
    await start_match(one, two, three, game="dotsandboxes,rows=1,columns=2,players=3", time={"move_ms": 200})
    await one.socket.close()
    for other in (two, three):
        await other.expect("ended", reason="time", at_fault=0, scores=[0, 0.5, 0.5])


async def test_a_pause_of_the_server_is_charged_to_nobody(serve):
    server = serve("--no-house-bots")
    one, two, three, four = await bots(server.url, "one", "two", "three", "four")
    moving = await start_match(one, two, time={"move_ms": 2000})
    waiting = await start_match(three, four, time={"move_ms": 2000})
    server.process.send_signal(signal.SIGSTOP)
    await one.send("move", match=moving, ply=0, move="4")
    await asyncio.sleep(2.5)
    server.process.send_signal(signal.SIGCONT)
    await two.expect("moved", move="4")
    await play(waiting, [three, four], "4")
    assert (await record(server.url, moving))["plies"][0]["think_ms"] < 2000


async def test_a_slow_link_is_refunded_what_the_server_measured(server):
    async with Relay(server.url, delay_s=0.15) as relay:
        (far,), (near,) = await bots(relay.url, "far"), await bots(server.url, "near")
        match = await start_match(far, near, time={"base_ms": 60_000, "increment_ms": 0})
        # No more is refunded than the clock has run, and it does not run while this process is stalled.
        while (await near.ask("watch", match=match))["clocks_ms"][0] > 59_700:
            await asyncio.sleep(0.02)
        await far.ask("move", match=match, ply=0, move="4", lag_ms=9999)
        await near.ask("move", match=match, ply=1, move="4", lag_ms=9999)
    slow, quick = (await record(server.url, match))["plies"]
    assert 295 <= slow["lag_ms"] <= 500  # a timer or a stamp may be a millisecond out
    assert slow["clock_ms"] == 60_000 - slow["think_ms"]
    assert quick["lag_ms"] < 150


async def test_delayed_pongs_gain_no_more_than_the_cap(server):
    async with Relay(server.url, delay_s=0.3) as relay:
        (cheat,), (near,) = await bots(relay.url, "cheat"), await bots(server.url, "near")
        relay.delay_s = 0
        match = await start_match(cheat, near, time={"move_ms": 200})
        assert "100 ms refunded" in (await near.expect("ended", match=match, reason="time"))["detail"]


async def test_the_server_notices_a_silent_link(database):
    async with (
        run_server(Settings(database, port=0, ping_interval_s=0.05, ping_timeout_s=0.5)) as server,
        Relay(server.url) as relay,
    ):
        await Wire.join(relay.url, "silent")
        other = await Wire.join(server.url)
        await other.ask("challenge", game="chess", time=None, opponents=["silent"])
        relay.silence()
        await other.expect("declined")


async def test_while_nothing_can_be_stored_nothing_is_announced_and_clocks_wait(server, database):
    one, two = await bots(server.url, "one", "two")
    match = await start_match(one, two, time={"move_ms": 1000})
    blocker = sqlite3.connect(database, isolation_level=None)
    blocker.execute("BEGIN IMMEDIATE")
    await one.send("move", match=match, ply=0, move="4")
    while (await get(server.url, "/healthz"))[0] == 200:
        await asyncio.sleep(0.2)
    assert await one.drain() == await two.drain() == []
    assert (await two.ask("watch", match=match))["moves"] == []
    blocker.close()
    assert (await two.expect("moved", move="4"))["clocks_ms"][1] > 900
    await play(match, [one, two], "4", first_ply=1)
    assert (await get(server.url, "/healthz"))[0] == 200
