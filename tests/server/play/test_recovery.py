import asyncio

import pytest

from plyhall.server.app import run_server
from plyhall.server.settings import Settings
from plyhall.storage.location import full_text
from tests.support.kills import survive
from tests.support.wire import Wire, play, record, start_match

pytestmark = pytest.mark.slow


@pytest.fixture
def database(either):
    return either


async def test_after_a_restart_each_clock_waits_for_its_seat_and_downtime_costs_nothing(database):
    async with run_server(Settings(database, port=0)) as server:
        one, two = [await Wire.join(server.url, name, bot=True) for name in ("one", "two")]
        match = await start_match(one, two, time={"base_ms": 800, "increment_ms": 0})
        await play(match, [one, two], "44")
        clocks = [ply["clock_ms"] for ply in (await record(server.url, match))["plies"]]
    async with run_server(Settings(database, port=0)) as server:
        await asyncio.sleep(1)
        one = await Wire.join(server.url, "one", bot=True)
        (state,) = one.welcome["matches"]
        assert (state["moves"], state["turn"], state["clocks_ms"][1]) == (["4", "4"], 0, clocks[1])
        await play(match, [one], "4", first_ply=2)
        await asyncio.sleep(1)
        two = await Wire.join(server.url, "two", bot=True)
        await one.expect("ended", reason="time", at_fault=1)  # its clock runs now that it is back
        assert two.welcome["matches"][0]["reason"] is None


async def test_a_seat_that_never_comes_back_loses_on_time_after_the_wait(database):
    async with run_server(Settings(database, port=0)) as server:
        one, two = [await Wire.join(server.url, name, bot=True) for name in ("one", "two")]
        await start_match(one, two, time={"move_ms": 500})
    async with run_server(Settings(database, port=0, restart_wait_ms=500)) as server:
        await (await Wire.join(server.url, "two", bot=True)).expect("ended", reason="time", at_fault=0)


async def test_kill_9_under_load_loses_nothing_that_anyone_saw_and_flags_nobody(serve, database):
    crowd, records = await survive(lambda: serve("--no-house-bots", "--db", full_text(database)), 3, players=10, seed=1)
    assert not any(crowd.harm(records).values()), crowd.harm(records)
    assert crowd.results
    assert crowd.resumed
