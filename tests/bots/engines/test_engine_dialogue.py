"""What engines are told, and how their answers are read, with real processes and no ladder."""

import asyncio
import json
import socket
import sys
from pathlib import Path

import pytest

from plyhall.bots.checks import trial_matches
from plyhall.bots.engines import make_engine
from plyhall.bots.hosting.host import connect_bot
from plyhall.bots.hosting.pool import ThinkerPool
from plyhall.bots.spec import parse_bot
from plyhall.bots.turn import Forfeit, Turn
from plyhall.games import load_game
from tests.support import needs
from tests.support.commands import plyhall

pytestmark = pytest.mark.slow

# Each of its answers to `go` or `genmove` is a list of lines, in which a number is a pause.
SCRIPTED = """
import json, sys, time
answers = iter(json.load(open("answers.json")))
for line in sys.stdin:
    word = line.split()[0]
    if word in ("uci", "ugi"):
        print("option name Style type combo default Solid var Solid var Very Risky")
        print("option name  Contempt  type spin default 0 min -50 max 50")
        print("option name Book File type string default min 1 var x")
        print(word + "ok")
    elif word == "isready":
        print("readyok")
    elif word in ("go", "genmove"):
        for each in next(answers):
            print(each) if isinstance(each, str) else time.sleep(each)
    elif word in ("list_commands", "boardsize", "clear_board", "play"):
        print("=\\n")
"""
CASTLES = "r3k2r/8/8/8/8/8/8/R3K2R {} KQkq - 0 1"


def scripted(*answers, protocol="uci"):
    Path("engine.py").write_text(SCRIPTED)
    Path("answers.json").write_text(json.dumps(answers))
    return f"{protocol}:{sys.executable} -Su engine.py,name=engine"


def started(bot):
    return make_engine(parse_bot(bot), Path("log.txt"))


def turn(start=None, moves=(), game="chess"):
    state = load_game(game).replay(start, moves)[-1]
    return Turn("m", game, start, list(moves), state.moves(), state.turn)


async def settings_sent(bot):
    async with started(bot):
        pass
    return [line.partition("> setoption ")[2] for line in Path("log.txt").read_text().splitlines() if "> set" in line]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("option.UCI_LimitStrength=true,option.UCI_Elo=9000", r"UCI_Elo must be a whole number from 13\d0 to \d+, not"),
        ("option.UCI_Elo=2000", "give option.UCI_LimitStrength=true"),
        ("option.UCI_LimitStrength=False,option.UCI_Elo=2000", "give option.UCI_LimitStrength=true"),
        ("option.Ponder=yes", "Ponder must be true or false, not 'yes'"),
        ("option.Clear Hash=false", "Clear Hash is a button"),
        ("option.UCI_Chess960=true", "misread castling"),
        ("hash=0", "Hash must be a whole number from 1 to"),
    ],
)
async def test_an_option_that_stockfish_would_ignore_is_refused(options, words):
    with pytest.raises(Forfeit, match=words):
        await settings_sent(f"uci:{needs.program('stockfish')},{options}")
    assert "> setoption" not in Path("log.txt").read_text()


@pytest.mark.parametrize(
    ("option", "words"),
    [
        ("Style=Risky", "Style must be Solid or Very Risky, not 'Risky'"),
        ("Contempt=-51", "from -50 to 50, not '-51'"),
        ("Contempt=1.5", "from -50 to 50, not '1.5'"),
        ("Contempt", "Contempt needs a value"),
    ],
)
async def test_a_value_is_held_to_the_engines_own_declaration(option, words):
    with pytest.raises(Forfeit, match=words):
        await settings_sent(f"{scripted(protocol='ugi')},option.{option}")


async def test_values_are_sent_as_the_engine_spells_them():
    assert await settings_sent(f"{scripted()},option.style=very risky,option.contempt=+50,option.Book File=a,b") == [
        "name Style value Very Risky",
        "name Contempt value 50",
        "name Book File value a,b",
    ]


async def test_a_button_is_pressed_and_leaves_the_option_before_it_alone():
    bot = f"uci:{needs.program('stockfish')},option.Skill Level=3,option.Clear Hash,option.ponder=False"
    assert await settings_sent(bot) == ["name Skill Level value 3", "name Clear Hash", "name Ponder value false"]


@pytest.mark.parametrize(
    "command",
    [
        "play chess --against",
        "bot --server ws://127.0.0.1:{port}",
        "analyse chess --depth 1 --bot",
        "check --game chess",
        "ladder chess --move-time 1s --concurrency 1 --bot random --bot random --bot",
        "ladder chess --move-time 1s --dry-run --bot random --bot",
    ],
)
def test_every_command_refuses_a_bad_option_before_any_match(command):
    bot = f"{scripted(['bestmove e2e4'])},option.Contempt=51"
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        done = plyhall(*command.format(port=unheard.getsockname()[1]).split(), bot, code=1)
    assert "Contempt must be a whole number from -50 to 50, not '51'" in done.stdout + done.stderr
    assert not Path("plyhall.db").exists() or plyhall("matches", "--json").stdout == ""


