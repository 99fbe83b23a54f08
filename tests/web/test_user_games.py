import asyncio
import random

import pytest

from tests.support.usergames import ALONE, write_game
from tests.support.wire import record
from tests.web.person import button, choose, expect, invitation_link, match_id, play_out, status

THREE = "dotsandboxes,columns=3,players=3,rows=3"
BOARD = """
    def view(self):
        touches = {move: ["abcdefghi"[self.left - int(move)] + "1"] for move in self.moves()}
        return View([["|" if x < self.left else None for x in range(9)]], touches=touches)
"""


@pytest.fixture
def site(serve):
    files = (write_game(), write_game(BOARD, "drawn"), write_game(ALONE, "alone"))
    server = serve(*(f"--game={each}" for each in (*files, THREE)))
    server.address = f"http://127.0.0.1:{server.port}"
    return server


async def test_three_browsers_finish_a_match_together(site, visit):
    pages = [await visit()]
    link = await invitation_link(pages[0], game=THREE)
    for _ in range(2):
        pages.append(await visit(link))
        await button(pages[-1], "Take a seat").click()
    (match,) = {await match_id(page) for page in pages}
    await asyncio.gather(*(play_out(page, random.Random(seat)) for seat, page in enumerate(pages)))
    stored = await record(site.url, match)
    assert (len(stored["moves"]), sum(stored["utilities"]), len(set(stored["players"]))) == (24, 9, 3)
    for page in pages:
        await status(page, stored["detail"])


async def test_users_games_are_played_with_a_board_or_without_and_with_any_seats(site, visit):
    page = await visit()
    games = [
        ("sticks", "Play the bot", 2),
        ("drawn", "Play the bot", 2),
        ("alone", "Play", 1),
        (THREE, "Play the bots", 3),
    ]
    for game, label, seats in games:
        await page.goto(site.address)
        await choose(page, game=game)
        await button(page, label).click()
        match = await match_id(page)
        await expect(page.locator(".match pre")).to_have_count(int(game in ("sticks", "alone")))
        await play_out(page, random.Random(1))
        stored = await record(site.url, match)
        assert (stored["game"], stored["reason"], len(stored["players"])) == (game, "rules", seats)


async def test_a_match_still_opens_when_its_rules_have_changed_or_gone(site, visit, serve):
    page = await visit()
    await choose(page, game="alone")
    await button(page, "Play").click()
    match = await match_id(page)
    await play_out(page, random.Random(1))
    await page.close()
    write_game(ALONE + "    # a remark", "alone")
    for flags, words, boards in ((["--game=alone.py"], "have changed", 1), ([], "are gone", 0)):
        site.stop()
        site = serve("--no-house-bots", *flags, port=site.port)
        page = await visit(f"/matches/{match}")
        await expect(page.locator(".warning")).to_contain_text(words)
        await expect(page.locator(".board")).to_have_count(boards)
        await status(page, "Finished with a utility of 7")
        await page.close()


async def test_a_page_waits_with_its_match_for_the_games_file(site, visit, serve, complaints):
    page = await visit()
    await choose(page, game="alone")
    await button(page, "Play").click()
    await match_id(page)
    await status(page, "Your turn")
    site.stop()
    site = serve("--no-house-bots", port=site.port)
    await expect(page.locator(".record-only .warning")).to_contain_text("until the server is started with the rules of alone")
    site.stop()
    serve("--no-house-bots", "--game=alone.py", port=site.port)
    await status(page, "Your turn")
    await play_out(page, random.Random(1))
    complaints[:] = [each for each in complaints if "WebSocket connection" not in each]  # while the server was away
