"""Matches between two browsers, and watching one."""

import re

from plyhall.protocol.passes import make_pass
from plyhall.storage.server_file import ServerFile
from tests.support.wire import start_match
from tests.web.person import (
    at_ply,
    button,
    expect,
    frames_held,
    invitation_link,
    match_id,
    move,
    place,
    status,
    stored_matches,
)


async def two_friends(site, **choices):
    first = await site.visit()
    second = await site.visit(await invitation_link(first, **choices))
    await button(second, "Take a seat").click()
    assert await match_id(first) == await match_id(second)
    return first, second


async def test_two_browsers_play_by_a_link_and_then_a_rematch(site):
    red, yellow = await two_friends(site, game="connect4")
    for ply, column in enumerate("abababa"):
        mover, waiter = (red, yellow) if ply % 2 == 0 else (yellow, red)
        await expect(mover).to_have_title(re.compile("^● Your turn"))
        await expect(waiter).to_have_title(re.compile("^Connect Four"))
        await move(mover, f"{column}6")
    for page in (red, yellow):
        await status(page, "Red wins: four in a row")
        await expect(page.locator("[data-mark='win']")).to_have_count(4)
    await expect(place(red, "a4")).to_have_attribute("aria-label", "column 1, row 4, Red, winning line, last move")

    await button(red, "Rematch").click()
    await button(yellow, "Accept the rematch").click()
    await status(yellow, "Your turn")
    await button(red, "Offer a draw").click()
    await status(yellow, "Yellow offers a draw")
    await button(yellow, "Accept the draw").click()
    await status(red, "Draw by agreement")


async def test_when_both_click_rematch_at_once_one_match_begins(site):
    pages = await two_friends(site, game="tictactoe")
    await button(pages[0], "Resign").click()
    await button(pages[0].get_by_role("dialog"), "Resign").click()
    for page in pages:
        await button(page, "Rematch").wait_for()
    async with frames_held(*pages):
        for page in pages:
            await button(page, "Rematch").click()
    for page in pages:
        await button(page, "Resign").wait_for()
        await expect(page.locator(".notice")).to_have_count(0)
    assert await match_id(pages[0]) == await match_id(pages[1])
    assert len(await stored_matches(site)) == 2


async def test_a_watcher_sees_moves_and_sees_bots_thoughts_only_where_they_are_public(site, database):
    token = ServerFile.read(database).admin_token
    house = [await site.join(name, token=make_pass(token, name)) for name in ("house-a", "house-b")]
    strangers = [await site.join(name) for name in ("one", "two")]
    for players, public in ((house, True), (strangers, False)):
        match = await start_match(*players)
        # A report may have any key, even one that the msgpack library refuses.
        await players[0].ask("move", match=match, ply=0, move="4", info={"depth": 7, "score": 12, "__proto__": 1})
        page = await site.visit(f"/matches/{match}")
        await players[1].ask("move", match=match, ply=1, move="3", info={"depth": 9, "win_in": -4})
        await at_ply(page, 2)
        await expect(page.locator(".hinted, .side .actions button")).to_have_count(0)
        if not public:
            await expect(page.locator(".board-column")).not_to_contain_text("depth")
            await players[0].ask("resign", match=match, reason="crashed", detail="<img src=x onerror=alert(1)>")
            await status(page, "one crashed: <img src=x onerror=alert(1)>")
        await expect(page.locator(".board-column")).to_contain_text("depth 7, score +12")
        await expect(page.locator(".board-column")).to_contain_text("depth 9, loses in 4")
