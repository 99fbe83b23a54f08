import asyncio
import re
from pathlib import Path

from plyhall.protocol.passes import make_pass
from plyhall.storage.server_file import ServerFile
from tests.support.commands import plyhall, plyhall_json
from tests.support.wire import Wire, play, start_match
from tests.web.person import at_ply, button, choose, expect, match_id, status


async def test_the_first_page_needs_under_200_kb(visit):
    page = await visit()
    await button(page, "Play the bot").wait_for()
    await page.wait_for_load_state("networkidle")
    sizes = await page.evaluate("performance.getEntries().map((entry) => entry.transferSize ?? 0)")
    assert 50_000 < sum(sizes) < 200_000


async def test_the_lobby_lists_seeks_players_and_matches_and_a_seek_can_be_joined(site, visit):
    seeker, page = await Wire.join(site.url, "Zoë"), await visit()
    await seeker.ask("seek", game="othello", time={"move_ms": 60_000})
    await expect(page.locator("section", has_text="Open seeks")).to_contain_text("Othello · 1 min a move")
    await expect(button(page, "Challenge Zoë")).to_be_visible()
    await button(page, "Join Zoë").click()
    assert await match_id(page) == (await seeker.expect("state"))["match"]

    watcher = await visit()
    await watcher.locator("section", has_text="Live matches").get_by_role("link").click()
    assert await match_id(watcher) == await match_id(page)


async def test_a_watcher_sees_moves_and_sees_bots_thoughts_only_where_they_are_public(site, visit, database):
    token = ServerFile.read(database).admin_token
    house = [await Wire.join(site.url, name, token=make_pass(token, name)) for name in ("house-a", "house-b")]
    strangers = [await Wire.join(site.url, name) for name in ("one", "two")]
    for players, public in ((house, True), (strangers, False)):
        match = await start_match(*players)
        await players[0].ask("move", match=match, ply=0, move="4", info={"depth": 7, "score": 12})
        page = await visit(f"/matches/{match}")
        await players[1].ask("move", match=match, ply=1, move="3", info={"depth": 9, "win_in": -4})
        await at_ply(page, 2)
        await expect(page.locator(".hinted, .side .actions button")).to_have_count(0)
        if not public:
            await expect(page.locator(".board-column")).not_to_contain_text("depth")
            await players[0].ask("resign", match=match, reason="crashed", detail="<img src=x onerror=alert(1)>")
            await status(page, "one crashed: <img src=x onerror=alert(1)>")
        await expect(page.locator(".board-column")).to_contain_text("depth 7, score +12")
        await expect(page.locator(".board-column")).to_contain_text("depth 9, loses in 4")


async def test_a_replay_steps_slides_plays_by_itself_and_can_be_taken_over(site, visit):
    players = [await Wire.join(site.url, name) for name in ("one", "two")]
    match = await start_match(*players)
    await players[0].ask("move", match=match, ply=0, move="1", info={"score": 5})
    await play(match, players, "212121", first_ply=1)
    page = await visit(f"/matches/{match}?ply=3")
    stones = page.locator(".match .grid .piece")
    await expect(stones).to_have_count(3)
    for key, ply in (("ArrowRight", 4), ("ArrowLeft", 3), ("End", 7), ("Home", 0)):
        await page.keyboard.press(key)
        await expect(stones).to_have_count(ply)
    await page.get_by_role("slider").fill("5")
    await expect(page).to_have_url(re.compile(r"\?ply=5$"))
    await button(page, "Play").click()
    await at_ply(page, 7)
    await page.get_by_role("img", name="Score by move").click(position={"x": 5, "y": 5})
    await at_ply(page, 1)
    await expect(page.get_by_role("img", name="Time by move").locator("rect")).to_have_count(7)

    await button(page, "Link to this move").click()
    await expect(page.get_by_role("textbox", name="Link")).to_have_value(f"{site.address}/matches/{match}?ply=1")
    await button(page, "Close").click()
    await button(page, "Play from here").click()
    await button(page, "Play the bot").click()
    await status(page, "Your turn")
    await expect(stones).to_have_count(1)
    assert await match_id(page) != match


