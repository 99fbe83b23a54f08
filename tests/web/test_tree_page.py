"""The page and the picture that `plyhall tree` writes, opened as files."""

import re
import subprocess
from pathlib import Path

import pytest_asyncio

from tests.support import needs
from tests.support.commands import plyhall

RUDE = "</pre><img src=x>$last"
GAME = f"""
from dataclasses import dataclass
from plyhall.games import State

@dataclass(frozen=True)
class Rude(State):
    turn: int = 0
    moves = lambda self: [] if self.turn else [{RUDE!r}]
    play = lambda self, move: Rude(1)
    utility = lambda self, seat: 0
    seat_name = lambda self, seat: {RUDE!r}
    __str__ = lambda self: {RUDE!r}
"""

# The texts that cross another, or the edge of the picture.
CLASHES = """() => {
  const frame = document.documentElement.getBoundingClientRect();
  const boxes = [...document.querySelectorAll("text")].map((each) => [each.textContent, each.getBoundingClientRect()]);
  const cross = (a, b) => a.left < b.right && b.left < a.right && a.top + 3 < b.bottom && b.top + 3 < a.bottom;
  const outside = (a) => a.left < frame.left || a.right > frame.right || a.top < frame.top || a.bottom > frame.bottom;
  return boxes.filter(([, a]) => outside(a) || boxes.some(([, b]) => a !== b && cross(a, b))).map(([text]) => text);
}"""


@pytest_asyncio.fixture(loop_scope="session")
async def show(browser, complaints):
    pages = []

    async def show(name, *arguments, width=1280, height=720):
        plyhall("tree", *arguments, "--output", name)
        address = Path(name).absolute().as_uri()
        page = await browser.new_page(viewport={"width": width, "height": height})
        pages.append(page)
        page.on("console", lambda message: complaints.append(message.text))
        page.on("pageerror", lambda error: complaints.append(error.stack))
        page.on("request", lambda request: request.url == address or complaints.append(request.url))
        await page.goto(address)
        return page

    yield show
    for page in pages:
        await page.close()


async def drawn(page):
    return [" ".join(text.split()) for text in await page.locator("#stage text:visible").all_text_contents()]


async def sentence(page):
    return await page.locator("#sentence p:visible").inner_text()


async def test_the_page_steps_forward_and_back(show):
    page = await show("tree.html", "[[3,12,8],[2,4,6],[14,5,2]]")
    at_first = await drawn(page)
    assert "≤ 2" not in at_first

    await page.get_by_role("button", name="Next cutoff").click()
    assert "C is worth at most 2, but MAX can already get 3 at A" in await sentence(page)
    assert await page.inner_text("#count") == "Leaves visited: 4 of 9"
    assert {"≥ 3", "≤ 2", "β: +∞ → 2"} <= set(await drawn(page))

    await page.reload()
    for _ in range(2):
        await page.keyboard.press("ArrowLeft")
    assert (await sentence(page)).startswith("At C ")
    assert "≤ 2" not in await drawn(page)

    await page.keyboard.press("End")
    assert "Visited 7 of 9 leaves" in await sentence(page)
    assert "β: +∞ → 14 → 5 → 2" in await drawn(page)
    await page.get_by_role("button", name="Start").click()
    assert await drawn(page) == at_first


async def test_the_page_steps_through_the_bounds_on_an_average(show):
    page = await show("tree.html", "[{4,6}, {3: 2, 1: [9,8]}]", "--bounds", "0,10")
    assert await page.locator("#stage ellipse:visible").count() == 2
    assert {"0.5", "0.75", "0.25"} <= set(await drawn(page))

    await page.get_by_role("button", name="Next cutoff").click()
    assert "C is worth at most 0.75 × 2 + 0.25 × 10 = 4" in await sentence(page)
    assert {"≤ 4", "at least: 0 → 1.5", "at most: 10 → 4"} <= set(await drawn(page))
    for _ in range(2):
        await page.keyboard.press("ArrowLeft")
    assert {"at least: 0", "at most: 10"} <= set(await drawn(page))


async def test_on_a_phone_a_wide_tree_follows_the_search(show):
    page = await show("tree.html", "connect4", "--depth", 2, width=360, height=640)
    for _ in range(3):
        await page.keyboard.press("c")
        node = await page.locator(".focus:not(.off)").bounding_box()
        assert 0 < node["x"] < 360 - node["width"]
        assert node["height"] > 30
    assert await page.evaluate("document.documentElement.scrollWidth") == 360
    await page.get_by_role("button", name="Whole tree").click()
    assert (await page.locator("#stage svg").bounding_box())["width"] <= 360


async def test_a_games_text_stays_text(show):
    Path("rude.py").write_text(GAME)
    page = await show("tree.html", "rude.py")
    await page.keyboard.press("End")
    assert await page.locator("img").count() == 0
    assert RUDE in await drawn(page)
    assert RUDE in await sentence(page)
    assert await page.locator("#boards pre:visible").inner_text() == RUDE


async def test_no_label_of_a_picture_crosses_another(show):
    font = subprocess.run([needs.program("fc-match"), "Arial"], capture_output=True, text=True).stdout
    if not re.search("Arial|Liberation|Arimo", font):
        needs.missing("the pictures are laid out for Arial or Liberation Sans, and neither is installed")
    for arguments in (
        ["[[[-1.5,4],[6000.25,[2,9],0]],0.5,[[[-3,-0.75],1],[7,[8,12]],5],[10,[11,2]]]"],
        ["[[(1,-2,6.5),(4,2,3)],(700,4,1)]"],
        ["dotsandboxes,rows=1,columns=2", "--position", "a1-b1 a1-a2 a2-b2", "--transpositions"],
        ["[{1,2,3,4,5,6,7},{1: -20.5, 999: [3,{4,5}]},{[0,9],[1,8],2}]", "--algorithm", "star2"],
        [needs.ROOT / "examples/ur.py", "--position", "4 e1a1 2", "--depth", 3],
    ):
        page = await show("tree.svg", *arguments)
        assert await page.locator("text").count() > 10
        assert await page.evaluate(CLASHES) == []
