"""What a pondering bot is told, with real processes and no server."""

import asyncio
import json
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from plyhall.bots.hosting.pool import make_process
from plyhall.bots.spec import parse_bot
from plyhall.bots.turn import Forfeit, Turn
from plyhall.games import load_game

pytestmark = pytest.mark.slow

# It gives the next of its answers for each search. A `hasty` one does not wait for the end of its pondering.
ENGINE = """
import json, sys
answers, hasty = iter(json.loads(sys.argv[1])), "hasty" in sys.argv
for line in sys.stdin:
    words = line.split()
    if words == ["uci"]:
        print("option name Ponder type check default true\\nuciok")
    elif words == ["isready"]:
        print("readyok")
    elif words[:2] == ["go", "ponder"] and "dies" in sys.argv:
        sys.exit(3)
    elif words[0] == "go" and (hasty or "ponder" not in words) or words[0] in ("stop", "ponderhit"):
        print("bestmove", next(answers))
"""
CLOCKS = "wtime 9800 btime 4975 winc 100 binc 0 movestogo 7"  # less 25 ms, and as much for each of its last moves


def engine(*answers, manner="", options=",ponder=on"):
    Path("engine.py").write_text(ENGINE)
    spec = parse_bot(f"uci:{sys.executable} -Su engine.py '{json.dumps(answers)}' {manner}{options}")
    return make_process(spec, None, engine_log=Path("log.txt"))


def turn(moves, game="chess"):
    """A turn of the first seat's, or one on which it may ponder."""
    state = load_game(game).replay(None, moves.split())[-1]
    times = {"clocks_ms": [10_000, 5000], "increments_ms": [100, 0], "moves_to_go": 7}
    return Turn("m", game, None, moves.split(), state.moves(), 0, **times, ponder=state.turn != 0)


def dialogue(mark=" > "):
    lines = [line.partition(mark)[2] for line in Path("log.txt").read_text().splitlines() if mark in line]
    return [line for line in lines if line not in ("uci", "ucinewgame", "isready", "quit")]


async def play_and_ponder(process):
    await process.think(turn(""))
    await process.ponder(turn("e2e4"))


async def test_the_expected_reply_is_a_ponderhit():
    async with engine("e2e4 ponder e7e5", "g1f3") as process:
        await play_and_ponder(process)
        assert (await process.think(turn("e2e4 e7e5"))).move == "g1f3"
    assert dialogue() == [
        "setoption name Ponder value true",
        *("position startpos", f"go {CLOCKS}"),
        *("position startpos moves e2e4 e7e5", f"go ponder {CLOCKS}", "ponderhit"),
    ]


async def test_another_reply_stops_the_search_whose_move_is_thrown_away():
    async with engine("e2e4 ponder e7e5", "g1f3", "d2d4") as process:
        await play_and_ponder(process)
        assert (await process.think(turn("e2e4 c7c5"))).move == "d2d4"
    stop, position, go = dialogue()[-3:]
    assert (stop, position, go.split()[:2]) == ("stop", "position startpos moves e2e4 c7c5", ["go", "wtime"])


async def test_the_end_of_a_match_stops_the_search_before_the_next_begins():
    async with engine("e2e4 ponder e7e5", "g1f3", "d2d4") as process:
        await play_and_ponder(process)
        await process.prepare(fresh=True)
        assert (await process.think(turn(""))).move == "d2d4"
    assert dialogue()[-3] == "stop"


async def test_an_engine_that_answers_while_it_should_ponder_is_asked_again():
    async with engine("e2e4 ponder e7e5", "g1f3", "d2d4", manner="hasty") as process:
        await play_and_ponder(process)
        while "bestmove g1f3" not in dialogue(" < "):
            await asyncio.sleep(0.01)
        assert (await process.think(turn("e2e4 e7e5"))).move == "d2d4"
    assert not {"stop", "ponderhit"} & set(dialogue())


async def test_an_engine_that_dies_while_it_ponders_has_crashed():
    async with engine("e2e4 ponder e7e5", manner="dies") as process:
        await play_and_ponder(process)
        with pytest.raises(Forfeit, match="its process"):
            await process.think(turn("e2e4 e7e5"))


@pytest.mark.parametrize(
    ("before", "answer", "options", "setting"),
    [
        ("", "e2e4", ",ponder=on", "true"),
        ("", "e2e4 ponder e7e4", ",ponder=on", "true"),
        ("f2f3 e7e5", "g2g4 ponder d8h4", ",ponder=on", "true"),
        ("", "e2e4 ponder e7e5", "", "false"),
    ],
    ids=["no reply", "an illegal reply", "a reply that mates", "no leave"],
)
async def test_there_is_no_pondering_with(before, answer, options, setting):
    async with engine(answer, options=options) as process:
        move = (await process.think(turn(before))).move
        await process.ponder(turn(f"{before} {move}"))
    assert dialogue()[0::2] == [f"setoption name Ponder value {setting}", f"go {CLOCKS}"]
    assert len(dialogue()) == 3


async def test_the_built_in_search_has_less_to_do_after_it_has_pondered():
    async def nodes(ponders):
        async with make_process(parse_bot("search,depth=9,ponder=on"), None) as process:
            if ponders:
                await process.ponder(turn("4", "connect4"))
                while not process.child.lines:  # it reports only that it has reached its depth
                    await asyncio.sleep(0.01)
            return (await process.think(turn("4 4", "connect4"))).info["nodes"]

    assert await nodes(ponders=True) < await nodes(ponders=False)


@pytest.mark.parametrize("bot", ["search", "mcts"])
async def test_a_search_that_would_ponder_for_ever_stops_for_its_turn_in_the_same_process(bot):
    async with make_process(parse_bot(f"{bot},ponder=on"), None) as process:
        child, asked = process.child, replace(turn("e2e4 e7e5"), soft_ms=20, hard_ms=20)
        await process.ponder(turn("e2e4"))
        await asyncio.sleep(0.1)
        assert (await process.think(asked)).move in asked.legal
        assert process.child is child
