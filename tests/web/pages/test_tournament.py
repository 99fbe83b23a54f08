import re

from tests.support.tournaments import open_tournament
from tests.web.person import button, expect, match_id, status

PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}
MARKUP = "<img src=x onerror=alert(1)> cup"


async def fits(page):
    return await page.evaluate("document.documentElement.scrollWidth <= 360")


async def test_a_tournament_is_opened_joined_by_its_link_and_played_on_a_phone(site):
    owner = await site.visit("/tournaments", **PHONE)
    await owner.get_by_label("Name").fill(MARKUP)
    await owner.get_by_label("Length").select_option("2")
    await owner.get_by_label("Rest between rounds").select_option("0")
    assert await fits(owner)
    await button(owner, "Open the tournament").click()
    await expect(owner.get_by_role("heading", level=1)).to_have_text(MARKUP)
    await expect(button(owner, "Start")).to_be_disabled()
    link = await owner.get_by_label("Link to join").input_value()
    cup = link.rpartition("/")[2]

    player = await site.visit(link, **PHONE)
    await button(player, "Join").click()
    await expect(button(player, "Withdraw")).to_be_visible()
    await expect(button(player, "Start")).to_have_count(0)
    rivals = [await site.join(name, bot=True) for name in ("W" * 32, "third")]
    for each in rivals:
        await each.ask("join_tournament", tournament=cup)
    await player.get_by_role("link", name="Archive").click()
    await expect(owner.locator(".standings tbody tr")).to_have_count(3)
    await button(owner, "Start").click()

    first = await match_id(player)
    await expect(owner.locator(".pairings")).to_contain_text(re.compile("Watch.*third1bye"))
    await rivals[0].ask("resign", match=first)
    await expect(player).not_to_have_url(re.compile(first))
    await rivals[1].ask("resign", match=await match_id(player))
    await status(player, "third resigned")
    await player.get_by_role("button", name="Standings").click()
    for page in (player, owner):
        await expect(page.locator(".tournament [role=status]")).to_have_text(re.compile(r"guest-\w+ has won"))
        await expect(page.locator(".standings tbody tr").first.locator("td")).to_have_text(["1", "2", "2", "2"])
        assert await fits(page)
    await owner.get_by_label("Round", exact=True).select_option("0")
    await expect(owner.locator(".pairings a")).to_have_attribute("href", f"/matches/{first}")


async def test_the_list_leads_to_a_tournament_and_a_wrong_link_says_so(site):
    cup = await open_tournament(await site.join("Ada"))
    page = await site.visit()
    await page.get_by_role("link", name="Join or open a tournament").click()
    await page.get_by_role("link", name="Cup").click()
    await expect(page).to_have_url(re.compile(f"/tournaments/{cup}$"))
    await expect(page.locator(".tournament")).to_contain_text("It begins when Ada starts it")
    await page.goto(f"{site.address}/tournaments/none")
    await expect(page.locator("main")).to_contain_text("There is no such tournament")
