import asyncio

import pytest

from plyhall.protocol import Client, ConnectionLost, Disconnected, Refused, Unreachable, events, requests
from tests.support.commands import free_port
from tests.support.relay import Relay
from tests.support.wire import record


async def next_of(client, kind):
    async with asyncio.timeout(20):
        async for event in client:
            if isinstance(event, kind):
                return event


async def sit_down(client, opponent):
    await client.request(requests.Challenge(game="connect4", opponents=["opponent"], seat=0))
    await opponent.send("accept", challenge=(await opponent.expect("challenged"))["challenge"])
    return (await next_of(client, events.State)).match


async def test_a_first_connection_that_fails_says_why():
    with pytest.raises(Unreachable, match="connection refused"):
        await Client(f"127.0.0.1:{free_port()}").__aenter__()


async def test_a_refusal_is_raised_with_its_code(server):
    async with Client(server.url) as client:
        with pytest.raises(Refused) as caught:
            await client.request(requests.Watch(match="nothing"))
    assert caught.value.code == "not_found"


@pytest.mark.slow
@pytest.mark.parametrize("move_arrives", [False, True])
async def test_a_move_whose_link_dies_silently_is_resent_and_stored_once(server, join, move_arrives):
    opponent = await join("opponent")
    async with Relay(server.url) as relay, Client(relay.url, ping_interval_s=0.05, ping_timeout_s=1) as client:
        guest, match = client.welcome.name, await sit_down(client, opponent)
        relay.silence(to_server=not move_arrives)
        answer = await client.request(requests.Move(match=match, ply=0, move="4"))
        assert isinstance(answer, events.State if move_arrives else events.Ok)
        assert (await next_of(client, events.Welcome)).name == guest
    assert (await record(server.url, match))["moves"] == ["4"]
    assert [event["type"] for event in await opponent.drain()].count("moved") == 1


async def test_a_move_sent_without_an_id_is_resent_until_it_is_announced(server, join):
    opponent = await join("opponent")
    async with Relay(server.url) as relay, Client(relay.url) as client:
        match = await sit_down(client, opponent)
        relay.silence()
        await client.move(requests.Move(match=match, ply=0, move="4"))
        relay.cut()
        assert (await next_of(client, events.Moved)).move == "4"


async def test_a_match_that_ended_while_the_link_was_down_is_reported(server, join):
    opponent = await join("opponent")
    async with Relay(server.url) as relay, Client(relay.url) as client:
        match = await sit_down(client, opponent)
        relay.silence()
        await opponent.ask("resign", match=match)
        relay.cut()
        await next_of(client, Disconnected)
        state = await next_of(client, events.State)
    assert (state.match, state.seat, state.reason, state.scores) == (match, 0, "resigned", [1, 0])


async def test_a_seek_is_not_sent_twice(server):
    async with Relay(server.url) as relay, Client(relay.url) as client:
        relay.silence()
        seek = asyncio.create_task(client.request(requests.Seek(game="chess")))
        await asyncio.sleep(0)
        relay.cut()
        with pytest.raises(ConnectionLost):
            await seek


async def test_a_replaced_client_stays_away(server, join):
    async with Client(server.url, name="twin", token="niwt", client="tab") as client:
        newer = await join("twin", client="tab")
        with pytest.raises(Refused) as caught:
            await next_of(client, Disconnected)
        assert caught.value.code == "replaced"
        assert await newer.drain() == []
