import asyncio
import sys

import pytest
from websockets.exceptions import ConnectionClosed

from plyhall.games import catalog
from plyhall.games.remote.game import add_remote_game
from plyhall.server.app import run_server
from plyhall.server.settings import Settings
from plyhall.storage.location import full_text
from tests.storage.store import sql
from tests.support.kills import survive
from tests.support.usergames import THOUSAND_FACES, write_dice
from tests.support.wire import Wire, end_of, play, start_match

pytestmark = pytest.mark.slow


@pytest.fixture
def database(either):
    return either


async def test_after_a_restart_each_clock_waits_for_its_seat_and_downtime_costs_nothing(database):
    async with run_server(Settings(database, port=0)) as server:
        one, two = [await Wire.join(server.url, name, bot=True) for name in ("one", "two")]
        match = await start_match(one, two, time={"base_ms": 800, "increment_ms": 0})
        await play(match, [one, two], "44")
        clocks = (await one.expect("moved", ply=2))["clocks_ms"]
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
        match = await start_match(one, two, time={"move_ms": 500})
    async with run_server(Settings(database, port=0, restart_wait_ms=500)) as server:
        ended = await end_of(await Wire.join(server.url, "two", bot=True), match)
        assert (ended["reason"], ended["at_fault"]) == ("time", 0)


async def test_kill_9_under_load_loses_nothing_that_anyone_saw_and_flags_nobody(serve, database):
    crowd, records = await survive(lambda: serve("--no-house-bots", "--db", full_text(database)), 3, players=10, seed=1)
    assert not any(crowd.harm(records).values()), crowd.harm(records)
    assert crowd.results
    assert crowd.resumed


# `plyhall serve`, which kills itself as it stores a match's second ply.
DIES_AT_A_ROLL = """
import os, signal, sys
from plyhall.cli.main import main
from plyhall.storage.write.journal import Journal

add_move, after_the_commit = Journal.add_move, sys.argv.pop(1) == "True"

async def add_and_die(journal, match, ply, move, *rest):
    if ply != 1 or after_the_commit:
        await add_move(journal, match, ply, move, *rest)
    if ply == 1:
        print("drew", move, ".", flush=True)
        os.kill(os.getpid(), signal.SIGKILL)

Journal.add_move = add_and_die
main()
"""


@pytest.mark.parametrize("after_the_commit", [False, True])
async def test_a_server_killed_at_a_roll_comes_back_with_the_same_roll(background, tmp_path, after_the_commit):
    database = tmp_path / "plyhall.db"
    catalog._files.clear()  # as in a new process
    rules = write_dice(THOUSAND_FACES)
    serve = ["serve", "--port=0", "--no-house-bots", f"--game={rules}"]
    killed = background("-c", DIES_AT_A_ROLL, after_the_commit, *serve, program=sys.executable)
    url = "ws://127.0.0.1:{}/ws".format(killed.wait_for(r"serving at http://127\.0\.0\.1:(\d+)")[1])
    one, two = [await Wire.join(url, name, bot=True) for name in ("one", "two")]
    await one.send("challenge", game="dice", opponents=["two"], seat=0)
    await two.send("accept", challenge=(await two.expect("challenged"))["challenge"])
    with pytest.raises(ConnectionClosed):
        await one.expect("moved", ply=2)
    drawn = killed.wait_for(r"drew (\d+) \.")[1]
    killed.process.wait()
    assert len(sql(database, "SELECT ply FROM moves")) == 1 + after_the_commit
    async with run_server(Settings(database, port=0, games=(add_remote_game(str(rules)),))) as server:
        one = await Wire.join(server.url, "one", bot=True)
        (state,) = one.welcome["matches"]
        moves = state["moves"] if state["ply"] == 2 else [*state["moves"], (await one.expect("moved"))["move"]]
        assert moves[1:] == [drawn]
