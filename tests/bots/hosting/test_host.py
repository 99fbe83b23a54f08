"""Bots in real thinker processes, against a real server."""

import asyncio
from pathlib import Path

import psutil
import pytest

from plyhall.bots.hosting.pool import ThinkerPool
from plyhall.bots.spec import parse_bot
from plyhall.bots.turn import Forfeit, Turn
from tests.support.commands import alive, plyhall_json
from tests.support.relay import Relay
from tests.support.wire import record

pytestmark = pytest.mark.slow


async def bot_moves_first(person, time=None, game="connect4"):
    await person.send("challenge", game=game, time=time, opponents=["bot"], seat=1)
    return (await person.expect("state"))["match"]


@pytest.mark.parametrize("time", [{"move_ms": 300}, {"base_ms": 3000, "increment_ms": 10}])
async def test_the_search_beats_a_fixed_line_and_its_report_is_stored(server, join, host, wide_margin, time):
    await host("search")
    person = await join()
    match = await bot_moves_first(person, time)
    while (event := await person.next())["type"] != "ended":
        if event.get("turn") == 1:
            await person.send("move", match=match, ply=event["ply"], move=event["legal"][0])
    assert (event["reason"], event["scores"]) == ("rules", [1, 0])
    stored = await record(server.url, match)
    first, last = stored["plies"][0]["info"], stored["plies"][-1]["info"]
    assert 0 < first["table_cutoffs"] <= first["table_hits"] < first["table_probes"] < first["nodes"]
    assert (first["depth"] > 1, first["table_fill"] > 0, first["win_in"], last["win_in"]) == (True, True, None, 1)
    assert stored["versions"][0].startswith("search-")


@pytest.mark.parametrize("stuck", ["while True: pass", "time.sleep(1000)", "sum(range(10**12))"])
async def test_the_last_move_yielded_before_the_deadline_is_played_every_turn(join, host, stuck):
    source = f"""
        import time
        def choose(state, clock):
            yield "1"
            yield "7"
            {stuck}
        """
    await host(source, options=",ms=400")
    person = await join()
    match = await bot_moves_first(person, {"base_ms": 15_000, "increment_ms": 0})  # it may have to be restarted
    for ply in (1, 3):
        await person.expect("moved", ply=ply, move="7")
        await person.send("move", match=match, ply=ply, move="2")


async def test_a_bot_may_print_megabytes_and_yield_without_pause(join, host, wide_margin):
    await host("""
        def choose(state, clock):
            print("x" * 5_000_000)
            while True:
                yield from "35"
        """)
    person = await join()
    await bot_moves_first(person, {"move_ms": 1000})
    assert (await person.expect("moved"))["move"] in "35"


async def test_an_evaluation_alone_steers_the_search(join, host):
    source = """
        def evaluate(state, seat):
            return 1e-6 * sum(row[0] == seat for row in state.board[5:])
        """
    await host(source, options=",depth=4")
    person = await join()
    await bot_moves_first(person)
    await person.expect("moved", move="1")


@pytest.mark.parametrize(
    ("body", "reason", "words"),
    [
        ("return '8'", "illegal", "it returned '8', and the legal moves were 1 2 3 4 5 6 7"),
        ("pass", "illegal", "it returned None"),
        ("yield from ()", "illegal", "it yielded nothing"),
        ("1 / 0", "crashed", "ZeroDivisionError: division by zero (mine.py, line 6)"),
        ("input()", "crashed", "EOFError"),
        ("raise SystemExit(3)", "crashed", "SystemExit: 3"),
        ("raise ValueError('\\udc80\\x1b')", "crashed", "ValueError"),
        ("os._exit(9)", "crashed", "its process exited with status 9"),
        ("while True: pass", "time", "ran out of time"),
    ],
)
async def test_a_faulty_bot_forfeits_with_a_plain_reason_and_plays_the_next_match(join, host, body, reason, words):
    await host(f"""
        import os
        def choose(state, clock):
            if 'b2' in state.moves():
                return 'b2'
            {body}
        """)
    person = await join()
    await bot_moves_first(person, {"move_ms": 300 if reason == "time" else 5000})
    ended = await person.expect("ended", reason=reason, at_fault=0, ply=0)
    assert words in ended["detail"]
    await bot_moves_first(person, {"move_ms": 5000}, "tictactoe")
    await person.expect("moved", move="b2")


@pytest.mark.parametrize(
    ("source", "words"),
    [("def choose(:\n", r"SyntaxError: .*\(mine.py, line 1\)"), ("x = 1\n", "defines neither choose")],
)
async def test_a_bot_that_cannot_load_says_why_and_leaves_no_process(host, source, words):
    before = set(psutil.Process().children())
    with pytest.raises(Forfeit, match=words):
        await host(source)
    assert alive(set(psutil.Process().children()) - before) == []


async def test_a_state_that_arrives_twice_starts_one_search(server, join, host):
    async with Relay(server.url) as relay:
        await host(
            """
            import os, time
            def choose(state, clock):
                with open("calls", "a") as calls:
                    calls.write("x")
                time.sleep(0.6)
                return 4
            """,
            url=relay.url,
            options=",trust=on",
        )
        person = await join()
        await bot_moves_first(person)
        while not Path("calls").exists():
            await asyncio.sleep(0.01)
        relay.cut()
        await person.expect("moved", move="4")
        await asyncio.sleep(0.2)
    assert Path("calls").read_text() == "x"


@pytest.mark.parametrize("capacity", [1, 2])
async def test_three_challenges_at_once_fill_the_capacity_and_no_more(join, host, capacity):
    await host("random", capacity=capacity)
    people = [await join() for _ in range(3)]
    for each in people:
        await each.send("challenge", game="connect4", time=None, opponents=["bot"], seat=0)
    answers = [(await each.next())["type"] for each in people]
    assert answers.count("state") == capacity


async def test_alpha_beta_declines_a_game_for_three(join, host):
    await host("search,algorithm=alphabeta")
    person, _ = await join(), await join("third")
    await person.send("challenge", game="dotsandboxes,rows=1,columns=2,players=3", opponents=["bot", "third"])
    await person.expect("declined")


async def test_a_bot_is_not_handed_the_hosts_tokens(join, host, monkeypatch):
    monkeypatch.setenv("PLYHALL_ADMIN_TOKEN", "secret")
    await host("import os\ndef choose(state, clock): return 1 if 'secret' in str(os.environ.values()) else 2\n")
    person = await join()
    await bot_moves_first(person)
    await person.expect("moved", move="2")


def test_levels_play_a_ladder_with_no_clock_and_the_higher_wins():
    bots = ["--bot=search,level=1,name=low", "--bot=search,level=3,name=high"]
    (report,) = plyhall_json("ladder", "othello", *bots, "--pairs=4")
    assert [row["name"] for row in report["standings"]] == ["high", "low"]


async def test_a_bot_that_may_be_broken_is_started_once_and_forfeits_every_turn_with_the_reason():
    Path("mine.py").write_text("open('starts', 'a').write('x')\n1 / 0\n")
    async with ThinkerPool(parse_bot("mine.py,trust=on"), 2, may_be_broken=True) as pool:
        for match in "ab":
            await pool.ready()
            with pytest.raises(Forfeit, match="ZeroDivisionError"):
                await pool.think(match, lambda _: Turn("m", "tictactoe", None, [], ["b2"], 0))
            pool.after_match(match)
    assert Path("starts").read_text() == "x"
