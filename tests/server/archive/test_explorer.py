"""Who may read and write the book, and which games may be explored."""

from plyhall.games import add_game
from plyhall.protocol.passes import make_pass
from plyhall.server.app import run_server
from plyhall.server.settings import Settings
from tests.support import needs
from tests.support.wire import Wire

ENTRY = {"depth": 30, "bound": "exact", "score": 5, "move": "1", "pv": ["1"]}


async def test_only_the_house_is_believed_and_a_ladder_has_no_book(server, join):
    place = {"game": "connect4", "evaluation": "v"}
    entrant = await join("local", ladder="cup", token=make_pass(server.admin_token, "local", "cup"), bot=True)
    stranger, organiser = await join("Deep", bot=True), await join(admin_token=server.admin_token)
    for client in (stranger, entrant):
        assert (await client.ask("remember", **place, finding=ENTRY))["code"] == "unauthorized"
    assert (await stranger.ask("book", **place))["finding"] is None
    assert (await organiser.ask("remember", **place, finding=ENTRY | {"move": "9"}))["code"] == "illegal_move"
    await organiser.ask("remember", **place, finding=ENTRY)
    assert (await stranger.ask("book", **place))["finding"]["depth"] == 30
    assert (await stranger.ask("book", game="connect4", evaluation="other"))["finding"] is None
    assert (await entrant.ask("book", **place))["code"] == "unauthorized"


async def test_an_entrant_cannot_ask_about_its_position_under_another_name(server, join):
    organiser, guest = await join(admin_token=server.admin_token), await join()
    lines = ["1234", "3214", "12345", "4"]  # the position, by two ways; a move on from it; and another
    places = [{"game": "connect4", "moves": list(line), "evaluation": "v"} for line in lines]
    for place in places:
        await organiser.ask("remember", **place, finding=ENTRY)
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


async def test_a_users_game_is_explored_only_with_the_options_on_offer(database):
    isolation = add_game(str(needs.ROOT / "examples/isolation.py"))
    async with run_server(Settings(database, port=0, games=(isolation,))) as server:
        guest = await Wire.join(server.url)
        answers = [
            await guest.ask("explore", game=game) for game in ("isolation", "isolation,size=6", "dotsandboxes,rows=2")
        ]
        assert [each.get("code") for each in answers] == [None, "not_found", None]
