"""The referee ends a match by a user's `repetition`."""

import asyncio
from contextlib import asynccontextmanager

import pytest

from plyhall.games import catalog
from plyhall.games.remote.asking import Asker
from plyhall.games.remote.game import add_remote_game
from plyhall.server.app import run_server
from plyhall.server.settings import Settings
from tests.support.usergames import write_ring
from tests.support.wire import Wire, play, record, start_match

DRAW = {"reason": "rules", "detail": "Draw: threefold repetition", "scores": [0.5, 0.5], "utilities": [0, 0]}

FROM_TEXT = """
    def to_text(self): return str(self.place)
    @classmethod
    def from_text(cls, text): return cls(int(text))
"""


@pytest.fixture
def hosting(database, monkeypatch):
    """Yields the server and two people. The rules fail if the event loop blocks on them."""
    ask = Asker.ask

    def ask_off_the_loop(*arguments, **options):
        with pytest.raises(RuntimeError, match="no running event loop"):
            asyncio.get_running_loop()
        return ask(*arguments, **options)

    @asynccontextmanager
    async def hosting(more=""):
        catalog._files.clear()  # as in a new process
        games = (await asyncio.to_thread(add_remote_game, str(write_ring(more))),)
        async with run_server(Settings(database, port=0, games=games)) as server:
            players = [await Wire.join(server.url, name, views=True) for name in ("ann", "bob")]
            with monkeypatch.context() as patch:
                patch.setattr(Asker, "ask", ask_off_the_loop)
                yield server, players
            for each in players:
                each.socket.transport.abort()

    return hosting


async def test_the_start_the_opening_and_the_moves_before_a_restart_all_count(hosting):
    async with hosting(FROM_TEXT) as (_, players):
        match = await start_match(*players, game="ring", start="2", moves=["rest"])
        await play(match, players, ["rest", "rest"], first_ply=1)
    async with hosting(FROM_TEXT) as (server, players):
        await play(match, players, ["rest"], first_ply=3)
        moved = await players[0].expect("moved", ply=4, turn=None, legal=[])
        assert (moved["view"]["moves"], moved["view"]["places"][2]["piece"]["seat"]) == ({}, 0)
        await players[0].expect("ended", **DRAW)
        assert DRAW.items() <= (await record(server.url, match)).items()
    async with hosting(FROM_TEXT) as (_, players):
        state = await players[0].ask("watch", match=match)
        assert (state["view"], state["detail"], state.get("notice")) == (moved["view"], DRAW["detail"], None)


async def test_a_roll_may_be_the_third_time(hosting):
    async with hosting("def chances(self): return {'rest': 1} if self.turn else {}") as (_, players):
        match = await start_match(*players, game="ring")
        for ply in (0, 2):
            await play(match, players, ["rest"], first_ply=ply)
            await players[0].expect("moved", ply=ply + 2, chance=True)
        await players[0].expect("ended", ply=4, **DRAW)


async def test_a_line_that_it_has_drawn_has_no_moves_and_begins_no_match(hosting):
    async with hosting() as (_, (ann, _)):
        line = {"game": "ring", "moves": ["rest"] * 4}
        assert (await ann.ask("position", **line))["legal"] == []
        assert "already over" in (await ann.ask("challenge", **line, time=None, opponents=["bob"]))["message"]
