"""Playing the house bots, by mouse, keyboard and touch."""

import random
import re

import pytest

from plyhall.games import builtin_names
from tests.support.wire import record
from tests.web.person import against_bot, at_ply, button, choose, expect, match_id, move, play_out, status


@pytest.mark.parametrize("game", builtin_names())
async def test_each_game_is_played_to_its_end_against_a_bot_by_clicking(house_site, game):
    page, match = await against_bot(house_site, game=game, skill="19")
    await play_out(page, random.Random(1))
    stored = await record(house_site.url, match)
    assert (stored["reason"], stored["players"][1], stored["time"]) == ("rules", "house-skill-19", None)
    await expect(page.locator(".status strong")).to_have_text(stored["detail"])
    await expect(page.locator(".move-list button")).to_have_count(len(stored["moves"]))


async def test_a_reload_and_a_second_tab_have_the_true_position_and_clocks(house_site):
    page, match = await against_bot(house_site, game="connect4", time="3 + 2")
    await move(page, "d1")
    await at_ply(page, 2)
    await expect(page.locator(".clock.running")).to_have_text(re.compile(r"2:([0-4]\d|5[0-8])"))
    await page.reload()
    await at_ply(page, 2)
    await expect(page.locator(".clock.running")).to_have_text(re.compile(r"2:([0-4]\d|5[0-7])"))

    tab = await house_site.visit(beside=page)
    await tab.locator("section", has_text="Your matches").get_by_role("link", name="Your turn").click()
    assert await match_id(tab) == match
    await move(tab, "a1")
    for each in (page, tab):
        await at_ply(each, 4)


async def test_undo_keeps_the_match_a_hint_marks_a_move_and_resigning_asks_first(house_site):
    page, first = await against_bot(house_site, game="connect4", side="1")
    await expect(button(page, "Undo")).to_be_disabled()
    await move(page, "a1")
    await at_ply(page, 3)
    await button(page, "Undo").click()
    await at_ply(page, 1)
    stored = await record(house_site.url, first)
    assert (await match_id(page), stored["reason"], len(stored["moves"])) == (first, None, 1)
    await button(page, "Hint").click()
    await status(page, "Hint: ")
    await expect(page.locator("[data-plan='hint']")).to_have_count(1)
    await move(page, "g1")
    await at_ply(page, 3)
    await expect(page.locator("[data-plan]")).to_have_count(0)
    await button(page, "Resign").click()
    await button(page.get_by_role("dialog"), "Resign").click()
    await status(page, "Red wins by resignation")


async def test_a_match_can_be_played_by_keyboard_alone(house_site):
    page = await house_site.visit()
    await page.locator("input[name='game']:checked").wait_for()

    async def tab_to(selector):
        for _ in range(40):
            await page.keyboard.press("Tab")
            if await page.locator(f"{selector}:focus").count():
                return
        pytest.fail(f"the Tab key never reached {selector}")

    await tab_to("input[name='game']")
    await page.keyboard.press("ArrowLeft")  # from Connect Four to chess
    await tab_to("button.primary")
    await page.keyboard.press("Enter")
    match = await match_id(page)
    await tab_to("[data-place]")
    for key in ["ArrowRight"] * 4 + ["ArrowDown"] * 6 + ["Enter", "ArrowUp", "ArrowUp", "Space"]:
        await page.keyboard.press(key)
    await at_ply(page, 2)
    await tab_to(".move-input input")
    await page.keyboard.type("nf3\n")
    await at_ply(page, 4)
    assert (await record(house_site.url, match))["moves"][::2] == ["e2e4", "g1f3"]
    await expect(page.locator("p[role='status'].visually-hidden")).to_contain_text(
        re.compile(r"Black played .+\. Your turn")
    )


async def test_a_phone_needs_no_sideways_scrolling_and_plays_by_touch(house_site):
    page = await house_site.visit(viewport={"width": 390, "height": 844}, has_touch=True, is_mobile=True)
    for game in builtin_names():
        await page.get_by_role("link", name="Play", exact=True).tap()
        await choose(page, game=game)
        await button(page, "Play the bot").tap()
        await match_id(page)
        for selector in (".movable", ".hinted"):
            if await page.locator(selector).count():
                box = await page.locator(selector).last.bounding_box()
                await page.touchscreen.tap(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        await at_ply(page, 2)
        assert await page.evaluate("document.documentElement.scrollWidth") == 390


async def test_a_phone_on_its_side_shows_the_whole_board_and_both_clocks(house_site):
    page = await house_site.visit(viewport={"width": 667, "height": 375})
    await choose(page, game="chess", time="10 + 5")
    await button(page, "Play the bot").click()
    await match_id(page)
    for part in (page.locator(".match .grid"), *await page.locator(".clock").all()):
        await expect(part).to_be_in_viewport(ratio=1)
