"""What a person does on the pages."""

import re
from contextlib import asynccontextmanager

from tests.support import needs


def expect(subject):
    return needs.module("playwright.async_api").expect(subject)


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def place(page, name):
    return page.locator(f".match [data-place='{name}']")


async def click(page, locator):
    """With the mouse, at its middle, so that whatever is really on top there gets the click."""
    box = await locator.bounding_box()
    await page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)


async def choose(page, **choices):
    for field, value in choices.items():
        if field == "skill":
            await page.get_by_label("Bot skill").select_option(value)
        else:
            await page.locator(f"input[name='{field}'][value^='{value}']").first.check()


async def match_id(page):
    await expect(page).to_have_url(re.compile("/matches/"))
    await expect(page.locator(".status strong")).to_be_visible()
    return re.search(r"/matches/(\w+)", page.url)[1]


async def status(page, text):
    await expect(page.locator(".status")).to_contain_text(text)


async def at_ply(page, ply):
    await expect(page.locator(".match")).to_have_attribute("data-ply", str(ply))


async def move(page, *places):
    await page.locator(".match :is(.hinted, .movable)").first.wait_for(state="attached")
    for name in places:
        await click(page, place(page, name))


async def play_out(page, chance):
    """Click on whatever the page offers, until the match is over."""
    offered = page.locator(".match :is(.hinted, .movable, .move-buttons button)")
    over = page.locator(".status[data-state='over']")
    while True:
        await offered.or_(over).or_(page.locator(".choices")).first.wait_for(state="attached")
        if await over.count():
            return
        for selector in (".choices button", ".match .hinted", ".match .movable", ".match .move-buttons button"):
            if count := await page.locator(selector).count():
                await click(page, page.locator(selector).nth(chance.randrange(count)))
                break


async def invitation_link(page, **choices):
    await choose(page, **choices)
    await page.get_by_role("button", name=re.compile("^Invite")).click()
    return await page.get_by_label("Invitation link").input_value()


async def against_bot(site, fake_clock=False, **choices):
    page = await site.visit(fake_clock=fake_clock)
    await choose(page, **choices)
    await button(page, "Play the bot").click()
    return page, await match_id(page)


@asynccontextmanager
async def frames_held(*pages):
    """What the pages send leaves them only when the block ends, as on a slow connection."""
    hold = """() => {
        const send = WebSocket.prototype.send;
        const held = [];
        WebSocket.prototype.send = function (frame) { held.push([this, frame]); };
        window.releaseFrames = () => {
            WebSocket.prototype.send = send;
            for (const [socket, frame] of held) socket.send(frame);
        };
    }"""
    for page in pages:
        await page.evaluate(hold)
    yield
    for page in pages:
        await page.evaluate("releaseFrames()")


async def stored_matches(site, **filters):
    wire = await site.join()
    return (await wire.ask("matches", **filters))["records"]
