"""The list of ladders, and a ladder's page."""

import asyncio
from itertools import product
from pathlib import Path

from tests.support.commands import plyhall, plyhall_json
from tests.support.large_ladder import store_ladder
from tests.web.person import (
    expect,
    match_id,
)


async def test_a_ladder_has_standings_a_cross_table_a_test_and_links_to_its_matches(site):
    Path("openings.txt").write_text("\n".join(map(" ".join, product("1234567", repeat=2))))  # quicker than a search
    bots = ["--bot=search,depth=6,name=deep", "--bot=search,depth=1,name=shallow", "--openings=openings.txt"]
    await asyncio.to_thread(plyhall, "ladder", "connect4", *bots, "--sprt=0,100", "--name=the test")
    (cup,) = await asyncio.to_thread(
        plyhall_json, "ladder", "connect4", *bots, "--bot=random", "--pairs=2", "--name=cup"
    )
    leaders = [row["name"] for row in (await (await site.join()).ask("leaderboard", game="connect4"))["standings"]]
    assert (leaders[0], sorted(leaders[1:])) == ("deep", ["random", "shallow"])  # the weak two may come in any order
    page = await site.visit("/ladders")
    await expect(page.locator(".ratings tbody th a")).to_have_text(leaders)
    await page.get_by_role("link", name="cup").click()
    await expect(page.locator(".ratings tbody td b")).to_have_text(
        [f"{row['elo']:+.0f}".replace("-", "−") for row in cup["standings"]]
    )
    await expect(page.locator(".error-bar")).to_have_count(3)
    await expect(page.locator(".cross tbody td")).to_have_count(9)
    await page.set_viewport_size({"width": 360, "height": 740})
    await expect(page.get_by_role("columnheader", name="Score")).to_be_in_viewport(ratio=1)
    await page.locator(".match-list a").first.click()
    await match_id(page)
    await page.get_by_role("link", name="Ladders").click()
    await page.get_by_role("link", name="the test").click()
    await expect(page.locator(".sprt")).to_contain_text("Passed")
    await expect(page.get_by_role("img", name="The log-likelihood ratio")).to_be_visible()


async def test_the_cross_table_is_headed_by_names_and_has_every_page(start_site, database):
    store_ladder(database, 70, fixed=2)  # its pairings fill two pages
    site = await start_site()
    page = await site.visit("/ladders/big")
    await expect(page.locator(".cross thead th")).to_have_text(["bot68", "bot69"])
    await expect(page.locator(".cross td.ahead")).to_have_count(2 * 68 + 1)
