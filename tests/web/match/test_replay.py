"""Stepping through a finished match."""

import re

from tests.support.wire import play, start_match
from tests.web.person import at_ply, button, expect, match_id, status


async def test_a_replay_steps_slides_plays_by_itself_and_can_be_taken_over(house_site):
    players = [await house_site.join(), await house_site.join()]
    match = await start_match(*players)
    await players[0].ask("move", match=match, ply=0, move="1", info={"score": 5})
    await play(match, players, "212121", first_ply=1)
    page = await house_site.visit(f"/matches/{match}?ply=3")
    stones = page.locator(".match .grid .piece")
    await expect(stones).to_have_count(3)
    for key, ply in (("ArrowRight", 4), ("ArrowLeft", 3), ("End", 7), ("Home", 0)):
        await page.keyboard.press(key)
        await expect(stones).to_have_count(ply)
    await page.get_by_role("slider").fill("5")
    await expect(page).to_have_url(re.compile(r"\?ply=5$"))
    await button(page, "Play").click()
    await at_ply(page, 7)
    await page.get_by_role("img", name="Score by move").click(position={"x": 5, "y": 5})
    await at_ply(page, 1)
    await expect(page.get_by_role("img", name="Time by move").locator("rect")).to_have_count(7)

    await button(page, "Link to this move").click()
    await expect(page.get_by_role("textbox", name="Link")).to_have_value(f"{house_site.address}/matches/{match}?ply=1")
    await button(page, "Close").click()
    await button(page, "Play from here").click()
    await button(page, "Play the bot").click()
    await status(page, "Your turn")
    await expect(stones).to_have_count(1)
    assert await match_id(page) != match
