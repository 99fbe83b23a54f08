"""The first page, and the ways to start a match from it."""

from tests.support.wire import record
from tests.web.person import button, expect, frames_held, match_id, stored_matches


async def test_the_lobby_lists_seeks_players_and_matches_and_a_seek_can_be_joined(site):
    seeker, page = await site.join("Zoë"), await site.visit()
    await seeker.ask("seek", game="othello", time={"move_ms": 60_000})
    await expect(page.locator("section", has_text="Open seeks")).to_contain_text("Othello · 1 min a move")
    await expect(button(page, "Challenge Zoë")).to_be_visible()
    await button(page, "Join Zoë").click()
    assert await match_id(page) == (await seeker.expect("state"))["match"]

    watcher = await site.visit()
    await watcher.locator("section", has_text="Live matches").get_by_role("link").click()
    assert await match_id(watcher) == await match_id(page)


async def test_a_double_click_on_a_slow_connection_starts_one_match(house_site):
    page = await house_site.visit()
    await button(page, "Play the bot").wait_for()
    async with frames_held(page):
        await button(page, "Play the bot").dblclick()
    player, _ = (await record(house_site.url, await match_id(page)))["players"]
    assert len(await stored_matches(house_site, player=player)) == 1


async def test_challenges_are_declined_in_both_directions_and_then_one_is_accepted(site):
    other, page = await site.join("Zoë"), await site.visit()
    await button(page, "Challenge Zoë").click()
    await expect(page.locator(".notice")).to_contain_text("Waiting for Zoë…")
    challenged = await other.expect("challenged")
    await other.ask("decline", challenge=challenged["challenge"])
    await expect(page.locator(".notice p")).to_have_text("The challenge was declined.")
    await button(page, "Dismiss").click()

    terms = {"game": "connect4", "time": None, "opponents": [challenged["by"]]}
    first = await other.ask("challenge", **terms, moves=["4"])
    words = "Zoë challenges you: Connect Four, no clock, from a set position."
    await expect(page.locator(".notice p")).to_have_text(words)
    await button(page, "Decline").click()
    await other.expect("declined", challenge=first["challenge"])
    await other.ask("challenge", **terms)
    await button(page, "Accept").click()
    assert await match_id(page) == (await other.expect("state"))["match"]
