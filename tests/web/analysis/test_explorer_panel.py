"""The explorer, as a page and beside a finished match."""

import asyncio
import re
from pathlib import Path

import msgpack
import pytest_asyncio

from tests.support.commands import plyhall
from tests.support.usergames import ALONE, write_game
from tests.web.person import (
    at_ply,
    button,
    choose,
    expect,
    match_id,
    move,
    status,
    stored_matches,
)
from tests.web.site import THREE_SMALL

# The first two reach one position by two orders of moves.
GAMES = ["1. e4 e5 2. Nf3 Nc6 1-0", "1. Nf3 e5 2. e4 Nc6 0-1", "1. e4 c5 1/2-1/2", "1. e4 e5 2. Bc4 1-0"]


@pytest_asyncio.fixture(loop_scope="session")
async def matches(site):
    """Imports GAMES, and gives their ids in order."""
    Path("games.pgn").write_text("".join(f'[Round "{n}"]\n\n{moves}\n\n' for n, moves in enumerate(GAMES)))
    await asyncio.to_thread(plyhall, "import", "games.pgn")
    return [each["match"] for each in sorted(await stored_matches(site), key=lambda each: each["tags"]["Round"])]


def panel(page):
    return page.get_by_role("region", name="Explorer")


def as_if_still_counting(socket):
    """The server catches up too fast to be caught behind."""

    def alter(frame):
        event = msgpack.unpackb(frame)
        socket.send(msgpack.packb(event | {"complete": False}) if event["type"] == "explore" else frame)

    socket.connect_to_server().on_message(alter)


async def test_a_line_is_played_by_rows_board_and_keys_and_its_address_opens_it(site, matches):
    page = await site.visit("/explore?game=chess")
    rows = panel(page).locator("tbody tr")
    await expect(rows.locator("th, td:nth-child(2)")).to_have_text(["e4", "3", "Nf3", "1"])
    await expect(rows.first.get_by_role("img")).to_have_accessible_name("White won 67%, drawn 33%")
    await button(panel(page), "e4").press("Enter")
    await expect(rows.locator("th")).to_have_text(["e5", "c5"])
    await page.keyboard.press("Enter")
    await at_ply(page, 2)
    await move(page, "g1", "f3")
    await expect(panel(page)).to_contain_text("2 matches reached this position, by 2 move orders.")
    await page.keyboard.press("ArrowLeft")
    await expect(page).to_have_url(f"{site.address}/explore?game=chess&ply=2&line=e2e4+e7e5+g1f3")

    await page.reload()
    await at_ply(page, 2)
    await expect(page.locator(".move-list button")).to_have_text(["e4", "e5", "Nf3"])
    await page.get_by_label("Type a move").fill("Qh5")
    await page.keyboard.press("Enter")
    await expect(page.locator(".move-list button")).to_have_text(["e4", "e5", "Qh5"])
    await expect(panel(page)).to_contain_text("No stored match reached this position.")

    await page.goto(f"{site.address}/explore?game=chess&line=e2e4+e2e4+a7a6+h2h3")
    await expect(page.locator(".notice")).to_contain_text("Move 2")
    await expect(page).to_have_url(re.compile("line=e2e4$"))
    await page.goto(f"{site.address}/explore?game=go")
    await expect(page.locator("main")).to_contain_text("has no game")


async def test_a_finished_match_is_left_for_another_line_and_returned_to(site, matches):
    page = await site.visit(f"/matches/{matches[0]}?ply=1")
    await button(page, "Explorer").click()
    await button(panel(page), "e5").click()
    await status(page, "Black played e5")
    await button(panel(page), "Bc4").click()
    await at_ply(page, 3)
    await move(page, "g8", "f6")
    await status(page, "Not played in the match")
    await expect(page).to_have_url(re.compile(r"\?explore=1&from=2&line=f1c4\+g8f6$"))

    await expect(panel(page)).not_to_contain_text("not counted yet")
    await page.route_web_socket(site.url, as_if_still_counting)
    await page.reload()
    await expect(page.locator(".move-list button")).to_have_text(["e4", "e5", "Bc4", "Nf6"])
    await button(page, "Step back").click()
    await expect(panel(page)).to_contain_text("1 match reached")
    await expect(panel(page)).to_contain_text("Some finished matches are not counted yet.")
    await button(page, "Back to the match").click()
    await at_ply(page, 2)
    await expect(page.locator(".move-list button")).to_have_text(["e4", "e5", "Nf3", "Nc6"])


async def test_it_is_closed_during_ones_own_match_and_takes_any_game(serve_site):
    spaced = write_game(ALONE + "    def moves(self):\n        return [' 1', ' 2'][: self.left]", "alone")
    site = await serve_site("--no-house-bots", f"--game={spaced}", f"--game={THREE_SMALL}")
    page = await site.visit()
    await choose(page, game="alone")
    await button(page, "Play").click()
    match = await match_id(page)
    await page.locator(".move-buttons button").last.click()
    await at_ply(page, 1)
    await expect(button(page, "Explorer")).to_have_count(0)
    other = await site.visit("/explore?game=alone", beside=page)
    await expect(panel(other)).to_contain_text("It is closed until your match is over.")
    for ply in range(2, 6):
        await page.locator(".move-buttons button").last.click()
        await at_ply(page, ply)
    await button(panel(other), "2").click()
    await at_ply(other, 1)
    await other.locator(".move-buttons button").first.click()
    await expect(other).to_have_url(re.compile("line=%25202\\+%25201$"))
    await other.reload()
    await expect(other.locator(".match pre")).to_contain_text("left=6")
    assert await match_id(page) == match

    await other.get_by_label("Game").select_option(THREE_SMALL)
    await status(other, "The start")
    await other.locator(".grid [tabindex='0']").press("Enter")
    await other.keyboard.press("ArrowRight")
    await at_ply(other, 1)
    await other.keyboard.press("Enter")
    await status(other, "Player 3 to move")
