"""Views of every kind, on a board by itself that collects the moves that it is given."""

from dataclasses import replace

import pytest_asyncio

from plyhall.games import Piece, Pile, View
from plyhall.games.view import describe
from tests.games.test_board_examples import checkers
from tests.games.view.test_released import RELEASED
from tests.games.view.test_wire import showing
from tests.test_examples import start
from tests.web.person import button, click, expect, place

SHOW = """async ([view, flipped]) => {
    const { Board } = await import("/static/board/board.js");
    const board = new Board((move) => played.push(move));
    window.played = [];
    board.show(view, { playable: true, takesArrows: "always", flipped });
    document.body.replaceChildren(board.element);
    document.body.className = "match";
    board.element.style.width = "340px";
}"""
# Gives the places that no arrow keys lead to from the first.
UNREACHED = """() => {
    const all = [...document.querySelectorAll("button[data-place]")];
    const reached = new Set([all[0]]);
    for (const from of reached) {
        for (const key of ["ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown"]) {
            from.focus();
            from.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
            reached.add(document.activeElement);
        }
    }
    return all.filter((each) => !reached.has(each)).map((each) => each.dataset.place);
}"""


@pytest_asyncio.fixture(loop_scope="session")
async def page(site):
    page = await site.empty_page()
    for sheet in ("base", "board"):
        await page.add_style_tag(url=f"/static/css/{sheet}.css")
    return page


async def show(page, state, flipped=False):
    await page.evaluate(SHOW, [describe(state), flipped])


async def choose(page, *names):
    """Clicks on the places, and gives the moves that have been played since the last time."""
    for name in names:
        await click(page, place(page, name))
    return await page.evaluate("played.splice(0)")


def offering(view, *moves):
    return showing(view, moves=lambda _: moves)


async def test_the_places_of_the_release_are_where_they_were_and_have_the_same_names(page):
    read = """(all) => all.map((e) => [e.tagName, e.style.left, e.style.top, e.getAttribute("aria-label")].join(" "))"""
    for case in RELEASED:
        await page.evaluate(SHOW, [case["view"], False])
        assert await page.locator("[data-place]").evaluate_all(read) == case["places"]


async def test_every_place_of_the_examples_is_named_reached_by_keys_and_on_top_at_its_middle(page):
    covered = """(all) => all.filter((each) => {
        const { x, y, width, height } = each.getBoundingClientRect();
        return document.elementFromPoint(x + width / 2, y + height / 2) !== each;
    }).length"""
    for game, count in [("hex.py,size=4", 16), ("morris.py", 26), ("kalah.py", 14)]:
        state = start(game)
        await show(page, state, flipped=game == "kalah.py")
        places = page.locator("[data-place][aria-label]")
        assert (await places.count(), await places.evaluate_all(covered)) == (count, 0)
        assert await page.evaluate(UNREACHED) == []
        spoken = await places.evaluate_all("(all) => all.map((e) => `${e.ariaLabel} ${e.ariaDescription}`).join()")
        assert [move for move in state.moves() if move not in spoken] == []


async def test_goals_hands_piles_and_stacks_are_put_into_words(page):
    view = View([[[0, 1], Piece(0, "crown")]], grid="hex", goals={"top": 0, "left": 1}, hands=[[Pile(0, 9)], []])
    await show(page, showing(view))
    tree = await page.locator(".board").aria_snapshot()
    assert "Board of hexagons. Player 1: top. Player 2: left" in tree
    assert all(each in tree for each in ("a1, Player 2 on Player 1", "b1, Player 1 crown", "hand, Player 1, 9 pieces"))


async def test_a_long_move_is_made_a_step_at_a_time_and_a_step_can_be_taken_back(page):
    await show(page, checkers(c1="B", d2="w", d4="w", b4="w", b2="w"))
    assert await choose(page, "c1", "a3", "c5") == []
    await expect(page.locator(".step-prompt")).to_contain_text("c1, a3, c5: choose the next place")
    assert await choose(page, "c5", "a3", "e3", "c5", "a3", "c1") == ["c1xe3xc5xa3xc1"]

    await show(page, replace(start("morris.py"), men=(frozenset({"a1", "d1"}), frozenset({"a7", "b6"}))))
    await place(page, "g1").click()
    await button(page, "Cancel").click()
    assert await choose(page, "b6", "g1", "b6") == ["g1xb6"]


async def test_a_move_may_stop_where_a_longer_one_goes_on(page):
    await show(page, offering(View([[0, None, None]]), "a1b1", "a1b1c1"))
    assert await choose(page, "a1", "b1", "c1") == ["a1b1c1"]
    assert await choose(page, "a1", "b1", "b1") == ["a1b1"]
    await choose(page, "a1", "b1")
    await button(page, "Stop here").click()
    assert await choose(page) == ["a1b1"]


async def test_a_piece_is_dropped_from_the_hand_and_a_pawn_walks_among_walls(page):
    await show(page, offering(View([[None, None]], hands=[[0], []], touches={"*b1": ["hand0.0", "b1"]}), "*b1"))
    await place(page, "hand0.0").drag_to(place(page, "b1"))
    assert await choose(page) == ["*b1"]
    await show(page, offering(View([[None] * 2, [0, None]], edges={"b1-b2": False}), "b1", "b1-b2"))
    assert await choose(page, "b1", "b1-b2") == ["b1", "b1-b2"]


async def test_odd_seats_are_drawn_and_markup_stays_text(page):
    markup = "<img src=x>"
    await show(page, showing(View([[1, -1, 7], [markup, Pile(-1, 3), None]], labels={"c1": markup}, style="pits")))
    await expect(page.locator("[data-place] .emblem")).to_have_count(3)
    await expect(page.locator("[data-place] img")).to_have_count(0)
    await expect(place(page, "a1")).to_have_text(markup)
    await expect(place(page, "c1")).to_have_text(markup)
