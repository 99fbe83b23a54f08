"""The page that `plyhall balance` writes, opened as a file."""

from pathlib import Path

import pytest

from tests.support.commands import plyhall
from tests.support.usergames import write_game

RUDE = "</th><img src=x>$title" + "w" * 80
NAMES = f"""
    seat_name = lambda self, seat: {RUDE!r}
    format_move = lambda self, move: move + {RUDE!r}
    evaluate = lambda self, seat: 0
"""


@pytest.mark.parametrize(("width", "theme", "colour"), [(360, "dark", "22, 23, 26"), (1280, "light", "243, 242, 238")])
async def test_the_page_fits_asks_for_nothing_and_keeps_text_as_text(browser, complaints, width, theme, colour):
    game = write_game(NAMES)
    plyhall("balance", game, "--time", "10m", "--nodes", 5000, "--matches", 12, "--output", "report.html")
    address = Path("report.html").absolute().as_uri()
    async with await browser.new_page(viewport={"width": width, "height": 700}, color_scheme=theme) as page:
        page.on("console", lambda message: complaints.append(message.text))
        page.on("request", lambda request: request.url == address or complaints.append(request.url))
        await page.goto(address)
        assert await page.locator("img").count() == 0
        assert f"proves that {RUDE} wins" in await page.inner_text("main")
        assert await page.evaluate("document.documentElement.scrollWidth") == width
        assert colour in await page.evaluate("getComputedStyle(document.body).backgroundColor")
        track, bar = [await page.locator(name).first.bounding_box() for name in (".track", ".bar")]
        assert bar["width"] == pytest.approx(track["width"], abs=1)  # the first seat won every match
