"""How a browser becomes the organiser's, and stops being that."""

from plyhall.protocol.passes import make_organiser_pass, organiser_link
from tests.web.course.steps import ADMIN_TOKEN, fits
from tests.web.person import button, expect

RUN_OUT = f"/organiser#token={make_organiser_pass(ADMIN_TOKEN, -60)}"


async def test_a_pass_that_has_run_out_says_how_to_get_another_and_signs_nobody_out(start_site):
    site = await start_site(admin_token=ADMIN_TOKEN, closed=True)
    page = await site.visit(RUN_OUT)
    await expect(page.locator("main")).to_contain_text("has run out")
    await expect(page.locator("main")).to_contain_text("plyhall admin sign-in")
    await fits(page)
    await page.goto(organiser_link(site.address, ADMIN_TOKEN))  # only the part after the # changes
    await expect(page.get_by_role("heading", name="Your course")).to_be_visible()
    other_tab = await site.visit(RUN_OUT, beside=page)
    await expect(other_tab.get_by_role("heading", name="Your course")).to_be_visible()
    await button(other_tab, "Sign out as organiser").click()
    await expect(page.get_by_role("heading", name="Sign in as the organiser")).to_be_visible()


async def test_a_students_link_ends_the_organisers_sign_in(start_site):
    site = await start_site(admin_token=ADMIN_TOKEN)
    await site.join("Student A", token="a-token-of-student-a")
    page = await site.visit(organiser_link(site.address, ADMIN_TOKEN))
    await button(page, "Sign out as organiser").wait_for()
    await page.goto(f"{site.address}/account#name=Student+A&token=a-token-of-student-a")
    await expect(page.locator("main")).to_contain_text("will stop being the organiser's")
    await fits(page)
    await button(page, "Sign in").click()
    await expect(page.locator("#me")).to_have_text("Student A")
    await page.goto(f"{site.address}/organiser")
    await expect(page.get_by_role("heading", name="Sign in as the organiser")).to_be_visible()
