import asyncio

import msgpack
import pytest
from websockets.exceptions import ConnectionClosed

from plyhall.protocol import events
from plyhall.protocol.codec import encode
from plyhall.protocol.passes import make_pass
from tests.support.wire import play, record, start_match


@pytest.fixture
async def table(join):
    players = [await join("one"), await join("two")]
    return await start_match(*players), *players


async def test_a_whole_match_is_told_to_players_and_watchers_and_stored(server, join, table):
    match, one, two = table
    watcher = await join()
    assert (await watcher.ask("watch", match=match))["seat"] is None
    await play(match, [one, two], "1212121")
    for wire in (one, two, watcher):
        *moved, ended = await wire.drain()
        assert [(each["move"], each["ply"]) for each in moved] == list(zip("1212121", range(1, 8), strict=True))
        assert (moved[0]["turn"], moved[-1]["turn"], moved[-1]["legal"]) == (1, None, [])
        assert ended == {
            "type": "ended",
            "match": match,
            "ply": 7,
            "scores": [1, 0],
            "utilities": [1, -1],
            "reason": "rules",
            "detail": "Red wins: four in a row",
            "at_fault": None,
        }
    stored = await record(server.url, match)
    assert stored.pop("started_at") <= stored.pop("ended_at")
    assert [set(ply) for ply in stored.pop("plies")] == [{"think_ms", "lag_ms", "clock_ms", "comment", "info"}] * 7
    assert stored == {
        "format": 1,
        "match": match,
        "game": "connect4",
        "rules_version": "1",
        "players": ["one", "two"],
        "versions": [None, None],
        "time": None,
        "rated": False,
        "ladder": None,
        "seed": None,
        "source": "played",
        "tags": {},
        "start": None,
        "moves": list("1212121"),
        "opening": 0,
        "scores": [1, 0],
        "utilities": [1, -1],
        "reason": "rules",
        "detail": "Red wins: four in a row",
        "at_fault": None,
        "voided": False,
    }


async def test_a_move_sent_twice_is_stored_once_even_after_the_end(server, table):
    match, one, two = table
    for copy in "ab":
        await one.send("move", id=copy, match=match, ply=0, move="1")
    await one.expect("ok", re="a")
    await one.expect("state", re="b", moves=["1"])
    await play(match, [one, two], "212121", first_ply=1)
    again = await one.ask("move", match=match, ply=6, move="1")
    assert (again["type"], again["reason"], again["seat"]) == ("state", "rules", 0)
    assert (await two.ask("move", match=match, ply=7, move="2"))["code"] == "match_over"
    assert (await record(server.url, match))["moves"] == list("1212121")


@pytest.mark.parametrize(
    ("who", "fields", "code"),
    [
        (1, {"ply": 0, "move": "4"}, "not_your_turn"),
        (0, {"ply": 3, "move": "4"}, "stale_ply"),
        (0, {"ply": 0, "move": "0"}, "illegal_move"),
        (0, {"ply": 0, "move": 4}, "bad_message"),
        (0, {"ply": False, "move": "4"}, "bad_message"),
        (0, {"move": "4"}, "bad_message"),
        (2, {"ply": 0, "move": "4"}, "unauthorized"),
    ],
)
async def test_a_wrong_move_gets_its_code_and_changes_nothing(join, table, who, fields, code):
    match, *players = table
    error = await [*players, await join()][who].ask("move", match=match, **fields)
    assert (error["code"], error["match"]) == (code, match)
    await play(match, players, "44")


@pytest.mark.parametrize("frame", ["text", b"", b"\xc1", b"\x01", b"\x80", b"\x80\x80", msgpack.packb({"type": "fly"})])
async def test_a_malformed_frame_is_refused_and_the_connection_goes_on(table, frame):
    match, one, two = table
    await one.socket.send(frame)
    await one.expect("error", code="bad_message")
    await play(match, [one, two], "4")


async def test_an_oversized_frame_closes_only_its_own_connection(join, table):
    match, one, two = table
    flooder = await join()
    await flooder.send("ping", padding="x" * (1 << 20))
    await flooder.expect("error", code="bad_message")
    with pytest.raises(ConnectionClosed, match="1009"):
        await flooder.socket.recv()
    await play(match, [one, two], "44")


async def test_a_stranger_can_neither_resign_nor_offer_a_draw(join, table):
    stranger = await join()
    for request in ("resign", "draw"):
        assert (await stranger.ask(request, match=table[0], ply=0))["code"] == "unauthorized"


