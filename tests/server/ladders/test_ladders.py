import csv

import pytest

from plyhall.server.app import run_server
from plyhall.server.settings import Settings
from tests.support.wire import Wire, end_of, play, record, start_match

pytestmark = pytest.mark.slow

PLAN = {
    "name": "Cup",
    "game": "connect4",
    "time": {"move_ms": 60_000},
    "seed": 1,
    "entrants": [{"name": "a", "version": "1"}, {"name": "b", "version": "1"}],
    "pairs": 1,
    "openings": [{"moves": ["4"]}],
}


async def open_ladder(server, **changes):
    organiser = await Wire.join(server.url, admin_token=server.admin_token)
    return organiser, await organiser.ask("open_ladder", **PLAN | changes)


async def enter(server, report):
    passes = report["passes"].items()
    return [
        await Wire.join(server.url, name, token=token, ladder=report["name"], bot=True, version="1")
        for name, token in passes
    ]


async def next_match(bots, by="Cup"):
    for bot in bots:
        await bot.send("accept", challenge=(await bot.expect("challenged", by=by))["challenge"])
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
    assert (final["pairings"][0]["pentanomial"], final["status"]) == ([0, 0, 0, 0, 1], "finished")
    assert final["forfeits"][-1] == f"match {state['match']}: b crashed"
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
        assert (await end_of(await Wire.join(server.url), match))["reason"] == "aborted"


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
        ({}, "busy", "another command"),
        ({"name": "other", "sprt": {"elo0": 5, "elo1": 0}}, "bad_message", "elo"),
        ({"name": "other", "pairs": 100_000}, "bad_message", "at most 100,000"),
        ({"name": "other", "openings": [{"moves": ["9"]}]}, "illegal_move", "'9'"),
        ({"name": "other", "entrants": [{"name": "a", "version": ""}] * 2}, "bad_message", "name of its own"),
    ],
)
async def test_a_wrong_ladder_is_refused(server, changes, code, words):
    _keep_open = await open_ladder(server)
    _, answer = await open_ladder(server, **changes)
    assert answer["code"] == code
    assert words in answer["message"]


@pytest.mark.parametrize(
    "request_",
    [
        {"type": "open_ladder", **PLAN},
        {"type": "close_ladder", "name": "Cup"},
        {"type": "void", "match": "m"},
        {"type": "roster"},
        {"type": "reset_token", "name": "a"},
    ],
    ids=lambda each: each["type"],
)
async def test_only_an_organiser_may(join, request_):
    assert (await (await join()).ask(**request_))["code"] == "unauthorized"
    assert (await join(admin_token="guess")).welcome["code"] == "unauthorized"


REMOTE = [{"name": "a"}, {"name": "b"}]


def remote(join, name, version="1", **hello):
    return join(name, ladder="cup", bot=True, version=version, **hello)


async def test_a_finite_ladder_waits_for_an_absent_entrant_and_takes_no_stranger(server, join):
    assert (await remote(join, "a")).welcome["code"] == "not_found"
    organiser, _ = await open_ladder(server, entrants=REMOTE)
    a = await remote(join, "a")
    assert (await remote(join, "c")).welcome["code"] == "unauthorized"
    report = await organiser.ask("ladder", name="cup")
    assert (report["status"], {row["name"]: row["absent"] for row in report["standings"]}) == (
        "running",
        {"a": False, "b": True},
    )
    assert await a.drain() == []
    assert (await next_match([a, await remote(join, "b")]))["players"] == ["a", "b"]


async def test_the_capacity_of_several_hosts_adds_up(server, join):
    await open_ladder(server, entrants=REMOTE, concurrency=5)
    hosts, b = [await remote(join, "a"), await remote(join, "a")], await remote(join, "b", capacity=5)
    for host in hosts:
        challenge = (await b.expect("challenged"))["challenge"]
        for each in (host, b):
            await each.send("accept", challenge=challenge)
    assert len({(await host.expect("state"))["match"] for host in hosts}) == 2


