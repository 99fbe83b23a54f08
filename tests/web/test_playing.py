import asyncio
import random
import re
import signal

import pytest

from plyhall.games import builtin_names
from tests.support.relay import Relay
from tests.support.wire import Wire, record
from tests.web.person import (
    at_ply,
    button,
    choose,
    click,
    expect,
    invitation_link,
    match_id,
    move,
    place,
    play_out,
    status,
)


async def against_bot(visit, **choices):
    page = await visit()
    await choose(page, **choices)
    await button(page, "Play the bot").click()
    return page, await match_id(page)


async def two_friends(visit, **choices):
    first = await visit()
    second = await visit(await invitation_link(first, **choices))
    await button(second, "Take a seat").click()
    assert await match_id(first) == await match_id(second)
    return first, second


async def set_position(site, visit, game, **position):
    """A page that is to move, against a player on the wire."""
    other = await Wire.join(site.url, "other")
    turn = (await other.ask("position", game=game, **position))["turn"]
    challenge = (await other.ask("challenge", game=game, opponents=[None], seat=1 - turn, **position))["challenge"]
    page = await visit(f"/invitation#{challenge}")
    await button(page, "Take a seat").click()
    await match_id(page)
    return page, other


@pytest.mark.parametrize("game", builtin_names())
async def test_each_game_is_played_to_its_end_against_a_bot_by_clicking(site, visit, game):
    page, match = await against_bot(visit, game=game, level="4")
    await play_out(page, random.Random(1))
    stored = await record(site.url, match)
    assert (stored["reason"], stored["players"][1], stored["time"]) == ("rules", "house-4", None)
    await expect(page.locator(".status strong")).to_have_text(stored["detail"])
    await expect(page.locator(".move-list button")).to_have_count(len(stored["moves"]))


async def test_two_browsers_play_by_a_link_and_then_a_rematch(visit):
    red, yellow = await two_friends(visit, game="connect4")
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


async def test_an_invitation_for_three_outlasts_its_maker_leaving_and_a_preview_takes_no_seat(visit):
    maker = await visit()
    link = await invitation_link(maker, game="dotsandboxes,columns=2")
    await expect(maker.locator(".warning")).to_contain_text("works only on this computer")
    await maker.goto("about:blank")
    await expect(button(await visit(link), "Take a seat")).to_be_visible()  # the preview
    friends = [await visit(link), await visit(link)]
    for friend in friends:
        await button(friend, "Take a seat").click()
    match = await match_id(friends[0])

    await maker.goto(link)
    assert await match_id(maker) == match
    await asyncio.gather(*(play_out(page, random.Random(1)) for page in (maker, *friends)))
    assert await match_id(await visit(link)) == match


async def test_a_reload_and_a_second_tab_have_the_true_position_and_clocks(visit):
    page, match = await against_bot(visit, game="connect4", time="3 + 2")
    await move(page, "d1")
    await at_ply(page, 2)
    await expect(page.locator(".clock.running")).to_have_text("2:58")
    await page.reload()
    await at_ply(page, 2)
    await expect(page.locator(".clock.running")).to_have_text(re.compile("2:[45][0-7]"))

    tab = await visit(beside=page)
    await tab.locator("section", has_text="Your matches").get_by_role("link", name="Your turn").click()
    assert await match_id(tab) == match
    await move(tab, "a1")
    for each in (page, tab):
        await at_ply(each, 4)


async def test_a_match_survives_kill_9_of_the_server(site, serve, visit, complaints):
    page, match = await against_bot(visit, game="connect4", time="10 + 5")
    await move(page, "d1")
    await at_ply(page, 2)
    site.stop(signal.SIGKILL)
    await expect(page.locator("#connection-status")).to_contain_text("Reconnecting")
    await move(page, "a1")  # while there is no server
    await asyncio.to_thread(serve, port=site.port)
    await at_ply(page, 4)
    await expect(page.locator("#connection-status")).to_be_empty()
    await play_out(page, random.Random(1))
    assert (await record(site.url, match))["reason"] == "rules"
    # Chromium itself reports each refused connection, and no page can stop it.
    complaints[:] = [each for each in complaints if not each.startswith("WebSocket connection to")]


async def test_a_link_that_dies_silently_comes_back_by_itself(site, visit):
    async with Relay(site.url) as relay:
        site.address = "http" + relay.url[2:].removesuffix("/ws")
        page, _ = await against_bot(visit, game="tictactoe")
        relay.silence()
        await move(page, "b2")
        await page.locator(".match[data-ply='2']").wait_for(timeout=40_000)
        await page.close()


async def test_undo_goes_back_to_ones_own_last_move_and_resigning_asks_first(site, visit):
    page, first = await against_bot(visit, game="connect4", side="1")
    await expect(button(page, "Undo")).to_be_disabled()
    await move(page, "a1")
    await at_ply(page, 3)
    await button(page, "Undo").click()
    await at_ply(page, 1)
    old, new = await record(site.url, first), await record(site.url, await match_id(page))
    assert (old["reason"], new["moves"], new["players"]) == ("aborted", old["moves"][:1], old["players"])
    await button(page, "Resign").click()
    await button(page.get_by_role("dialog"), "Resign").click()
    await status(page, "Red wins by resignation")


