"""Invitations by a link."""

import asyncio
import random
import re

from tests.support.wire import record
from tests.web.person import (
    button,
    expect,
    invitation_link,
    match_id,
    play_out,
    status,
)
from tests.web.site import THREE_LARGE, THREE_SMALL


async def test_an_invitations_secret_is_in_no_request_and_a_link_with_it_in_the_path_still_works(site):
    maker = await site.visit()
    link = await invitation_link(maker, game="connect4")
    secret = re.search(r"\w{20}$", link)[0]
    friend, asked = await site.visit(), []
    friend.on("request", lambda request: asked.append(f"{request.url} {request.headers}"))
    await friend.goto(link)
    await expect(button(friend, "Take a seat")).to_be_visible()
    assert asked
    assert not [each for each in asked if secret in each]

    await friend.goto(f"{site.address}/invitations/{secret}")
    await expect(friend).to_have_url(link)
    await button(friend, "Take a seat").click()
    assert await match_id(friend) == await match_id(maker)


async def test_an_invitation_for_three_outlasts_its_maker_leaving_and_a_preview_takes_no_seat(start_site):
    site = await start_site(THREE_SMALL)
    maker = await site.visit()
    link = await invitation_link(maker, game=THREE_SMALL)
    await expect(maker.locator(".warning")).to_contain_text("works only on this computer")
    await maker.goto("about:blank")
    await expect(button(await site.visit(link), "Take a seat")).to_be_visible()  # the preview
    friends = [await site.visit(link), await site.visit(link)]
    for friend in friends:
        await button(friend, "Take a seat").click()
    match = await match_id(friends[0])

    await maker.goto(link)
    assert await match_id(maker) == match
    await asyncio.gather(*(play_out(page, random.Random(1)) for page in (maker, *friends)))
    assert await match_id(await site.visit(link)) == match


async def test_three_browsers_finish_a_match_together(start_site):
    site = await start_site(THREE_LARGE)
    pages = [await site.visit()]
    link = await invitation_link(pages[0], game=THREE_LARGE)
    for _ in range(2):
        pages.append(await site.visit(link))
        await button(pages[-1], "Take a seat").click()
    (match,) = {await match_id(page) for page in pages}
    await asyncio.gather(*(play_out(page, random.Random(seat)) for seat, page in enumerate(pages)))
    stored = await record(site.url, match)
    assert (len(stored["moves"]), sum(stored["utilities"]), len(set(stored["players"]))) == (24, 9, 3)
    for page in pages:
        await status(page, stored["detail"])
