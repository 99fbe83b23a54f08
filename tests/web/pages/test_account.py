"""Claiming a name, and signing in by a link."""

import asyncio
from pathlib import Path

from tests.support.commands import plyhall_json
from tests.web.person import (
    against_bot,
    at_ply,
    button,
    choose,
    expect,
    invitation_link,
    match_id,
    move,
)


async def test_a_name_is_claimed_and_a_link_carries_it_to_another_device(house_site):
    await house_site.join("taken")
    page = await house_site.visit("/account")
    for name, complaint in (("TAKEN", "belongs to someone else"), ("<b>", "1 to 32 letters"), ("house-9", "reserved")):
        await page.get_by_label("Name").fill(name)
        await button(page, "Claim it").click()
        await expect(page.get_by_role("alert")).to_contain_text(complaint)
    await page.get_by_label("Name").fill("李 雷")
    await button(page, "Claim it").click()
    await button(page, "Show my sign-in link").click()
    link = await page.get_by_label("Sign-in link").input_value()

    phone = await house_site.visit(link)
    await button(phone, "Sign in").click()
    await expect(phone.locator("#me")).to_have_text("李 雷")
    assert "token" not in phone.url
    await phone.get_by_role("link", name="Play", exact=True).click()
    await choose(phone, game="tictactoe")
    await button(phone, "Play the bot").click()
    await page.locator(".notice", has_text="Your Tic-tac-toe match has begun.").get_by_role("link").click()
    assert await match_id(page) == await match_id(phone)


async def test_a_closed_server_lets_in_only_a_sign_in_link_from_the_roster(start_site):
    site = await start_site(closed=True)
    Path("class.csv").write_text("Name\nStudent A\n")
    (roster,) = await asyncio.to_thread(plyhall_json, "admin", "roster", "class.csv")
    await expect((await site.visit("/archive")).locator("main")).to_contain_text("This server is closed")
    page = await site.visit(roster["members"][0]["link"])
    await button(page, "Sign in").click()
    await expect(page.locator("#me")).to_have_text("Student A")


async def test_a_browser_whose_token_is_refused_says_so_and_goes_on_as_a_guest(site):
    await site.join("Ada")
    page = await site.empty_page()
    await page.evaluate("localStorage.account = JSON.stringify({ name: 'Ada', token: 'replaced' })")
    await page.goto(site.address)
    await expect(page.locator(".notice")).to_contain_text("could not sign in with its name")
    await expect(page.locator("#me")).to_have_text("Guest")


async def test_a_guest_with_an_open_invitation_is_told_to_cancel_it_before_claiming_a_name(site):
    page = await site.visit()
    await invitation_link(page)
    await page.locator("#me").click()
    await page.get_by_label("Name").fill("Ann")
    await button(page, "Claim it").click()
    await expect(page.get_by_role("alert")).to_contain_text("First cancel your invitations")


async def test_a_guest_who_claims_a_name_goes_on_with_a_running_match(house_site):
    page, match = await against_bot(house_site, game="connect4")
    await page.goto(house_site.address + "/account")
    await page.get_by_label("Name").fill("Was a guest")
    await button(page, "Claim it").click()
    await page.get_by_role("link", name="My matches").click()
    await page.locator(f"main a[href*='{match}']").first.click()
    await expect(page.locator(".seats")).to_contain_text(["house", "Was a guest"])
    await move(page, "a1")
    await at_ply(page, 2)
