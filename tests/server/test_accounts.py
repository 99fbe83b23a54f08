import asyncio

import pytest
from websockets.exceptions import ConnectionClosed

from plyhall.server.app import run_server
from plyhall.server.settings import Settings
from tests.support.wire import Wire, play, record, start_match


async def closed(wire):
    with pytest.raises(ConnectionClosed):
        await wire.drain()
    return True


async def test_the_first_hello_registers_a_name_and_then_it_needs_its_token(join):
    token = (await join("Zoë", token=None)).welcome["token"]
    assert (await join("ZOË", token=token)).welcome["name"] == "Zoë"
    for wrong in (None, "guess"):
        thief = await join("zoë", token=wrong)
        assert thief.welcome["code"] == "unauthorized"
        assert await closed(thief)


async def test_of_two_who_claim_a_name_at_once_one_gets_it(join):
    rivals = await asyncio.gather(join("prize", token="a"), join("prize", token="b"))
    assert sorted(each.welcome["type"] for each in rivals) == ["error", "welcome"]


async def test_a_guest_comes_back_by_token(join):
    welcome = (await join()).welcome
    assert welcome["name"].startswith("guest-")
    assert (await join(token=welcome["token"])).welcome["name"] == welcome["name"]
    assert (await join(welcome["name"], token=welcome["token"])).welcome["name"] == welcome["name"]
    assert (await join(token="unknown")).welcome["name"] != welcome["name"]


async def test_no_token_is_stored(join, database):
    tokens = [(await join()).welcome["token"], (await join("one", token="my-own-secret")).welcome["token"]]
    stored = b"".join(path.read_bytes() for path in database.parent.glob("plyhall.db*"))
    assert b"guest-" in stored
    assert not any(token.encode() in stored for token in tokens)


@pytest.mark.parametrize(
    ("hello", "code"),
    [
        ({"name": "House-9"}, "unauthorized"),
        ({"name": "guest-me"}, "unauthorized"),
        ({"name": "one", "ladder": "cup"}, "not_found"),
        ({"name": "<b>"}, "bad_message"),
        ({"protocol": 2}, "bad_protocol"),
        ({"bot": True, "capacity": 0}, "bad_message"),
    ],
)
async def test_a_failed_hello_gets_its_code_and_is_closed(join, hello, code):
    wire = await join(**hello)
    assert wire.welcome["code"] == code
    assert await closed(wire)


async def test_a_request_before_hello_is_refused_and_hello_still_works(server):
    wire = await Wire.open(server.url)
    assert (await wire.ask("seek", game="chess", time=None))["code"] == "unauthorized"
    assert {"game": "chess", "seats": 2, "rules_version": "1"} in (await wire.ask("hello", protocol=1))["games"]
    assert (await wire.ask("hello", protocol=1))["code"] == "bad_message"


async def test_a_reload_replaces_only_the_same_client_and_has_its_matches_at_once(join):
    old, other = await join("one", client="tab-1"), await join("two")
    second_tab = await join("one", client="tab-2")
    match = await start_match(old, other, time={"base_ms": 60_000, "increment_ms": 0})
    await second_tab.expect("state", match=match, seat=0)

    new = await join("one", client="tab-1")
    assert [(each["match"], each["seat"], each["clocks_ms"][1]) for each in new.welcome["matches"]] == [
        (match, 0, 60_000)
    ]
    await old.expect("error", code="replaced")
    assert await closed(old)
    await new.ask("move", match=match, ply=0, move="4")
    await second_tab.expect("moved", move="4")


async def test_a_guest_who_takes_a_name_keeps_finished_and_running_matches(either):
    settings = Settings(either, port=0)
    async with run_server(settings) as server:
        guest, other, bob = [await Wire.join(server.url, name) for name in (None, None, "bob")]
        lost, running = await start_match(guest, bob), await start_match(guest, bob)
        await guest.ask("resign", match=lost)
        await play(running, [guest, bob], "44")
        others = await start_match(other, bob)

        assert "no guest" in (await Wire.join(server.url, "Ann", guest_token="a guess")).welcome["message"]
        ann = await Wire.join(server.url, "Ann", guest_token=guest.welcome["token"])
        assert [state["match"] for state in ann.welcome["matches"]] == [running]
        await bob.expect("state", match=running, players=["Ann", "bob"])
        assert (await guest.ask("move", match=running, ply=2, move="1"))["code"] == "unauthorized"
        await play(running, [ann, bob], "5", first_ply=2)
        await Wire.join(server.url, "Ann", guest_token=other.welcome["token"])  # only a new name takes matches over
    async with run_server(settings) as server:
        ann = await Wire.join(server.url, "Ann")
        assert [state["moves"] for state in ann.welcome["matches"]] == [[*"445"]]
        details = {each["match"]: each["detail"] for each in (await ann.ask("matches", player="ann"))["records"]}
        assert details == {lost: "Ann resigned", running: None}
        assert (await record(server.url, others))["players"][0] == other.welcome["name"]
