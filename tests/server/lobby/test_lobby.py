import asyncio

import pytest

from tests.support.wire import record, start_match

QUICK = {"move_ms": 5000}


def types(events):
    return [event["type"] for event in events]


async def test_seeks_meet_only_when_their_terms_agree(join):
    one, again, two, three = await join("one"), await join("one"), await join("two"), await join("three")
    for wire, time in ((one, QUICK), (again, QUICK), (two, None)):
        assert (await wire.ask("seek", game="Connect4", time=time))["type"] == "ok"
    assert await one.drain() == await two.drain() == []
    await three.send("seek", game="connect4", time=QUICK)
    mine, theirs = await one.expect("state"), await three.expect("state")
    assert {mine["seat"], theirs["seat"]} == {0, 1}
    assert (mine["players"][mine["seat"]], mine["time"], mine["legal"]) == ("one", QUICK, list("1234567"))
    assert await three.drain() == []  # no id, so no ok


async def test_a_seek_ends_when_cancelled_or_disconnected(join):
    one, two, three = await join("one"), await join("two"), await join("three")
    await one.ask("seek", game="chess", time=None)
    await one.ask("cancel")
    await two.ask("seek", game="chess", time=None)
    await two.socket.close()
    await three.ask("seek", game="chess", time=None)
    await asyncio.sleep(0.05)
    assert await three.drain() == []


async def test_three_seeks_fill_a_game_for_three(join):
    players = [await join(name) for name in ("one", "two", "three")]
    for each in players:
        await each.send("seek", game="dotsandboxes,players=3,columns=2,rows=1", time=None)
    assert {(await each.expect("state"))["seat"] for each in players} == {0, 1, 2}


async def test_a_challenge_keeps_its_seat_and_its_opening(server, join):
    one, two = await join("one"), await join("two")
    await one.send("challenge", game="connect4", time=None, opponents=["TWO"], seat=1, moves=["4"], rated=True)
    challenged = await two.expect("challenged", by="one", game="connect4", time=None)
    await two.send("accept", challenge=challenged["challenge"])
    state = await one.expect("state", players=["two", "one"], seat=1, turn=1, ply=1, moves=["4"])
    stored = await record(server.url, state["match"])
    assert (stored["opening"], stored["rated"], stored["plies"][0]["think_ms"]) == (1, False, None)


@pytest.mark.parametrize("ending", ["decline", "cancel", "challenger leaves", "opponent leaves"])
async def test_a_challenge_that_falls_through_is_declined(join, ending):
    one, two = await join("one"), await join("two")
    challenge = (await one.ask("challenge", game="chess", time=None, opponents=["two"]))["challenge"]
    actor, other = (two, one) if ending in ("decline", "opponent leaves") else (one, two)
    await (actor.socket.close() if "leaves" in ending else actor.send(ending, challenge=challenge))
    await other.expect("declined", challenge=challenge)
    assert (await other.ask("accept", challenge=challenge))["code"] == "not_found"


async def test_a_stranger_cannot_answer_a_challenge(join):
    one, _, stranger = await join("one"), await join("two"), await join()
    challenge = (await one.ask("challenge", game="chess", time=None, opponents=["two"]))["challenge"]
    for request in ("accept", "decline", "cancel"):
        assert (await stranger.ask(request, challenge=challenge))["code"] == "not_found"


@pytest.mark.parametrize(
    ("change", "code"),
    [
        ({"opponents": ["nobody"]}, "not_found"),
        ({"opponents": ["one"]}, "bad_message"),
        ({"opponents": []}, "bad_message"),
        ({"opponents": ["picky"]}, "not_found"),
        ({"game": "../../etc/passwd"}, "not_found"),
        ({"game": "dotsandboxes,rows=9"}, "not_found"),
        ({"seat": 2}, "bad_message"),
        ({"moves": ["9"]}, "illegal_move"),
        ({"moves": list("1212121")}, "bad_message"),
        ({"game": "chess", "start": "8/8/8/8/8/8/8/8 w - -"}, "bad_message"),
    ],
)
async def test_a_wrong_challenge_is_refused(join, change, code):
    one, two = await join("one"), await join("two")
    await join("picky", bot=True, games=["chess"])
    answer = await one.ask("challenge", **{"game": "connect4", "time": None, "opponents": ["two"]} | change)
    assert answer["code"] == code
    assert await two.drain() == []


async def test_a_bot_with_room_for_one_that_accepts_three_gets_one(join):
    bot = await join("bot", bot=True, capacity=1)
    people = [await join() for _ in range(3)]
    for each in people:
        await each.ask("challenge", game="connect4", time=None, opponents=["bot"])
    for event in await bot.drain():
        await bot.send("accept", challenge=event["challenge"])
    match = (await bot.expect("state"))["match"]
    assert sorted([types(await each.drain()) for each in people]) == [["declined"], ["declined"], ["state"]]
    assert (await people[2].ask("challenge", game="connect4", time=None, opponents=["bot"]))["code"] == "busy"
    await bot.ask("resign", match=match)
    assert (await people[2].ask("challenge", game="connect4", time=None, opponents=["bot"]))["type"] == "ok"


async def test_a_bots_match_goes_to_one_connection_and_passes_on_when_that_leaves(join):
    first, spare, person = await join("bot", bot=True), await join("bot", bot=True), await join()
    match = await start_match(person, first)
    await person.ask("move", match=match, ply=0, move="4")
    assert types(await spare.drain()) == ["challenged"]
    await first.socket.close()
    await spare.expect("state", match=match, seat=1, turn=1, moves=["4"])


async def test_a_bots_seek_is_paired_once_a_declined_challenge_frees_its_room(join):
    bot, asked, seeker = await join("bot", bot=True), await join("asked"), await join()
    await bot.ask("seek", game="chess", time=None)
    challenge = (await bot.ask("challenge", game="chess", opponents=["asked"]))["challenge"]
    await seeker.ask("seek", game="chess", time=None)
    assert await seeker.drain() == []
    await asked.send("decline", challenge=challenge)
    assert "bot" in (await seeker.expect("state"))["players"]
