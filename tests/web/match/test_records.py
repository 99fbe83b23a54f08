"""Imported matches, and downloads."""

import asyncio
import csv
import json
from pathlib import Path

import chess.pgn

from tests.support.commands import plyhall
from tests.support.wire import record
from tests.web.person import (
    at_ply,
    button,
    expect,
    status,
    stored_matches,
)

LONG = "<i>Wolfeschlegelsteinhausenbergerdorff</i>" * 4
GAMES = f"""
[Event "<script>alert(1)</script>"]
[Date "1997.05.01"]
[White "Ada"]
[Black "{LONG}"]
[Result "1-0"]
[Termination "Time forfeit"]

1. Nf3 {{[%clk 0:09:58] <b>bold</b> play}} Nf6 {{[%clk 0:09:50]}} 2. Ng1 {{[%clk 0:08:00]}} Ng8 3. Nf3 Nf6 4. Ng1 Ng8
5. e4 e5 1-0

[White "?"]
[Black "?"]
[FEN "4k3/8/8/8/8/8/4P3/4K3 b - - 0 41"]

41... Kd7 42. e4 *
"""


async def imported(site):
    Path("games.pgn").write_text(GAMES)
    await asyncio.to_thread(plyhall, "import", "games.pgn")
    return next(each["match"] for each in await stored_matches(site) if "Ada" in each["players"])


async def test_imported_matches_show_their_own_words_as_text_and_are_nobodys_here(site):
    await imported(site)
    page = await site.visit(
        "/account", viewport={"width": 390, "height": 800}, timezone_id="America/Denver", locale="en-US"
    )
    await page.get_by_label("Name").fill("Ada")
    await button(page, "Claim it").click()
    await expect(page.locator("#me")).to_have_text("Ada")
    await page.get_by_role("link", name="Archive").click()
    dated, bare = (page.locator(".match-list a", has_text=name) for name in ("Ada", "Unknown v Unknown"))
    await expect(dated).to_contain_text("Chess · imported · 10 moves · <script>alert(1)</script>")
    await expect(dated.locator(".outcome")).to_have_text("1 – 0May 1, 1997")
    await expect(bare.locator(".outcome")).to_have_text("No result")

    await dated.click()
    await expect(page.locator(".tags")).to_contain_text("<script>alert(1)</script>")
    await status(page, "White winsTime forfeit")
    await expect(page.locator(".comment")).to_have_text("Nf3 <b>bold</b> play")
    await expect(page.locator(".seat .entry > :first-child")).to_have_text([LONG, "Ada"])
    await expect(page.locator(".seat a").or_(button(page, "Rematch")).or_(page.get_by_text("(you)"))).to_have_count(0)
    await expect(page.get_by_role("timer")).to_have_text(["9:50", "8:00"])
    assert await page.evaluate("document.documentElement.scrollWidth") == 390
    await page.get_by_role("slider").fill("9")  # past the third repetition
    await at_ply(page, 9)
    await expect(page.locator("[data-place='e4']")).to_have_accessible_name("e4, White pawn, last move")

    await page.go_back()
    await bare.click()
    await status(page, "The file gives no result")
    await expect(page.locator(".move-list li")).to_have_text(["41Kd7", "42e4"])


async def test_a_match_is_downloaded_in_each_format(site):
    match = await imported(site)
    page = await site.visit(f"/matches/{match}")
    files = []
    for name in ("PGN", "JSON Lines", "CSV"):
        async with page.expect_download() as download:
            await button(page, f"Download {name}").press("Enter")
        files.append(Path((await download.value).suggested_filename))
        await (await download.value).save_as(files[-1])
    assert [file.name for file in files] == [f"{match}.pgn", f"{match}.jsonl", f"{match}.csv"]
    with files[0].open() as pgn, files[2].open() as table:
        assert chess.pgn.read_game(pgn).end().san() == "e5"
        assert [row["player_1"] for row in csv.DictReader(table)] == ["Ada"]
    assert json.loads(files[1].read_text()) == await record(site.url, match)
