"""What the pages have in common: their size, their theme, and addresses that lead nowhere."""

from tests.web.person import button, expect


async def test_the_first_page_needs_under_200_kb(site):
    page = await site.visit()
    await button(page, "Play the bot").wait_for()
    await page.wait_for_load_state("networkidle")
    sizes = await page.evaluate("performance.getEntries().map((entry) => entry.transferSize ?? 0)")
    assert 50_000 < sum(sizes) < 200_000


async def test_what_is_not_there_says_so(site):
    page = await site.visit()
    for path in ("/matches/none", "/players/%3Cb%3E%E0", "/invitations/none"):
        await page.goto(site.address + path)
        await expect(page.locator("main")).to_contain_text("There is no such")


async def test_the_theme_follows_the_system_until_one_is_chosen(site):
    page = await site.visit(color_scheme="dark")
    await expect(page.locator("body")).to_have_css("background-color", "rgb(22, 23, 26)")
    await button(page, "Dark theme").click()
    await page.reload()
    await expect(page.locator("body")).to_have_css("background-color", "rgb(243, 242, 238)")
