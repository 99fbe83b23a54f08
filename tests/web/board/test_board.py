"""The board by itself: dragging, choosing among moves, and moves that touch no place."""

from tests.web.person import button, click, expect, match_id, place


async def set_position(site, game, **position):
    """A page that is to move, against a player on the wire."""
    other = await site.join("other")
    turn = (await other.ask("position", game=game, **position))["turn"]
    challenge = (await other.ask("challenge", game=game, opponents=[None], seat=1 - turn, **position))["challenge"]
    page = await site.visit(f"/invitation#{challenge}")
    await button(page, "Take a seat").click()
    await match_id(page)
    return page, other


async def test_black_sees_the_board_turned_drags_a_pawn_and_chooses_its_promotion(site):
    page, other = await set_position(site, "chess", start="7k/8/8/8/8/8/1p6/6K1 b - - 0 1")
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


async def test_a_forced_pass_is_a_button(site):
    page, other = await set_position(site, "othello", start="OX" + "-" * 62 + " X")
    await button(page, "pass").click()
    await other.expect("moved", move="pass")


async def test_a_game_with_no_view_shows_its_text_and_a_button_for_each_move(site):
    page = await site.visit()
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
