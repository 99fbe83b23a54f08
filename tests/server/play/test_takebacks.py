"""A takeback keeps its match, and needs the agreement of every seat."""

import asyncio

import pytest

from plyhall.games import catalog
from plyhall.games.remote.game import add_remote_game
from plyhall.server.app import run_server
from plyhall.server.play.referee import Referee
from plyhall.server.settings import Settings
from tests.support.usergames import THOUSAND_FACES, write_dice
from tests.support.wire import Wire, play, record, start_match

ROLLS_ONLY_ON_REQUEST = """
    def play(self, move):
        if move.isdigit():
            return replace(self, rolled=self.rolls)
        return replace(self, rolled=0 if move == "on" else self.rolls, done=self.done + 1, turn=1 - self.turn)
"""
CLOCK = {"base_ms": 600_000, "increment_ms": 100_000}


async def test_two_people_agree_and_everyone_is_sent_the_earlier_position_with_its_clocks(server, join):
    ann, bob, watcher = await join("ann"), await join("bob"), await join(views=True)
    match = await start_match(ann, bob, time=CLOCK, rated=True)
    await play(match, [ann, bob], "445566")
    await watcher.ask("watch", match=match)
    then = await bob.expect("moved", ply=4)

    await ann.ask("takeback", match=match, to=4)
    assert (await bob.expect("takeback_offered"))["offer"] == {"by": 0, "to": 4, "agreed": [0]}
    assert (await bob.ask("watch", match=match))["takeback_offer"]["to"] == 4
    await bob.ask("takeback", match=match, to=4)

    for wire, seat in ((ann, 0), (bob, 1), (watcher, None)):
        state = await wire.expect("state", takebacks=1)
        assert (state["match"], state["seat"], state["moves"], state["turn"]) == (match, seat, [*"4455"], 0)
        assert state["clocks_ms"] == pytest.approx(then["clocks_ms"], abs=20_000)
    assert state["written"] == [*"4455"]
    assert sum("piece" in place for place in state["view"]["places"]) == 4
    await play(match, [ann, bob], "12", first_ply=4)
    assert (await record(server.url, match))["moves"] == [*"445512"]


async def test_an_offer_lapses_at_the_next_move_and_one_that_was_declined_is_not_made_again(join):
    ann, bob = await join("ann"), await join("bob")
    match = await start_match(ann, bob, moves=["1", "1"])
    assert "given at the start" in (await ann.ask("takeback", match=match, to=0))["message"]
    await play(match, [ann, bob], "4", first_ply=2)
    assert "you have made no move" in (await bob.ask("takeback", match=match, to=2))["message"]
    await ann.ask("takeback", match=match, to=2)
    await bob.ask("decline_takeback", match=match)
    await ann.expect("takeback_declined", seat=1)
    assert "declined" in (await ann.ask("takeback", match=match, to=2))["message"]
    await play(match, [ann, bob], "4", first_ply=3)
    assert (await ann.ask("takeback", match=match, to=2))["type"] == "ok"
    await play(match, [ann, bob], "4", first_ply=4)
    assert (await bob.ask("takeback", match=match, to=2))["code"] == "stale_ply"
    assert (await bob.ask("watch", match=match))["ply"] == 5


async def test_a_bot_agrees_unasked_and_a_move_that_it_chose_before_is_not_played(join):
    ann, bot = await join("ann"), await join("bot", bot=True, takebacks=True)
    match = await start_match(ann, bot)
    await play(match, [ann], "1")
    await ann.ask("takeback", match=match, to=0)
    assert "at ply 0 already" in (await ann.ask("takeback", match=match, to=0))["message"]  # as after a broken link
    await play(match, [ann], "7")
    assert (await bot.ask("move", match=match, ply=1, move="1", takebacks=0))["code"] == "stale_ply"
    assert (await bot.ask("move", match=match, ply=1, move="7", takebacks=1))["type"] == "ok"
    assert "only a person" in (await bot.ask("takeback", match=match, to=1))["message"]


@pytest.mark.parametrize(("hello", "rated", "cause"), [({}, False, "no_takebacks"), ({"takebacks": True}, True, None)])
async def test_a_bot_that_knows_no_takebacks_or_plays_for_a_rating_hears_nothing(join, hello, rated, cause):
    ann, bot = await join("ann"), await join("bot", bot=True, **hello)
    match = await start_match(ann, bot, rated=rated)
    await play(match, [ann], "1")
    refusal = await ann.ask("takeback", match=match, to=0)
    assert (refusal["code"], refusal.get("cause")) == ("unauthorized", cause)
    assert [event["type"] for event in await bot.drain()] == ["moved"]


async def test_a_takeback_outlasts_its_server_and_the_same_rolls_come_again(either):
    catalog._files.clear()  # as in a new process
    settings = Settings(either, port=0, games=(add_remote_game(str(write_dice(THOUSAND_FACES))),))
    async with run_server(settings) as server:
        ann, bob = await Wire.join(server.url, "ann"), await Wire.join(server.url, "bob")
        rated = await start_match(ann, bob, game="dice", rated=True)
        assert "rolls would be known" in (await ann.ask("takeback", match=rated, to=0))["message"]
        match = await start_match(ann, bob, game="dice")
        await ann.expect("moved", match=match, ply=2)
        await ann.ask("move", match=match, ply=2, move="on")
        await ann.expect("moved", match=match, ply=5)
        first = (await ann.ask("watch", match=match))["moves"]
        for wire in (ann, bob):
            await wire.ask("takeback", match=match, to=2)
    async with run_server(settings) as server:
        ann = await Wire.join(server.url, "ann")
        assert (await ann.ask("watch", match=match))["moves"] == first[:2]
        assert (await ann.ask("move", match=match, ply=2, move="on", takebacks=0))["code"] == "stale_ply"
        await ann.ask("move", match=match, ply=2, move="ahead", takebacks=1)
        await ann.expect("moved", match=match, ply=5)
        assert (await ann.ask("watch", match=match))["moves"] == [*first[:2], "ahead", *first[3:]]


async def test_a_roll_that_a_takeback_has_overtaken_is_given_up(database, monkeypatch):
    """The match is at the roll's ply again when its turn comes, but by a move that brings no roll."""
    roll, overtaken, tries = Referee._roll, asyncio.Event(), []

    async def roll_late(referee):
        if referee.match.ply == 2:
            await overtaken.wait()
            tries.append(None)
            await asyncio.sleep(0)  # so that endless tries fail this test, and do not hang it
        await roll(referee)

    monkeypatch.setattr(Referee, "_roll", roll_late)
    catalog._files.clear()
    games = (add_remote_game(str(write_dice(ROLLS_ONLY_ON_REQUEST))),)
    async with run_server(Settings(database, port=0, games=games)) as server:
        ann, bot = await Wire.join(server.url, "ann"), await Wire.join(server.url, "bot", bot=True, takebacks=True)
        match = await start_match(ann, bot, game="dice", moves=["6"])
        await ann.ask("move", match=match, ply=1, move="on")
        await ann.ask("takeback", match=match, to=1)
        await ann.ask("move", match=match, ply=1, move="ahead")
        overtaken.set()
        assert (await bot.ask("move", match=match, ply=2, move="ahead"))["type"] == "ok"
        assert len(tries) == 1
