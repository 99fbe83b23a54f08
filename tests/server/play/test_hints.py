"""Hints come from a house process, and never help in a match that counts."""

import asyncio
from contextlib import suppress
from pathlib import Path

import pytest

from plyhall.bots.analysis.review_bot import analyst_client
from plyhall.bots.hosting import adviser
from plyhall.bots.translating.builds import Builds
from plyhall.games import add_game
from plyhall.games.learning.file import write_weights
from tests.support.commands import plyhall
from tests.support.usergames import write_game
from tests.support.weights import trained
from tests.support.wire import play, start_match

# The first move decides the match, but its end is too far away for a search to see.
MISLEADING = """
    left: int = 60
    winner: int = 2
    trail: int = 0
    def moves(self):
        return ["lose", "win"] if self.winner == 2 else ["1", "2", "3"][: 3 * bool(self.left)]
    def play(self, move):
        if self.winner == 2:
            return replace(self, winner=int(move == "lose"), turn=1)
        return replace(self, left=self.left - 1, trail=(3 * self.trail + int(move)) % 1_000_003, turn=1 - self.turn)
    def utility(self, seat):
        return 1 if seat == self.winner else -1
    def evaluate(self, seat):
        return -self.utility(seat) / 2
"""


@pytest.fixture
async def house(server, join):
    wire = await join(admin_token=server.admin_token)
    await wire.send("take_hint")
    await wire.ask("ping")
    return wire


@pytest.mark.slow
async def test_the_adviser_finds_a_mate_and_it_is_written_as_people_do(server, join):
    ann, bot = await join("ann"), await join("bot", bot=True)
    match = await start_match(ann, bot, game="chess", moves=["e2e4", "f7f6", "d2d4", "g7g5"])
    assert "no house bots" in (await ann.ask("hint", match=match, ply=4))["message"]
    async with analyst_client(server.url, server.admin_token) as client:
        advising = asyncio.create_task(adviser.give_hints(client, Builds(adviser.SEARCH)))
        while (hint := await ann.ask("hint", match=match, ply=4)).get("code") == "not_found":
            assert not advising.done()
        advising.cancel()
        with suppress(asyncio.CancelledError):
            await advising
    assert (hint["move"], hint["written"]) == ("d1h5", "Qh5#")


@pytest.mark.slow
def test_a_hint_follows_the_games_learned_weights_in_place_of_its_evaluate():
    path = write_game(MISLEADING)
    command = "play", path, "--against", "random"
    assert "Try lose." in plyhall(*command, input="hint\nresign\n").stdout
    game = add_game(str(path))
    write_weights(Path("sticks.weights"), trained(game, matches=200))
    assert "Try win." in plyhall(*command, input="hint\nresign\n").stdout


async def test_a_hint_is_only_for_a_persons_own_turn_in_an_unrated_match_against_bots(join, house):
    ann, cy, bot = await join("ann"), await join("cy"), await join("bot", bot=True, capacity=9)
    friendly, with_a_person = await start_match(ann, bot), await start_match(ann, cy)
    rated = await start_match(ann, bot, game="othello", rated=True)
    for asker, match in ((ann, with_a_person), (ann, rated), (bot, friendly), (cy, friendly)):
        assert (await asker.ask("hint", match=match, ply=0))["code"] == "unauthorized"
    await play(friendly, [ann], "4")
    assert [(await ann.ask("hint", match=friendly, ply=ply))["code"] for ply in (0, 1)] == [
        "stale_ply",
        "not_your_turn",
    ]
    assert await house.drain() == []


async def test_nobody_gets_a_hint_for_the_position_of_a_rated_match(join, house):
    ann, cy, bot = await join("ann"), await join("cy"), await join("bot", bot=True, capacity=9)
    rated = await start_match(ann, cy, rated=True)
    await play(rated, [ann, cy], "1234")
    own = await start_match(ann, bot)
    assert "while you play this game" in (await ann.ask("hint", match=own, ply=0))["message"]

    in_disguise = await join()
    copy = await start_match(in_disguise, bot, moves=[*"3412"])  # by another order of moves
    assert "has reached this position" in (await in_disguise.ask("hint", match=copy, ply=4))["message"]
    await ann.ask("resign", match=rated)
    await in_disguise.send("hint", match=copy, ply=4)
    assert (await house.expect("take_hint"))["moves"] == [*"3412"]
    await house.ask("hinted", match=copy, move="5")
    await in_disguise.expect("hint", match=copy, ply=4, move="5")


async def test_a_player_waits_for_one_hint_at_a_time_and_is_told_if_the_adviser_goes(join, house):
    ann, bot = await join("ann"), await join("bot", bot=True, capacity=9)
    first, second = await start_match(ann, bot), await start_match(ann, bot)
    await ann.send("hint", match=first, ply=0)
    assert (await ann.ask("hint", match=second, ply=0))["code"] == "busy"
    await house.socket.close()
    assert "cut short" in (await ann.expect("error", match=first))["message"]
