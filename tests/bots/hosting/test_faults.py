"""A bot's word that the rules have failed is believed only if they have."""

import json
from pathlib import Path

import pytest

from plyhall.bots.hosting.pool import ThinkerPool
from plyhall.bots.spec import parse_bot
from plyhall.bots.turn import Forfeit, Turn
from plyhall.games import add_game
from plyhall.games.remote.game import add_remote_game
from tests.support.usergames import write_game

FAILS_AT_TWO = """
    def moves(self):
        assert self.left != 2, "not two"
        return [str(n) for n in (1, 2, 3) if n <= self.left]
"""
FORGER = """
import os
def choose(state, clock):
    for descriptor in range(3, 20):
        try:
            os.write(descriptor, {report!r})
        except OSError:
            pass
    while True:
        pass
"""


async def forfeit_of(source, add=add_remote_game, options=""):
    game = add(f"{write_game(FAILS_AT_TWO)},left=9")
    Path("mine.py").write_text(source)
    async with ThinkerPool(parse_bot(f"mine.py,depth=6{options}")) as pool:
        with pytest.raises(Forfeit) as raised:
            await pool.think("m", lambda _: Turn("m", game.id, None, ["1"], ["1", "2", "3"], 1))
    return raised.value


@pytest.mark.slow
@pytest.mark.parametrize(("add", "options"), [(add_game, ""), (add_remote_game, ""), (add_game, ",algorithm=maxn")])
async def test_a_fault_that_a_files_search_meets_in_the_rules_aborts_the_match(add, options):
    forfeit = await forfeit_of("def evaluate(state, seat): return 0", add, options)
    assert forfeit.reason == "aborted", forfeit.with_log()
    assert "AssertionError: not two (sticks.py, line" in forfeit.detail


@pytest.mark.slow
@pytest.mark.parametrize("line", [[], ["1"], ["no such move"]])
async def test_a_bot_that_only_says_so_forfeits(line):
    claim = {"reason": "aborted", "detail": "the rules failed", "log": "", "line": line}
    report = json.dumps({"done": True, "answer": None, "forfeit": claim}).encode() + b"\n"
    forfeit = await forfeit_of(FORGER.format(report=report))
    assert (forfeit.reason, forfeit.detail) == ("crashed", "the rules failed")
