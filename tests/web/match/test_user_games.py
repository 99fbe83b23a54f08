"""Games that users have written, and matches whose rules have changed or gone."""

import random

from tests.support.usergames import ALONE, write_game
from tests.support.wire import record
from tests.web.person import button, choose, expect, match_id, play_out, status
from tests.web.site import THREE_LARGE


async def test_users_games_are_played_with_a_board_or_without_and_with_any_seats(house_site):
    page = await house_site.visit()
    games = [
        ("sticks", "Play the bot", 2),
        ("drawn", "Play the bot", 2),
        ("alone", "Play", 1),
        (THREE_LARGE, "Play the bots", 3),
    ]
    for game, label, seats in games:
        await page.get_by_role("link", name="Play", exact=True).click()
        await choose(page, game=game)
        await button(page, label).click()
        match = await match_id(page)
        await expect(page.locator(".match pre")).to_have_count(int(game in ("sticks", "alone")))
        await play_out(page, random.Random(1))
        stored = await record(house_site.url, match)
        assert (stored["game"], stored["reason"], len(stored["players"])) == (game, "rules", seats)


async def test_a_match_still_opens_when_its_rules_have_changed_or_gone(serve_site):
    site = await serve_site("--no-house-bots", f"--game={write_game(ALONE, 'alone')}")
    page = await site.visit()
    await choose(page, game="alone")
    await button(page, "Play").click()
    match = await match_id(page)
    await play_out(page, random.Random(1))
    await page.close()
    write_game(ALONE + "    # a remark", "alone")
    for flags, words, boards in ((["--game=alone.py"], "have changed", 1), ([], "are gone", 0)):
        await site.restart("--no-house-bots", *flags)
        page = await site.visit(f"/matches/{match}")
        await expect(page.locator(".warning").first).to_contain_text(words)
        await expect(page.locator(".board")).to_have_count(boards)
        await status(page, "Finished with a utility of 7")
        await page.close()


async def test_a_page_waits_with_its_match_for_the_games_file(serve_site, complaints):
    site = await serve_site("--no-house-bots", f"--game={write_game(ALONE, 'alone')}")
    page = await site.visit()
    await choose(page, game="alone")
    await button(page, "Play").click()
    await match_id(page)
    await status(page, "Your turn")
    await site.restart("--no-house-bots")
    await expect(page.locator(".record-only .warning")).to_contain_text(
        "until the server is started with the rules of alone"
    )
    await site.restart("--no-house-bots", "--game=alone.py")
    await status(page, "Your turn")
    await play_out(page, random.Random(1))
    complaints[:] = [each for each in complaints if "WebSocket connection" not in each]  # while the server was away
