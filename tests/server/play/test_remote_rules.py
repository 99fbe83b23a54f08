"""A user's rules that hang, crash or take too much memory cost only the match in which they do."""

import asyncio
import sys
import threading
import time
from contextlib import asynccontextmanager

import psutil
import pytest

from plyhall.games import catalog
from plyhall.games.remote import pool
from plyhall.games.remote.game import add_remote_game
from plyhall.games.remote.waiting import Waiting
from plyhall.server.app import run_server
from plyhall.server.settings import Settings
from tests.support.usergames import SEEDED, write_game
from tests.support.wire import Wire, play, record, start_match

pytestmark = pytest.mark.slow

# Each ends by itself in a minute or so, should nothing stop it.
SPIN = "[0 for _ in range(10**10) if False]"
MOVES = "[str(n) for n in (1, 2, 3) if n <= self.left]"
ON_LINUX = pytest.mark.skipif(sys.platform != "linux", reason="only Linux limits the memory")


def at_six(method, mishap, answer):
    """A method that meets the mishap, in line 20, where six sticks are left."""
    return f"\ndef {method}:\n    import ctypes, os, re, time\n    if self.left == 6: {mishap}\n    return {answer}\n"


@pytest.fixture
def hosting(database):
    @asynccontextmanager
    async def hosting(more, **hello):
        catalog._files.clear()  # as in a new process
        games = (add_remote_game(str(write_game(more))),)
        async with run_server(Settings(database, port=0, games=games)) as server:
            players = [await Wire.join(server.url, name, **hello) for name in ("ann", "bob")]
            yield server, *players
            for each in players:
                each.socket.transport.abort()

    return hosting


@pytest.fixture
def short_limit(monkeypatch):
    monkeypatch.setattr(pool, "CALL_S", 0.5)


async def test_a_served_game_that_hangs_costs_one_match_and_nobodys_time(serve):
    write_game(at_six("moves(self)", SPIN, MOVES) + "import os; print('loaded in', os.getpid(), '.')")
    server = serve("--game", "sticks.py", "--no-house-bots")
    ann, bob, cy, di = [await Wire.join(server.url, name, bot=True, capacity=9) for name in ("ann", "bob", "cy", "di")]
    clock = {"move_ms": 1500}  # which is shorter than the hang
    hung = await start_match(ann, bob, game="sticks", time=clock)
    began_s = time.monotonic()
    await ann.send("move", match=hung, ply=0, move="3")
    for game, moves in (("connect4", "1212121"), ("sticks", "2232")):
        await play(await start_match(cy, di, game=game, time=clock), [cy, di], moves)
        assert (await cy.expect("ended"))["reason"] == "rules"
    assert (await record(server.url, hung))["reason"] is None
    ended = await bob.expect("ended")
    assert time.monotonic() - began_s < 5
    assert (ended["reason"], ended["at_fault"]) == ("aborted", None)
    assert ended["detail"].endswith("sticks failed: there was no answer within 3 s (sticks.py, line 20)")
    assert SPIN in server.wait_for(r"(?s)Traceback.*False\]")[0]
    assert int(server.wait_for(r"loaded in (\d+) ")[1]) != server.process.pid


@pytest.mark.parametrize(
    ("mishap", "words"),
    [
        ("sum(range(10**10))", "no answer within 0.5 s"),
        ("re.match('(a+)+$', 'a' * 31 + 'b')", "no answer within 0.5 s"),
        ("time.sleep(60)", "no answer within 0.5 s"),
        ("os._exit(7)", "exited with status 7"),
        ("ctypes.string_at(0)", "Segmentation fault"),
        pytest.param("[bytes(1 << 26) for _ in range(32)]", "at most 1024 MiB of memory", marks=ON_LINUX),
    ],
)
async def test_rules_that_stop_abort_that_match_alone_and_name_the_line(hosting, monkeypatch, mishap, words):
    if "no answer" in words:
        monkeypatch.setattr(pool, "CALL_S", 0.5)
    async with hosting(at_six("moves(self)", mishap, MOVES)) as (server, ann, bob):
        other, match = [await start_match(ann, bob, game="sticks") for _ in range(2)]
        await play(other, [ann], "2")
        assert (await ann.ask("move", match=match, ply=0, move="3"))["code"] == "match_over"
        ended = await bob.expect("ended", match=match, reason="aborted")
        assert words in ended["detail"]
        assert "(sticks.py, line 20)" in ended["detail"]
        organiser = await Wire.join(server.url, admin_token=server.admin_token)
        assert mishap in (await organiser.ask("log", match=match))["log"]
        await play(other, [ann, bob], "232", first_ply=1)
        await bob.expect("ended", match=other, reason="rules")


