"""Pages meet the server's limits without troubling the reader."""

import asyncio
import re
from pathlib import Path

from plyhall.server.limits import Limits
from tests.support.commands import plyhall
from tests.support.wire import Wire, get
from tests.web.person import (
    at_ply,
    button,
    expect,
    stored_matches,
)

# The limits by address spare a client on the server's own machine, unless it has been relayed.
RELAYED = {"X-Forwarded-For": "127.0.0.1"}
# In the page, since the driver's own presses come too slowly on a busy machine.
HOLD = """async () => {
  for (let count = 0; count < 101; count++) {
    document.body.dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowRight", bubbles: true, repeat: true }));
    await new Promise((done) => setTimeout(done, 5));
  }
}"""


async def test_a_held_key_outruns_the_limit_on_messages_and_shows_no_error(start_site):
    site = await start_site(limits=Limits(message_burst=5, messages_per_s=5))
    Path("long.pgn").write_text("Nf3 Nf6 Ng1 Ng8 " * 25 + "e4 e5 *")
    await asyncio.to_thread(plyhall, "import", "long.pgn", "--game=chess")
    (match,) = await stored_matches(site)
    page = await site.visit(f"/matches/{match['match']}?ply=0&explore=1")
    await at_ply(page, 0)
    await page.evaluate(HOLD)
    await at_ply(page, 101)
    await expect(page.locator(".continuations tbody th")).to_have_text(["e5"])
    assert await page.locator(".notice, .explorer .warning").count() == 0
    assert re.search(r'rate_limited"} [1-9]', (await get(site.url, "/metrics"))[1])


async def test_a_page_that_is_turned_away_says_why_and_comes_in_when_there_is_room(start_site):
    site = await start_site(limits=Limits(address_connections=1))
    occupant = await Wire.open(site.url, additional_headers=RELAYED)
    await occupant.ask("ping")
    page = await site.visit(extra_http_headers=RELAYED)
    await expect(page.locator("#connection-status")).to_contain_text(
        "an address may have 1 connections at once. Still trying"
    )
    await occupant.socket.close()
    await expect(button(page, "Play anyone")).to_be_visible()
    await expect(page.locator("#connection-status")).to_be_empty()
