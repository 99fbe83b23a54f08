from pathlib import Path

import psutil
import pytest

from plyhall.bots.hosting.single_use_pool import SingleUsePool
from plyhall.bots.spec import parse_bot
from plyhall.bots.turn import Turn
from tests.support.commands import alive

pytestmark = pytest.mark.slow


def write_bot(move):
    Path("mine.py").write_text(f"def choose(state, clock):\n    return {move!r}\n")


async def play(pool, match):
    answer = await pool.think(match, lambda _: Turn(match, "connect4", None, [], list("1234567"), 0))
    pool.after_match(match)
    return answer.move


async def test_no_match_is_played_by_another_version_than_the_first_and_no_process_is_left():
    others = set(psutil.Process().children())
    write_bot("1")
    async with SingleUsePool(parse_bot("mine.py")) as pool:
        assert await play(pool, "one") == "1"
        write_bot("2")
        assert not await pool.ready()
        write_bot("1")
        assert await pool.ready()
        assert await play(pool, "two") == "1"
    assert not alive(set(psutil.Process().children()) - others)