@pytest.mark.parametrize("more", [at_six("view(self)", SPIN, None), at_six("format_move(self, move)", SPIN, "move")])
async def test_a_hang_in_drawing_aborts_the_match_and_it_still_opens(hosting, short_limit, more):
    async with hosting(more, views=True) as (_, ann, bob):
        match = await start_match(ann, bob, game="sticks")
        await play(match, [ann], "3")
        assert "within 0.5 s (sticks.py, line 20)" in (await bob.expect("ended", reason="aborted"))["detail"]
        assert "No board" in (await ann.ask("watch", match=match))["view"]["text"]


async def test_hangs_in_key_leave_the_background_free(hosting, monkeypatch):
    monkeypatch.setattr(pool, "CALL_S", 1.5)
    async with hosting(at_six("key(self)", "time.sleep(60)", "bytes([self.left, self.turn])")) as (server, ann, _):
        askers = [await Wire.join(server.url) for _ in range(3)]
        lines = zip(askers, ("3", "12", "21"), strict=True)
        hung = [asyncio.create_task(each.ask("explore", game="sticks", moves=[*line])) for each, line in lines]
        await asyncio.sleep(0.1)
        assert (await ann.ask("position", game="connect4", moves=["4"]))["turn"] == 1
        assert not any(each.done() for each in hung)
        assert (await ann.ask("explore", game="sticks", moves=["1"]))["games"] == 0
        assert all("(sticks.py, line 20)" in each["message"] for each in await asyncio.gather(*hung))


async def test_the_statistics_go_on_past_a_match_whose_key_crashes(hosting):
    async with hosting(at_six("key(self)", "os._exit(1)", "bytes([self.left, self.turn])")) as (_, ann, bob):
        for moves in ("333", "2232"):
            await play(await start_match(ann, bob, game="sticks"), [ann, bob], moves)
        explored = await ann.ask("explore", game="sticks")
        assert (explored["complete"], [each["move"] for each in explored["moves"]]) == (True, ["2"])


async def test_slow_rules_and_slow_views_are_on_nobodys_clock(hosting):
    slow = at_six("moves(self)", "time.sleep(0.35)", MOVES)
    async with hosting(slow, bot=True, views=True) as (server, ann, bob):
        match = await start_match(ann, bob, game="sticks", time={"move_ms": 300})
        await play(match, [ann, bob], "333")
        assert (await record(server.url, match))["reason"] == "rules"


async def test_a_match_outlives_its_rules_process(hosting):
    before = set(psutil.Process().children())
    async with hosting("") as (_, ann, bob):
        match = await start_match(ann, bob, game="sticks")
        await play(match, [ann, bob], "33")
        (child,) = set(psutil.Process().children()) - before
        child.kill()
        await play(match, [ann, bob], "3", first_ply=2)
        assert (await bob.expect("ended"))["scores"] == [1, 0]


async def test_the_event_loop_never_waits_for_the_rules(hosting, monkeypatch):
    layouts = "    @classmethod\n    def from_text(cls, text): return cls(int(text))\n"
    waits, until = [], Waiting.until
    async with hosting(SEEDED + layouts + "    zero_sum = False", bot=True, capacity=9, views=True) as (
        server,
        ann,
        bob,
    ):
        monkeypatch.setattr(Waiting, "until", lambda *given: waits.append(threading.get_ident()) or until(*given))
        over = await start_match(ann, bob, game="sticks,seed=1", start="7", moves=["1"])
        await play(over, [ann, bob], "222", first_ply=1)
        await start_match(ann, bob, game="sticks", start="5", time={"move_ms": 1})
        await ann.expect("ended", reason="time")
        invitation = await ann.ask("challenge", game="sticks,seed=2", start="4", opponents=[None])
        catalog._user_game.cache_clear()
        assert (await bob.ask("accept", challenge=invitation["challenge"]))["type"] == "ok"
        for request in ("watch", "review", "export"):
            catalog._user_game.cache_clear()
            more = {"format": "pgn"} if request == "export" else {}
            assert (await bob.ask(request, match=over, **more))["type"] != "error"
        for request in ("position", "explore"):
            assert (await bob.ask(request, game="sticks,seed=4", moves=["1"]))["type"] == request

        organiser = await Wire.join(server.url, admin_token=server.admin_token)
        ladder = {"entrants": [{"name": "cy"}, {"name": "di"}], "openings": [{"seed": 5, "moves": ["1"]}], "pairs": 1}
        assert (await organiser.ask("open_ladder", name="cup", game="sticks", seed=1, **ladder))["type"] == "ladder"
        catalog._user_game.cache_clear()
        entrants = [await Wire.join(server.url, name, bot=True, ladder="cup") for name in ("cy", "di")]
        for each in entrants:
            await each.ask("accept", challenge=(await each.expect("challenged"))["challenge"])
        assert (await entrants[0].expect("state"))["legal"] == ["1", "2"]
    assert waits
    assert threading.get_ident() not in waits