async def test_a_standing_ladder_takes_whoever_comes_and_a_bot_that_leaves_a_match_forfeits_it(server, join):
    organiser, _ = await open_ladder(server, entrants=[], pairs=None, time={"move_ms": 500})
    bots = [await remote(join, "a"), await remote(join, "b")]
    await bots[0].ask("resign", match=(await next_match(bots))["match"])
    second = await next_match(bots)
    await bots[0].socket.close()  # it is to move
    await bots[1].expect("ended", match=second["match"], reason="time")
    assert (await record(server.url, second["match"]))["rated"] is True
    grades = csv.DictReader((await organiser.ask("grades", ladder="cup"))["csv"].splitlines())
    assert {row["bot"]: (row["losses"], row["forfeits: time"]) for row in grades} == {"a": ("2", "1"), "b": ("0", "0")}

    await next_match([await remote(join, "a", version="2"), bots[1]])
    rows = (await organiser.ask("ladder", name="cup"))["standings"]
    assert {row["name"]: row["games"] for row in rows} == {"b": 2, "a@1": 2, "a": 0}


async def test_two_rated_matches_that_end_together_both_count_and_a_void_one_does_not(server, join):
    person, bot = await join("person", admin_token=server.admin_token), await join("bot", bot=True, capacity=3)
    matches = [await start_match(person, bot, rated=rated) for rated in (True, True, False)]

    async def ratings():
        return [(row["name"], row["games"]) for row in (await person.ask("leaderboard", game="connect4"))["standings"]]

    assert await ratings() == []
    for match in matches:
        await play(match, [person, bot], "44")
    for match in matches:
        await bot.send("resign", match=match, reason="crashed", log="my traceback")
    for match in matches:
        await person.expect("ended", match=match)
    assert await ratings() == [("person", 2), ("bot", 2)]
    await person.ask("void", match=matches[0])
    assert await ratings() == [("person", 1), ("bot", 1)]

    assert [(await each.ask("log", match=matches[0])).get("log") for each in (bot, person, await join("person"))] == [
        *["my traceback"] * 2,
        None,
    ]


async def test_an_entrant_that_ignores_a_challenge_is_sent_away_and_holds_up_nobody(server, join, monkeypatch):
    monkeypatch.setattr("plyhall.server.ladders.starter.ANSWER_S", 1)
    await open_ladder(server, entrants=[], pairs=None)
    silent, b = await remote(join, "a"), await remote(join, "b")
    await b.send("accept", challenge=(await b.expect("challenged"))["challenge"])
    c = await remote(join, "c")
    await silent.expect("error", code="replaced")
    assert set((await next_match([b, c]))["players"]) == {"b", "c"}


async def test_a_challenge_whose_host_leaves_goes_to_the_other_host_when_that_is_free(server, join):
    await open_ladder(server, entrants=REMOTE, concurrency=2)
    busy, b = await remote(join, "a"), await remote(join, "b", capacity=2)
    first = await next_match([busy, b])
    leaver = await remote(join, "a")
    challenge = (await leaver.expect("challenged"))["challenge"]
    await leaver.socket.close()
    await b.expect("declined", challenge=challenge)
    await b.drain()
    await busy.ask("resign", match=first["match"])
    assert (await next_match([busy, b]))["players"] == ["b", "a"]


async def test_a_remote_round_robin_keeps_everyone_busy(server, join):
    names = [f"bot{number}" for number in range(24)]
    await open_ladder(server, entrants=[{"name": name} for name in names], concurrency=100)
    bots = [await remote(join, name) for name in names]
    assert len({(await bot.expect("challenged"))["challenge"] for bot in bots}) == 12


async def test_a_ladder_that_is_stopped_aborts_the_matches_whose_long_openings_were_still_being_stored(server):
    opening = {"moves": list("111111222222333333555555666666")}
    organiser, report = await open_ladder(server, pairs=5, openings=[opening] * 5, concurrency=10)
    first, second = [
        await Wire.join(server.url, name, token=token, ladder="Cup", bot=True, version="1", capacity=10)
        for name, token in report["passes"].items()
    ]
    challenges = [(await first.expect("challenged"))["challenge"] for _ in range(10)]
    for challenge in challenges:
        await first.ask("accept", challenge=challenge)
    for challenge in challenges:
        await second.send("accept", challenge=challenge)
    await second.expect("state")
    await organiser.ask("close_ladder", name="Cup", finish=False)
    for _ in challenges:
        assert (await first.expect("ended"))["reason"] == "aborted"
