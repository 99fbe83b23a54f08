"""A process of the server's that is suspended or hung is replaced."""

import asyncio
from pathlib import Path

import psutil
import pytest

from plyhall.bots.analysis import review_bot
from plyhall.bots.hosting import thinker_handle
from plyhall.bots.spec import parse_bot
from plyhall.bots.turn import Turn
from plyhall.games import add_game
from plyhall.processes.child import ChildProcess
from plyhall.protocol import Client
from plyhall.server.app import run_server
from plyhall.server.archive.stats_process import StatsProcess
from plyhall.server.settings import Settings
from tests.support.commands import alive
from tests.support.wire import Wire, get, play, start_match

pytestmark = pytest.mark.slow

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
import time
from dataclasses import dataclass
from plyhall.games import State

@dataclass(frozen=True)
class Steps(State):
    left: int = 3
    turn: int = 0

    def moves(self):
        return ["on"] if self.left else []

    def play(self, move):
        return Steps(self.left - 1, 1 - self.turn)

    def key(self):
        if self.left < 3 and open("pace.txt").read() == "slow":
            time.sleep(2)  # each call is within the limit, but a whole match takes long
        return bytes([self.left])

    def utility(self, seat):
        return 0
"""


async def test_a_statistics_process_that_hangs_in_a_users_game_is_replaced(database, monkeypatch, caplog):
    monkeypatch.setattr("plyhall.server.archive.stats_process._STUCK_S", 0.6)
    monkeypatch.setattr("plyhall.processes.supervisor._LATE_BEATS", 2)
    monkeypatch.setattr("plyhall.processes.supervisor._HUNG_BEATS", 3)
    Path("steps.py").write_text(HANGS_WHILE_COUNTED)
    Path("pace.txt").write_text("slow")
    async with run_server(Settings(database, port=0, games=(add_game("steps.py"),))) as server:
        _, ada = await finish_a_match(server.url, ["on"], "steps")
        await ada.send("explore", game="steps", moves=[])
        await health_becomes(server.url, 503)
        async with asyncio.timeout(20):
            while "stopped answering" not in caplog.text:
                await asyncio.sleep(0.05)
        Path("pace.txt").write_text("quick")
        await health_becomes(server.url, 200)
        assert (await ada.ask("explore", game="steps", moves=[]))["games"] == 1
    assert "their process stopped answering" in caplog.text


@pytest.fixture
def started(monkeypatch):
    """The processes that bots have started, newest last."""
    processes, start = [], ChildProcess.start

    async def start_and_note(*arguments, **options):
        process = await start(*arguments, **options)
        processes.append(psutil.Process(process.pid))
        return process

    monkeypatch.setattr(ChildProcess, "start", start_and_note)
    yield processes
    for each in alive(processes):
        each.kill()


async def test_a_suspended_search_of_a_house_bot_is_replaced(started, monkeypatch):
    thinker = thinker_handle.ThinkerHandle(parse_bot("search,level=1,hash=1"))
    await thinker.prepare(fresh=True)
    started[0].suspend()
    monkeypatch.setattr(thinker_handle, "_SILENCE_S", 0.5)
    try:
        answer = await asyncio.wait_for(thinker.think(Turn("m", "tictactoe", None, [], ["b2"], 0, 50, 50, 50, 50)), 15)
    finally:
        await thinker.close()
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


async def test_a_statistics_process_that_cannot_count_says_why_and_counts_once_it_can(database):
    stats = StatsProcess(database, eager=False)
    database.write_text("not a database")
    running = asyncio.create_task(stats.run())
    try:
        assert await stats.catch_up() is False
        assert database.name in stats.trouble
        database.unlink()
        async with run_server(Settings(database, port=0)):
            await eventually(stats.catch_up)
            assert stats.trouble is None
    finally:
        running.cancel()
        await asyncio.wait([running])