async def test_a_move_is_told_in_exactly_the_fields_of_its_event(table):
    match, one, two = table
    await play(match, [one, two], "4")
    told = await two.expect("moved")
    assert msgpack.unpackb(encode(events.Moved(**told))) == told


async def test_a_draw_is_offered_and_accepted(table):
    match, one, two = table
    await one.ask("draw", match=match, ply=0)
    await two.expect("draw_offered", match=match, seat=0)
    await two.ask("draw", match=match, ply=0)
    await one.expect("ended", reason="agreed", scores=[0.5, 0.5])


async def test_a_forfeit_keeps_its_reason_and_shows_its_log_to_nobody(server, table):
    match, one, two = table
    await one.ask("resign", match=match, reason="crashed", detail="KeyError", log="private words")
    ended = await two.expect("ended", reason="crashed", detail="one crashed: KeyError", at_fault=0, scores=[0, 1])
    assert "private" not in str([ended, await record(server.url, match), await two.ask("watch", match=match)])


async def test_unwatch_stops_the_news(join, table):
    match, *players = table
    watcher = await join()
    await watcher.ask("watch", match=match)
    await watcher.ask("unwatch", match=match)
    await play(match, players, "4")
    assert await watcher.drain() == []


async def test_a_bots_report_is_secret_until_the_match_ends(server, table):
    match, one, two = table
    await one.ask("move", match=match, ply=0, move="4", info={"plan": "ambush"})
    routes = [await two.drain(), await two.ask("record", match=match), await two.ask("matches")]
    assert "ambush" not in str([*routes, await record(server.url, match)])
    await two.ask("resign", match=match)
    assert (await record(server.url, match))["plies"][0]["info"] == {"plan": "ambush"}


async def test_house_bots_think_in_public(server, join):
    one, two = [await join(name, token=make_pass(server.admin_token, name)) for name in ("house-1", "house-2")]
    match = await start_match(one, two)
    await one.ask("move", match=match, ply=0, move="4", info={"depth": 3})
    await two.expect("moved", info={"depth": 3})


async def test_fifty_matches_at_once_keep_apart(server, join):
    one, two = await join("one"), await join("two")
    matches = [await start_match(one, two) for _ in range(50)]
    for ply in range(7):
        for number, match in enumerate(matches):
            await [one, two][ply % 2].send("move", match=match, ply=ply, move=str(1 + (number + ply % 2) % 7))
        for match in matches:
            await one.expect("moved", match=match, ply=ply + 1)
    stored = {each["match"]: each for each in (await one.ask("matches", player="TWO"))["records"]}
    for number, match in enumerate(matches):
        assert stored[match]["moves"] == [str(1 + (number + ply % 2) % 7) for ply in range(7)]
        assert stored[match]["scores"] == [1, 0]


@pytest.mark.slow
async def test_a_client_that_stops_reading_is_dropped_and_play_goes_on(join, table):
    match, *players = table
    idler = await join()
    await idler.ask("watch", match=match)
    idler.socket.transport.pause_reading()
    with pytest.raises(ConnectionClosed):
        for _ in range(200_000):
            await idler.send("position", game="dotsandboxes", moves=[], id="x" * 200)
            await asyncio.sleep(0)
    await play(match, players, "44")


async def test_a_position_is_answered_without_a_match(join):
    wire = await join()
    answer = await wire.ask("position", game="connect4", moves=list("444444"))
    assert (answer["turn"], answer["legal"]) == (0, list("123567"))
    assert (await wire.ask("position", game="connect4", moves=list("1212121")))["turn"] is None


async def test_only_a_client_that_asked_gets_views(join):
    one, two = await join("one", views=True), await join("two")
    match = await start_match(one, two, game="chess")
    await play(match, [one, two], ["g1f3"])
    pictured = await one.expect("moved", written="Nf3")
    assert pictured["view"]["moves"]["g8f6"] == {"text": "Nf6", "places": ["g8", "f6"]}
    assert not {"view", "written"} & (await two.expect("moved")).keys()
    state = await one.ask("watch", match=match)
    assert (state["written"], state["movers"], state["view"]) == (["Nf3"], [0], pictured["view"])


@pytest.mark.parametrize(
    ("bot", "rated", "answer"), [(True, False, "ok"), (True, True, "error"), (False, False, "error")]
)
async def test_only_a_friendly_match_against_a_bot_can_be_called_off(join, bot, rated, answer):
    person, other = await join("one"), await join("two", bot=bot)
    match = await start_match(person, other, rated=rated)
    assert (await other.ask("abort", match=match))["code"] == "unauthorized"
    assert (await person.ask("abort", match=match))["type"] == answer
