import asyncio
import random
import signal
from contextlib import suppress

from websockets.exceptions import ConnectionClosed

from plyhall.server.app import run_server
from plyhall.server.settings import Settings
from tests.wire import Wire, play, record, start_match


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


async def test_whatever_anyone_saw_before_kill_9_is_there_afterwards(serve):
    seen_moves, seen_results = set(), {}
    chance = random.Random(1)

    async def player(url, name):
        wire = await Wire.join(url, name)
        wire.unread += wire.welcome["matches"]
        seats = {}
        with suppress(ConnectionClosed):
            await wire.send("seek", game="connect4", time=None)
            while True:
                event = await wire.next()
                if event["type"] == "state":
                    seats[event["match"]] = event["seat"]
                elif event["type"] == "moved":
                    seen_moves.add((event["match"], event["ply"], event["move"]))
                elif event["type"] == "ended":
                    seen_results[event["match"]] = event["scores"]
                    await wire.send("seek", game="connect4", time=None)
                if event.get("legal") and event["turn"] == seats[event["match"]]:
                    await wire.send("move", match=event["match"], ply=event["ply"], move=chance.choice(event["legal"]))

    for _ in range(4):
        server = serve("--no-house-bots")
        players = asyncio.gather(*(player(server.url, f"p{number}") for number in range(10)))
        enough = len(seen_moves) + chance.randrange(200, 600)
        while len(seen_moves) < enough:
            await asyncio.sleep(0.001)
        server.stop(signal.SIGKILL)
        await players

    server = serve("--no-house-bots")
    stored = {match: await record(server.url, match) for match in {match for match, _, _ in seen_moves}}
    assert all(stored[match]["moves"][ply - 1] == move for match, ply, move in seen_moves)
    assert seen_results
    assert all(stored[match]["scores"] == scores for match, scores in seen_results.items())
