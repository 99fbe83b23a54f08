"""Hosted bots search translated rules in their sandboxes, and never forfeit for it."""

import asyncio
import json
import os
import signal
from dataclasses import replace
from pathlib import Path

import psutil
import pytest

from plyhall.bots.analysis.review import review
from plyhall.bots.chooser import MoveChooser
from plyhall.bots.hosting.thinker_handle import ThinkerHandle
from plyhall.bots.spec import parse_bot
from plyhall.bots.translating.builds import Builds
from plyhall.bots.translating.order import Order
from plyhall.bots.turn import Turn
from plyhall.games import add_game
from plyhall.games.native import cache
from tests.support.commands import plyhall, plyhall_json, wait_until
from tests.support.sandboxes import linux_only
from tests.support.usergames import write_dice, write_game
from tests.support.wire import Wire, record

pytestmark = [linux_only, pytest.mark.usefixtures("translating")]

# Whichever process loads it fails, unless that is kept from the cache and from the folder above the bot's.
CONFINED = """\
import os
for attempt in (lambda: os.listdir({cache!r}), lambda: open({outside!r}, "w")):
    try:
        attempt()
    except PermissionError:
        continue
    raise SystemExit("it is not confined")

def evaluate(state, seat):
    return state.sums[seat] / 100
"""


def test_a_ladder_with_chance_translates_each_bot_in_its_sandbox(tmp_path):
    Path("ada").mkdir()
    Path("ada/bot.py").write_text(CONFINED.format(cache=str(cache.folder()), outside=str(tmp_path / "outside")))
    plyhall("ladder", write_dice(), "--bot=ada,depth=2", "--bot=search,depth=2", "--pairs=1")
    records = [json.loads(line) for line in plyhall("export", "--format=jsonl").stdout.splitlines()]
    assert [each["reason"] for each in records] == ["rules", "rules"]
    for each in records:
        assert [ply["info"]["native"] for ply in each["plies"] if ply["info"]][-2:] == [True, True]


async def test_a_servers_house_bots_search_the_translation(serve):
    server = serve("--game", write_game())
    person = await Wire.join(server.url, None)
    try:
        await person.send("challenge", game="sticks", time=None, opponents=["house-5"], seat=1)
        match = (await person.expect("state"))["match"]
        assert (await person.expect("moved", ply=1))["move"] == "1"
        await person.ask("resign", match=match)
    finally:
        person.socket.transport.abort()
    assert (await record(server.url, match))["plies"][0]["info"]["native"]


def thinker_for(game, bot="search,depth=3"):
    spec = parse_bot(bot)
    return ThinkerHandle(spec, Builds(spec, [game]))


def first_turn(game):
    return Turn("m", game.id, None, [], ["1", "2", "3"], 0)


@pytest.mark.parametrize(("bot", "cutoff_ms"), [("search", None), ("search", 5000), ("mine.py", None)])
async def test_a_bot_whose_process_dies_with_a_translation_moves_and_goes_on_in_python(bot, cutoff_ms):
    Path("mine.py").write_text("def evaluate(state, seat): return 0\n")
    game = add_game(str(write_game()))
    turn = replace(first_turn(game), cutoff_ms=cutoff_ms)
    async with thinker_for(game, f"{bot},depth=3") as thinker:
        assert (await thinker.think(turn)).info["native"]
        os.kill(thinker.child.pid, signal.SIGKILL)
        assert (await thinker.think(turn)).move in turn.legal
        await thinker.prepare(fresh=False)
        assert "native" not in (await thinker.think(turn)).info


async def test_a_built_in_bot_that_has_loaded_a_users_game_is_paused_between_turns():
    game = add_game(str(write_game()))
    async with thinker_for(game) as thinker:
        for _ in range(2):
            wait_until(lambda: psutil.Process(thinker.child.pid).status() == psutil.STATUS_STOPPED)
            assert (await thinker.think(first_turn(game))).info["depth"] == 3


async def test_a_build_that_does_not_fit_is_made_again_before_the_first_turn():
    game = add_game(str(write_game()))
    await Builds(parse_bot("search"), [game]).fetch()
    order = Order.of(game)
    cache.write(order.key, replace(order.cached(), recipe="{}"))
    async with thinker_for(game) as thinker:
        assert (await thinker.think(first_turn(game))).info["native"]


@pytest.mark.parametrize("bot", ["random", "chooses.py", "evaluates.py,require=choose"])
def test_nothing_is_built_for_a_bot_that_does_not_use_the_search(bot):
    Path("chooses.py").write_text("def choose(state, clock): ...\n")
    Path("evaluates.py").write_text("def evaluate(state, seat): ...\n")
    assert Order.of(add_game(str(write_game())), parse_bot(bot)) is None


def test_check_gives_both_speeds_of_a_translated_game_and_no_advice_from_pythons_times():
    (found,) = plyhall_json("check", write_game(), "--move-time=20ms")
    notes, rate = " ".join(found["notes"]), found["translation"]["positions_a_second"]
    assert found["native"]
    assert f"{rate:,} positions a second, against {found['translation']['positions_a_second_in_python']:,} in" in notes
    assert "moves()" not in notes


def test_check_names_the_line_that_keeps_a_bots_evaluation_in_python():
    Path("mine.py").write_text("import os\ndef evaluate(state, seat):\n    return os.getpid() % 2\n")
    (found,) = plyhall_json("check", "mine.py", "--game", write_game(), "--time=200ms", "--move-time=100ms")
    assert (found["ok"], found["native"], found["translation"]["has_rules"]) == (True, False, True)
    assert "mine.py, line 3" in found["notes"][-1]


# Random play all but never takes twenty single sticks in a row.
LONG_LOOP = """
    left: int = 24
    plies: int = 0
    def play(self, move):
        number = 1
        for _ in range(10**8 if (self.plies, self.left) == (20, 4) else 0):
            number = number * 3 % 1009
        return replace(self, left=self.left - int(move) * bool(number), plies=self.plies + 1, turn=1 - self.turn)
    def evaluate(self, seat):
        return 0
"""


async def test_the_host_plays_the_best_move_so_far_when_translated_code_loops_past_the_cutoff():
    game = add_game(str(write_game(LONG_LOOP)))
    async with thinker_for(game, "search") as thinker:
        answer = await thinker.think(replace(first_turn(game), moves=["1"] * 18, cutoff_ms=20))
        assert answer.info["depth"] <= 2
        await thinker.prepare(fresh=False)
        assert (await thinker.think(replace(first_turn(game), match="next", moves=["3"] * 7))).info["proved"]


def test_a_review_searches_the_translation(monkeypatch):
    game, searches, search = add_game(str(write_game())), [], MoveChooser.search

    def noted(*arguments):
        searches.append(search(*arguments))
        return searches[-1]

    monkeypatch.setattr(MoveChooser, "search", noted)
    builds = Builds(parse_bot("search"), [game])
    asyncio.run(builds.fetch())
    list(review(game, None, ["3", "3", "3"], builds.encoded()))
    assert [each.native for each in searches] == [True] * 3
