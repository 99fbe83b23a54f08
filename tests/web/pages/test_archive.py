"""The archive, and the players' pages."""

import asyncio
import re

from tests.support.commands import plyhall, plyhall_json
from tests.web.person import (
    button,
    expect,
)


async def test_the_archive_filters_and_pages_and_each_player_has_a_page(site):
    bots = ["--bot=search,depth=9,name=Wise", "--bot=random"]
    (report,) = await asyncio.to_thread(plyhall_json, "ladder", "tictactoe", *bots, "--pairs=11", "--name=cup")
    await asyncio.to_thread(plyhall, "ladder", "connect4", "--bot=random", "--bot=random", "--pairs=1")
    page = await site.visit("/archive")
    rows = page.locator(".match-list li")
    await expect(rows).to_have_count(20)
    await page.get_by_role("link", name="Older").click()
    await expect(rows).to_have_count(4)
    await page.get_by_label("Game").select_option("connect4")
    await button(page, "Filter").click()
    await expect(rows).to_have_count(2)
    await page.go_back()
    await expect(rows).to_have_count(4)

    await page.goto(f"{site.address}/archive?ladder=CUP&player=wise")
    await rows.first.click()
    await page.get_by_role("link", name="Wise").click()
    row = report["standings"][0]
    cells = [str(row["wins"]), str(row["draws"]), "0", re.compile("%")]
    await expect(page.locator("tbody td")).to_have_text(cells)
