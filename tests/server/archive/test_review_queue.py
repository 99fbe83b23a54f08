"""The queue of reviews, over the wire."""

import pytest

from plyhall.games import add_game
from plyhall.protocol.passes import make_pass
from plyhall.server.app import run_server
from plyhall.server.limits import Limits
from plyhall.server.settings import Settings
from tests.support.usergames import write_wager
from tests.support.wire import Wire, play, start_match

pytestmark = pytest.mark.slow

ENTRY = {"depth": 30, "bound": "exact", "score": 5, "move": "1", "pv": ["1"]}
PLY = {"seat": 0, "depth": 1, "played": {"score": 0}, "best": {"score": 0}, "pv": ["1"], "written": ["1"]}


async def finished(first, second, moves="1"):
    match = await start_match(first, second)
    await play(match, [first, second], moves)
    await first.ask("resign", match=match)
    return match


async def test_an_entrant_is_shown_no_search_and_no_review(server, join):
    entrant = await join("local", ladder="cup", token=make_pass(server.admin_token, "local", "cup"), bot=True)
    ada, organiser = await join("Ada"), await join(admin_token=server.admin_token)
    await organiser.ask("remember", game="chess", evaluation="v", finding=ENTRY | {"move": "e2e4"})
    assert (await ada.ask("explore", game="chess"))["search"]["move"] == "e2e4"
    assert (await entrant.ask("explore", game="chess"))["search"] is None

    match = await finished(ada, await join("Bo"))
    await organiser.send("take_review")
    await organiser.ask("ping")
    assert (await entrant.ask("review", match=match, start=True))["code"] == "unauthorized"
    await ada.ask("review", match=match, start=True)
    await organiser.ask("reviewed", match=match, review=PLY)
    assert (await ada.ask("review", match=match))["status"] == "done"
    assert (await entrant.ask("review", match=match))["code"] == "unauthorized"


async def test_reviews_wait_in_a_bounded_queue_and_outlive_an_analyst(database):
    async with run_server(Settings(database, port=0, limits=Limits(reviews=2, player_reviews=1))) as server:
        ada, bo, cy = [await Wire.join(server.url, name) for name in ("Ada", "Bo", "Cy")]
        first, second, third = [await finished(ada, bo) for _ in range(3)]
        assert (await ada.ask("review", match=first, start=True))["status"] == "no_analyst"
        running = await start_match(ada, bo)
        assert "once it is over" in (await ada.ask("review", match=running, start=True))["message"]

        async def analyst():
            wire = await Wire.join(server.url, admin_token=server.admin_token)
            await wire.send("take_review")
            await wire.ask("ping")
            return wire

        fleeting = await analyst()
        assert (await ada.ask("review", match=first))["status"] == "none"
        assert (await ada.ask("review", match=first, start=True))["status"] == "running"
        assert "you have 1" in (await ada.ask("review", match=second, start=True))["message"]
        assert (await bo.ask("review", match=second, start=True))["ahead"] == 1
        assert (await cy.ask("review", match=third, start=True))["code"] == "busy"
        await fleeting.socket.close()
        assert (await ada.ask("review", match=first))["status"] == "no_analyst"

        steady = await analyst()
        await steady.expect("take_review", match=first, moves=["1"])
        assert (await steady.ask("reviewed", match=second, review=PLY))["code"] == "not_found"
        await steady.ask("reviewed", match=first, review=PLY)
        assert (await cy.ask("review", match=first))["plies"][0]["pv"] == ["1"]
        await steady.ask("take_review")
        await steady.ask("reviewed", match=second, failure="it broke")
        answer = await bo.ask("review", match=second)
        assert (answer["status"], answer["detail"]) == ("failed", "it broke")


async def test_a_stored_review_comes_back_whole_whatever_its_notes_hold(either):
    notes = ['{"seat": 1}', '}], {\\"', "Ünï {"]
    async with run_server(Settings(either, port=0)) as server:
        ada, bo = await Wire.join(server.url, "Ada"), await Wire.join(server.url, "Bo")
        match = await finished(ada, bo, moves="123")
        analyst = await Wire.join(server.url, admin_token=server.admin_token)
        await analyst.send("take_review")
        await analyst.ask("ping")
        await ada.ask("review", match=match, start=True)
        for ply, note in enumerate(notes):
            await analyst.ask("reviewed", match=match, ply=ply, review=PLY | {"note": note})
        assert [each["note"] for each in (await bo.ask("review", match=match))["plies"]] == notes


async def test_a_match_with_rolls_may_be_longer_than_one_without(database):
    settings = Settings(database, port=0, games=(add_game(str(write_wager())),), limits=Limits(review_plies=1))
    async with run_server(settings) as server:
        ada, bo = [await Wire.join(server.url, name) for name in ("Ada", "Bo")]
        assert "1 to 1 plies" in (await ada.ask("review", match=await finished(ada, bo, "12")))["message"]
        wager = await start_match(ada, bo, game="wager")
        await ada.ask("move", match=wager, ply=0, move="safe")
        await ada.expect("ended", match=wager)
        answer = await ada.ask("review", match=wager)
        assert (answer.get("status"), answer.get("total")) == ("no_analyst", 2)


async def test_only_the_organiser_can_have_a_match_analysed_again(server, join):
    ada, organiser = await join("Ada"), await join(admin_token=server.admin_token)
    match = await finished(ada, await join("Bo"))
    for asker, again, depth in ((ada, False, 1), (organiser, True, 2)):
        await organiser.send("take_review")
        await organiser.ask("ping")
        assert (await asker.ask("review", match=match, start=True, again=again))["status"] == "running"
        await organiser.ask("reviewed", match=match, review=PLY | {"depth": depth})
    assert (await ada.ask("review", match=match, start=True, again=True))["code"] == "unauthorized"
    assert (await ada.ask("review", match=match))["plies"][0]["depth"] == 2
