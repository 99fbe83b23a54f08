"""The review of a finished match."""

import asyncio
import re

from plyhall.games import add_game
from plyhall.games.learning.file import write_weights
from plyhall.protocol.passes import make_pass
from plyhall.server.limits import Limits
from plyhall.storage.server_file import ServerFile
from tests.support.usergames import write_game
from tests.support.weights import trained
from tests.support.wire import play, start_match
from tests.web.person import (
    at_ply,
    button,
    expect,
    status,
)

# O must answer the centre in a corner. The edge loses by force.
LOST = ["b2", "b1", "a1", "c3", "a3", "a2", "c1"]


async def finished_matches(site, count=1):
    players = [await site.join(), await site.join()]
    matches = []
    for _ in range(count):
        matches.append(await start_match(*players, game="tictactoe"))
        await play(matches[-1], players, LOST)
    return matches


async def test_one_click_finds_the_mistake_and_its_better_line_is_played_through(house_site):
    (match,) = await finished_matches(house_site)
    wire = await house_site.join()
    async with asyncio.timeout(30):
        while (await wire.ask("review", match=match))["status"] == "no_analyst":
            await asyncio.sleep(0.1)
    page = await house_site.visit(f"/matches/{match}")
    analysis = page.get_by_role("region", name="Analysis")
    await button(page, "Analyse").press("Enter")
    await expect(page.get_by_role("img", name="Analysis by move").locator(".mistake-dot")).to_have_count(1)
    await expect(button(page, "b1, blunder")).to_have_text("b1??")
    await expect(analysis).to_contain_text("Won by force")

    await page.reload()
    await button(analysis, "1 blunder").press("Enter")
    await at_ply(page, 2)
    await expect(analysis).to_contain_text(re.compile(r"b1\?\? loses in \d for O.*The better line \(a draw\)"))
    better = page.get_by_role("group", name="The better line").get_by_role("button")
    await expect(better.first).to_have_text(re.compile("[ac][13]"))
    corner = await better.first.inner_text()
    await better.first.click()
    await expect(page.locator(f"[data-place='{corner}'] .piece")).to_be_visible()
    await expect(page.locator("[data-place='b1'] .piece")).to_have_count(0)
    await page.keyboard.press("ArrowRight")
    await status(page, f"X plays {await better.nth(1).inner_text()}")
    await button(page, "Back to the match").click()
    await button(page, "Explorer").click()
    await expect(page.get_by_role("region", name="Explorer")).to_contain_text("For O: a draw")


async def test_waiting_failing_a_full_queue_and_no_analyst_are_each_said(start_site, database):
    site = await start_site(limits=Limits(reviews=1))
    first, second = await finished_matches(site, 2)
    page, other = await site.visit(f"/matches/{first}"), await site.visit(f"/matches/{second}")
    news = page.get_by_role("region", name="Analysis").get_by_role("status")
    await expect(news).to_contain_text("This server has no analyst")

    analyst = await site.join("house-a", token=make_pass(ServerFile.read(database).admin_token, "house-a"))
    await analyst.send("take_review")
    await analyst.drain()
    await button(page, "Analyse").click()
    await analyst.expect("take_review")
    ply = {"seat": 0, "depth": 1, "played": {"score": 0.0}, "best": {"score": 0.0}, "pv": [], "written": []}
    await analyst.ask("reviewed", match=first, ply=6, review=ply)
    await expect(page.get_by_role("progressbar", name="Moves analysed")).to_have_attribute("value", "1")
    await button(other, "Analyse").click()
    await expect(other.locator(".review")).to_contain_text("The analyst is busy")
    await analyst.ask("reviewed", match=first, failure="<b>out of memory</b>")
    await expect(news).to_have_text("The analysis failed: <b>out of memory</b>.")
    await expect(button(page, "Analyse")).to_be_visible()


async def test_with_learned_weights_each_move_has_a_chance_of_winning(serve_site):
    path = write_game()
    write_weights(path.with_suffix(".weights"), trained(add_game(str(path))))
    site = await serve_site("--game", path)
    players = [await site.join(), await site.join()]
    match = await start_match(*players, game="sticks")
    await play(match, players, "2313")
    page = await site.visit(f"/matches/{match}")
    analysis = page.get_by_role("region", name="Analysis")
    await button(page, "Analyse").click()
    await button(analysis, "1 blunder").click()
    await expect(analysis).to_contain_text(re.compile(r"for Player 1, with a chance of winning of 0%.*of 100%\)"))
