import pytest

from plyhall.server.app import run_server
from plyhall.server.settings import Settings
from tests.wire import Wire, record

PLAN = {
    "name": "Cup",
    "game": "connect4",
    "time": {"move_ms": 60_000},
    "seed": 1,
    "entrants": [{"name": "a", "version": "1"}, {"name": "b", "version": "1"}],
    "openings": [["4"]],
}


async def open_ladder(server, **changes):
    organiser = await Wire.join(server.url)
    return organiser, await organiser.ask("open_ladder", **{"admin_token": server.admin_token, **PLAN, **changes})


async def enter(server, report):
    passes = report["passes"].items()
    return [await Wire.join(server.url, name, token=token, ladder="cup", bot=True) for name, token in passes]


async def next_match(bots):
    for bot in bots:
        await bot.send("accept", challenge=(await bot.expect("challenged", by="Cup"))["challenge"])
    states = [await bot.expect("state") for bot in bots]
    return states[0]


async def test_the_server_plays_the_schedule_and_reports_each_result(server):
    organiser, report = await open_ladder(server)
    a, b = bots = await enter(server, report)
    for players in (["a", "b"], ["b", "a"]):
        state = await next_match(bots)
        assert (state["players"], state["moves"]) == (players, ["4"])
        await b.ask("resign", match=state["match"], reason="crashed")
    final = await organiser.expect("ladder", games=2, scheduled=2)
    assert final["pairings"] == [{"a": "a", "b": "b", "pentanomial": [0, 0, 0, 0, 1]}]
    assert final["forfeit"] == f"match {state['match']}: b crashed"
    assert {"ladder": "Cup", "seed": 1}.items() <= (await record(server.url, state["match"])).items()
    assert "challenged" not in [event["type"] for event in await a.drain()]


async def test_when_the_organiser_leaves_a_running_match_is_aborted_and_later_played_again(server):
    organiser, report = await open_ladder(server)
    bots = await enter(server, report)
    await bots[0].ask("resign", match=(await next_match(bots))["match"])
    interrupted = await next_match(bots)
    await organiser.socket.close()
    await bots[0].expect("ended", match=interrupted["match"], reason="aborted", scores=None)
    assert (await open_ladder(server))[1]["games"] == 1
    assert (await next_match(bots))["players"] == interrupted["players"]


async def test_an_entrant_that_went_down_with_the_server_is_not_flagged(database):
    async with run_server(Settings(database, port=0)) as server:
        _, report = await open_ladder(server, time={"move_ms": 400})
        match = (await next_match(await enter(server, report)))["match"]
    async with run_server(Settings(database, port=0, restart_wait_ms=300)) as server:
        watcher = await Wire.join(server.url)
        await watcher.ask("watch", match=match)
        await watcher.expect("ended", reason="aborted")


async def test_an_entrant_is_apart_from_an_account_of_the_same_name(server, join):
    account = await join("a", bot=True)
    _, report = await open_ladder(server)
    match = (await next_match(await enter(server, report)))["match"]
    assert await account.drain() == []
    assert (await account.ask("resign", match=match))["code"] == "unauthorized"
    assert (await join("b", token=report["passes"]["a"], ladder="cup")).welcome["code"] == "unauthorized"


@pytest.mark.parametrize(
    ("changes", "code", "words"),
    [
        ({"admin_token": "guess"}, "unauthorized", "admin token"),
        ({}, "busy", "another command"),
        ({"time": {"move_ms": 5}}, "bad_message", "was begun with time"),
        ({"entrants": [{"name": "a", "version": "2"}, {"name": "b", "version": "1"}]}, "bad_message", "entrants"),
        ({"name": "other", "openings": [["9"]]}, "illegal_move", "'9'"),
        ({"name": "other", "entrants": [{"name": "a", "version": ""}] * 2}, "bad_message", "name of its own"),
    ],
)
async def test_a_wrong_ladder_is_refused(server, changes, code, words):
    _keep_open = await open_ladder(server)
    _, answer = await open_ladder(server, **changes)
    assert answer["code"] == code
    assert words in answer["message"]
