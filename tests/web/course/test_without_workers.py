"""What the pages say before any bot has run."""

import os
import zipfile

from plyhall.protocol.passes import organiser_link
from tests.web.course.steps import ADMIN_TOKEN, card, fits, pick, says, sign_in, write
from tests.web.person import button, expect

MARKUP = "<img src=x onerror=alert(1)>"


async def open_ladder(site):
    organiser = await site.join(admin_token=ADMIN_TOKEN)
    terms = {"game": "connect4", "time": {"move_ms": 100}, "seed": 1, "pairs": 1, "entrants": [], "openings": [{}]}
    await organiser.ask("open_ladder", name="week-1", detach=True, submissions={}, **terms)
    (member,) = (await organiser.ask("roster", add=[{"name": "Student A"}]))["members"]
    return f"/account#name=Student+A&token={member['token']}"


async def test_whoever_cannot_hand_in_is_told_why(start_site):
    site = await start_site(admin_token=ADMIN_TOKEN)
    await open_ladder(site)
    page = await site.visit("/ladders/week-1")
    await expect(card(page, "Hand in")).to_contain_text("You are not signed in")
    await fits(page)
    await page.get_by_role("link", name="choose a name").click()
    await page.get_by_label("Name").fill("Stranger")
    await button(page, "Claim it").click()
    await page.get_by_role("link", name="week-1").click()
    await expect(card(page, "Hand in")).to_contain_text("Stranger is not on the roster")
    await expect(page.locator(".drop-zone")).to_be_hidden()


async def test_a_zip_of_several_parts_waits_for_a_worker_and_its_text_stays_text(start_site):
    site = await start_site(admin_token=ADMIN_TOKEN)
    page = await sign_in(site, await open_ladder(site))
    await page.get_by_role("link", name="week-1").click()
    box = card(page, "Hand in")
    os.truncate(huge := write("huge.py", ""), 65 << 20)
    await pick(box, huge)
    await says(box, "That is too large: it has 65.0 MiB")
    with zipfile.ZipFile("bot.zip", "w") as packed:
        packed.writestr("bot.py", f"# {MARKUP}")
        packed.writestr(f"{MARKUP}.bin", os.urandom(300_000))
    await pick(box, "bot.zip")
    await says(box, "Its check must wait")
    await fits(page)
    await page.get_by_role("link", name="My bot's results").click()
    await page.get_by_text("Submission 1").click()
    await expect(page.get_by_label("Source of bot.py")).to_have_text(f"# {MARKUP}")
    await page.get_by_label("File").select_option(label=f"{MARKUP}.bin (293 KiB)")
    await expect(card(page, "Versions")).to_contain_text("This file is not text")
    await expect(page.locator("main img")).to_have_count(0)


async def test_news_of_the_class_leaves_alone_what_the_organiser_is_typing(start_site):
    site = await start_site(admin_token=ADMIN_TOKEN)
    await open_ladder(site)
    page = await site.visit(organiser_link(site.address, ADMIN_TOKEN), fake_clock=True)
    await page.get_by_role("link", name="week-1").click()
    name = page.get_by_label("For", exact=True)
    await name.press_sequentially("Stud")
    await (await site.join(admin_token=ADMIN_TOKEN)).ask("roster", add=[{"name": "Student B"}])
    await page.clock.fast_forward(3000)
    await expect(card(page, "Submissions")).to_contain_text("0 of 2 have handed in")
    await expect(name).to_be_focused()
    await expect(name).to_have_value("Stud")