async def test_black_sees_the_board_turned_drags_a_pawn_and_chooses_its_promotion(site, visit):
    page, other = await set_position(site, visit, "chess", start="7k/8/8/8/8/8/1p6/6K1 b - - 0 1")
    origin, target, king = [await place(page, name).bounding_box() for name in ("b2", "b1", "h8")]
    assert target["y"] < origin["y"] < king["y"] and king["x"] < origin["x"]
    assert await page.locator(".match img.piece").first.evaluate("image => image.decode().then(() => true)")
    await page.mouse.move(origin["x"] + 20, origin["y"] + 20)
    await page.mouse.down()
    await page.mouse.move(target["x"] + 20, target["y"] + 20, steps=3)
    await expect(page.locator(".hinted")).to_have_count(1)
    await page.mouse.up()
    await page.get_by_role("button", name="rook").click()
    await other.expect("moved", move="b2b1r")
    await expect(place(page, "g1")).to_have_attribute("aria-label", "g1, White king, in check")
    await expect(page.locator(".move-list button")).to_have_text("b1=R+")


async def test_a_forced_pass_is_a_button(site, visit):
    page, other = await set_position(site, visit, "othello", start="OX" + "-" * 62 + " X")
    await button(page, "pass").click()
    await other.expect("moved", move="pass")


async def test_a_match_can_be_played_by_keyboard_alone(site, visit):
    page = await visit()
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
    assert (await record(site.url, match))["moves"][::2] == ["e2e4", "g1f3"]
    await expect(page.locator("p[role='status'].visually-hidden")).to_contain_text(re.compile(r"Black played .+\. Your turn"))


async def test_a_phone_needs_no_sideways_scrolling_and_plays_by_touch(site, visit):
    page = await visit(viewport={"width": 390, "height": 844}, has_touch=True, is_mobile=True)
    for game in builtin_names():
        await page.goto(site.address)
        await choose(page, game=game)
        await button(page, "Play the bot").tap()
        await match_id(page)
        for selector in (".movable", ".hinted"):
            if await page.locator(selector).count():
                box = await page.locator(selector).last.bounding_box()
                await page.touchscreen.tap(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        await at_ply(page, 2)
        assert await page.evaluate("document.documentElement.scrollWidth") == 390


async def test_a_game_with_no_view_shows_its_text_and_a_button_for_each_move(visit):
    page = await visit()
    await button(page, "Play the bot").wait_for()
    view = {"seats": ["A", "B"], "text": "<b>3 sticks</b>", "moves": {n: {"text": n, "places": []} for n in "12"}}
    show = """async (view) => {
        const board = new (await import("/static/board/board.js")).Board((move) => (document.title = `took ${move}`));
        board.show(view, { playable: true });
        document.querySelector("main").replaceChildren(board.element);
    }"""
    await page.evaluate(show, view)
    await expect(page.locator("pre")).to_have_text("<b>3 sticks</b>")
    await click(page, button(page, "2"))
    await expect(page).to_have_title("took 2")


SLOW_LINK = """() => {
    const send = WebSocket.prototype.send;
    WebSocket.prototype.send = function (frame) { setTimeout(() => send.call(this, frame), 300); };
}"""


async def test_a_double_click_on_a_slow_link_starts_one_match(site, visit):
    page = await visit()
    await button(page, "Play the bot").wait_for()
    await page.evaluate(SLOW_LINK)
    await button(page, "Play the bot").dblclick()
    await match_id(page)
    assert len((await (await Wire.join(site.url)).ask("matches"))["records"]) == 1


async def test_when_both_click_rematch_at_once_one_match_begins(site, visit):
    pages = await two_friends(visit, game="tictactoe")
    await button(pages[0], "Resign").click()
    await button(pages[0].get_by_role("dialog"), "Resign").click()
    for page in pages:
        await button(page, "Rematch").wait_for()
        await page.evaluate(SLOW_LINK)
    await asyncio.gather(*(button(page, "Rematch").click() for page in pages))
    for page in pages:
        await button(page, "Resign").wait_for()
        await expect(page.locator(".notice")).to_have_count(0)
    assert await match_id(pages[0]) == await match_id(pages[1])
    assert len((await (await Wire.join(site.url)).ask("matches"))["records"]) == 2


async def test_a_seek_is_renewed_after_a_break_in_the_link(site, visit):
    async with Relay(site.url) as relay:
        site.address = "http" + relay.url[2:].removesuffix("/ws")
        page = await visit()
        await button(page, "Play anyone").click()
        await button(page, "Cancel").wait_for()
        relay.cut()
        await expect(page.locator("#connection-status")).not_to_be_empty()
        await (await Wire.join(site.url, "other")).send("seek", game="connect4", time=None)
        await match_id(page)
        await page.close()


async def test_a_phone_on_its_side_shows_the_whole_board_and_both_clocks(visit):
    page = await visit(viewport={"width": 667, "height": 375})
    await choose(page, game="chess", time="10 + 5")
    await button(page, "Play the bot").click()
    await match_id(page)
    for part in (page.locator(".match .grid"), *await page.locator(".clock").all()):
        await expect(part).to_be_in_viewport(ratio=1)
