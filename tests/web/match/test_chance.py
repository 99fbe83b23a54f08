"""Games with chance: rolls are seen, undone, replayed, chosen on the analysis board, and reviewed."""

import asyncio
import re
from contextlib import chdir

import pytest
import pytest_asyncio

from tests.support import needs
from tests.support.usergames import write_wager
from tests.support.wire import record
from tests.web.person import at_ply, button, choose, expect, match_id, move, place, status
from tests.web.site import Site, serving

# A die of 900 faces shows whether the same roll comes again. Seat 0 rolls, moves, and hands over to seat 1.
RELAY = """\
from dataclasses import dataclass, replace
from plyhall.games import State, View

@dataclass(frozen=True)
class Relay(State):
    steps: int = 0
    face: str = ""
    turn: int = 0

    def chances(self):
        return {} if self.face or self.steps == 6 else {f"{n}": 1 for n in range(100, 1000)}

    def moves(self):
        return ["go"] if self.face else []

    def play(self, move):
        return Relay(self.steps + 1, "", 1 - self.turn) if self.face else replace(self, face=move)

    def utility(self, seat):
        return 0

    def view(self):
        return View(dice=[5, self.face] if self.face else [], captions=["first", "second"])
"""


@pytest.fixture(scope="module")
def dice_url(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dice")
    (folder / "relay.py").write_text(RELAY)
    with chdir(folder):
        games = ["relay.py", write_wager(), needs.ROOT / "examples/ur.py", needs.ROOT / "examples/2048.py"]
    with serving(folder, games) as url:
        yield url


@pytest_asyncio.fixture(loop_scope="session")
async def dice_site(browser, complaints, dice_url):
    async with Site(browser, complaints, dice_url) as site:
        yield site


async def begin(site, label="Play the bot", **choices):
    page = await site.visit()
    await choose(page, **choices)
    await button(page, label).click()
    return page, await match_id(page)


async def test_each_roll_is_told_and_comes_again_after_an_undo(dice_site):
    page, match = await begin(dice_site, game="relay", skill="1")
    await button(page, "go").wait_for()
    await expect(button(page, "Undo")).to_be_disabled()  # a roll is no choice
    await page.locator(".board").get_by_role("button", name="go").click()
    await at_ply(page, 5)
    first, _, second, _, third = (await record(dice_site.url, match))["moves"]
    told = f"Player 2 rolled {second} and played go. You rolled {third}."
    for _ in ("as it happens", "after a reload"):
        await expect(page.get_by_role("status").filter(has_text="rolled")).to_have_text(told)
        await expect(page.locator(".move-list li")).to_have_text([f"1{first}go{second}go", f"2{third}"])
        await expect(page.locator(".move-list .roll")).to_have_text([first, second, third])
        await expect(page.get_by_role("img", name="Die showing 5").locator("circle")).to_have_count(5)
        await expect(page.locator(".die text")).to_have_text(third)
        await expect(page.locator(".seat").last).to_contain_text("first")
        await page.reload()

    await button(page, "Undo").click()
    await expect(page.locator(".recent")).to_have_text(f"You rolled {first}.")
    await page.locator(".board").get_by_role("button", name="go").click()
    await expect(page.locator(".recent")).to_have_text(told)


async def test_the_archive_counts_no_roll_as_a_move(dice_site):
    page, match = await begin(dice_site, game="wager", skill="1")
    await button(page, "safe").click()
    await expect(page.locator(".status")).to_have_attribute("data-state", "over")
    await page.get_by_role("link", name="Archive").click()
    await expect(page.locator(f".rows a[href*='{match}']")).to_contain_text(re.compile(r"· 1 move(?!s)"))


async def test_a_match_is_replayed_reviewed_and_played_on_from_a_roll(dice_site):
    page, match = await begin(dice_site, game="wager", skill="1")
    await button(page, "risky").click()
    await expect(page.locator(".status")).to_have_attribute("data-state", "over")
    outcome = (await record(dice_site.url, match))["moves"][1]
    other, luck = {"won": ("lost", "+1.500"), "lost": ("won", "−0.500")}[outcome]
    await expect(page.locator(".recent")).to_have_text(f"You rolled {outcome}.")

    wire = await dice_site.join()
    async with asyncio.timeout(30):
        while (await wire.ask("review", match=match))["status"] == "no_analyst":
            await asyncio.sleep(0.1)
    await button(page, "Analyse").click()
    await expect(page.locator(".totals")).to_have_text(f"luck {luck} · loss by play 1.000")
    await expect(page.locator(".verdict")).to_contain_text(f"Luck {luck}, since −0.500 was to be expected.")
    await expect(page.get_by_role("img", name="Luck by move")).to_be_visible()
    await button(page, "risky, blunder").click()
    await expect(page.locator(".seat").last).to_contain_text("to roll")

    await button(page, "Explorer").click()
    await expect(page.locator(".outcome")).to_have_text(["won25%", "lost75%"])
    await expect(page.locator(".continuations th").first).to_have_text("Roll")
    await page.locator(".outcome", has_text=other).click()
    await status(page, f"Player 1 rolls {other}. The game is over here.")
    await expect(page.locator(".move-list .roll.in-variation")).to_have_text(other)

    await button(page, "Back to the match").click()
    await button(page, "Play from here").click()
    await expect(page.get_by_role("dialog")).to_contain_text("Play Player 1 from here")
    await button(page, "Play the bot").click()
    await expect(page).not_to_have_url(re.compile(match))
    await expect(page.locator(".move-list button")).to_have_text(["risky", re.compile("won|lost")])


async def test_ur_is_explored_from_its_first_roll(dice_site):
    page = await dice_site.visit("/explore?game=ur")
    await status(page, "White to roll")
    await page.locator(".outcome", has_text=re.compile("^46.25%")).click()
    await expect(page.locator(".die circle")).to_have_count(4)
    await expect(place(page, "e1")).to_have_accessible_name("e1, off the board, White 7, can move")
    await move(page, "e1", "a1")
    await page.locator(".outcome", has_text=re.compile("^237.5%")).click()
    await status(page, "White to move")
    await expect(place(page, "a1")).to_have_accessible_name("a1, star, White, last move, can move")
    star, piece = [await place(page, "a1").locator(each).bounding_box() for each in (".star", ".piece .body")]
    assert star["width"] > 1.3 * piece["width"]


async def test_tiles_slide_by_the_arrow_keys_and_by_buttons_that_keep_their_places(dice_site):
    page, match = await begin(dice_site, "Play", game="2048")
    legal = page.locator(".slide-buttons [aria-disabled='false']").first
    way = await legal.get_attribute("aria-label")
    await page.keyboard.press(f"Arrow{way.title()}")
    await at_ply(page, 4)
    await legal.click()
    await at_ply(page, 6)
    moves = (await record(dice_site.url, match))["moves"]
    assert moves[2] == way
    await expect(page.locator(".slide-buttons button")).to_have_text(["←", "↑", "↓", "→"])
    rows = [f"{row + 1}{moves[2 * row]}{moves[2 * row + 1]}" for row in range(3)]
    await expect(page.locator(".move-list li")).to_have_text(rows)
    await expect(page.locator(".recent")).to_have_text(f"You rolled {moves[5]}.")
