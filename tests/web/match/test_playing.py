"""Premoves, sounds and takebacks."""

import re

from tests.support.wire import play, record
from tests.web.match.test_between_people import two_friends
from tests.web.person import at_ply, button, click, expect, match_id, move, place, status

COUNT_TONES = """() => {
    window.tones = 0;
    const start = OscillatorNode.prototype.start;
    OscillatorNode.prototype.start = function (at) { window.tones++; start.call(this, at); };
}"""

GO_DEAF = """async () => {
    const send = WebSocket.prototype.send;
    WebSocket.prototype.send = function (frame) {
        WebSocket.prototype.send = send;
        this.onmessage = null;
        this.send(frame);
    };
    (await import("/static/net/session.js")).server.ask("ping");
}"""
RECONNECT = "import('/static/net/session.js').then(({ server }) => void server.renew())"


async def challenged_by_a_bot(site, game, **hello):
    """Gives a page whose player has the first seat, a bot, and their match."""
    page, bot = await site.visit(), await site.join("bot", bot=True, capacity=2, **hello)
    await expect(page.locator("#me")).to_have_text("Guest")
    await button(page, "Invite a friend").wait_for()
    name = await page.evaluate("import('/static/net/session.js').then(({ session }) => session.welcome.name)")
    await bot.ask("challenge", game=game, opponents=[name], seat=1)
    await button(page, "Accept").click()
    return page, bot, await match_id(page)


async def test_a_premove_is_played_when_it_is_legal_and_otherwise_dropped(site):
    page, bot, match = await challenged_by_a_bot(site, "chess")

    async def reply(ply, move):
        await bot.ask("move", match=match, ply=ply, move=move)

    await move(page, "e2", "e4")
    await at_ply(page, 1)
    for name in ("e4", "d5"):  # there is nothing to take yet
        await click(page, place(page, name))
    await status(page, "Premove: e4 to d5.")
    await expect(page.locator("[data-plan='premove']")).to_have_count(2)
    await reply(1, "d7d5")
    await at_ply(page, 3)

    await place(page, "d5").drag_to(place(page, "d6"))
    await status(page, "Premove: d5 to d6.")
    await reply(3, "d8d5")
    await status(page, "Your turn")
    await expect(page.locator("[data-plan]")).to_have_count(0)

    await move(page, "b1", "c3")
    await at_ply(page, 5)
    for typed, key in (("a3", "Escape"), ("Nf3", "Tab")):
        await page.get_by_label("Type a move").fill(typed)
        await page.keyboard.press("Enter")
        await status(page, f"Premove: {typed}.")
        await page.keyboard.press(key)
        await expect(page.locator(".status", has_text="Premove")).to_have_count(int(key != "Escape"))
    await reply(5, "d5a5")
    await at_ply(page, 7)

    await click(page, place(page, "h2"))  # the turn comes between the two clicks
    await reply(7, "a7a6")
    await status(page, "Your turn")
    await click(page, place(page, "h3"))
    await at_ply(page, 9)
    assert (await record(site.url, match))["moves"][::2] == ["e2e4", "e4d5", "b1c3", "g1f3", "h2h3"]


async def on_a_second_device(site, page):
    token = await page.evaluate("import('/static/net/session.js').then(({ session }) => session.welcome.token)")
    return await site.join(token=token)


async def test_a_premove_is_dropped_if_its_turn_was_played_elsewhere_meanwhile(site):
    page, bot, match = await challenged_by_a_bot(site, "connect4")
    await move(page, "a1")
    await at_ply(page, 1)
    await click(page, place(page, "g1"))
    await status(page, "Premove: column 7.")
    await page.evaluate(GO_DEAF)
    await play(match, [await on_a_second_device(site, page), bot], "234", first_ply=1)
    await page.evaluate(RECONNECT)
    await status(page, "Your turn")
    await move(page, "e1")
    assert (await bot.expect("moved", ply=5))["move"] == "5"


async def test_a_move_that_is_sent_again_after_a_takeback_is_not_played_nor_is_its_premove(site):
    page, bot, match = await challenged_by_a_bot(site, "connect4", takebacks=True)
    await status(page, "Your turn")
    await page.evaluate(GO_DEAF)
    await move(page, "a1")
    await click(page, place(page, "g1"))
    await status(page, "Premove: column 7.")
    await bot.expect("moved", move="1")
    await (await on_a_second_device(site, page)).ask("takeback", match=match, to=0)
    await page.evaluate(RECONNECT)
    await page.get_by_text("chosen before a takeback").wait_for()
    await move(page, "e1")
    assert (await bot.expect("moved", ply=1))["move"] == "5"


async def test_against_a_bot_that_knows_no_takebacks_undo_starts_another_match(site):
    page, bot, match = await challenged_by_a_bot(site, "connect4")
    await move(page, "a1")
    await button(page, "Undo").click()
    await bot.expect("ended", match=match, reason="aborted")
    await bot.ask("accept", challenge=(await bot.expect("challenged"))["challenge"])
    await expect(page).not_to_have_url(re.compile(match))
    await status(page, "Your turn")


async def test_two_people_take_a_move_back_and_sound_can_be_turned_off(site):
    red, yellow = await two_friends(site, game="connect4")
    for page in (red, yellow):
        await page.evaluate(COUNT_TONES)
    await button(red, "Sound").click()
    await click(yellow, place(yellow, "a6"))  # in a rack, a premove is a column
    await move(red, "a6")
    await at_ply(red, 2)

    await button(red, "Take back").click()
    await status(yellow, "Red asks to take back 1.")
    await button(yellow, "Decline").click()
    await button(red, "Take back").wait_for()
    await button(yellow, "Take back").click()
    await button(red, "Allow it").click()
    await status(yellow, "Your turn")
    await move(yellow, "c6")
    for page in (red, yellow):
        await expect(page.locator(".move-list li")).to_have_text(["113"])
        await expect(page.locator(".match .grid .piece")).to_have_count(2)

    assert (await red.evaluate("tones"), await yellow.evaluate("tones") > 0) == (0, True)
    await red.reload()
    await expect(button(red, "Sound")).to_have_attribute("aria-pressed", "false")
