"""`plyhall serve --standby`, in real processes."""

import asyncio
from pathlib import Path

import pytest

from plyhall.storage.location import full_text
from tests.support.commands import free_port, plyhall, plyhall_json, wait_until
from tests.support.kills import take_over

# It makes its eighth move of the ladder only once there is a file `go`.
WAITS = """import os, time
def choose(state, clock):
    with open("moves", "a") as file:
        file.write(".")
    while os.path.getsize("moves") == 8 and not os.path.exists("go"):
        open("waiting", "w").close()
        time.sleep(0.02)
    return state.moves()[0]
"""


@pytest.fixture
def start(background):
    port = free_port()

    def start(database, *more):
        process = background("serve", "--standby", "--no-house-bots", f"--port={port}", f"--db={database}", *more)
        process.wait_for("serving at|standing by")
        process.url = f"ws://127.0.0.1:{port}/ws"
        return process

    return start


async def test_a_takeover_under_load_loses_nothing_that_anyone_saw_and_flags_nobody(start, either):
    crowd, records, _ = await take_over(lambda: start(full_text(either)), 1, players=10, seed=1)
    assert not any(crowd.harm(records).values()), crowd.harm(records)
    assert crowd.resumed


def test_a_ladder_goes_on_with_the_standby_and_counts_each_match_once(start, background, postgres):
    database = postgres.new_database()
    first, standby = start(database), start(database)
    Path("waits.py").write_text(WAITS)
    bots = ["--bot=waits.py,trust=on", "--bot=search,depth=4", "--pairs=4", "--move-time=1m"]
    ladder = background("ladder", "connect4", *bots, "--name=cup", "--db", database)
    wait_until(Path("waiting").exists)
    assert "serving at" not in standby.output()
    first.discard()
    ladder.wait_for("The server is away")
    Path("go").touch()
    assert ladder.process.wait(60) == 0
    assert [each["reason"] for each in plyhall_json("matches", "--db", database)] == ["rules"] * 8


async def test_a_standby_outlasts_a_restart_of_the_database(start, postgres):
    database = postgres.new_database()
    first, standby = [await asyncio.to_thread(start, database) for _ in range(2)]
    async with postgres.away():
        await asyncio.to_thread(standby.wait_for, "goes on waiting")
        first.discard()
    standby.wait_for("serving at")
    assert plyhall_json("matches", "--server", standby.url) == []


def test_a_standby_that_cannot_learn_the_admin_token_is_refused_until_it_is_given(start, postgres, monkeypatch):
    database = postgres.new_database()
    start(database, "--admin-token=shared")
    monkeypatch.setenv("PLYHALL_CONFIG", "another-machine")
    assert "the same --admin-token" in plyhall("serve", "--standby", "--port=0", "--db", database, code=1).stderr
    standby = start(database, "--admin-token=shared")
    assert "standing by" in standby.output()
    assert standby.stop() == 0
