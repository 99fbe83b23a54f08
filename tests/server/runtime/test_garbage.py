"""Garbage is collected without long pauses."""

import asyncio
import gc
import sys

import pytest

from plyhall.cli import serving
from plyhall.server.runtime import garbage
from plyhall.server.settings import Settings
from tests.support.wire import Wire, get, play, start_match

PATIENCE_S = 30


async def eventually(condition):
    async with asyncio.timeout(PATIENCE_S):
        while not await condition():
            await asyncio.sleep(0.02)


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
    work = asyncio.create_task(serving._serve(Settings(database, port=0), house_bots=False, standby=False, workers=0))

    async def is_serving():
        return "is serving" in capsys.readouterr().out

    try:
        await eventually(is_serving)
        full_collections.clear()
        for _ in range(1501):  # five minutes of the server's timer
            gc.collect(1)
        kept = [[] for _ in range(sys.getallocatedblocks())]
        assert (full_collections, bool(kept)) == ([], True)
    finally:
        work.cancel()
        await asyncio.wait([work])


async def test_cycles_that_outgrow_the_load_are_collected(full_collections, monkeypatch):
    monkeypatch.setattr(garbage, "_STEP_S", 0)
    monkeypatch.setattr(garbage, "_STEPS_PER_LOOK", 1)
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


@pytest.mark.slow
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
