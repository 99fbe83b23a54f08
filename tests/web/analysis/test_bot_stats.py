"""The figures of a bot's search, on its page."""

import asyncio

from tests.support.commands import plyhall, plyhall_json
from tests.web.person import (
    expect,
)


async def test_a_bots_page_has_its_statistics_by_game_as_the_terminal_does(site):
    for game in ("connect4", "tictactoe"):
        await asyncio.to_thread(plyhall, "ladder", game, "--bot=search,depth=4,name=deep", "--bot=random", "--pairs=1")
    (stats,) = await asyncio.to_thread(plyhall_json, "stats", "deep")
    page = await site.visit("/players/deep")
    assert len(stats["reports"]) == 2
    for index, report in enumerate(stats["reports"]):
        await page.get_by_label("Game and version").select_option(index=index)
        counts = [str(each["moves"]) for each in (*report["phases"], report["all"])]
        await expect(page.get_by_role("row", name="Moves").get_by_role("cell")).to_have_text(counts)
        shown = await page.get_by_role("row", name="Hit rate").get_by_role("cell").last.inner_text()
        assert abs(float(shown[:-1]) - 100 * report["all"]["hit_rate"]) < 0.06
        await expect(page.get_by_role("img", name="Depth over the match")).to_be_visible()