async def test_the_archive_filters_and_pages_and_each_player_has_a_page(site, visit):
    bots = ["--bot=search,depth=9,name=Wise", "--bot=random"]
    (report,) = await asyncio.to_thread(plyhall_json, "ladder", "tictactoe", *bots, "--pairs=11", "--name=cup")
    await asyncio.to_thread(plyhall, "ladder", "connect4", "--bot=random", "--bot=random", "--pairs=1")
    page = await visit("/archive")
    rows = page.locator(".match-list li")
    await expect(rows).to_have_count(20)
    await page.get_by_role("link", name="Older").click()
    await expect(rows).to_have_count(4)
    await page.get_by_label("Game").select_option("connect4")
    await button(page, "Filter").click()
    await expect(rows).to_have_count(2)
    await page.go_back()
    await expect(rows).to_have_count(4)

    await page.goto(f"{site.address}/archive?ladder=CUP&player=wise")
    await rows.first.click()
    await page.get_by_role("link", name="Wise").click()
    row = report["standings"][0]
    cells = [str(row["wins"]), str(row["draws"]), "0", re.compile("%")]
    await expect(page.locator("tbody td")).to_have_text(cells)


async def test_a_name_is_claimed_and_a_link_carries_it_to_another_device(site, visit):
    await Wire.join(site.url, "taken")
    page = await visit("/account")
    for name, complaint in (("TAKEN", "belongs to someone else"), ("<b>", "1 to 32 letters"), ("house-9", "reserved")):
        await page.get_by_label("Name").fill(name)
        await button(page, "Claim it").click()
        await expect(page.get_by_role("alert")).to_contain_text(complaint)
    await page.get_by_label("Name").fill("李 雷")
    await button(page, "Claim it").click()
    await button(page, "Show my sign-in link").click()
    link = await page.get_by_label("Sign-in link").input_value()

    phone = await visit(link)
    await button(phone, "Sign in").click()
    await expect(phone.locator("#me")).to_have_text("李 雷")
    assert "token" not in phone.url
    await phone.get_by_role("link", name="Play", exact=True).click()
    await choose(phone, game="tictactoe")
    await button(phone, "Play the bot").click()
    await page.locator(".notice", has_text="Your Tic-tac-toe match has begun.").get_by_role("link").click()
    assert await match_id(page) == await match_id(phone)


async def test_what_is_not_there_says_so(site, visit):
    page = await visit()
    for path in ("/matches/none", "/players/%3Cb%3E%E0", "/invitations/none"):
        await page.goto(site.address + path)
        await expect(page.locator("main")).to_contain_text("There is no such")


async def test_the_theme_follows_the_system_until_one_is_chosen(visit):
    page = await visit(color_scheme="dark")
    await expect(page.locator("body")).to_have_css("background-color", "rgb(22, 23, 26)")
    await button(page, "Dark theme").click()
    await page.reload()
    await expect(page.locator("body")).to_have_css("background-color", "rgb(243, 242, 238)")


async def test_a_ladder_has_standings_a_cross_table_a_test_and_links_to_its_matches(visit):
    bots = ["--bot=search,depth=6,name=deep", "--bot=search,depth=1,name=shallow"]
    await asyncio.to_thread(plyhall, "ladder", "connect4", *bots, "--sprt=0,50", "--name=the test")
    (cup,) = await asyncio.to_thread(
        plyhall_json, "ladder", "connect4", *bots, "--bot=random", "--pairs=2", "--name=cup"
    )
    page = await visit("/ladders")
    await expect(page.locator(".ratings tbody th a")).to_have_text(["deep", "shallow", "random"])
    await page.get_by_role("link", name="cup").click()
    await expect(page.locator(".ratings tbody td b")).to_have_text(
        [f"{row['elo']:+.0f}".replace("-", "−") for row in cup["standings"]]
    )
    await expect(page.locator(".error-bar")).to_have_count(3)
    await expect(page.locator(".cross tbody td")).to_have_count(9)
    await page.locator(".match-list a").first.click()
    await match_id(page)
    await page.get_by_role("link", name="Ladders").click()
    await page.get_by_role("link", name="the test").click()
    await expect(page.locator(".sprt")).to_contain_text("Passed")
    await expect(page.get_by_role("img", name="The log-likelihood ratio")).to_be_visible()


async def test_a_closed_server_lets_in_only_a_sign_in_link_from_the_roster(site, serve, visit):
    site.stop()
    await asyncio.to_thread(serve, "--closed", port=site.port)
    Path("class.csv").write_text("Name\nStudent A\n")
    (roster,) = await asyncio.to_thread(plyhall_json, "admin", "roster", "class.csv")
    await expect((await visit("/archive")).locator("main")).to_contain_text("This server is closed")
    page = await visit(roster["members"][0]["link"])
    await button(page, "Sign in").click()
    await expect(page.locator("#me")).to_have_text("Student A")
