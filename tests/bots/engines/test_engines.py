"""The bridges, against real engines and against scripted ones that misbehave."""

import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from plyhall.bots.engines import make_engine, require_start
from plyhall.bots.engines.uci import read_info
from plyhall.bots.spec import parse_bot
from plyhall.bots.turn import Forfeit, Turn
from plyhall.bots.uci.options import BadOption, read_option
from plyhall.games import load_game
from plyhall.protocol.info import clean_info
from tests.support import needs
from tests.support.commands import plyhall, plyhall_json
from tests.support.playouts import playout

pytestmark = pytest.mark.slow

SCRIPTED = """
import os, sys, time
for line in sys.stdin:
    word = line.split()[0]
    if word == "ugi":
        print("hello there")
        print("option name Style type string")
        print("ugiok", flush=True)
    elif word == "isready":
        {on_ready}
        print("readyok", flush=True)
    elif word == "go":
        {on_go}
"""


def scripted(on_go, on_ready="pass"):
    Path("engine.py").write_text(SCRIPTED.format(on_go=on_go, on_ready=on_ready))
    return f"ugi:{sys.executable} -S engine.py,name=engine"


async def two_matches(person, move_ms):
    """How each ended. The bot moves first."""
    endings = []
    for _ in range(2):
        await person.send("challenge", game="connect4", time={"move_ms": move_ms}, opponents=["bot"], seat=1)
        endings.append(await person.expect("ended"))
    return endings


def ladder(game, engine, *options, ours="search,depth=4"):
    plyhall("ladder", game, "--bot", ours, "--bot", engine, "--pairs", 1, "--engine-log", "log.txt", *options)
    return plyhall_json("matches")


@pytest.mark.parametrize("time", [("--move-time", "40ms"), ("--clock", "600ms+20ms")])
def test_stockfish_plays_whole_matches_and_its_reports_are_kept(time):
    engine = f"uci:{needs.program('stockfish')},option.skill level=20,hash=8"
    for match in ladder("chess", engine, *time, "--time-margin", "10s", ours="random"):
        seat = match["players"].index("stockfish")
        assert (match["reason"], match["scores"][seat]) == ("rules", 1)
        assert match["plies"][-1]["info"]["win_in"] == 1
    log = Path("log.txt").read_text()
    assert "> setoption name Skill Level value 20\n" in log
    assert "> setoption name Hash value 8\n" in log
    assert ("> go movetime" if time[0] == "--move-time" else "> go wtime") in log
    assert "< bestmove" in log


def test_grhino_plays_whole_matches():
    engine = f"gtp:{needs.program('gtp-rhino')} -l 1"
    assert [match["reason"] for match in ladder("othello", engine, "--move-time", "3s")] == ["rules", "rules"]


async def test_grhino_follows_a_match_with_passes_in_it():
    game = load_game("othello")
    lines = (playout(game.start(), seed)[-1].history() for seed in range(200))
    moves = next(line for line in lines if "pass" in line[:-3])
    states = game.replay(None, moves)
    async with make_engine(parse_bot(f"gtp:{needs.program('gtp-rhino')} -l 1")) as engine:
        for ply in range(moves.index("pass") - 1, moves.index("pass") + 3):
            legal = states[ply].moves()
            assert (await engine.think(Turn("m", "othello", None, moves[:ply], legal, ply % 2))).move in legal


def test_the_example_c_engine_plays_whole_matches():
    source = needs.ROOT / "examples/connect4_engine.c"
    subprocess.run([needs.program("cc"), "-O2", "-Wall", "-Werror", "-o", "my engine", source], check=True)
    Path("leftmost.py").write_text("def choose(state, clock): return min(state.moves())\n")
    matches = ladder("connect4", "ugi:./my engine", "--move-time", "10s", "--seed", 1, ours="leftmost.py")
    assert [(each["reason"], each["scores"][each["players"].index("my engine")]) for each in matches] == [
        ("rules", 1)
    ] * 2
    (found,) = plyhall_json("analyse", "connect4", "--bot", "ugi:./my engine", "--position", "121212", "--depth", 3)
    assert (found["move"], found["depth"]) == ("1", 3)


@pytest.mark.parametrize(
    ("on_go", "reason", "words"),
    [
        ("print('bestmove 9', flush=True)", "illegal", "it played '9', and the legal moves were 1 2"),
        ("print('bestmove', flush=True)", "illegal", "it played ''"),
        ("os.abort()", "crashed", "its process was killed (Aborted)"),
        ("time.sleep(1000)", "time", "ran out of time"),
    ],
)
async def test_a_faulty_engine_forfeits_each_match_with_its_reason(host, join, on_go, reason, words):
    await host(scripted(on_go))
    for ended in await two_matches(await join(), move_ms=300 if reason == "time" else 5000):
        assert (ended["reason"], ended["at_fault"]) == (reason, 0)
        assert words in ended["detail"]


async def test_no_clock_starts_before_a_slow_engine_is_ready(host, join):
    await host(scripted("print('bestmove 9', flush=True)", on_ready="time.sleep(0.4)"))
    assert [each["reason"] for each in await two_matches(await join(), move_ms=300)] == ["illegal"] * 2


def test_an_engine_that_crashes_in_a_ladder_forfeits_each_match():
    matches = ladder("connect4", scripted("os.abort()"), "--move-time", "5s")
    assert [(each["reason"], each["players"][each["at_fault"]]) for each in matches] == [("crashed", "engine")] * 2


async def test_a_program_that_cannot_be_run_says_so():
    Path("engine").write_text("#!/no/such/interpreter\n")
    Path("engine").chmod(0o755)
    with pytest.raises(Forfeit, match="engine cannot be run: No such file"):
        await require_start(parse_bot("uci:./engine"))


def test_a_misspelled_engine_option_stops_the_ladder():
    bots = ["--bot", "random", "--bot", scripted("pass") + ",option.Stile=1"]
    done = plyhall("ladder", "connect4", *bots, "--move-time", "1s", code=1)
    assert "engine did not start: it has no option Stile; its options are Style" in done.stderr


@pytest.mark.parametrize(
    ("line", "info"),
    [
        (
            "info depth 9 seldepth 12 score cp -31 nodes 77 pv e2e4",
            {"depth": 9, "nodes": 77, "score": -31, "win_in": None},
        ),
        ("info score mate 2", {"score": 99_997, "win_in": 3}),
        ("info score mate -2 hashfull 250", {"score": -99_996, "win_in": -4, "table_fill": 0.25}),
        ("info multipv 2 depth 9 score cp 5", {}),
        ("info string depth 3", {}),
        ("info depth x nodes", {}),
    ],
)
def test_an_info_line_is_read(line, info):
    assert read_info(line) == info


@given(
    st.lists(
        st.sampled_from(["depth", "score", "cp", "mate", "nodes", "hashfull"]) | st.integers().map(str) | st.text()
    )
)
def test_any_info_line_gives_a_report_fit_for_the_wire(words):
    info = read_info(" ".join(["info", *words]))
    assert clean_info(info) == info


WORDS = st.sampled_from(["default", "min", "max", "var", "type", "true"]) | st.integers().map(str) | st.text()


@given(st.sampled_from(["spin", "check", "combo", "button", "string"]), st.lists(WORDS), st.none() | WORDS)
def test_any_declaration_gives_an_option_that_takes_a_value_or_refuses_it_clearly(kind, words, value):
    option = read_option(" ".join(["option name Any type", kind, *words]))
    assert (option.name, option.kind) == ("Any", kind)
    with suppress(BadOption):
        sent = option.checked(value)
        assert option.checked(sent) == sent
