"""Pages come back by themselves when the server or the connection has gone."""

import random
import signal

from tests.support.relay import Relay
from tests.support.wire import record
from tests.web.person import against_bot, at_ply, button, expect, match_id, move, play_out, status
from tests.web.site import http_address

# The lobby fetches its pictures, and at the first click the match page's modules. A cut would fail those too.
ALL_LOADED = """async () => {
    await import("/static/pages/match.js");
    await Promise.all([...document.images].map((image) => image.decode()));
}"""


async def test_a_match_survives_kill_9_of_the_server(serve_site, complaints):
    site = await serve_site()
    page, match = await against_bot(site, game="connect4", time="10 + 5")
    await move(page, "d1")
    await at_ply(page, 2)
    site.process.stop(signal.SIGKILL)
    await expect(page.locator("#connection-status")).to_contain_text("Reconnecting")
    await move(page, "a1")  # while there is no server
    await site.start()
    await at_ply(page, 4)
    await expect(page.locator("#connection-status")).to_be_empty()
    await play_out(page, random.Random(1))
    assert (await record(site.url, match))["reason"] == "rules"
    # Chromium itself reports each refused connection, and no page can stop it.
    complaints[:] = [each for each in complaints if not each.startswith("WebSocket connection to")]


async def test_a_connection_that_dies_silently_comes_back_by_itself(house_site):
    async with Relay(house_site.url) as relay:
        house_site.address = http_address(relay.url)
        page, _ = await against_bot(house_site, game="tictactoe", fake_clock=True)
        relay.silence()
        await move(page, "b2")
        await status(page, "Sending your move")
        for _ in range(4):  # the 16 s within which it must notice
            await page.clock.fast_forward(4000)
        await at_ply(page, 2)
        await page.close()


async def test_a_seek_is_renewed_after_a_break_in_the_connection(site):
    async with Relay(site.url) as relay:
        site.address = http_address(relay.url)
        page = await site.visit()
        await button(page, "Play anyone").click()
        await button(page, "Cancel").wait_for()
        await page.evaluate(ALL_LOADED)
        with relay.down():
            await expect(page.locator("#connection-status")).not_to_be_empty()
        await (await site.join("other")).send("seek", game="connect4", time=None)
        await match_id(page)
        await page.close()
