"""The book and the reviews, over the wire."""

import asyncio

import pytest

from plyhall.games import add_game
from plyhall.protocol.passes import make_pass
from plyhall.server.app import run_server
from plyhall.server.limits import Limits
from plyhall.server.settings import Settings
from tests.support import needs
from tests.support.commands import plyhall, plyhall_json
from tests.support.wire import Wire, play, record, start_match

FINDING = {"depth": 30, "bound": "exact", "score": 5, "move": "1", "pv": ["1"]}
PLY = {"seat": 0, "depth": 1, "played": {"score": 0}, "best": {"score": 0}, "pv": ["1"], "written": ["1"]}


async def finished(first, second, moves="1"):
    match = await start_match(first, second)
    await play(match, [first, second], moves)
    await first.ask("resign", match=match)
    return match


async def first_move(url, opponent, moves, **terms):
    """What a bot reports for its move after `moves`, and the explorer's stored search while that match runs."""
    ada = await Wire.join(url, "Ada")
    await ada.ask("challenge", game="connect4", opponents=[opponent], seat=1, moves=list(moves), **terms)
    match = (await ada.expect("state"))["match"]
    await ada.expect("moved")
    during = (await ada.ask("explore", game="connect4", moves=list(moves)))["search"]
    await ada.ask("resign", match=match)
    stored = await record(url, match)
    return stored["moves"][-1], stored["plies"][-1]["info"], during


async def test_a_house_bots_search_is_stored_after_its_match_and_starts_a_fresh_bot(serve, background):
    old = serve()
    # The clock sets the depth. The stored tree saves nodes at every depth up to 19, which takes longer than this.
    _, _, during = await first_move(old.url, "house-5", "44", time={"move_ms": 300})
    assert during is None
    asker = await Wire.join(old.url)
    async with asyncio.timeout(20):
        while not (stored := (await asker.ask("explore", game="connect4", moves=["4", "4"]))["search"]):
            await asyncio.sleep(0.05)
    old.stop()

    new, depth = serve("--no-house-bots"), stored["depth"]
    specs = {"same": f"depth={depth},book=on", "deeper": f"depth={depth + 1},book=on", "alone": f"depth={depth + 1}"}
    bots = [background("bot", f"search,{each}", "--server", new.url, "--name", name) for name, each in specs.items()]
    for bot in bots:
        bot.wait_for("is connected")
    same, deeper, alone = [await first_move(new.url, name, "44") for name in specs]
    assert (same[0], same[1]["score"], same[1]["nodes"]) == (stored["move"], stored["score"], 0)
    assert deeper[1]["depth"] == alone[1]["depth"] == depth + 1
    assert deeper[1]["nodes"] < alone[1]["nodes"]
    assert alone[2] == stored  # a stranger's deeper search has not replaced it


async def test_only_the_house_is_believed_and_a_ladder_has_no_book(server, join):
    place = {"game": "connect4", "evaluation": "v"}
    entrant = await join("local", ladder="cup", token=make_pass(server.admin_token, "local", "cup"), bot=True)
    stranger, organiser = await join("Deep", bot=True), await join(admin_token=server.admin_token)
    for client in (stranger, entrant):
        assert (await client.ask("remember", **place, finding=FINDING))["code"] == "unauthorized"
    assert (await stranger.ask("book", **place))["finding"] is None
    assert (await organiser.ask("remember", **place, finding=FINDING | {"move": "9"}))["code"] == "illegal_move"
    await organiser.ask("remember", **place, finding=FINDING)
    assert (await stranger.ask("book", **place))["finding"]["depth"] == 30
    assert (await stranger.ask("book", game="connect4", evaluation="other"))["finding"] is None
    assert (await entrant.ask("book", **place))["code"] == "unauthorized"


async def test_an_entrant_is_shown_no_search_and_no_review(server, join):
    entrant = await join("local", ladder="cup", token=make_pass(server.admin_token, "local", "cup"), bot=True)
    ada, organiser = await join("Ada"), await join(admin_token=server.admin_token)
    await organiser.ask("remember", game="chess", evaluation="v", finding=FINDING | {"move": "e2e4"})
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