@pytest.mark.parametrize(
    ("lines", "report"),
    [
        (
            ["info depth 7 score cp 20 nodes 5", "info depth 8 score cp 900 lowerbound nodes 9"],
            {"depth": 7, "score": 20, "win_in": None, "nodes": 9},
        ),
        (
            ["info depth 7 score cp 20", "info depth 8 score mate -3 upperbound", "info depth 9 currmove e2e4"],
            {"depth": 7, "score": 20, "win_in": None},
        ),
        (
            ["info depth 7 score cp 90 lowerbound", "info depth 7", "info score cp 40"],
            {"depth": 7, "score": 40, "win_in": None},
        ),
        (["info depth 1 score cp -90 upperbound"], {"depth": 1, "score": -90, "win_in": None, "bound": "upper"}),
        (
            ["info pv e2e4 e7e5 depth 4 score cp 12 nodes 70 string score cp 99 lowerbound"],
            {"depth": 4, "score": 12, "win_in": None, "nodes": 70},
        ),
        (
            ["info score cp 12 pv e2e4 multipv 1", "info score cp -80 pv a2a3 multipv 2"],
            {"score": 12, "win_in": None},
        ),
    ],
)
async def test_a_report_has_the_last_exact_score_wherever_in_its_line_that_stands(lines, report):
    async with started(scripted([*lines, "bestmove e2e4"])) as engine:
        assert (await engine.think(turn())).info == report


@pytest.mark.parametrize(
    ("fen", "said", "meant"),
    [
        (CASTLES.format("w"), "e1h1", "e1g1"),
        (CASTLES.format("w"), "e1a1", "e1c1"),
        (CASTLES.format("b"), "e8h8", "e8g8"),
        (CASTLES.format("b"), "E8A8", "e8c8"),
        ("7k/P7/8/8/8/8/8/K7 w - - 0 1", "a7a8Q", "a7a8q"),
        ("k7/8/8/8/8/8/7K/4R3 w - - 0 1", "e1h1", "e1h1"),
    ],
)
async def test_another_spelling_of_a_legal_move_is_that_move(fen, said, meant):
    async with started(scripted([f"bestmove {said}"])) as engine:
        assert (await engine.think(turn(fen))).move == meant


async def test_a_rook_that_takes_its_own_king_has_not_castled():
    async with started(scripted(["bestmove e1h1"])) as engine:
        with pytest.raises(Forfeit, match="it played 'e1h1'"):
            await engine.think(turn("k7/8/8/8/8/8/8/4R2K w - - 0 1"))


@pytest.mark.parametrize("pause_s", [0, 0.1])
async def test_what_an_engine_says_after_its_move_is_not_its_next_move(pause_s):
    first = ["bestmove 4", pause_s, "info depth 9 score cp 5", "bestmove 4"]
    async with started(scripted(first, ["bestmove 2"], protocol="ugi")) as engine:
        answers = [await engine.think(turn(moves=moves, game="connect4")) for moves in ("", "41")]
    assert [(each.move, each.info) for each in answers] == [("4", None), ("2", None)]


async def test_a_gtp_engine_may_resign_and_play_on_and_it_declines_a_board_that_it_cannot_be_given(server, join):
    spec = parse_bot(scripted(["= Resign", ""], ["= D3", ""], protocol="gtp"))
    async with connect_bot(spec, ThinkerPool(spec), server.url, name="engine") as host:
        hosting = asyncio.create_task(host.run())
        try:
            person = await join()
            await person.send("challenge", game="othello", time=None, opponents=["engine"], seat=1)
            ended = await person.expect("ended")
            assert (ended["reason"], ended["detail"], ended["scores"]) == ("resigned", "engine resigned", [0, 1])
            board = load_game("othello").start().play("f5").to_text()
            await person.send("challenge", game="othello", time=None, opponents=["engine"], seat=0, start=board)
            await person.expect("declined")
            await person.send("challenge", game="othello", time=None, opponents=["engine"], seat=1)
            await person.expect("moved", move="d3")
        finally:
            hosting.cancel()
            await asyncio.wait([hosting])


async def test_an_engine_on_trial_may_resign_and_is_told_of_each_new_match(monkeypatch):
    monkeypatch.setattr(trial_matches, "_MOST_MATCHES", 2)
    engine = scripted(*[["= resign", ""]] * 2, protocol="gtp")
    noting = SCRIPTED.replace("    if word in", "    print(word, file=open('heard', 'a'))\n    if word in")
    Path("engine.py").write_text(noting)
    found = trial_matches.Trial(parse_bot(f"{engine},trust=on"), load_game("othello"), move_ms=10_000)
    await found.run(most_s=60)
    heard = [word for word in Path("heard").read_text().split() if word in ("clear_board", "genmove")]
    assert (found.faults, found.matches, heard[:4]) == ([], 2, ["clear_board", "genmove"] * 2)
