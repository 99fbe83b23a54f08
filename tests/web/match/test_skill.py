"""The suggested skill, in the lobby and after a match."""

from tests.support.wire import record
from tests.web.person import at_ply, button, choose, expect, match_id, move


async def test_a_loss_leads_to_a_lower_skill_in_that_game_alone(house_site):
    page = await house_site.visit()
    skill = page.get_by_label("Bot skill")
    await choose(page, game="connect4")
    await expect(skill).to_have_value("6")
    await choose(page, skill="12")
    await button(page, "Play the bot").click()
    first = await match_id(page)
    await move(page, "d1")
    await at_ply(page, 2)
    await button(page, "Resign").click()
    await page.get_by_role("dialog").get_by_role("button", name="Resign").click()
    await button(page, "Try skill 11").click()
    await at_ply(page, 0)
    opponents = [(await record(house_site.url, each))["players"][1] for each in (first, await match_id(page))]
    assert opponents == ["house-skill-12", "house-skill-11"]

    await page.locator(".brand").click()
    await expect(skill).to_have_value("11")
    await expect(page.locator(".skill")).to_contain_text("your results suggest 11")
    await choose(page, game="chess")
    await expect(skill).to_have_value("6")
