"""Moves-to-go clocks and time odds, as a page shows them."""

import asyncio
from pathlib import Path

from tests.support.commands import plyhall
from tests.support.wire import start_match
from tests.web.person import expect, stored_matches

ODDS = """[WhiteTimeControl "40/600"]
[BlackTimeControl "60+1"]

1. e4 {[%clk 0:09:58]} e5 {[%clk 0:00:59]} 1-0
"""


async def test_a_watcher_sees_the_moves_to_go_and_the_new_period(site):
    ann, bob = await site.join("ann", bot=True), await site.join("bob", bot=True)
    match = await start_match(ann, bob, time={"base_ms": 3_600_000, "increment_ms": 0, "moves": 2})
    page = await site.visit(f"/matches/{match}")
    seat = page.locator(".seat", has_text="ann")
    await expect(page.locator(".side header")).to_contain_text("60 min for 2 moves")
    await expect(seat).to_contain_text("2 moves to go")
    await ann.ask("move", match=match, ply=0, move="4")
    await expect(seat).to_contain_text("1 move to go")
    await bob.ask("move", match=match, ply=1, move="4")
    await ann.ask("move", match=match, ply=2, move="4")
    await expect(seat.locator(".clock")).to_contain_text("1:5")
    await expect(seat).to_contain_text("2 moves to go")


async def test_under_time_odds_each_seat_begins_with_its_own_clock(site):
    Path("odds.pgn").write_text(ODDS)
    await asyncio.to_thread(plyhall, "import", "odds.pgn")
    (stored,) = await stored_matches(site)
    page = await site.visit(f"/matches/{stored['match']}")
    await expect(page.locator(".side header")).to_contain_text("10 min for 40 moves v 1 min + 1 s")
    await page.keyboard.press("Home")
    await expect(page.locator(".clock")).to_have_text(["1:00", "10:00"])
