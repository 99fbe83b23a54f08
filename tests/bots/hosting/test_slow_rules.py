"""A bot keeps to its clock in a game whose rules are slow."""

import asyncio
from pathlib import Path

import pytest

from plyhall.bots.hosting.host import connect_bot
from plyhall.bots.hosting.pool import ThinkerPool
from plyhall.bots.hosting.thinker_handle import ThinkerHandle
from plyhall.bots.spec import parse_bot
from plyhall.bots.turn import Turn
from plyhall.games import add_game
from plyhall.server.app import run_server
from plyhall.server.settings import Settings
from tests.support.usergames import write_game
from tests.support.wire import Wire

# It is slow only in a bot's process, so the referee answers at once.
SLOW_MOVES = """
    def moves(self):
        import os, sys, time
        if sys.argv[0].endswith("thinker.py"):
            with open("thinkers", "a") as file:
                print(os.getpid(), file=file)
            time.sleep(20)
        return [str(n) for n in (1, 2, 3) if n <= self.left]
"""
SLOW_PLAY = """
    def play(self, move):
        import time
        with open("played", "a") as file:
            file.write(move)
        time.sleep(0.05)
        return replace(self, left=self.left - int(move), turn=1 - self.turn)
"""


@pytest.mark.slow
@pytest.mark.parametrize("time", [{"move_ms": 800}, {"base_ms": 800, "increment_ms": 700}])
async def test_the_search_moves_in_time_though_one_call_to_the_rules_outlasts_its_clock(
    database, wide_margin, monkeypatch, time
):
    monkeypatch.setattr(ThinkerHandle, "stop_s", 5)
    game, spec = add_game(str(write_game(SLOW_MOVES))), parse_bot("search,trust=on")
    async with (
        run_server(Settings(database, port=0, games=(game,))) as server,
        connect_bot(spec, ThinkerPool(spec), server.url, name="bot", games=["sticks"]) as host,
    ):
        hosting, person = asyncio.create_task(host.run()), await Wire.join(server.url, None)
        try:
            await person.send("challenge", game="sticks", time=time, opponents=["bot"], seat=1)
            match = (await person.expect("state"))["match"]
            await person.expect("moved", ply=1)
            await person.send("move", match=match, ply=1, move="1")
            await person.expect("moved", ply=3)
        finally:
            person.socket.transport.abort()
            hosting.cancel()
            await asyncio.wait([hosting])
    assert len(set(Path("thinkers").read_text().split())) == 1


async def test_each_move_is_replayed_once_and_the_time_for_that_comes_off_the_bots_clock():
    game = add_game(str(write_game(SLOW_PLAY)))
    Path("mine.py").write_text("def choose(state, clock): return 1 if clock.remaining_ms() <= 9900 else 2\n")
    async with ThinkerPool(parse_bot("mine.py,trust=on")) as pool:
        for line in ("12", "1211"):
            turn = Turn("m", game.id, None, list(line), ["1", "2"], 0, 10_000, 10_000, 10_000)
            assert (await pool.think("m", lambda _, turn=turn: turn)).move == "1"
    assert Path("played").read_text() == "1211"