async def test_an_entrant_cannot_ask_about_its_position_under_another_name(server, join):
    organiser, guest = await join(admin_token=server.admin_token), await join()
    lines = ["1234", "3214", "12345", "4"]  # the position, by two ways; a move on from it; and another
    places = [{"game": "connect4", "moves": list(line), "evaluation": "v"} for line in lines]
    for place in places:
        await organiser.ask("remember", **place, finding=FINDING)
    ladder = {"name": "cup", "game": "connect4", "seed": 1, "entrants": [], "openings": [{"moves": list("1234")}]}
    await organiser.ask("open_ladder", **ladder)
    bots = [await join(name, ladder="cup", bot=True) for name in ("one", "two")]
    for bot in bots:
        await bot.send("accept", challenge=(await bot.expect("challenged"))["challenge"])
    await bots[0].expect("state")

    async def shown(wire):
        answers = [(await wire.ask("book", **each), await wire.ask("explore", **each)) for each in places]
        return [sum(map(bool, (book["finding"], explore["search"]))) for book, explore in answers]

    assert (await shown(guest), await shown(organiser)) == ([0, 0, 0, 2], [2] * 4)
    await organiser.ask("close_ladder", name="cup")
    assert await shown(guest) == [2] * 4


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


@pytest.mark.parametrize("house", [True, False])
def test_one_command_reviews_a_match_with_or_without_a_server(serve, house):
    plyhall("import", "-", input="1. f3 e5 2. g4 Qh4#\n")
    match = plyhall_json("matches")[0]["match"]
    where = ["--server", serve().url] if house else []
    (found,) = plyhall_json("review", match, *where)
    blunder, mate = found["plies"][2:]
    assert (blunder["move"], blunder["verdict"], blunder["played"]["win_in"]) == ("g2g4", "blunder", -2)
    assert (mate["verdict"], mate["written"]) == (None, ["Qh4#"])
    assert "g4??" in plyhall("review", match).stdout
    assert plyhall_json("explore", "chess", "--position=f3 e5 g4")[0]["search"]["win_in"] == 1


def test_analyse_keeps_its_search_in_the_database():
    ask = ("analyse", "connect4", "--position=4453", "--depth=9", "--bot=search,book=on")
    (first,), (second,) = plyhall_json(*ask), plyhall_json(*ask)
    assert first["nodes"] > 0 == second["nodes"]
    assert (second["move"], second["score"], second["depth"]) == (first["move"], first["score"], 9)


async def test_a_commands_own_server_runs_no_absent_players_clock(database):
    async with run_server(Settings(database, port=0)) as server:
        ada, bo = await Wire.join(server.url, "Ada", bot=True), await Wire.join(server.url, "Bo", bot=True)
        match = await start_match(ada, bo, time={"move_ms": 700})
    async with run_server(Settings(database, port=0, temporary=True, restart_wait_ms=0)) as server:
        await asyncio.sleep(1.2)
        assert (await record(server.url, match))["reason"] is None


async def test_a_users_game_is_explored_only_with_the_options_on_offer(database):
    isolation = add_game(str(needs.ROOT / "examples/isolation.py"))
    async with run_server(Settings(database, port=0, games=(isolation,))) as server:
        guest = await Wire.join(server.url)
        answers = [
            await guest.ask("explore", game=game) for game in ("isolation", "isolation,size=6", "dotsandboxes,rows=2")
        ]
        assert [each.get("code") for each in answers] == [None, "not_found", None]


def test_a_users_game_is_reviewed_and_summed_up_without_naming_its_file_again():
    plyhall("ladder", needs.ROOT / "examples/noughts.py", "--bot=search,depth=2", "--bot=random", "--pairs=1")
    assert plyhall_json("stats", "search")[0]["reports"][0]["game"] == "noughts"
    assert plyhall_json("review", plyhall_json("matches")[0]["match"])[0]["plies"][-1]["played"]["proved"]
