"""A process of the server's that is suspended or hung is replaced, and garbage is collected without long pauses."""

import asyncio
import gc
import sys
from pathlib import Path

import psutil
import pytest

from plyhall.bots.analysis import review_bot
from plyhall.bots.hosting import worker_handle
from plyhall.bots.spec import parse_bot
from plyhall.bots.turn import Turn
from plyhall.cli.commands import serve as serving
from plyhall.games import add_game
from plyhall.processes.child import Process
from plyhall.protocol import Client
from plyhall.server.app import run_server
from plyhall.server.settings import Settings
from tests.support.commands import alive
from tests.support.wire import Wire, get, play, start_match

PATIENCE_S = 30


async def eventually(condition):
    async with asyncio.timeout(PATIENCE_S):
        while not await condition():
            await asyncio.sleep(0.02)


async def health_becomes(url, status):
    async def has_become():
        return (await get(url, "/healthz"))[0] == status

    await eventually(has_become)


async def finish_a_match(url, moves, game="connect4"):
    players = [await Wire.join(url, name) for name in ("ada", "bo")]
    match = await start_match(*players, game=game)
    await play(match, players, moves)
    await players[0].ask("resign", match=match)
    return match, players[0]


async def test_suspended_house_and_statistics_processes_are_replaced_and_the_health_check_knows(serve):
    server = serve()
    _, ada = await finish_a_match(server.url, "4")
    assert (await ada.ask("explore", game="connect4", moves=[]))["games"] == 1
    await ada.send("challenge", game="connect4", time=None, opponents=["house-1"], seat=0)
    match = (await ada.expect("state", players=["ada", "house-1"]))["match"]
    children = psutil.Process(server.process.pid).children()
    assert len(children) == 2
    try:
        for child in children:
            child.suspend()
        await ada.send("move", match=match, ply=0, move="4")
        await health_becomes(server.url, 503)
        await health_becomes(server.url, 200)
        assert not alive(children)
    finally:
        for child in alive(children):
            child.kill()
    await ada.expect("moved", match=match, ply=2)
    await ada.ask("resign", match=match)
    assert (await ada.ask("explore", game="connect4", moves=[]))["games"] == 2


HANGS_WHILE_COUNTED = """
import os, sys, time
from dataclasses import dataclass
from plyhall.games import State

@dataclass(frozen=True)
class Steps(State):
    left: int = 3
    turn: int = 0

    def moves(self):
        return ["on"] if self.left else []

    def play(self, move):
        if sys.argv[0].endswith("counting.py") and not os.path.exists("hung"):
            open("hung", "w").close()
            time.sleep(100)
        return Steps(self.left - 1, 1 - self.turn)

    def utility(self, seat):
        return 0
"""


async def test_a_statistics_process_that_hangs_in_a_users_game_is_replaced(database, monkeypatch, caplog):
    monkeypatch.setattr("plyhall.server.archive.stats_process._STUCK_S", 0.5)
    monkeypatch.setattr("plyhall.processes.watchdog.BEAT_S", 0.05)
    Path("steps.py").write_text(HANGS_WHILE_COUNTED)
    async with run_server(Settings(database, port=0, games=(add_game("steps.py"),))) as server:
        _, ada = await finish_a_match(server.url, ["on"], "steps")
        await ada.send("explore", game="steps", moves=[])
        await health_becomes(server.url, 503)
        await health_becomes(server.url, 200)
        assert (await ada.ask("explore", game="steps", moves=[]))["games"] == 1
    assert Path("hung").exists()
    assert "their process stopped answering" in caplog.text


@pytest.fixture
def started(monkeypatch):
    """The processes that bots have started, newest last."""
    processes, start = [], Process.start

    async def start_and_note(*arguments, **options):
        process = await start(*arguments, **options)
        processes.append(psutil.Process(process._transport.get_pid()))
        return process

    monkeypatch.setattr(Process, "start", start_and_note)
    yield processes
    for each in alive(processes):
        each.kill()


