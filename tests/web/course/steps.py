"""What a teacher and a student do on the pages of a course."""

import re
from pathlib import Path

from tests.web.person import button, expect

ADMIN_TOKEN = "the-admin-token-of-this-test"
PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True}


def card(page, title):
    return page.get_by_role("region", name=title)


def write(path, text, encoding="utf-8"):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(text, encoding=encoding)
    return Path(path).absolute()


def printed_link(site):
    return site.process.wait_for(r"http://\S+/organiser#token=\S+")[0]


async def pick(within, path):
    """With the keyboard, through the browser's own dialog."""
    label = "Choose a folder" if Path(path).is_dir() else re.compile("Choose a file")
    async with within.page.expect_file_chooser() as opened:
        await within.get_by_role("button", name=label).press("Enter")
    await (await opened.value).set_files(path)


async def drop(zone, path):
    """As from a file manager, which a page cannot imitate for a folder."""
    await zone.scroll_into_view_if_needed()
    box, devtools = await zone.bounding_box(), await zone.page.context.new_cdp_session(zone.page)
    drag = {
        "x": box["x"] + 20,
        "y": box["y"] + 20,
        "data": {"items": [], "files": [str(path)], "dragOperationsMask": 1},
    }
    for step in ("dragEnter", "dragOver", "drop"):
        await devtools.send("Input.dispatchDragEvent", {"type": step, **drag})


async def says(within, text):
    await expect(within.locator(".result", has_text=text)).to_be_visible()


async def is_whole(text):
    """None of it is cut off."""
    assert await text.evaluate("(element) => element.scrollWidth <= element.clientWidth")


async def download(page, label):
    async with page.expect_download() as started:
        await button(page, label).click()
    return await (await started.value).path()


async def sign_in(site, link, **device):
    page = await site.visit(link, **device)
    await button(page, "Sign in").click()
    await button(page, "Show my sign-in link").wait_for()
    return page


async def fits(page):
    assert await page.evaluate("document.documentElement.scrollWidth <= innerWidth"), "the page scrolls sideways"