async def test_a_suspended_search_of_a_house_bot_is_replaced(started, monkeypatch):
    worker = worker_handle.WorkerHandle(parse_bot("search,level=1,hash=1"))
    await worker.prepare(fresh=True)
    started[0].suspend()
    monkeypatch.setattr(worker_handle, "_SILENCE_S", 0.5, raising=False)
    try:
        answer = await asyncio.wait_for(worker.think(Turn("m", "tictactoe", None, [], ["b2"], 0, 50, 50, 50, 50)), 15)
    finally:
        await worker.close()
    assert (len(answer.move), len(started)) == (2, 2)


async def test_an_analysis_whose_process_fails_is_made_by_another(server, started):
    match, ada = await finish_a_match(server.url, ["a1", "b1", "a2", "b2"], "tictactoe")

    async def status_is_not(*statuses, **ask):
        return (await ada.ask("review", match=match, **ask))["status"] not in statuses

    async def has_started():
        return started

    async with Client(server.url, admin_token=server.admin_token) as client:
        work = asyncio.create_task(review_bot.analyse_matches(client))
        try:
            await eventually(lambda: status_is_not("no_analyst", start=True))
            await eventually(has_started)
            started[0].kill()
            await eventually(lambda: status_is_not("queued", "running"))
        finally:
            work.cancel()
            await asyncio.wait([work])
    assert (await ada.ask("review", match=match))["status"] == "done"


@pytest.fixture
def full_collections():
    seen, thresholds = [], gc.get_threshold()

    def note(phase, facts):
        if (phase, facts["generation"]) == ("start", 2):
            seen.append(facts)

    gc.collect()
    gc.callbacks.append(note)
    yield seen
    gc.callbacks.remove(note)
    gc.set_threshold(*thresholds)


async def test_however_long_a_server_runs_it_makes_no_full_collection_that_memory_does_not_call_for(
    database, full_collections, capsys
):
    work = asyncio.create_task(serving._serve(Settings(database, port=0), house_bots=False))

    async def is_serving():
        return "is serving" in capsys.readouterr().out

    try:
        await eventually(is_serving)
        full_collections.clear()
        for _ in range(6001):  # five minutes of the server's timer
            gc.collect(1)
        kept = [[] for _ in range(sys.getallocatedblocks())]
        assert (full_collections, bool(kept)) == ([], True)
    finally:
        work.cancel()
        await asyncio.wait([work])


async def test_cycles_that_outgrow_the_load_are_collected(full_collections, monkeypatch):
    from plyhall.server.runtime import garbage

    monkeypatch.setattr(garbage, "_STEP_S", 0)
    monkeypatch.setattr(garbage, "_STEPS_A_LOOK", 1)
    monkeypatch.setattr(garbage, "_SPARE_BLOCKS", 10_000)
    load = [1000]
    work = asyncio.create_task(garbage.collect_garbage(lambda: load[0]))
    await asyncio.sleep(0)
    cycle = [[] for _ in range(50_000)]
    cycle.append(cycle)
    await asyncio.sleep(0.02)
    del cycle
    assert full_collections == []
    load[0] = 0
    await asyncio.sleep(0.02)
    work.cancel()
    assert len(full_collections) == 1


async def test_closed_connections_and_ended_matches_leave_nothing_for_a_full_collection(server):
    async def all_have_left():
        return "plyhall_connections 0" in (await get(server.url, "/metrics"))[1]

    gc.collect()
    gc.set_debug(gc.DEBUG_SAVEALL)  # whatever only the collector could free is kept in gc.garbage
    try:
        ada, bo = await Wire.join(server.url, "ada"), await Wire.join(server.url, "bo", views=True)
        await play(await start_match(ada, bo, time={"move_ms": 60_000}), [ada, bo], "1212121")
        await ada.socket.close()
        bo.socket.transport.abort()
        await eventually(all_have_left)
        gc.collect()
        kinds = {f"{type(each).__module__}.{type(each).__name__}" for each in gc.garbage}
    finally:
        gc.set_debug(0)
        gc.garbage.clear()
    assert [kind for kind in kinds if kind.startswith(("plyhall.server", "websockets.server"))] == []
